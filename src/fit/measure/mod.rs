//! The numbers that a log itself shows, whatever engine made it. They are guesses until a replay agrees.

mod arcs;
mod running;
mod size;
mod track;
mod votes;
mod whole_arcs;

pub(super) use arcs::Flight;
pub(super) use running::Pace;
pub(super) use size::{MeasuredSize, is_buried};
pub(super) use track::Track;
pub(super) use votes::{Estimate, to_digits};
pub(super) use whole_arcs::whole_arcs;

use crate::source::LoggedFrame;

/// The frame rate that the log's clock shows or, with no clock, that its velocities do.
pub(super) fn rate_shown(samples: &[LoggedFrame], has_a_clock: bool) -> Option<f32> {
    let from_velocity = |pair: &[LoggedFrame]| {
        let speed =
            pair[1].velocity[0].filter(|speed| *speed != 0.0 && Some(*speed) == pair[0].velocity[0])?;
        Some((pair[1].position.x - pair[0].position.x) / speed).filter(|dt| *dt > 0.0)
    };
    let mut times: Vec<f32> = if has_a_clock {
        samples.iter().map(|sample| sample.input.dt).collect()
    } else {
        samples.windows(2).filter_map(from_velocity).collect()
    };
    times.sort_by(f32::total_cmp);
    // The mean of the middle, since whole pixels make single frames uneven.
    let middle = &times[times.len() / 20..times.len() - times.len() / 20];
    let rate = middle.len() as f64 / middle.iter().copied().map(f64::from).sum::<f64>();
    let usual = super::samples::USUAL_RATES
        .into_iter()
        .find(|usual| (f64::from(*usual) / rate - 1.0).abs() < if has_a_clock { 1e-3 } else { 0.04 });
    (0.01..=1e5).contains(&rate).then(|| usual.unwrap_or(to_digits(rate, 4) as f32))
}
