//! A map and its rules, made into colliders that each remember their layer and their cell or object.

mod answers;
mod assumptions;
mod build;
mod defaults;
mod demo;
mod effect;
mod export;
mod guess;
mod live;
mod map_file;
mod measured;
mod mechanisms;
mod naming;
mod questions;
mod ramp;
mod report;
pub(crate) mod rules;
pub(crate) mod sketch;
mod spawn;
mod teaching;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

use glam::Vec2;

pub(crate) use answers::{Matter, rules_that_state};
pub(crate) use build::Rulings;
pub(crate) use demo::{DEMOS, Demo, built_in_files};
pub(crate) use effect::RuleEffect;
pub(crate) use map_file::MapFile;
pub(crate) use measured::Measured;
pub(crate) use teaching::MapLesson;

use self::defaults::StartingSettings;
use self::rules::{ActiveRule, Doubt, Rule, Rulebook};
use self::sketch::Sketch;
use self::spawn::Spawn;
use crate::diagnostic::{Code, Diagnostic, Result, quoted, short, short_pair};
use crate::engine;
use crate::engine::{Cache, Plan};
use crate::map::{Citation, Layer, Marking};
use crate::physics::settings::{Overrides, Setting};
use crate::physics::{Body, Kinds, Obstacle, PieceSource, Settings, Terrain};

/// A jump may leave the top of a room by this much and come back.
const ROOM_HEADROOM_CELLS: f32 = 16.0;

/// A map made ready to play: its colliders, its spawn and its settings.
///
/// ```
/// use tileprobe::{Keys, Level};
///
/// let level = Level::open("assets/demo/meadow.tmj")?;
/// let mut world = level.world();
/// let start = world.bodies()[0].position;
/// world.step(1.0 / 60.0, Keys::RIGHT | Keys::JUMP);
/// assert!(world.bodies()[0].position.y < start.y);
/// # Ok::<(), tileprobe::Diagnostic>(())
/// ```
pub struct Level {
    pub(crate) file: Arc<MapFile>,
    pub(crate) rulebook: Rulebook,
    /// The proposals that a recording ran under, in place of those that the map gets today.
    recorded_proposals: Option<Vec<Rule>>,
    pub(crate) rules: Vec<ActiveRule>,
    /// Its layers have the same indices as the map's.
    pub(crate) terrain: Arc<Terrain>,
    pub(crate) rulings: Vec<Rulings>,
    /// Those that the user has not answered.
    pub(crate) doubts: Vec<Doubt>,
    pub(crate) spawn: Spawn,
    /// What unset lengths and speeds are multiplied by.
    pub(crate) scale: f32,
    /// The settings that apply when nobody has set any.
    pub(crate) defaults: Settings,
    /// Those of the defaults that the level's own files give.
    pub(crate) stated: Overrides,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) engine_cache: Arc<Cache>,
    /// It is in the map already.
    pub(crate) sketch: Arc<Sketch>,
    /// What the sketch was laid over.
    under_the_sketch: Option<Arc<Level>>,
}

impl Level {
    pub(crate) fn new(file: Arc<MapFile>, rulebook: Rulebook) -> Result<Self> {
        Self::as_recorded(file, rulebook, None)
    }

    pub(crate) fn with_rulebook(&self, rulebook: Rulebook) -> Result<Self> {
        if let Some(underlay) = &self.file.underlay {
            return Arc::new(underlay.drawn.with_rulebook(rulebook)?).in_the_world_of(underlay);
        }
        let file = self.unsketched().file.clone();
        Self::as_recorded(file, rulebook, self.recorded_proposals.clone())?.under(self.sketch.clone())
    }

    /// What the file now has is dropped from the sketch.
    pub(crate) fn with_file(&self, file: Arc<MapFile>) -> Result<Self> {
        if let Some(underlay) = &self.file.underlay {
            return Arc::new(underlay.drawn.with_file(file)?).in_the_world_of(underlay);
        }
        let level = Self::as_recorded(file, self.rulebook.clone(), self.recorded_proposals.clone())?;
        let sketch = self.sketch.less_what_is_in(&level);
        level.under(Arc::new(sketch))
    }

    /// The proposals that it was built with.
    pub(crate) fn proposals(&self) -> Vec<Rule> {
        self.recorded_proposals.clone().unwrap_or_else(|| self.todays_proposals())
    }

    /// Whether it was built with other proposals than its map gets today.
    pub(crate) fn has_outdated_proposals(&self) -> bool {
        self.proposals() != self.todays_proposals()
    }

    fn todays_proposals(&self) -> Vec<Rule> {
        self.file.proposal_beside(&self.rulebook).bare_rules()
    }

    pub(crate) fn as_recorded(
        file: Arc<MapFile>,
        rulebook: Rulebook,
        recorded_proposals: Option<Vec<Rule>>,
    ) -> Result<Self> {
        file.require_orthogonal()?;
        let map = &file.map;
        let proposal = file.proposal_beside(&rulebook).or_recorded(recorded_proposals.as_deref());
        let mut rules = rulebook.in_force(&file.name(), map, &proposal.rules);
        let built =
            build::build(&file, &rulebook, &mut rules, None).map_err(|error| error.in_file(file.path()))?;
        let mut terrain = Terrain::new(built.layers);
        terrain.bottom = if terrain.bottom.is_finite() {
            terrain.bottom.max(map.bounds().max.y)
        } else {
            map.bounds().max.y
        };
        terrain.confine_to(map.rooms.iter().map(|room| room.bounds), ROOM_HEADROOM_CELLS * map.cell_size().y);
        let mut diagnostics = [file.diagnostics.clone(), built.diagnostics].concat();
        diagnostics.extend(questions::unused_collision(&file, &built.rulings, &rules));
        diagnostics.extend(rules.iter().filter_map(|active| active.idleness(map)));

        let marked = Spawn::marked(map, &built.rulings, &rules);
        let StartingSettings { scale, mut defaults, mut stated } = StartingSettings::of(
            map,
            &terrain,
            marked.as_ref().and_then(|spawn| spawn.size),
            &mut diagnostics,
        );
        let is_explained = diagnostics.iter().any(|said| said.kind == Code::MaskMissesGround);
        if !is_explained && !terrain.layers.iter().any(|layer| layer.kinds().meets(Kinds::GROUND)) {
            let message = "nothing in this map is solid, so the body will fall; add a rule that says what the ground is";
            diagnostics.push(Diagnostic::new(Code::NoCollision, message));
        }
        let spawn = marked.unwrap_or_else(|| {
            let around = engine::surroundings(&terrain, &defaults);
            let (feet, place) = match spawn::free_ground(map, defaults.body_size(), around) {
                Some(feet) => (feet, "on free ground near the left"),
                None => (map.bounds().min + map.cell_size(), "at the top left"),
            };
            let advice = match map.marking {
                Marking::Convention => "an object named `player`",
                Marking::Values => "an entity named `Player`",
                Marking::Physics => "the player, or a marker named `PlayerSpawn`,",
            };
            let message = format!(
                "the map has no spawn, so the body starts {place}, with its feet at {}; {advice} chooses the place",
                short_pair(feet)
            );
            diagnostics.push(Diagnostic::new(Code::NoSpawn, message).at(feet));
            Spawn::at_feet(feet)
        });
        if file.is_a_game && file.underlay.is_none() {
            diagnostics.clone_from(&file.diagnostics);
        }
        // Last, so that a recording which lists these among its settings runs the same without them.
        if let Some(measured) = &file.measured {
            defaults = measured.settings().applied_to(defaults);
            stated.extend(measured.settings());
        }
        let terrain = Arc::new(terrain);
        let rulings = built.rulings;
        let mut level = Self {
            file,
            rulebook,
            recorded_proposals,
            rules,
            terrain,
            rulings,
            doubts: Vec::new(),
            spawn,
            scale,
            defaults,
            stated,
            diagnostics,
            engine_cache: Arc::default(),
            sketch: Arc::default(),
            under_the_sketch: None,
        };
        level.doubts = proposal.doubts.into_iter().filter(|doubt| level.is_open(doubt)).collect();
        level.diagnostics.extend(level.word_of_a_guess());
        Ok(level)
    }

    /// All that is not our own guess: these, over what the level's files give.
    pub(crate) fn known_with(&self, overrides: &Overrides) -> Overrides {
        let mut known = self.stated.clone();
        known.extend(overrides);
        known
    }

    /// Where the level's files give this setting.
    pub(crate) fn citation_of(&self, setting: &Setting) -> Option<&Citation> {
        let stated = self.file.map.stated_settings.iter().rfind(|stated| stated.key == setting.key);
        self.stated.get(setting).and(stated).map(|stated| &stated.citation)
    }

    pub(crate) fn is_measured(&self, setting: &Setting) -> bool {
        self.file.measured.as_ref().is_some_and(|measured| measured.pinned.get(setting).is_some())
    }

    pub(crate) fn settings_with(&self, overrides: &Overrides) -> Settings {
        overrides.applied_to(self.defaults)
    }

    /// The player as the settings describe it, at `corner` or else at the spawn.
    pub(crate) fn player(&self, settings: &Settings, corner: Option<Vec2>) -> Body {
        let corner = corner.unwrap_or_else(|| self.start(settings).0);
        Body { mass: settings.mass, anchor: settings.anchor, ..Body::player(corner, settings.body_size()) }
    }

    /// Whether it is held still here, though it seems to move in the game.
    pub(crate) fn is_unread(&self, obstacle: &Obstacle) -> bool {
        let rulings = &self.rulings[obstacle.layer];
        let ruling = match obstacle.source(&self.terrain) {
            PieceSource::Object(at) => rulings.objects.get(at),
            PieceSource::Cell(cell) => self.file.map.layers[obstacle.layer]
                .tiles()
                .and_then(|tiles| rulings.tiles.get(&tiles.get(cell))),
        };
        ruling.is_some_and(|ruling| ruling.is_unread)
    }

    /// The player's top-left corner, lifted clear of any ground that the spawn is sunk in.
    pub(crate) fn start(&self, settings: &Settings) -> (Vec2, Option<Diagnostic>) {
        let around = engine::surroundings(&self.terrain, settings);
        let wanted = self.spawn.corner_for(settings.body_size());
        let middle = wanted + settings.body_size() / 2.0;
        let is_buried =
            around.first_overlap(&crate::geom::Aabb::new(middle, middle).grown(0.5), Kinds::WALLS).is_some();
        let (corner, remark) =
            match spawn::lifted_clear(wanted, settings.body_size(), self.file.map.cell_size().y, around) {
                Some(corner) if corner == wanted => return (corner, None),
                Some(corner) => {
                    let message = format!(
                        "the spawn is sunk in the ground, so the body starts {} px higher",
                        short(wanted.y - corner.y)
                    );
                    (corner, Diagnostic::new(Code::SpawnLifted, message))
                }
                None if self.file.map.marking == Marking::Physics && !is_buried => (
                    wanted,
                    Diagnostic::new(
                        Code::SpawnLifted,
                        "the spawn overlaps a solid at its edge, and the engine pushes the body free",
                    ),
                ),
                None => (
                    wanted,
                    Diagnostic::new(
                        Code::SpawnInSolid,
                        "the spawn is inside a solid, with no room just above it",
                    ),
                ),
            };
        (corner, Some(remark.in_place(self.spawn.place.clone().unwrap_or_default()).at(wanted)))
    }

    /// The bodies that the engine in these settings makes of the level, if it makes any.
    pub(crate) fn plan(&self, settings: &Settings) -> Result<Option<Arc<Plan>>> {
        let plan = engine::of(settings.solver).plan(&self.terrain, settings, &self.engine_cache);
        plan.map_err(|error| error.in_file(self.file.path()))
    }
}

/// ``layer `main`, cell (3, 4)`` or ``layer `things`, object 7 `crate` ``.
pub(crate) fn place_of(layer: &Layer, source: PieceSource) -> String {
    match source {
        PieceSource::Cell(cell) => format!("layer {}, cell ({}, {})", quoted(&layer.name), cell.x, cell.y),
        PieceSource::Object(index) => {
            format!("layer {}, {}", quoted(&layer.name), layer.objects()[index].label())
        }
    }
}
