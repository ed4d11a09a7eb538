//! Finding the ground where no name or mark gives it, or where what they give cannot be right.

use glam::Vec2;

use super::draft::{Draft, reading};
use super::job::LayerJob;
use super::relief::has_tile_at;
use super::survey::LayerSurvey;
use crate::diagnostic::Severity;
use crate::level::rules::names::{mentions, same};
use crate::level::rules::vocabulary::{MAIN_WORDS, ORNAMENT_WORDS};
use crate::level::rules::{Doubt, Role, Rule};

const MOST_ALTERNATIVES: usize = 2;
const FEWEST_TOPS_OF_A_LEVEL: usize = 12;
/// A spawn is over ground if it has some within this many cells below it.
const LONGEST_DROP_CELLS: u8 = 8;

/// A layer that is only named like terrain, and would bury what the player must touch, is a backdrop.
pub(super) fn drop_what_buries(draft: &mut Draft<'_>) {
    for (at, survey) in
        draft.layers().filter(|(_, survey)| survey.is_tiles() && survey.job == LayerJob::Terrain)
    {
        let is_wholly_solid =
            draft.verdicts[at].as_ref().is_some_and(|verdict| verdict.rule == survey.rule(Role::Solid));
        let Some(buried) = is_wholly_solid.then(|| draft.buried_by(survey)).flatten() else { continue };
        let has_other_ground = (0..draft.surveys.len()).any(|other| other != at && draft.is_ground(other));
        // Coins lie in bricks, and a spawn may be misplaced, but the chief ground does not bury both.
        if has_other_ground && (buried.contains("spawn") || survey.fills_the_map()) {
            draft.decide(at, survey.rule(Role::NotSolid), format!("It would bury {buried}."));
            let message = format!(
                "layer {} is named for terrain but would bury {buried}, so it is taken as a backdrop",
                survey.name()
            );
            draft.doubt_the_layer(at, Severity::Warning, message, &[Role::Decoration, Role::Solid]);
        } else if buried.contains("pickups") {
            let message =
                format!("layer {} is taken as solid by its name, though it buries {buried}", survey.name());
            draft.doubt_the_layer(at, Severity::Warning, message, &[Role::Solid, Role::Decoration]);
        }
    }
}

/// For a map where no tile or tile layer says that it is solid.
pub(super) fn find_unnamed_ground(draft: &mut Draft<'_>) {
    if draft.layers().any(|(at, survey)| survey.is_tiles() && draft.is_ground(at)) {
        return;
    }
    let has_object_ground = draft.layers().any(|(at, _)| draft.is_ground(at));
    let candidates = draft.open_tile_layers();
    if take_shaped_tiles(draft, &candidates, has_object_ground) {
        return;
    }
    match candidates[..] {
        [(_, only)]
            if has_object_ground
                && (only.is_backdrop
                    || only.fills_the_map()
                    || mentions(&only.layer.name, ORNAMENT_WORDS)) => {}
        [(at, only)] => {
            draft.decide(
                at,
                only.rule(Role::Solid),
                "It is the map's only tile layer that could be the ground.",
            );
            let burial = draft.buried_by(only).map(|buried| format!("buries {buried}"));
            if let Some(objection) = burial.or(only.fills_the_map().then(|| "fills the map".to_owned())) {
                let message = format!(
                    "nothing marks collision, so all of layer {} is taken as solid, though it {objection}",
                    only.name()
                );
                draft.doubt_the_layer(at, Severity::Warning, message, &[Role::Solid, Role::Decoration]);
            }
        }
        _ if has_object_ground => {}
        _ => guess(draft, candidates),
    }
}

/// Whether any layer was taken.
fn take_shaped_tiles(
    draft: &mut Draft<'_>,
    candidates: &[(usize, &LayerSurvey<'_>)],
    has_object_ground: bool,
) -> bool {
    let mut shaped: Vec<_> = candidates.iter().filter(|(_, survey)| survey.shaped > 0).collect();
    if has_object_ground || shaped.iter().any(|(_, survey)| !survey.is_behind) {
        shaped.retain(|(_, survey)| !survey.is_behind);
    }
    // On a map's only layer, a few shapes refine a few of its tiles, and the rest are solid too.
    if let [(_, only)] = candidates {
        shaped.retain(|_| {
            only.shaped * 2 >= only.count || only.has_shapes_for_all_that_blocks() || only.fills_the_map()
        });
    }
    for (at, survey) in &shaped {
        let rule = Rule { has_shapes: true, ..survey.rule(Role::Solid) };
        draft.decide(*at, rule, "Its tiles have collision shapes, and nothing else marks them.");
    }
    !shaped.is_empty()
}

fn is_plausible(draft: &Draft<'_>, survey: &LayerSurvey<'_>) -> bool {
    !survey.fills_the_map()
        && !survey.is_behind
        && !mentions(&survey.layer.name, ORNAMENT_WORDS)
        && draft.buried_by(survey).is_none()
}

fn holds_the_spawn(draft: &Draft<'_>, survey: &LayerSurvey<'_>) -> bool {
    let below = |place: Vec2, cells: u8| place + Vec2::Y * f32::from(cells) * survey.layer.cell_size.y;
    let is_held =
        |place: &Vec2| (1..=LONGEST_DROP_CELLS).any(|cells| has_tile_at(survey.layer, below(*place, cells)));
    draft.places_of(Role::Spawn).iter().any(is_held)
}

/// The likeliest first.
fn ranked<'a>(
    draft: &Draft<'a>,
    mut candidates: Vec<(usize, &'a LayerSurvey<'a>)>,
) -> Vec<(usize, &'a LayerSurvey<'a>)> {
    candidates.sort_by_cached_key(|(_, survey)| {
        let place = (!survey.fills_the_map(), is_plausible(draft, survey), !survey.is_behind);
        let evidence =
            (holds_the_spawn(draft, survey), mentions(&survey.layer.name, MAIN_WORDS), !survey.is_backdrop);
        (place, evidence, survey.count)
    });
    candidates.reverse();
    candidates
}

fn guess<'a>(draft: &mut Draft<'a>, candidates: Vec<(usize, &'a LayerSurvey<'a>)>) {
    let ranked = ranked(draft, candidates);
    let Some(((at, best), others)) = ranked.split_first() else { return };
    let has_a_rival = others.iter().any(|(_, other)| is_plausible(draft, other));
    if !has_a_rival && is_plausible(draft, best) && holds_the_spawn(draft, best) {
        return draft.decide(
            *at,
            best.rule(Role::Solid),
            "The spawn stands on it, and no other layer could be the ground.",
        );
    }
    draft.decide(
        *at,
        best.rule(Role::Solid),
        "A guess: nothing marks collision, and this layer looks most like ground.",
    );
    let others = &others[..others.len().min(MOST_ALTERNATIVES)];
    let mut readings = vec![reading(&[(best, Role::Solid)])];
    readings
        .extend(others.iter().map(|(_, other)| reading(&[(other, Role::Solid), (best, Role::Decoration)])));
    if let Some((_, rival)) = others.first().filter(|_| has_a_rival) {
        readings.push(reading(&[(best, Role::Solid), (rival, Role::Solid)]));
    }
    let message = format!("nothing marks collision, so layer {} is taken as solid", best.name());
    draft.doubts.push(Doubt {
        message,
        severity: Severity::Warning,
        is_about_all_the_ground: true,
        readings,
    });
}

/// A few ledges or blocks may have a telling name, where the ground itself has none.
pub(super) fn add_to_scant_ground(draft: &mut Draft<'_>) {
    let is_outright = |at: usize, survey: &LayerSurvey<'_>| {
        let is_marked = survey.is_tiles() && survey.marked_solid > 0;
        draft.is_ground(at) && (is_marked || matches!(survey.job, LayerJob::Collision | LayerJob::Flagged))
    };
    let candidates = draft.open_tile_layers();
    if candidates.is_empty() || draft.layers().any(|(at, survey)| is_outright(at, survey)) {
        return;
    }
    let Some((at, best)) = ranked(draft, candidates).into_iter().next() else { return };
    let ground_px = draft.all_ground_length_px();
    let is_scant = ground_px * 2.0 < best.map.bounds_around(best.layer).size().x
        && ground_px * 2.5 < best.relief().length_px(best.layer);
    if !is_scant
        || best.relief().tops.len() < FEWEST_TOPS_OF_A_LEVEL
        || !is_plausible(draft, best)
        || !draft.doubts.is_empty()
    {
        return;
    }
    if same(&best.layer.name, "main") && holds_the_spawn(draft, best) {
        draft.decide(at, best.rule(Role::Solid), "It is the main layer, and the spawn stands on it.");
    } else {
        draft.decide(at, best.rule(Role::Solid), "A guess: there is too little other ground to play on.");
        let message = format!(
            "what is named as ground is too little to play on, so layer {} is taken as solid too",
            best.name()
        );
        draft.doubt_the_layer(at, Severity::Warning, message, &[Role::Solid, Role::Decoration]);
    }
}
