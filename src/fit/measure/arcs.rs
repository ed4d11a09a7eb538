//! Gravity and the jump, from parabolas fitted to the log's flights.

use glam::{DMat3, DVec3};

use super::track::{Stride, Track};
use super::votes::{Estimate, gathered};
use crate::physics::Keys;

const FEWEST_STRIDES: usize = 3;
const MOST_STRIDES: usize = 240;
/// A little over the margin at which Godot rests a body by default.
const LONGEST_PUSH_PX: f64 = 0.1;

/// Each list has the likeliest first.
#[derive(Default)]
pub(in crate::fit) struct Flight {
    pub rising_gravity: Vec<Estimate>,
    pub falling_gravity: Vec<Estimate>,
    /// Before the first frame's gravity is added.
    pub jump_speed: Vec<Estimate>,
    /// Speeds at which a fall went on unchanged.
    pub steady_fall: Vec<Estimate>,
    /// How long a rise went on unchanged.
    pub steady_rise_s: Vec<Estimate>,
    /// The share of a rise that was kept on letting go, if gravity comes after that and if it comes before.
    pub cut: Vec<Estimate>,
}

/// A stretch of flight under one acceleration.
struct Parabola {
    strides: usize,
    speed: Estimate,
    acceleration: Estimate,
}

impl Flight {
    /// At a low frame rate, a flight may be too short to check a parabola against, and then any is taken.
    pub(in crate::fit) fn of(track: &Track) -> Self {
        Some(Self::from_parabolas(track, FEWEST_STRIDES))
            .filter(|flight| flight.gravity().is_some())
            .unwrap_or_else(|| Self::from_parabolas(track, FEWEST_STRIDES - 1))
    }

    fn from_parabolas(track: &Track, fewest: usize) -> Self {
        let strides = &track.strides;
        let mut readings: [Vec<(Estimate, f64)>; 5] = Default::default();
        let [rising, falling, jumps, steady_falls, steady_rises] = &mut readings;
        for flight in flights(strides) {
            let mut at = flight.start;
            while at + fewest <= flight.end {
                let Some(parabola) = longest_parabola(&strides[at..flight.end], fewest, track.noise_px)
                else {
                    at += 1;
                    continue;
                };
                let Parabola { speed, acceleration, .. } = parabola;
                let weight = parabola.strides as f64;
                let is_rising = strides[at].by.y < 0.0;
                let is_steady = acceleration.value.abs() <= acceleration.doubt + 1.0;
                match (is_rising, is_steady) {
                    (true, true) => steady_rises.push((
                        Estimate { value: (weight - 1.0) * strides[at].dt, doubt: strides[at].dt / 2.0 },
                        1.0,
                    )),
                    (false, true) => steady_falls.push((speed, weight)),
                    (true, false) => rising.push((acceleration, weight * weight)),
                    (false, false) => falling.push((acceleration, weight * weight)),
                }
                let has_taken_off = at > 0
                    && (strides[at - 1].is_on_ground
                        || !strides[at - 1].keys.holds(Keys::JUMP) && strides[at].keys.holds(Keys::JUMP));
                if is_rising && at == flight.start && has_taken_off {
                    jumps.push((
                        Estimate { value: -speed.value, ..speed },
                        if strides[at - 1].is_on_ground { weight } else { 1.0 },
                    ));
                }
                at += parabola.strides;
            }
        }
        for gravities in [rising, falling] {
            gravities.retain(|(gravity, _)| gravity.value > 0.0);
        }
        steady_falls.retain(|(speed, _)| speed.value > 2.0 * speed.doubt + 1.0);
        let [rising_gravity, falling_gravity, jump_speed, steady_fall, steady_rise_s] =
            readings.map(gathered);
        let mut flight =
            Self { rising_gravity, falling_gravity, jump_speed, steady_fall, steady_rise_s, cut: Vec::new() };
        flight.add_from_single_frames(track);
        flight.add_from_second_frames(track);
        flight
    }

    /// Gravity on the way up, made sharper by that on the way down where the two are one.
    pub(in crate::fit) fn gravity(&self) -> Option<Estimate> {
        let both = self.rising_gravity.first().into_iter().chain(self.falling_gravity.first());
        let pooled = gathered(both.map(|gravity| (*gravity, 1.0)).collect());
        if pooled.len() == 1 { pooled.first() } else { self.rising_gravity.first() }.copied()
    }

    /// An engine may push a body out to its margin as it takes off, which lengthens the first frame alone.
    fn add_from_second_frames(&mut self, track: &Track) {
        let Some(gravity) = self.gravity() else { return };
        let is_a_rise =
            |stride: &Stride| stride.by.y < 0.0 && stride.keys.holds(Keys::JUMP) && !stride.is_under_ceiling;
        let speed_of = |[stood, first, second]: &[Stride; 3]| {
            let value = gravity.value * (first.dt + second.dt) - second.by.y / second.dt;
            let speed = Estimate { value, doubt: 2.0 * track.noise_px / second.dt };
            (stood.is_on_ground && is_a_rise(first) && is_a_rise(second)).then_some((speed, 1.0))
        };
        let likeliest =
            gathered(track.strides.array_windows().filter_map(speed_of).collect()).first().copied();
        let Some(speed) = likeliest else { return };
        let first = self.jump_speed.first().filter(|first| !first.agrees_with(speed));
        let push_px = first.map_or(0.0, |first| (first.value - speed.value) * track.strides[0].dt);
        if push_px > 0.0 && push_px <= LONGEST_PUSH_PX {
            self.jump_speed.insert(0, speed);
        } else if !self.jump_speed.iter().any(|known| known.agrees_with(speed)) {
            self.jump_speed.push(speed);
        }
    }

    /// A jump that is cut or bumps its head at once leaves no parabola.
    fn add_from_single_frames(&mut self, track: &Track) {
        let Some(gravity) = self.gravity() else { return };
        let mut jumps = Vec::new();
        let mut cuts = Vec::new();
        for pair in track.strides.windows(2).filter(|pair| pair[1].by.y < 0.0 && !pair[1].is_under_ceiling) {
            let [before, now] = [0, 1].map(|at| pair[at].by.y / pair[at].dt);
            let gain = gravity.value * pair[1].dt;
            let doubt = 2.0 * track.noise_px / pair[1].dt;
            let is_pressed = !pair[0].keys.holds(Keys::JUMP) && pair[1].keys.holds(Keys::JUMP);
            if pair[0].is_unfit && is_pressed && now < before {
                // On a slope it cannot be told whether the body stood.
                jumps.push((Estimate { value: gain - now, doubt }, 0.2));
            } else if pair[1].is_unfit {
                continue;
            } else if pair[0].is_on_ground && pair[1].keys.holds(Keys::JUMP) {
                jumps.push((Estimate { value: gain - now, doubt }, 1.0));
            } else if pair[0].keys.holds(Keys::JUMP) && !pair[1].keys.holds(Keys::JUMP) && before < 0.0 {
                let shares = [(now - gain) / before, now / (before + gain)];
                cuts.extend(shares.map(|value| (Estimate { value, doubt: 2.0 * doubt / -before }, 1.0)));
            }
        }
        // An engine that pushes a body out of the floor lifts it a little too.
        let gain_in_two_frames = 2.0 * gravity.value * track.strides[0].dt;
        jumps.retain(|(speed, _)| speed.value > gain_in_two_frames);
        let from_frames = gathered(jumps);
        let is_sharper = from_frames
            .first()
            .zip(self.jump_speed.first())
            .is_some_and(|(a, b)| !a.agrees_with(*b) && a.doubt < 0.005 * a.value);
        let at = if is_sharper { 0 } else { self.jump_speed.len() };
        self.jump_speed.splice(at..at, from_frames);
        self.cut = gathered(cuts);
    }
}

/// The stretches of free flight. One ends at its apex, and wherever the jump key changes.
fn flights(strides: &[Stride]) -> Vec<std::ops::Range<usize>> {
    let is_free = |stride: &Stride| !stride.is_on_ground && !stride.is_under_ceiling && !stride.is_unfit;
    let mut flights: Vec<std::ops::Range<usize>> = Vec::new();
    for (at, stride) in strides.iter().enumerate().filter(|(_, stride)| is_free(stride)) {
        let goes_on = |flight: &&mut std::ops::Range<usize>| {
            let first = &strides[flight.start];
            let has_turned = if first.by.y < 0.0 { stride.by.y > 0.0 } else { stride.by.y < 0.0 };
            flight.end == at
                && !has_turned
                && strides[at - 1].keys.holds(Keys::JUMP) == stride.keys.holds(Keys::JUMP)
        };
        match flights.last_mut().filter(goes_on) {
            Some(flight) => flight.end += 1,
            None => flights.push(at..at + 1),
        }
    }
    flights
}

fn longest_parabola(strides: &[Stride], fewest: usize, noise_px: f64) -> Option<Parabola> {
    let lengths = fewest..=strides.len().min(MOST_STRIDES);
    lengths.map_while(|length| parabola_through(&strides[..length], noise_px)).last()
}

/// By least squares. Under semi-implicit Euler, y is `start + speed * time + acceleration * weight`.
fn parabola_through(strides: &[Stride], noise_px: f64) -> Option<Parabola> {
    let mut rows = vec![(DVec3::X, 0.0)];
    for stride in strides {
        let (terms, y) = rows[rows.len() - 1];
        let time = terms.y + stride.dt;
        rows.push((DVec3::new(1.0, time, terms.z + time * stride.dt), y + stride.by.y));
    }
    let outer = |terms: DVec3| DMat3::from_cols(terms * terms.x, terms * terms.y, terms * terms.z);
    let inverse = rows.iter().fold(DMat3::ZERO, |sum, (terms, _)| sum + outer(*terms)).try_inverse()?;
    let fitted = inverse * rows.iter().map(|(terms, y)| *terms * *y).sum::<DVec3>();
    let fits = rows.iter().all(|(terms, y)| (terms.dot(fitted) - y).abs() <= 1.6 * noise_px + 1e-3);
    let estimate = |at: usize| Estimate {
        value: fitted[at],
        doubt: 1.5 * (noise_px + 1e-4) * inverse.col(at)[at].sqrt(),
    };
    fits.then(|| Parabola { strides: strides.len(), speed: estimate(1), acceleration: estimate(2) })
}
