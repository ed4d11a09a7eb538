//! A level under our own engines.

use std::sync::{Arc, LazyLock};

use super::origin::{Abilities, FrameOrigin, GoingBack, Takes};
use crate::diagnostic::Result;
use crate::engine::{self, Cache, Engine, Props, SharedStepper};
use crate::physics::{Settings, World};

struct BuiltInEngines;

/// There is only one, so that two models of one level are equal.
pub(super) fn origin() -> Arc<dyn FrameOrigin> {
    static ORIGIN: LazyLock<Arc<dyn FrameOrigin>> = LazyLock::new(|| Arc::new(BuiltInEngines));
    ORIGIN.clone()
}

impl FrameOrigin for BuiltInEngines {
    fn abilities(&self) -> Abilities {
        Abilities {
            going_back: GoingBack::Quickly,
            takes: Takes::Changes,
            has_its_own_world: false,
            takes_a_sketch: true,
            blur_px: 0.0,
        }
    }

    fn engine(&self, settings: &Settings) -> Option<&'static dyn Engine> {
        Some(engine::of(settings.solver))
    }

    fn start(&self, world: &World, cache: &Cache, props: Props) -> Result<SharedStepper> {
        engine::of(world.settings.solver).start(world, cache, props)
    }
}
