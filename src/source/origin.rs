//! What each kind of source says about itself. The defaults are those of a level under our own engines.

use super::entrance::Entrance;
use super::tunable::Tunable;
use crate::level::sketch::Sketch;
use std::sync::Arc;

use glam::Vec2;

use crate::diagnostic::{Diagnostic, Result, ScriptLine};
use crate::engine::{self, Cache, Engine, Props, SearchCosts, SharedStepper};
use crate::level::Level;
use crate::live::FrameFacts;
use crate::physics::settings::Overrides;
use crate::physics::{ContactModel, Settings, World};

/// The level as it then is, and what plays it.
type SketchedOrigin = (Arc<Level>, Arc<dyn FrameOrigin>);

/// [`Source`](super::Source) has what each of these means.
pub(super) trait FrameOrigin: Send + Sync {
    fn abilities(&self) -> Abilities;

    fn engine(&self, settings: &Settings) -> Option<&'static dyn Engine>;

    /// Begins on the world as it stands. `cache` is that of its terrain.
    fn start(&self, world: &World, cache: &Cache, props: Props) -> Result<SharedStepper>;

    fn stand_in(&self) -> Option<&Overrides> {
        None
    }

    /// Whether that was seen to move as the source does.
    fn is_followed_by_its_stand_in(&self) -> bool {
        false
    }

    /// What a model with these settings assumes, whether that is this source or its stand-in.
    fn assumptions(&self, level: &Level, chosen: &Overrides) -> Vec<String> {
        level.assumptions(chosen)
    }

    fn entrance(&self) -> Option<&Entrance> {
        None
    }

    fn tunables(&self) -> &[Tunable] {
        &[]
    }

    fn other_controls(&self) -> Vec<String> {
        Vec::new()
    }

    fn get_ready(&self) {}

    fn first_facts(&self) -> Option<Arc<FrameFacts>> {
        None
    }

    fn text_of(&self, _: &ScriptLine) -> Option<&str> {
        None
    }

    /// `None` if no run leaves anything behind.
    fn afresh(&self) -> Option<Arc<dyn FrameOrigin>> {
        None
    }

    fn with_a_window(&self) -> Option<Arc<dyn FrameOrigin>> {
        None
    }

    /// The one that it plays under, if that is not simply its level's.
    fn sketch(&self) -> Option<&Arc<Sketch>> {
        None
    }

    /// `None` if it cannot take another.
    fn under_the_sketch_of(&self, _: &Arc<Level>) -> Result<Option<SketchedOrigin>> {
        Ok(None)
    }

    fn settings_with(&self, level: &Level, overrides: &Overrides) -> Settings {
        level.settings_with(overrides)
    }

    fn spawn(&self, level: &Level, settings: &Settings) -> Vec2 {
        level.start(settings).0
    }

    fn contact_model(&self, settings: &Settings) -> &'static ContactModel {
        engine::of(settings.solver).contact_model()
    }

    fn search_costs(&self, level: &Level, settings: &Settings) -> Result<SearchCosts> {
        Ok(engine::of(settings.solver).search_costs(level.plan(settings)?.as_deref()))
    }

    fn diagnostics(&self, level: &Level, settings: &Settings) -> Vec<Diagnostic> {
        level.all_diagnostics(settings)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Abilities {
    pub going_back: GoingBack,
    pub takes: Takes,
    /// It plays in a world of its own, of which the level is only our reading. Things may move there that the level
    /// holds still, and a body that is put down may land inside one.
    pub has_its_own_world: bool,
    pub takes_a_sketch: bool,
    /// How far its body may be from the box that it reports, as in a log that was rounded.
    pub blur_px: f32,
}

/// What it costs to return to an earlier frame and go on from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GoingBack {
    /// Its state is put back, or a snapshot of it.
    Quickly,
    /// Another program is reset, and asked for every frame again. Nothing may wait for that.
    ByReplay,
}

/// What a run may ask of it. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Takes {
    /// Its frames are what they are.
    Nothing,
    /// Keys, and a place for the player to begin from at rest.
    Keys,
    /// Settings, speeds, pushes, other bodies and layers too.
    Changes,
}
