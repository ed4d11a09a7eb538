//! The open level: its session, and what the window works out from that once and not on every pass.

use std::sync::Arc;

use super::map::Textures;
use crate::analysis::{self, Diagnosis, Episode, Phase};
use crate::diagnostic::Diagnostic;
use crate::level::Level;
use crate::physics::Settings;
use crate::physics::box2d::Plan;
use crate::physics::settings::Solver;
use crate::scene::Artwork;
use crate::session::Session;

pub(super) struct Document {
    pub session: Session,
    pub artwork: Artwork,
    pub textures: Textures,
    pub problems: Vec<Diagnostic>,
    /// The Box2D bodies, while that solver runs.
    pub plan: Option<Arc<Plan>>,
    /// The frame at the cursor, for the selected body.
    pub phases: Vec<Phase>,
    /// The glitches at the cursor. Explaining one takes replays, so it waits for a pause.
    pub diagnoses: Vec<(Episode, Diagnosis)>,
    pub faces_left: bool,
    derived_from: Option<(Arc<Level>, Settings)>,
    diagnosed_at_revision: u64,
}

impl Document {
    pub(super) fn new(context: &egui::Context, session: Session, artwork: Artwork) -> Self {
        let mut document = Self {
            textures: Textures::upload(context, &session.level().file.map, &artwork),
            session,
            artwork,
            problems: Vec::new(),
            plan: None,
            phases: Vec::new(),
            diagnoses: Vec::new(),
            faces_left: false,
            derived_from: None,
            diagnosed_at_revision: 0,
        };
        document.refresh();
        document
    }

    pub(super) fn set_artwork(&mut self, context: &egui::Context, artwork: Artwork) {
        self.textures = Textures::upload(context, &self.session.level().file.map, &artwork);
        self.artwork = artwork;
    }

    /// Brings everything that is derived up to date with the session.
    pub(super) fn refresh(&mut self) {
        let (session, now) = (&self.session, self.session.now());
        let (level, settings) = (session.level(), now.world.settings);
        let shaping = |settings: &Settings| {
            (settings.solver, settings.pixels_per_metre, settings.merge_cells, settings.body_size())
        };
        let is_same_level = self.derived_from.as_ref().is_some_and(|(old, _)| Arc::ptr_eq(old, level));
        if !is_same_level {
            self.textures.forget_overviews();
        }
        if !is_same_level
            || self.derived_from.as_ref().is_some_and(|(_, old)| shaping(old) != shaping(&settings))
        {
            self.problems = [self.artwork.diagnostics.clone(), level.all_diagnostics(&settings)].concat();
            self.plan = (settings.solver == Solver::Box2d).then(|| level.plan(&settings).ok()).flatten();
            self.derived_from = Some((level.clone(), settings));
        }
        self.phases = analysis::phases(session.timeline(), now, session.traces(), session.selected_body);
        if now.player().velocity.x.abs() > 1.0 {
            self.faces_left = now.player().velocity.x < 0.0;
        }

        let is_here = |episode: &&Episode| {
            !session.playback.is_playing() && (episode.first..=episode.last).contains(&now.frame)
        };
        let known = std::mem::take(&mut self.diagnoses);
        let is_current =
            std::mem::replace(&mut self.diagnosed_at_revision, session.revision()) == session.revision();
        for episode in session.episodes().iter().filter(is_here) {
            let known = known
                .iter()
                .find(|(old, _)| is_current && (old.first, old.glitch) == (episode.first, episode.glitch));
            let diagnosis = known.map_or_else(
                || analysis::diagnose(session.timeline(), session.episodes(), episode),
                |(_, known)| known.clone(),
            );
            self.diagnoses.push((*episode, diagnosis));
        }
    }

    /// The map's full path, or its `demo:` address.
    pub(super) fn address(&self) -> String {
        let file = &self.session.level().file;
        file.demo.map_or_else(
            || crate::files::absolute(&file.path).to_string_lossy().into_owned(),
            |demo| demo.address(),
        )
    }
}
