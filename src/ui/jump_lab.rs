//! The jump's figures at each frame rate, and its arcs from the pointer.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;

use crate::analysis::Arena;
use crate::analysis::jump::{JumpFigures, jump_arcs, measure_jump};
use crate::geom::Aabb;
use crate::level::Level;
use crate::physics::Settings;
use crate::session::Session;
use crate::sim::Rig;
use crate::task::{Derived, Progress};

const USUAL_RATES: [f32; 3] = [30.0, 60.0, 144.0];
/// Under the tile solver the figures take less than this, and so follow a slider with no lag.
const PATIENCE: Duration = Duration::from_millis(8);

#[derive(Default)]
pub(super) struct JumpLab {
    /// By rate, the present one among them.
    pub figures: Derived<Settings, Vec<(f32, JumpFigures)>>,
    pub arcs: Vec<Vec<Aabb>>,
    /// A Box2D world is too slow to build at every move of the pointer.
    rig: Option<(Arc<Level>, Rig)>,
}

impl JumpLab {
    pub(super) fn measure(&mut self, settings: Settings) {
        let is_new = self.figures.key() != Some(&settings);
        self.figures.ask(settings, |_| {
            move |_: &Progress| {
                let mut rates = [&USUAL_RATES[..], &[settings.rate]].concat();
                rates.sort_by(f32::total_cmp);
                rates.dedup();
                rates
                    .into_iter()
                    .map(|rate| Ok((rate, measure_jump(&Settings { rate, ..settings })?)))
                    .collect()
            }
        });
        self.figures.poll(if is_new { PATIENCE } else { Duration::ZERO });
    }

    /// A level that a solver refuses simply has no arcs; the run itself reports why.
    pub(super) fn trace_arcs(&mut self, session: &Session, feet: Option<Vec2>) {
        self.arcs.clear();
        let (Some(feet), world) = (feet, &session.now().world) else { return };
        let is_current = |(level, rig): &(Arc<Level>, Rig)| {
            Arc::ptr_eq(level, session.level())
                && (rig.world.settings, &rig.world.layers_off) == (world.settings, &world.layers_off)
        };
        if !self.rig.as_ref().is_some_and(is_current) {
            let rig =
                Arena::new(session.level().clone(), session.fresh_take(true)).and_then(|arena| arena.rig());
            self.rig = rig.ok().map(|rig| (session.level().clone(), rig));
        }
        self.arcs = self.rig.as_mut().and_then(|(_, rig)| jump_arcs(rig, feet).ok()).unwrap_or_default();
    }
}
