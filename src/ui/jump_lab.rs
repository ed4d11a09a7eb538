//! The jump's figures at each frame rate, its arcs on the map, and its range for the ruler.

use super::view::{View, Yardstick};
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;

use crate::geom::Aabb;
use crate::jump::{JumpFigures, JumpRange, jump_arcs, measure_jump};
use crate::level::Level;
use crate::physics::Settings;
use crate::search::Arena;
use crate::session::{CompanionId, Session};
use crate::source::Instance;
use crate::task::{Derived, Progress};

const DEEPEST_DROP_CELLS: f32 = 40.0;
const USUAL_RATES: [f32; 3] = [30.0, 60.0, 144.0];
/// With a fast engine the figures take less than this, and so follow a slider with no lag.
const PATIENCE: Duration = Duration::from_millis(8);

#[derive(Default)]
pub(super) struct JumpLab {
    /// By rate, the present one among them.
    pub figures: Derived<Settings, Vec<(f32, JumpFigures)>>,
    /// Under the settings that the present ones are held against.
    pub before: Derived<Settings, JumpFigures>,
    pub range: Derived<Settings, JumpRange>,
    pub arcs: Vec<Vec<Aabb>>,
    /// An engine may be too slow to start at every move of the pointer.
    instance: Option<(Arc<Level>, Instance)>,
}

impl JumpLab {
    pub(super) fn is_busy(&self) -> bool {
        [self.figures.progress(), self.before.progress(), self.range.progress()].iter().any(Option::is_some)
    }

    /// Takes up work that is no longer asked for.
    pub(super) fn poll(&mut self) {
        self.figures.poll(Duration::ZERO);
        self.before.poll(Duration::ZERO);
        self.range.poll(Duration::ZERO);
    }

    /// At the present frame rate.
    pub(super) fn now(&self) -> Option<JumpFigures> {
        let rate = self.figures.key()?.rate;
        self.figures.value()?.iter().find(|(own, _)| *own == rate).map(|(_, figures)| *figures)
    }

    /// In tiles and seconds. What was asked for stands for as long as it is what the settings hold.
    pub(super) fn as_designed(&self, session: &Session, view: &View) -> [f32; 2] {
        let settings = session.now().world.settings;
        let asked = view.designed_jump.filter(|(_, gave)| *gave == [settings.gravity, settings.jump_speed]);
        let measured = self.now().unwrap_or_default();
        let hundredths = |value: f32| (value * 100.0).round_ties_even() / 100.0;
        let height =
            measured.height_px.map_or(4.0, |px| hundredths(px / session.level().file.map.cell_size().y));
        asked.map_or([height, measured.apex_time_s.map_or(0.4, hundredths)], |(asked, _)| asked)
    }

    pub(super) fn measure_before(&mut self, session: &Session, baseline: Yardstick) {
        let source = session.source();
        let settings = match baseline {
            Yardstick::LastChange => session.earlier_settings(),
            Yardstick::Saved => Some(source.model_settings_with(session.saved_overrides())),
            Yardstick::Pin(slot) => {
                let pin = session.companions().find(|companion| companion.id == CompanionId::Pin(slot));
                pin.map(|pin| *pin.run.surroundings(pin.run.last()).settings)
            }
        };
        match settings {
            Some(settings) => self.before.ask(settings, |_| move |_: &Progress| measure_jump(&settings)),
            None => self.before = Derived::default(),
        }
    }

    pub(super) fn measure_the_range(&mut self, session: &Session) {
        let settings = session.model_settings();
        let depth_px = DEEPEST_DROP_CELLS * session.level().file.map.cell_size().y;
        self.range.ask(settings, |_| move |_: &Progress| JumpRange::of(&settings, depth_px));
    }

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
