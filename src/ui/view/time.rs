//! Which stretch of time the timeline shows.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use egui::{PointerButton, Rangef, Rect, Ui};

use crate::live::Variable;
use crate::session::Session;
use crate::sim::{MarkerKind, Run};

const DEFAULT_SPAN_S: f64 = 6.0;

pub(in crate::ui) struct TimeView {
    start_s: f64,
    span_s: f64,
    /// The view moves to the cursor only when the cursor moves, so it can be panned away while paused.
    seen_cursor: Option<usize>,
    /// Set when another run is about to be shown. It is fitted once the frames have changed.
    fits_after: Option<Option<u64>>,
    seen_revision: Option<u64>,
    /// Kinds that are neither drawn nor stopped at.
    pub hidden_markers: Vec<MarkerKind>,
    /// The first and last frame of the stretch that was dragged over on a plot.
    pub measured: Option<(usize, usize)>,
    /// The lowest and highest value of each plot that has been zoomed by hand, by its name.
    pub value_ranges: BTreeMap<String, [f64; 2]>,
    pub is_enlarged: bool,
    /// Whether up or down has been seen held. Until then their lanes take no room.
    pub has_seen_climbing_keys: bool,
    /// The variables whose lanes are not as they are by default.
    toggled_lanes: std::collections::BTreeSet<String>,
    /// The player's variables that have a plot, each with the names of its numbers.
    pub plotted: BTreeMap<String, Vec<String>>,
    /// Where the crosshair is.
    pub pointed_s: Option<f64>,
}

impl Default for TimeView {
    fn default() -> Self {
        Self {
            start_s: 0.0,
            span_s: DEFAULT_SPAN_S,
            seen_cursor: None,
            fits_after: None,
            seen_revision: None,
            hidden_markers: Vec::new(),
            measured: None,
            value_ranges: BTreeMap::new(),
            is_enlarged: false,
            has_seen_climbing_keys: false,
            toggled_lanes: Default::default(),
            plotted: BTreeMap::new(),
            pointed_s: None,
        }
    }
}

impl TimeView {
    /// The frames that next and previous stop at, in no order.
    pub(in crate::ui) fn marked_frames(&self, session: &Session) -> impl Iterator<Item = usize> {
        let markers = session.timeline().markers().iter();
        let shown = markers.filter(|marker| {
            usize::from(marker.body) == session.selected_body() && !self.hidden_markers.contains(&marker.kind)
        });
        shown
            .map(|marker| marker.frame as usize)
            .chain(session.timeline().marks())
            .chain(session.episodes().iter().map(|episode| episode.first))
    }

    /// By default, only a state has one.
    pub(in crate::ui) fn has_a_lane(&self, name: &str, value: &Variable) -> bool {
        let is_a_state = matches!(value, Variable::Text(_))
            && ["state", "current_state"]
                .contains(&name.rsplit('.').next().unwrap_or_default().trim_start_matches('_'));
        is_a_state != self.toggled_lanes.contains(name)
    }

    /// A number gets a plot, and anything else a lane.
    pub(in crate::ui) fn toggle_variable(&mut self, name: &str, value: &Variable) {
        let numbers: Vec<String> = value.numbers(name).into_iter().map(|(name, _)| name).collect();
        if self.plotted.remove(name).is_some() || self.toggled_lanes.remove(name) {
            return;
        }
        if numbers.is_empty() {
            self.toggled_lanes.insert(name.to_owned());
        } else {
            self.plotted.insert(name.to_owned(), numbers);
        }
    }

    /// The measured frames, as far as the run still has them.
    pub(in crate::ui) fn range(&self, session: &Session) -> Option<RangeInclusive<usize>> {
        let (first, last) = self.measured?;
        let last = last.min(session.timeline().last());
        (first < last).then_some(first..=last)
    }

    pub(in crate::ui) fn fit_the_next_run(&mut self) {
        self.measured = None;
        self.fits_after = Some(self.seen_revision);
    }

    pub(in crate::ui) fn show_all(&mut self, session: &Session) {
        self.start_s = 0.0;
        self.span_s = (session.timeline().time_s(session.timeline().last()) * 1.04).max(0.25);
    }

    pub(in crate::ui) fn update(&mut self, ui: &Ui, track: Rect, session: &Session) -> TimeAxis {
        let cursor_s = session.now().time_s;
        let end_s = session.timeline().time_s(session.timeline().last());
        self.seen_revision = Some(session.revision());
        let is_another_run = self.fits_after.take_if(|revision| *revision != self.seen_revision).is_some();
        if is_another_run || (self.seen_cursor.is_none() && !session.playback.is_playing() && end_s > 0.0) {
            self.show_all(session);
        }
        if let Some(pointer) = ui.ctx().pointer_hover_pos()
            && ui.rect_contains_pointer(track)
        {
            let (scroll, pinch, drag) = ui.input(|input| {
                let is_panning = input.pointer.button_down(PointerButton::Middle)
                    || input.pointer.button_down(PointerButton::Secondary);
                (
                    input.smooth_scroll_delta(),
                    input.zoom_delta(),
                    if is_panning { input.pointer.delta().x } else { 0.0 },
                )
            });
            let span_s = (self.span_s / f64::from(pinch * (scroll.y / 250.0).exp()))
                .clamp(0.05, (end_s * 1.5).max(DEFAULT_SPAN_S));
            let along = f64::from((pointer.x - track.min.x) / track.width());
            self.start_s +=
                (self.span_s - span_s) * along - f64::from((scroll.x + drag) / track.width()) * span_s;
            self.span_s = span_s;
        }
        if self.seen_cursor.replace(session.cursor()) != Some(session.cursor()) {
            self.start_s = self.start_s.clamp(cursor_s - self.span_s * 0.97, cursor_s - self.span_s * 0.01);
        }
        self.start_s = self.start_s.min(end_s - self.span_s * 0.1).max(0.0);
        TimeAxis { xs: track.x_range(), start_s: self.start_s, span_s: self.span_s }
    }
}

/// Between time and the screen, for one pass.
pub(in crate::ui) struct TimeAxis {
    pub xs: Rangef,
    pub start_s: f64,
    pub span_s: f64,
}

impl TimeAxis {
    pub(in crate::ui) fn x_of(&self, time_s: f64) -> f32 {
        self.xs.min + ((time_s - self.start_s) / self.span_s).clamp(-1.0, 2.0) as f32 * self.xs.span()
    }

    /// Where the frame ends, which is where its state is.
    pub(in crate::ui) fn x_of_frame(&self, session: &Session, frame: usize) -> f32 {
        self.x_of(session.timeline().time_s(frame))
    }

    /// The stretch during which the frame ran.
    pub(in crate::ui) fn xs_of_frames(&self, session: &Session, first: usize, last: usize) -> Rangef {
        let from = self.x_of_frame(session, first.saturating_sub(1));
        Rangef::new(from, self.x_of_frame(session, last).max(from + 1.0))
    }

    pub(in crate::ui) fn time_at(&self, x: f32) -> f64 {
        self.start_s + f64::from((x - self.xs.min) / self.xs.span()) * self.span_s
    }

    pub(in crate::ui) fn frame_near(&self, session: &Session, x: f32) -> usize {
        session.timeline().frame_near(self.time_at(x))
    }

    /// The frame that was running at `x`.
    pub(in crate::ui) fn frame_under(&self, session: &Session, x: f32) -> usize {
        let near = self.frame_near(session, x);
        (near + usize::from(self.x_of_frame(session, near) < x)).min(session.timeline().last())
    }

    /// With one more on each side, so that lines run off the edges.
    pub(in crate::ui) fn frames(&self, session: &Session) -> RangeInclusive<usize> {
        self.frames_of(session.timeline())
    }

    pub(in crate::ui) fn frames_of(&self, run: &Run) -> RangeInclusive<usize> {
        run.frame_near(self.start_s).saturating_sub(1)
            ..=(run.frame_near(self.start_s + self.span_s) + 1).min(run.last())
    }
}
