//! What is probably wrong with a level, found without playing it.

mod art;
mod assumed;
mod engine_ground;
mod holes;
mod layers;
mod limits;
mod marks;
mod mismatch;
mod passages;
mod properties;
mod seams;
#[cfg(test)]
mod tests;
mod usual_ground;
mod walls;

use glam::Vec2;
use rayon::prelude::*;

pub(crate) use mismatch::{comparison_in_words, mismatches};

use crate::diagnostic::{Code, Result};
use crate::engine;
use crate::finding::Finding;
use crate::geom::Aabb;
use crate::level::Level;
use crate::map::{Artwork, Marking};
use crate::physics::LevelState;
use crate::physics::settings::Overrides;
use crate::physics::{Kinds, Obstacle, Surroundings};
use crate::task::Progress;

/// One lint stops after this many findings: past that, the cause is a rule and not a tile.
const MOST_FINDINGS: usize = 200;

/// What every lint is given.
struct LintInput<'a> {
    level: &'a Level,
    artwork: &'a Artwork,
    around: Surroundings<'a>,
    overrides: &'a Overrides,
    progress: &'a Progress,
}

impl LintInput<'_> {
    fn at_point(&self, point: Vec2, kinds: Kinds) -> Option<Obstacle> {
        let reach = 1e-3_f32.max(crate::geom::ulp(point.abs().max_element()));
        self.around.first_overlap(&Aabb::new(point, point).grown(reach), kinds)
    }

    fn is_wall(&self, point: Vec2) -> bool {
        self.at_point(point, Kinds::WALLS).is_some()
    }

    /// For the long loops to stop by.
    fn goes_on(&self) -> bool {
        !self.progress.is_cancelled()
    }
}

/// Every finding about the level and its files under these settings, the most serious first.
pub(crate) fn lint(
    level: &Level,
    artwork: &Artwork,
    overrides: &Overrides,
    progress: &Progress,
) -> Result<Vec<Finding>> {
    const OF_ART: [LintPass; 3] = [marks::unmarked_tiles, art::invisible_walls, art::oversized_art];
    const OF_GROUND: [LintPass; 5] = [
        passages::spawn_over_pit,
        holes::exact_fits,
        passages::narrow_gaps,
        seams::lips_and_cracks,
        limits::settings_beyond_the_level,
    ];
    if let Some(underlay) = &level.file.underlay {
        let mut findings = lint_with(&OF_GROUND, level, artwork, overrides, progress)?;
        findings.retain(|finding| !finding.diagnostic.kind.is_about_a_model());
        // Only the files have art, so these are found there, and stand where the game has the same ground.
        let mut of_art = lint_with(&OF_ART, &underlay.drawn, artwork, overrides, progress)?;
        let is_of_art = |code| matches!(code, Code::UnmarkedTile | Code::InvisibleWall | Code::OversizedArt);
        let is_ground = |level: &Level, at: Vec2| {
            let around = engine::surroundings(&level.terrain, &level.defaults);
            around.first_overlap(&Aabb::new(at, at).grown(0.01), Kinds::GROUND).is_some()
        };
        of_art.retain(|Finding { diagnostic, .. }| {
            let is_the_same = |at: Vec2| is_ground(level, at) == is_ground(&underlay.drawn, at);
            is_of_art(diagnostic.kind) && diagnostic.at.is_some_and(is_the_same)
        });
        findings.extend(of_art);
        return Ok(findings);
    }
    // Where the engine's own files say what collides, no mark can be misread.
    const OF_MARKS: [LintPass; 3] =
        [properties::misspelt_and_mistyped, properties::misplaced_flags, layers::odd_collision_layers];
    const OF_AN_ENGINE: [LintPass; 2] =
        [engine_ground::lips_between_tiles, engine_ground::slopes_that_outrun_the_snap];
    let of_marks: &[LintPass] =
        if level.file.map.marking == Marking::Physics { &OF_AN_ENGINE } else { &OF_MARKS };
    lint_with(&[&OF_ART[..], &OF_GROUND, of_marks].concat(), level, artwork, overrides, progress)
}

/// Only what cannot be seen in its rooms one by one.
pub(crate) fn lint_a_world(
    level: &Level,
    artwork: &Artwork,
    overrides: &Overrides,
    progress: &Progress,
) -> Result<Vec<Finding>> {
    let mut findings = lint_with(&[passages::spawn_over_pit], level, artwork, overrides, progress)?;
    findings.retain(|Finding { diagnostic, .. }| {
        let is_of_its_list =
            matches!(diagnostic.kind, Code::MissingFile | Code::UnportablePath) && diagnostic.place.is_none();
        is_of_its_list
            || matches!(
                diagnostic.kind,
                Code::RoomsOverlap | Code::SpawnOverPit | Code::NoSpawn | Code::BrokenLink
            )
    });
    Ok(findings)
}

type LintPass = fn(&LintInput<'_>) -> Vec<Finding>;

fn lint_with(
    lints: &[LintPass],
    level: &Level,
    artwork: &Artwork,
    overrides: &Overrides,
    progress: &Progress,
) -> Result<Vec<Finding>> {
    let overrides = &level.known_with(overrides);
    let settings = &level.settings_with(overrides);
    // Where a lift happens to be drawn makes no gap and no wall.
    let around = Surroundings {
        state: &LevelState::WITH_NOTHING_MOVING,
        ..engine::surroundings(&level.terrain, settings)
    };
    let survey = LintInput { level, artwork, around, overrides, progress };
    let mut findings: Vec<Finding> = artwork
        .diagnostics
        .iter()
        .cloned()
        .chain(level.all_diagnostics(settings))
        .map(Finding::from)
        .collect();
    findings.extend(lints.par_iter().flat_map_iter(|lint| lint(&survey)).collect::<Vec<_>>());
    progress.advance(0)?;
    findings.retain(|finding| !assumed::is_only_about_our_defaults(finding, &survey));
    for finding in &mut findings {
        finding.diagnostic.file.get_or_insert_with(|| level.file.path().to_owned());
        assumed::give_a_basis(finding, &survey);
        finding.complete(level.file.importer.editor);
    }
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.diagnostic.severity));
    Ok(findings)
}

/// Keeps the first of each run of things that are alike, with how many there were.
fn tally<T>(things: impl IntoIterator<Item = T>, is_alike: impl Fn(&T, &T) -> bool) -> Vec<(T, usize)> {
    let mut kept: Vec<(T, usize)> = Vec::new();
    for thing in things {
        match kept.iter_mut().rev().find(|(first, _)| is_alike(first, &thing)) {
            Some((_, count)) => *count += 1,
            None => kept.push((thing, 1)),
        }
        if kept.len() == MOST_FINDINGS {
            break;
        }
    }
    kept
}

/// ` (and 2 more like it)`, or nothing for one.
fn and_more(count: usize) -> String {
    if count > 1 { format!(" (and {} more like it)", count - 1) } else { String::new() }
}
