//! The open level: its session, and what the window works out from that once and not on every pass.

use super::outline::{OutlineRow, outline_of};
use super::view::{Highlight, View};
use crate::diagnostic::ScriptLine;
use crate::import::FilePlace;
use crate::judge::Episode;
use crate::level::RuleEffect;
use crate::level::rules::RuleEdit;
use crate::level::sketch::SketchEntry;
use crate::map::Spot;
use crate::physics::GlitchKind;
use crate::sim::IdlePress;
use crate::task::{Derived, Progress};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::checks::Checks;
use super::diagnoses::Diagnoses;
use super::game::OwnGame;
use super::game_jump::GameJump;
use super::jump_lab::JumpLab;
use super::textures::Textures;
use crate::engine::{Phase, Plan};
use crate::finding::Finding;
use crate::level::Level;
use crate::map::Artwork;
use crate::physics::Kinds;
use crate::physics::Settings;
use crate::project::GameHome;
use crate::project::WorkId;
use crate::session::Session;
use crate::source::Source;

pub(super) struct Document {
    pub session: Session,
    /// Where its unsaved work goes on the shelf.
    pub work_id: WorkId,
    pub artwork: Arc<Artwork>,
    pub textures: Textures,
    pub checks: Checks,
    pub jump: JumpLab,
    pub game: Option<OwnGame>,
    pub game_jump: GameJump,
    /// By the game's name for it, the scene that the cursor has gone into.
    pub next_scene: Derived<Arc<str>, Option<Arc<Level>>>,
    /// The bodies that the engine makes of the level, if it makes any.
    pub plan: Option<Arc<Plan>>,
    /// The frame at the cursor, for the selected body.
    pub phases: Vec<Phase>,
    pub diagnoses: Diagnoses,
    pub faces_left: bool,
    pub home: Option<GameHome>,
    /// What the rules make of a running game's areas, by label.
    pub kinds_of_areas: BTreeMap<String, Kinds>,
    pub outline: Vec<OutlineRow>,
    pub sketch_entries: Vec<SketchEntry>,
    /// Empty while the run is being played.
    pub idle_presses: Vec<IdlePress>,
    /// Of the rule that the pointer is on.
    pub rule_effect: Option<(RuleEdit, RuleEffect)>,
    /// Where the selection is written. The first of the key tells one reading of the files from the next.
    pub located: Derived<(u64, Spot), Option<FilePlace>>,
    context: egui::Context,

    drawn: Source,
    readings: u64,
    /// They are of an earlier sketch. They cost as much as the map is large, so they wait for the stroke to end.
    has_stale_overviews: bool,
    /// The revision and the length of the run that its presses were looked at in.
    pressed: Option<(u64, usize)>,
    planned_for: Option<Settings>,
}

impl Document {
    pub(super) fn new(context: &egui::Context, session: Session, artwork: Artwork) -> Self {
        let mut document = Self {
            home: GameHome::around(&session.level().file, None, session.entrance().scene.as_deref()),
            kinds_of_areas: kinds_by_label(session.level()),
            outline: outline_of(session.level().unsketched()),
            sketch_entries: session.level().drawn().sketch_entries(),
            idle_presses: Vec::new(),
            rule_effect: None,
            located: Derived::default(),
            readings: 0,
            has_stale_overviews: false,
            pressed: None,
            context: context.clone(),
            textures: Textures::upload(context, &session.level().file.map, &artwork),
            drawn: session.now().source.clone(),
            session,
            work_id: WorkId::now(),
            artwork: Arc::new(artwork),
            checks: Checks::default(),
            jump: JumpLab::default(),
            game: None,
            game_jump: GameJump::default(),
            next_scene: Derived::default(),
            plan: None,
            planned_for: None,
            phases: Vec::new(),
            diagnoses: Diagnoses::default(),
            faces_left: false,
        };
        document.refresh();
        document
    }

    pub(super) fn place_of(&self, line: &ScriptLine) -> Option<FilePlace> {
        Some(FilePlace { file: self.home.as_ref()?.script_called(&line.file)?, line: line.line })
    }

    pub(super) fn set_artwork(&mut self, context: &egui::Context, artwork: Artwork) {
        self.textures = Textures::upload(context, &self.session.level().file.map, &artwork);
        self.artwork = Arc::new(artwork);
    }

    /// The lints, each with whether it is silenced.
    pub(super) fn problems(&self) -> impl Iterator<Item = (&Finding, bool)> {
        let silence = &self.session.project().config().silence;
        let map = &self.session.level().file.address;
        let running = self.game.iter().filter_map(|game| game.running.as_ref());
        let differences = running.flat_map(|running| running.errors.iter().chain(&running.differences));
        let findings = differences.chain(self.checks.lints().value.into_iter().flatten());
        findings.map(|finding| (finding, silence.iter().any(|entry| entry.covers(map, &finding.diagnostic))))
    }

    /// Those that are silenced or those that are not, with their repeats folded.
    pub(super) fn folded_problems(&self, silenced: bool) -> Vec<Finding> {
        let wanted = self.problems().filter(|(_, is_silenced)| *is_silenced == silenced);
        crate::finding::folded(wanted.map(|(finding, _)| finding.clone()))
    }

    pub(super) fn is_starting_its_game(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.is_busy() && game.running.is_none())
    }

    /// Keys would meanwhile be played by a model, and taken for the game's answer.
    pub(super) fn awaits_its_game(&self) -> bool {
        let file = &self.session.level().file;
        self.is_starting_its_game()
            || (file.is_a_game && !self.session.source().abilities().has_its_own_world)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.game.as_ref().is_some_and(OwnGame::is_busy)
            || self.session.is_busy()
            || self.checks.is_busy()
            || self.diagnoses.is_busy()
            || self.jump.is_busy()
            || self.game_jump.is_busy()
            || self.next_scene.progress().is_some()
            || self.located.progress().is_some()
    }

    /// Starts and takes up the work that the selection and the pointer call for.
    pub(super) fn follow(&mut self, view: &View) {
        if view.drag.is_none() && std::mem::take(&mut self.has_stale_overviews) {
            self.textures.forget_overviews();
        }
        let level = self.session.level();
        let spot = view.selection.as_ref().and_then(|selection| selection.spot(level));
        // Files are read for it, so a drag must not ask at each step.
        match spot.filter(|spot| !level.drawn().is_the_sketchs_layer(spot.layer())) {
            Some(_) if view.drag.is_some() => {}
            Some(spot) => self.located.ask((self.readings, spot), |_| {
                let file = level.drawn().unsketched().file.clone();
                move |_: &Progress| Ok(file.locate(spot))
            }),
            None => self.located = Derived::default(),
        }
        self.located.poll(Duration::ZERO);
        match &view.highlight {
            Some(Highlight::Change(edit))
                if self.rule_effect.as_ref().is_none_or(|(known, _)| *known != **edit) =>
            {
                self.rule_effect = Some((RuleEdit::clone(edit), level.effect_of(edit)));
            }
            Some(Highlight::Change(_)) => {}
            _ => self.rule_effect = None,
        }
    }

    /// Brings everything that is derived up to date with the session.
    pub(super) fn refresh(&mut self) {
        let session = &self.session;
        let now = self.session.now();

        if self.drawn != now.source {
            let map = &now.source.level.file.map;
            // A game may have gone on from its menu to a scene with other pictures.
            if [&self.drawn.level, &now.source.level].iter().any(|level| level.file.underlay.is_some())
                && self.drawn.level.file.map.images != map.images
            {
                self.artwork = Arc::new(Artwork::decode(map));
                self.textures = Textures::upload(&self.context, map, &self.artwork);
            }
            self.kinds_of_areas = kinds_by_label(&now.source.level);
            let level = &now.source.level;
            if !std::ptr::eq(self.drawn.level.unsketched(), level.unsketched()) {
                self.outline = outline_of(level.unsketched());
            }
            if !std::ptr::eq(self.drawn.level.drawn().unsketched(), level.drawn().unsketched()) {
                self.readings += 1;
                self.textures.forget_overviews();
            }
            self.has_stale_overviews = true;
            self.sketch_entries = level.drawn().sketch_entries();
            self.rule_effect = None;
            self.drawn = now.source.clone();
            self.plan = None;
            self.planned_for = None;
        }
        // Until a replay ends, the frames on show belong to the old plan.
        if session.replay_progress().is_none() {
            let settings = now.world.settings;
            // A plan that failed is not tried again on every pass.
            if self.planned_for.replace(settings) != Some(settings) {
                self.plan = now.source.plan(&settings).ok().flatten();
            }
        }
        self.phases =
            crate::sim::phases(session.timeline(), now, session.operations(), session.selected_body());
        say_where_it_ends_in_a_wall(&mut self.phases, session);
        let run = (session.revision(), session.timeline().last());
        if session.play_stage().is_some() || (session.playback.is_playing() && session.cursor() == run.1) {
            self.idle_presses.clear();
            self.pressed = None;
        } else if self.pressed.replace(run) != Some(run) {
            self.idle_presses = session.timeline().idle_presses();
        }
        if now.player().velocity.x.abs() > 1.0 {
            self.faces_left = now.player().velocity.x < 0.0;
        }

        self.diagnoses.refresh(session);
    }
}

/// An engine's own phases do not know that, or they would not have let it happen.
fn say_where_it_ends_in_a_wall(phases: &mut [Phase], session: &Session) {
    let Some(result) = phases.iter_mut().rfind(|phase| phase.body.is_some()) else { return };
    let frame = session.cursor();
    let is_here = |episode: &Episode| {
        episode.glitch.kind == GlitchKind::Embed
            && (episode.first..=episode.last).contains(&frame)
            && episode.glitch.motion.body as usize == session.selected_body()
    };
    if session.episodes().iter().any(is_here) {
        result.sentences.push("There it is inside a wall.".to_owned());
    }
}

/// Of a running game's things.
fn kinds_by_label(level: &Level) -> BTreeMap<String, Kinds> {
    let first_layer = level.file.underlay.as_ref().map_or(usize::MAX, |underlay| underlay.first_layer);
    let layers = level.file.map.layers.iter().zip(&level.rulings).skip(first_layer);
    let objects = layers.flat_map(|(layer, rulings)| layer.objects().iter().zip(&rulings.objects));
    objects.map(|(object, ruling)| (object.label(), ruling.kinds)).collect()
}
