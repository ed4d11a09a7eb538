//! The run speed, and how it is gained and lost.

use super::track::{Stride, Track};
use super::votes::{Estimate, gathered};
use crate::physics::Keys;

/// Each list has the likeliest first. A pair is for the ground and for the air.
#[derive(Default)]
pub(in crate::fit) struct Pace {
    pub speed: Vec<Estimate>,
    pub acceleration: [Vec<Estimate>; 2],
    pub braking: [Vec<Estimate>; 2],
    /// The share that is kept each 1/60 s.
    pub friction: Vec<Estimate>,
    /// With no key held, it loses a share of its speed, and not a fixed amount.
    pub coasts: bool,
}

fn direction(stride: &Stride) -> f64 {
    f64::from(stride.keys.holds(Keys::RIGHT)) - f64::from(stride.keys.holds(Keys::LEFT))
}

fn is_free(stride: &Stride) -> bool {
    !stride.is_at_wall && !stride.is_unfit
}

impl Pace {
    pub(in crate::fit) fn of(track: &Track) -> Self {
        let mut running = Self { speed: top_speeds(track), ..Self::default() };
        let Some(top) = running.speed.first().map(|speed| speed.value) else { return running };
        let mut gains: [Vec<_>; 2] = Default::default();
        let mut losses: [Vec<_>; 2] = Default::default();
        let mut shares = Vec::new();
        for pair in track.strides.windows(2).filter(|pair| pair.iter().all(is_free)) {
            let [before, now] = [0, 1].map(|at| pair[at].by.x / pair[at].dt);
            let dt = pair[1].dt;
            let doubt = 2.0 * track.noise_px / dt;
            let wanted = direction(&pair[1]) * top;
            // A frame that ends at the wanted speed shows only that the change was enough.
            if (now - wanted).abs() <= doubt + 0.01 * top || doubt > 0.1 * top {
                continue;
            }
            // Nothing that the keys do goes faster, so it has been thrown.
            if before.abs().max(now.abs()) > 1.05 * top + doubt {
                continue;
            }
            let change = (Estimate { value: (now - before).abs() / dt, doubt: 2.0 * doubt / dt }, 1.0);
            let place = usize::from(!pair[0].is_on_ground);
            if wanted != 0.0 {
                gains[place].push(change);
            } else if now / before > 0.0 {
                losses[place].push(change);
                let share = libm::pow(now / before, 1.0 / (60.0 * dt));
                shares.push((Estimate { value: share, doubt: 2.0 * doubt / now.abs() / (60.0 * dt) }, 1.0));
            }
        }
        let count_near = |readings: &[(Estimate, f64)], best: &[Estimate]| {
            best.first()
                .map_or(0, |best| readings.iter().filter(|(reading, _)| reading.agrees_with(*best)).count())
        };
        running.acceleration = gains.map(gathered);
        running.braking = losses.clone().map(gathered);
        running.friction = gathered(shares.clone());
        let steady_losses: usize =
            losses.iter().zip(&running.braking).map(|(losses, best)| count_near(losses, best)).sum();
        running.coasts = count_near(&shares, &running.friction) > steady_losses;
        running
    }
}

/// From the steady end of each run with a key held. The right comes first, since the classic rule is slower to the left.
fn top_speeds(track: &Track) -> Vec<Estimate> {
    let is_one_run = |a: &Stride, b: &Stride| direction(a) == direction(b) && is_free(a) == is_free(b);
    let mut readings = Vec::new();
    for run in track.strides.chunk_by(is_one_run).filter(|run| direction(&run[0]) != 0.0 && is_free(&run[0]))
    {
        let speed_of = |strides: &[Stride]| {
            let time: f64 = strides.iter().map(|stride| stride.dt).sum();
            let distance: f64 = strides.iter().map(|stride| stride.by.x).sum();
            Estimate { value: distance * direction(&run[0]) / time, doubt: 2.0 * track.noise_px / time }
        };
        let is_steady = |length: &usize| {
            let end = &run[run.len() - length..];
            let (early, late) = end.split_at(length / 2);
            speed_of(early).agrees_with(speed_of(late)) && speed_of(&end[..1]).agrees_with(speed_of(end))
        };
        if let Some(length) = (2..=run.len().min(600)).take_while(is_steady).last() {
            let favour = if direction(&run[0]) > 0.0 { 3.0 } else { 1.0 };
            readings.push((speed_of(&run[run.len() - length..]), favour * (length * length) as f64));
        }
    }
    readings.retain(|(speed, _)| speed.value > speed.doubt);
    gathered(readings)
}
