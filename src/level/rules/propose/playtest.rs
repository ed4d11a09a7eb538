//! How well a level can be played under a reading: there is ground and room, the spawn stands, and nothing is buried.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::layer_survey::LayerSurvey;
use super::sections::{Cover, Sections};
use crate::level::rules::Role;

/// One-way things hold the player up under every reading, and bury nothing.
pub(super) const LEDGES: Cover = 1 << 31;
const MOST_PLACES_OF_A_KIND: usize = 32;
/// A level has ground in this share of its columns, or more.
const USUAL_BREADTH: f32 = 0.4;

/// What each is worth, in the weights of claims. A level with no ground is never the best reading.
const ANY_GROUND: f32 = 40.0;
const BROAD_GROUND: f32 = 9.0;
const MUCH_GROUND: f32 = 2.5;
const NO_ROOM: f32 = -14.0;
const SPAWN_STANDS: f32 = 2.0;
const SPAWN_BURIED: f32 = -5.0;
const PICKUPS_BURIED: f32 = -3.5;
const WAYS_BURIED: f32 = -3.0;

/// Where the things are that the player must get to. The spawn is first.
pub(super) struct Sights(Vec<(Role, Vec2)>);

impl Sights {
    /// `roles` are those of whole layers.
    pub(super) fn of(surveys: &[LayerSurvey<'_>], roles: &[Option<Role>]) -> Self {
        let mut sights = Vec::new();
        for wanted in [Role::Spawn, Role::Pickup, Role::Exit, Role::Ladder] {
            let in_play = surveys.iter().zip(roles).filter(|(survey, _)| !survey.is_for_others());
            let places = in_play.flat_map(|(survey, role)| places_on(survey, *role, wanted));
            sights.extend(places.take(MOST_PLACES_OF_A_KIND).map(|place| (wanted, place)));
        }
        Self(sights)
    }

    pub(super) fn places(&self) -> Vec<Vec2> {
        self.0.iter().map(|(_, place)| *place).collect()
    }
}

fn places_on(survey: &LayerSurvey<'_>, of_the_layer: Option<Role>, wanted: Role) -> Vec<Vec2> {
    let things = survey.things.iter().filter(|thing| thing.role.or(of_the_layer) == Some(wanted));
    let tiles: BTreeSet<_> = things.clone().filter_map(|thing| thing.packed).collect();
    let grid = if tiles.is_empty() { None } else { survey.layer.tiles() };
    let cells = grid.into_iter().flat_map(|grid| grid.filled());
    let of_cells =
        cells.filter(|(_, packed)| tiles.contains(packed)).map(|(cell, _)| survey.layer.cell_center(cell));
    let of_objects = things.filter_map(|thing| thing.outline()).map(|shape| {
        let bounds = shape.bounds();
        // A point is the feet, and often a little sunk.
        let lift = if bounds.size().y == 0.0 { survey.layer.cell_size.y / 2.0 } else { 0.0 };
        bounds.center() - Vec2::Y * lift
    });
    of_cells.chain(of_objects).take(MOST_PLACES_OF_A_KIND).collect()
}

/// What covers a sight's cell, the one above it, and all that are beneath.
struct Surround {
    role: Role,
    own: Cover,
    above: Cover,
    beneath: Cover,
}

pub(super) struct Playtest {
    /// For each column that has anything in it, how often each cover lies on each other.
    steps: Vec<Vec<([Cover; 2], u32)>>,
    cells: BTreeMap<Cover, usize>,
    sights: Vec<Surround>,
    is_one_row: bool,
    /// Of any one claim that may be the ground.
    most_tops: u32,
}

impl Playtest {
    pub(super) fn new(sections: &Sections, sights: &Sights, plausible: Cover) -> Self {
        let has_height = sections.columns.first().is_some_and(|column| column.len() > 2);
        let is_one_row = sections.columns.first().is_some_and(|column| column.len() == 1);
        let mut cells = BTreeMap::new();
        let mut steps = Vec::new();
        for column in sections.columns.iter().filter(|column| column.iter().any(|cell| *cell != 0)) {
            let mut own = BTreeMap::new();
            let mut above = if has_height { column[0] } else { 0 };
            for run in column.chunk_by(|a, b| a == b) {
                *cells.entry(run[0]).or_default() += run.len();
                *own.entry([above, run[0]]).or_default() += 1;
                above = run[0];
            }
            steps.push(own.into_iter().collect());
        }
        let surround = |(role, place): &(Role, Vec2)| {
            let (column, row) = sections.through(*place)?;
            let beneath = column[row + 1..].iter().fold(0, |all, cell| all | cell);
            Some(Surround { role: *role, own: column[row], above: column[row.saturating_sub(1)], beneath })
        };
        *cells.entry(0).or_default() +=
            (sections.columns.len() - steps.len()) * sections.columns.first().map_or(0, Vec::len);
        let sights = sights.0.iter().filter_map(surround).collect();
        let mut playtest = Self { steps, cells, sights, is_one_row, most_tops: 1 };
        let singles = (0..Cover::BITS).map(|bit| 1 << bit).filter(|one| plausible & one != 0);
        playtest.most_tops = singles.map(|one| playtest.tops_by_column(one).sum()).max().unwrap_or(0).max(1);
        playtest
    }

    fn tops_by_column(&self, ground: Cover) -> impl Iterator<Item = u32> {
        self.steps.iter().map(move |steps| {
            let tops = steps.iter().filter(|([above, own], _)| above & ground == 0 && own & ground != 0);
            tops.map(|(_, count)| count).sum()
        })
    }

    pub(super) fn merit_of(&self, solid: Cover) -> f32 {
        if solid == 0 {
            return 0.0;
        }
        let ground = solid | LEDGES;
        let tops: Vec<u32> = self.tops_by_column(ground).collect();
        let breadth = tops.iter().filter(|count| **count > 0).count() as f32 / tops.len().max(1) as f32;
        let amount = tops.iter().sum::<u32>() as f32 / self.most_tops as f32;
        let [spawns, pickups, exits, ladders] =
            [Role::Spawn, Role::Pickup, Role::Exit, Role::Ladder].map(|role| self.share_buried(role, solid));
        let terms = [
            (ANY_GROUND, 1.0),
            (BROAD_GROUND, (breadth / USUAL_BREADTH).min(1.0)),
            (MUCH_GROUND, amount.min(1.0)),
            (NO_ROOM, f32::from(self.leaves_no_room(solid))),
            (SPAWN_STANDS, self.share_of(Role::Spawn, |spawn| spawn.beneath & ground != 0)),
            (SPAWN_BURIED, spawns),
            (PICKUPS_BURIED, pickups),
            (WAYS_BURIED, exits),
            (WAYS_BURIED, ladders),
        ];
        terms.iter().map(|(worth, share)| worth * share).sum()
    }

    fn leaves_no_room(&self, solid: Cover) -> bool {
        let open: usize =
            self.cells.iter().filter(|(cover, _)| *cover & solid == 0).map(|(_, count)| count).sum();
        open * 10 < self.cells.values().sum() && !self.is_one_row
    }

    fn share_of(&self, role: Role, holds: impl Fn(&Surround) -> bool) -> f32 {
        let sights = self.sights.iter().filter(|sight| sight.role == role);
        // A coin or two may be hidden in bricks.
        let fewest = if role == Role::Pickup { 3 } else { 1 };
        sights.clone().filter(|sight| holds(sight)).count() as f32 / sights.count().max(fewest) as f32
    }

    pub(super) fn holds_the_spawn(&self, solid: Cover) -> bool {
        self.share_of(Role::Spawn, |spawn| spawn.beneath & solid != 0) > 0.5
    }

    /// A spawn that is only sunk is lifted out.
    fn share_buried(&self, role: Role, solid: Cover) -> f32 {
        self.share_of(role, |sight| {
            sight.own & solid != 0 && (role != Role::Spawn || sight.above & solid != 0)
        })
    }

    /// What is wrong with the level if these are solid, as a verb and its object.
    pub(super) fn objection_to(&self, solid: Cover) -> Option<&'static str> {
        let buries = |role| self.share_buried(role, solid) > 0.5;
        let objections = [
            (self.leaves_no_room(solid), "fill the map"),
            (buries(Role::Spawn), "bury the spawn"),
            (buries(Role::Pickup), "bury most pickups"),
            (buries(Role::Exit), "bury the exit"),
            (buries(Role::Ladder), "bury the ladders"),
        ];
        objections.into_iter().find(|(holds, _)| *holds).map(|(_, objection)| objection)
    }
}
