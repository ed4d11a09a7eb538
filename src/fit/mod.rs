//! A trace from the user's own game, held against the map and against the simulation of its keys.

mod beginnings;
pub(crate) mod game;
mod matching;
mod measure;
mod placing;
mod playback;
mod read;
mod recognise;
mod samples;
mod telling;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(super) use matching::MOST_FRAMES_FITTED;
pub(crate) use read::GameTrace;
pub(crate) use recognise::Fit;
pub(crate) use samples::TraceOptions;

use self::matching::HeldLog;
use self::measure::MeasuredSize;
use self::playback::Agreement;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine;
use crate::geom::Aabb;
use crate::level::Level;
use crate::physics::settings::{Overrides, key};
use crate::sim::{Run, Timeline};
use crate::source::Source;
use crate::task::Progress;

/// What holding a trace against a level showed. Frames are counted from 1 at the log's first row.
pub(crate) struct TraceReport {
    pub trace: Arc<GameTrace>,
    pub options: TraceOptions,
    pub epsilon_px: f32,
    /// `None` if the log has no keys.
    pub simulation: Option<Arc<Run>>,
    pub first_difference: Option<usize>,
    /// The engine and the settings that follow the game best. `None` if the log has no keys.
    pub fit: Option<Fit>,
    /// The simulation runs under the fit, since an engine is recognised and nothing that the user set says otherwise.
    pub uses_the_fit: bool,
    /// What the game's frames are judged under, and their causes found with.
    explaining: Option<Explaining>,
    /// Options under which the body stands on this map's ground far more often.
    pub likelier_options: Option<TraceOptions>,
    is_off_the_map: bool,
    lines: Vec<Option<usize>>,
}

/// A simulation of the log's keys, picked up after each difference.
#[derive(Clone)]
struct Explaining {
    run: Arc<Run>,
    /// For each frame from the first, whether the step that led to it is the game's too.
    agrees: Vec<bool>,
    partings: Vec<usize>,
    epsilon_px: f32,
}

impl Explaining {
    fn new(log: HeldLog<'_>, overrides: &Overrides) -> Result<Self> {
        let matcher = log.under(overrides)?;
        let following = matcher.picked_up(matcher.follow()?)?;
        let (timeline, outcome) = Timeline::new(&Source::model(log.level), &following.take, log.progress);
        outcome?;
        let run = Arc::new(timeline.into_run());
        let is_at = |frame: usize| matcher.agrees(&matcher.samples[frame - 1], run.bodies(frame)[0].position);
        let was_picked_up =
            |frame: usize| following.take.events.binary_search_by_key(&frame, |(at, _)| *at).is_ok();
        let agrees = |frame: usize| {
            frame <= following.matched_frames
                || (frame > 1 && is_at(frame) && is_at(frame - 1) && !was_picked_up(frame))
        };
        Ok(Self {
            agrees: (1..=run.last()).map(agrees).collect(),
            run,
            partings: following.partings,
            epsilon_px: matcher.epsilon_px,
        })
    }
}

fn changed(overrides: &Overrides, changes: &Overrides) -> Overrides {
    let mut overrides = overrides.clone();
    overrides.extend(changes);
    overrides
}

/// For a log that no engine follows. A size that nobody set, and that the log does not stand on the ground with, gives way.
fn with_measured_size(log: HeldLog<'_>, given: &Overrides, fit: Option<&Fit>) -> Result<Overrides> {
    let mut overrides = log.for_any_engine(given)?;
    if let Some(fit) = fit {
        overrides.extend(&fit.measured);
    }
    let settings = log.level.settings_with(&overrides);
    let matcher = log.beginning().under(&overrides)?;
    let size = MeasuredSize::of(
        &matcher.samples,
        log.options.point,
        matcher.rounding_px,
        engine::surroundings(&log.level.terrain, &settings),
    );
    let Some(height) = size.heights.first().map(|height| height.value as f32) else { return Ok(overrides) };
    let width = size.widths.first().map(|width| width.value as f32);
    let is_another_height = (height - settings.body_height).abs() > matcher.rounding_px.max(0.02);
    if !log.level.known_with(given).has_any(&[key::body_width, key::body_height]) {
        let width = width.or(is_another_height.then(|| settings.body_width.min(size.widest)));
        overrides.parse(key::body_height, &height.to_string())?;
        overrides.parse(key::body_width, &width.unwrap_or(settings.body_width).max(0.01).to_string())?;
    }
    Ok(overrides)
}

/// The engine and the settings that follow a log of top-left corners and exact frame times.
pub(super) fn fit_exactly(
    level: &Arc<Level>,
    given: &Overrides,
    trace: &GameTrace,
    progress: &Progress,
) -> Result<Fit> {
    let options = TraceOptions { is_point_given: true, is_dt_exact: true, ..TraceOptions::default() };
    recognise::recognise(
        HeldLog { level, trace, options: &options, most_frames: usize::MAX, progress },
        given,
    )
}

impl TraceReport {
    /// Also gives the game's own frames.
    pub(crate) fn new(
        level: &Arc<Level>,
        overrides: &Overrides,
        trace: Arc<GameTrace>,
        options: TraceOptions,
        progress: &Progress,
    ) -> Result<(Self, Run)> {
        let log = HeldLog { level, trace: &trace, options: &options, most_frames: usize::MAX, progress };
        let found = trace.has_keys.then(|| placing::recognise_however_read(log, overrides)).transpose()?;
        let (mut fit, options) = found.map_or((None, options), |(fit, options)| (Some(fit), options));
        let log = HeldLog { options: &options, ..log };
        let recognised = fit.as_ref().filter(|fit| fit.is_recognised);
        let fitted = recognised.map(|fit| changed(overrides, &fit.changes));
        // Our defaults are nobody's claim about the game, so a log cannot diverge from them.
        let filled = recognised.map_or_else(|| overrides.clone(), |fit| changed(&fit.changes, overrides));
        let uses_the_fit = fitted.as_ref() == Some(&filled);

        let simulated = trace.has_keys.then(|| Explaining::new(log, &filled)).transpose()?;
        let explaining = match &fitted {
            Some(fitted) if !uses_the_fit => Some(Explaining::new(log, fitted)?),
            _ => simulated.clone(),
        };
        if let Some((fit, explaining)) = fit.as_mut().filter(|fit| fit.is_recognised).zip(explaining.as_ref())
        {
            fit.matched_frames =
                explaining.partings.first().map_or(explaining.agrees.len(), |first| first - 1);
        }

        let judged_under = match fitted {
            Some(fitted) => fitted,
            None => with_measured_size(log, overrides, fit.as_ref())?,
        };
        let matcher = log.under(&judged_under)?;
        let size = level.settings_with(&judged_under).body_size();
        let map = level.file.map.bounds();
        let is_off_the_map =
            matcher.samples.iter().all(|sample| !map.overlaps(&Aabb::from_min_size(sample.position, size)));
        let is_recognised = fit.as_ref().is_some_and(|fit| fit.is_recognised);
        let given_settings = level.settings_with(overrides);
        let around_as_given = engine::surroundings(&level.terrain, &given_settings);
        let likelier_options = if is_recognised {
            None
        } else {
            placing::likelier_options(&trace, options, map, around_as_given)
        };
        let agreed = match &explaining {
            Some(explaining) if is_recognised => {
                Some(Agreement { simulation: &explaining.run, agrees: &explaining.agrees })
            }
            _ => None,
        };
        let game = playback::frames(level, judged_under, &matcher, trace.has_keys, agreed, progress)?;
        let partings = simulated.as_ref().map_or(&[][..], |simulated| &simulated.partings);
        let report = Self {
            is_off_the_map,
            likelier_options,
            lines: matcher.samples.iter().map(|sample| sample.line).collect(),
            epsilon_px: simulated.as_ref().map_or(matcher.epsilon_px, |simulated| simulated.epsilon_px),
            first_difference: partings.first().copied(),
            simulation: simulated.map(|simulated| simulated.run),
            explaining,
            fit,
            uses_the_fit,
            trace: trace.clone(),
            options,
        };
        Ok((report, game))
    }

    /// The reader's, and any about where the trace lies.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let message = "every row is outside the map; check the scale, the direction of y and the origin";
        let astray = self
            .is_off_the_map
            .then(|| Diagnostic::new(Code::TraceMisplaced, message).in_file(&self.trace.path));
        self.trace.warnings.iter().cloned().chain(astray)
    }

    pub(crate) fn frames(&self) -> usize {
        self.lines.len()
    }

    /// What the log itself calls this frame.
    pub(crate) fn logged_frame(&self, frame: usize) -> i64 {
        self.trace.rows[0].frame + frame as i64 - 1
    }

    /// `frame 45, line 46`.
    pub(crate) fn place_of(&self, frame: usize) -> String {
        let line = frame.checked_sub(1).and_then(|at| *self.lines.get(at)?);
        format!(
            "frame {}{}",
            self.logged_frame(frame),
            line.map(|line| format!(", line {line}")).unwrap_or_default()
        )
    }
}
