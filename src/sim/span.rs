//! What a body did between two frames: how long it took, how far it went and how high.

use std::ops::RangeInclusive;

use super::Run;

/// Lengths are pixels, measured at the feet, with up as positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpanFigures {
    pub frames: usize,
    pub time_s: f32,
    /// From the first frame to the last. Right is positive.
    pub distance_px: f32,
    /// The highest point above where it began.
    pub height_px: f32,
    /// The last frame above the first.
    pub rise_px: f32,
}

impl SpanFigures {
    /// `None` if the body is not there at both ends.
    pub(crate) fn of(run: &Run, body: usize, frames: RangeInclusive<usize>) -> Option<Self> {
        let feet_at = |frame: usize| Some(run.bodies(frame).get(body)?.bounds().bottom_center());
        let (first, last) = frames.clone().into_inner();
        let start = feet_at(first)?;
        let end = feet_at(last)?;
        let top = frames.filter_map(feet_at).map(|feet| feet.y).fold(start.y, f32::min);
        Some(Self {
            frames: last - first,
            time_s: (run.time_s(last) - run.time_s(first)) as f32,
            distance_px: end.x - start.x,
            height_px: start.y - top,
            rise_px: start.y - end.y,
        })
    }
}
