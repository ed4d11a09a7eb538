//! The open level: its session, and what the window works out from that once and not on every pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::checks::Checks;
use super::diagnoses::Diagnoses;
use super::game::OwnGame;
use super::jump_lab::JumpLab;
use super::textures::Textures;
use crate::engine::{Phase, Plan};
use crate::finding::Finding;
use crate::level::Level;
use crate::map::Artwork;
use crate::physics::Kinds;
use crate::physics::Settings;
use crate::project::WorkId;
use crate::project::godot_project_of;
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
    /// The bodies that the engine makes of the level, if it makes any.
    pub plan: Option<Arc<Plan>>,
    /// The frame at the cursor, for the selected body.
    pub phases: Vec<Phase>,
    pub diagnoses: Diagnoses,
    pub faces_left: bool,
    pub is_of_a_godot_project: bool,
    /// What the rules make of a running game's areas, by label.
    pub kinds_of_areas: BTreeMap<String, Kinds>,
    context: egui::Context,

    drawn: Source,
    planned_for: Option<Settings>,
}

impl Document {
    pub(super) fn new(context: &egui::Context, session: Session, artwork: Artwork) -> Self {
        let mut document = Self {
            is_of_a_godot_project: godot_project_of(&session.level().file).is_some(),
            kinds_of_areas: kinds_by_label(session.level()),
            context: context.clone(),
            textures: Textures::upload(context, &session.level().file.map, &artwork),
            drawn: session.now().source.clone(),
            session,
            work_id: WorkId::now(),
            artwork: Arc::new(artwork),
            checks: Checks::default(),
            jump: JumpLab::default(),
            game: None,
            plan: None,
            planned_for: None,
            phases: Vec::new(),
            diagnoses: Diagnoses::default(),
            faces_left: false,
        };
        document.refresh();
        document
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

    pub(super) fn is_busy(&self) -> bool {
        self.game.as_ref().is_some_and(OwnGame::is_busy)
            || self.session.is_busy()
            || self.checks.is_busy()
            || self.diagnoses.is_busy()
            || self.jump.figures.progress().is_some()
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
            self.drawn = now.source.clone();
            self.textures.forget_overviews();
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
        if now.player().velocity.x.abs() > 1.0 {
            self.faces_left = now.player().velocity.x < 0.0;
        }

        self.diagnoses.refresh(session);
    }
}

/// Of a running game's things.
fn kinds_by_label(level: &Level) -> BTreeMap<String, Kinds> {
    let first_layer = level.file.underlay.as_ref().map_or(usize::MAX, |underlay| underlay.first_layer);
    let layers = level.file.map.layers.iter().zip(&level.rulings).skip(first_layer);
    let objects = layers.flat_map(|(layer, rulings)| layer.objects().iter().zip(&rulings.objects));
    objects.map(|(object, ruling)| (object.label(), ruling.kinds)).collect()
}
