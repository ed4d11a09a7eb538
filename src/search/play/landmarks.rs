//! What can be touched, and what each has been seen to do.

use std::collections::{BTreeMap, BTreeSet};

use crate::geom::Aabb;
use crate::level::Level;
use crate::live::{Thing, ThingRole};
use crate::physics::Kind;
use crate::search::goal::Goal;

/// A key or a switch is one of so few of its sort, and a coin is one of more.
pub(super) const MOST_OF_A_RARE_SORT: usize = 3;
/// In lengths of the body. A floor that kills is wider than this, and a door is not.
const WIDEST_EXIT: f32 = 30.0;

#[derive(Clone)]
pub(super) struct Landmark {
    /// Its kind is only what its name suggests.
    pub goal: Goal,
    pub bounds: Aabb,
    /// For an area of the game.
    pub thing: Option<u32>,
    /// The first landmark that is of the same scene, script and name.
    pub sort: usize,
    pub is_rare: bool,
    /// It roams, or is a part of an enemy.
    pub moves: bool,
    pub is_vast: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TouchEffect {
    Unknown,
    Harmless,
    Exit,
    Pickup,
    Hazard,
}

#[derive(Clone, Default)]
pub(super) struct TouchTally {
    pub touches: u32,
    pub vanished: u32,
    pub survived: u32,
    /// The life ended, or the player was put back.
    pub deaths: u32,
    /// Another scene that followed, and whether that had a player.
    pub scene: Option<(String, bool)>,
}

/// What things of one sort have in common.
pub(super) fn sort_of(thing: &Thing) -> String {
    let name = thing.form.node.rsplit('/').next().unwrap_or_default();
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
    format!("{stem} {}", thing.form.tags.join(" "))
}

/// The level's areas, and then those of `asked` that no game tells of.
pub(super) fn landmarks_of(level: &Level, asked: &[Goal], body: Aabb) -> Vec<Landmark> {
    let things = level.file.underlay.iter().flat_map(|underlay| underlay.world.things());
    let actors: BTreeSet<&str> = things
        .filter(|thing| thing.form.role == ThingRole::Actor)
        .map(|thing| thing.form.node.as_str())
        .collect();
    let areas = Goal::areas(level);
    let mut sorts: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for (at, (area, _)) in areas.iter().enumerate() {
        sorts.entry(sort_of(area)).or_insert((at, 0)).1 += 1;
    }
    let plain = |goal: Goal, sort: usize| {
        let bounds = goal.extent();
        let is_vast = bounds.size().x > WIDEST_EXIT * body.size().max_element();
        Landmark { goal, bounds, thing: None, sort, is_rare: true, moves: false, is_vast }
    };
    let mut landmarks = Vec::new();
    for (area, goal) in areas {
        let (sort, count) = sorts[&sort_of(area)];
        let node = &area.form.node;
        let moves = node.match_indices('/').any(|(end, _)| actors.contains(&node[..end]));
        landmarks.push(Landmark {
            thing: Some(area.id),
            is_rare: count <= MOST_OF_A_RARE_SORT,
            moves,
            ..plain(goal, sort)
        });
    }
    for goal in asked.iter().filter(|goal| !goal.is_told_of()) {
        landmarks.push(plain(goal.clone(), landmarks.len()));
    }
    landmarks
}

impl Landmark {
    /// By what it did itself. Its name only decides between two things that look alike from outside.
    pub(super) fn effect(&self, tally: &TouchTally, scenes_after_a_fall: &BTreeSet<String>) -> TouchEffect {
        let is_named = |kind: Kind| self.goal.kind == Some(kind);
        let could_be_an_exit = self.is_rare && !self.moves && !self.is_vast;
        let scene = tally.scene.as_ref().filter(|(name, _)| !scenes_after_a_fall.contains(name));
        match scene {
            // The last of them may end the level.
            _ if tally.vanished > 0 && tally.survived >= tally.deaths.max(1) && !self.moves => {
                if is_named(Kind::Hazard) { TouchEffect::Harmless } else { TouchEffect::Pickup }
            }
            Some(_) if is_named(Kind::Exit) => TouchEffect::Exit,
            Some((_, has_a_player)) if could_be_an_exit && (*has_a_player || !is_named(Kind::Hazard)) => {
                TouchEffect::Exit
            }
            Some(_) if tally.vanished > 0 && !self.moves => TouchEffect::Pickup,
            _ if tally.deaths > tally.survived && is_named(Kind::Exit) => TouchEffect::Exit,
            _ if tally.deaths > tally.survived => TouchEffect::Hazard,
            _ if tally.survived > 0 => TouchEffect::Harmless,
            _ => TouchEffect::Unknown,
        }
    }
}
