//! The jump's figures at each frame rate, and its arcs from the pointer.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;

use crate::geom::Aabb;
use crate::jump::{JumpFigures, jump_arcs, measure_jump};
use crate::level::Level;
use crate::physics::Settings;
use crate::search::Arena;
use crate::session::Session;
use crate::source::Instance;
use crate::task::{Derived, Progress};

const USUAL_RATES: [f32; 3] = [30.0, 60.0, 144.0];
/// With a fast engine the figures take less than this, and so follow a slider with no lag.
const PATIENCE: Duration = Duration::from_millis(8);

#[derive(Default)]
pub(super) struct JumpLab {
    /// By rate, the present one among them.
    pub figures: Derived<Settings, Vec<(f32, JumpFigures)>>,
    pub arcs: Vec<Vec<Aabb>>,
    /// An engine may be too slow to start at every move of the pointer.
    instance: Option<(Arc<Level>, Instance)>,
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
        let settings = session.model_settings();
        let is_current = |(level, instance): &(Arc<Level>, Instance)| {
            Arc::ptr_eq(level, session.level())
                && (instance.world.settings, &instance.world.layers_off) == (settings, &world.layers_off)
        };
        if !self.instance.as_ref().is_some_and(is_current) {
            let (model, take) = session.fresh_take(true).modelled(&session.source());
            let instance = Arena::new(&model, take).and_then(|arena| arena.instance_for_trials());
            self.instance = instance.ok().map(|instance| (session.level().clone(), instance));
        }
        self.arcs = self
            .instance
            .as_mut()
            .and_then(|(_, instance)| jump_arcs(instance, feet).ok())
            .unwrap_or_default();
    }
}
