//! What each plot shows: its series, their values, and the range that they need.

use crate::ui::view::TimeView;
use egui::Color32;

use crate::judge::Quantity;
use crate::physics::Settings;
use crate::session::Session;
use crate::sim::Run;
use crate::ui::preferences::Preferences;
use crate::ui::theme;

#[derive(Clone, PartialEq)]
pub(super) enum Series {
    Body(Quantity),
    FrameTime,
    /// Of the user's game.
    Variable(String),
}

pub(super) struct Chart {
    pub name: String,
    pub unit: &'static str,
    pub series: Vec<Series>,
    /// A limit to draw on each side of zero, and its name.
    pub limit: Option<(f32, &'static str)>,
    /// Values that are always in view. A steady scale shows a change of gravity as a change of slope.
    pub anchors: Vec<f64>,
    is_up_positive: bool,
}

/// One run in a plot.
pub(super) struct PlottedRun<'a> {
    pub label: &'a str,
    pub run: &'a Run,
    /// `None` for the run on the timeline, whose series each have a colour.
    color: Option<Color32>,
}

impl Series {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Body(quantity) => quantity.name(),
            Self::FrameTime => "dt",
            Self::Variable(name) => name.rsplit('.').next().unwrap_or_default(),
        }
    }
}

impl<'a> PlottedRun<'a> {
    /// The run on the timeline comes first.
    pub(super) fn all(session: &'a Session) -> Vec<Self> {
        let label = if session.game_trace().is_some() { "Your game" } else { "This run" };
        let mut runs = vec![Self { label, run: session.timeline(), color: None }];
        for companion in session.companions() {
            runs.push(Self {
                label: companion.label,
                run: companion.run,
                color: Some(theme::companion_color(companion.id)),
            });
        }
        runs
    }

    pub(super) fn is_companion(&self) -> bool {
        self.color.is_some()
    }

    pub(super) fn color_of(&self, series_index: usize) -> Color32 {
        self.color.unwrap_or(theme::SERIES[series_index])
    }

    /// A companion has one colour, so its sideways series is told apart by dashes.
    pub(super) fn is_dashed(&self, series: &Series) -> bool {
        self.is_companion() && matches!(series, Series::Body(Quantity::X | Quantity::Vx))
    }

    /// `None` past its end.
    pub(super) fn frame_at(&self, time_s: f64) -> Option<usize> {
        let last = self.run.last();
        let end_s = self.run.time_s(last) + f64::from(self.run.input(last).dt) / 2.0;
        (time_s <= end_s).then(|| self.run.frame_near(time_s))
    }
}

impl Chart {
    pub(super) fn shown(preferences: &Preferences, time: &TimeView, settings: &Settings) -> Vec<Self> {
        let is_up_positive = preferences.plots_up_as_positive;
        let reach = f64::from(settings.jump_speed.max(settings.run_speed).min(1e6));
        let cap_ms = settings.dt_cap * 1000.0;
        let mut charts = vec![Self {
            name: "Velocity".to_owned(),
            unit: "px/s",
            series: vec![Series::Body(Quantity::Vx), Series::Body(Quantity::Vy)],
            limit: Some((settings.max_speed, "max speed")),
            anchors: vec![-reach, reach],
            is_up_positive,
        }];
        if preferences.plots_position {
            let series = vec![Series::Body(Quantity::X), Series::Body(Quantity::Y)];
            charts.push(Self {
                name: "Position".to_owned(),
                unit: "px",
                series,
                limit: None,
                anchors: Vec::new(),
                is_up_positive,
            });
        }
        if preferences.plots_frame_time {
            charts.push(Self {
                name: "Frame time".to_owned(),
                unit: "ms",
                series: vec![Series::FrameTime],
                limit: Some((cap_ms, "cap")),
                anchors: vec![0.0, cap_ms.min(100.0).into()],
                is_up_positive,
            });
        }
        charts.extend(time.plotted.iter().map(|(name, numbers)| Self {
            name: name.clone(),
            unit: "",
            series: numbers.iter().cloned().map(Series::Variable).collect(),
            limit: None,
            anchors: Vec::new(),
            is_up_positive: false,
        }));
        charts
    }

    pub(super) fn value(&self, run: &Run, body: usize, series: &Series, frame: usize) -> Option<f32> {
        let quantity = match series {
            Series::Body(quantity) => quantity,
            Series::FrameTime => return (frame > 0).then(|| run.input(frame).dt * 1000.0),
            Series::Variable(name) => return run.tracks().number(name, frame),
        };
        let value = quantity.of(run.bodies(frame).get(body)?);
        let is_flipped = self.is_up_positive && matches!(quantity, Quantity::Y | Quantity::Vy);
        Some(if is_flipped { 0.0 - value } else { value })
    }
}

/// The lowest and highest point of each stretch of `bucket_s`, in order. Unlike taking every nth point, this keeps a one-frame spike.
pub(in crate::ui) fn extremes(points: impl Iterator<Item = [f64; 2]>, bucket_s: f64) -> Vec<[f64; 2]> {
    let mut kept = Vec::new();
    let mut points = points.peekable();
    while let Some(first) = points.next() {
        let bucket = (first[0] / bucket_s).floor();
        let mut low = first;
        let mut high = first;
        while let Some(point) = points.next_if(|point| (point[0] / bucket_s).floor() == bucket) {
            low = if point[1] < low[1] { point } else { low };
            high = if point[1] > high[1] { point } else { high };
        }
        kept.extend(if low[0] <= high[0] { [low, high] } else { [high, low] });
    }
    kept.dedup();
    kept
}
