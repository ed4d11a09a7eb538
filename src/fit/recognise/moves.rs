//! The first guess that the measurements make, and the changes that are worth trying on a guess.

use std::cmp::Reverse;

use super::guess::{Move, change};
use crate::engine;
use crate::engine::switches;
use crate::fit::measure::{Estimate, Flight, MeasuredSize, Pace, Track, to_digits, whole_arcs};
use crate::physics::settings::{BodyShape, Domain, GravityActs, KeysAct, Setting, Value, key};
use crate::physics::{Choice, Settings};

/// The settings that are searched by their digits.
pub(super) const NUMBERS: [&str; 16] = [
    key::gravity,
    key::jump_speed,
    key::run_speed,
    key::body_width,
    key::body_height,
    key::friction,
    key::ground_acceleration,
    key::air_acceleration,
    key::ground_braking,
    key::air_braking,
    key::max_fall_speed,
    key::fall_gravity,
    key::jump_cut,
    key::apex_gravity,
    key::apex_speed,
    key::wall_slide_speed,
];

pub(super) const TWINS: [[&str; 2]; 2] =
    [[key::ground_acceleration, key::air_acceleration], [key::ground_braking, key::air_braking]];

/// All that was measured. A pair is for keys that act in the same frame and in the next.
pub(super) struct Evidence {
    pub size: MeasuredSize,
    pub flight: [Flight; 2],
    pub running: [Pace; 2],
    /// Gravity with the jump speed and the order that go with it, for a log of whole pixels.
    pub whole_arcs: Vec<Move>,
    pub scale: f32,
}

/// The roundest first.
pub(super) fn whole_arc_moves(track: &Track, flight: &Flight) -> Vec<Move> {
    const MOST_PAIRS: usize = 80;
    let Some(gravity) = flight.gravity() else { return Vec::new() };
    let mut moves = Vec::new();
    for (order, first_frames_share) in [(GravityActs::Airborne, 0.0), (GravityActs::Always, 1.0)] {
        let mut pairs = whole_arcs(track, gravity.value, first_frames_share);
        let roundness =
            |number: f64| [100.0, 50.0, 10.0, 5.0].iter().filter(|step| number % *step == 0.0).count();
        pairs.sort_by_key(|[gravity, speed]| Reverse(roundness(*gravity) + 2 * roundness(*speed).min(2)));
        moves.extend(pairs.into_iter().take(MOST_PAIRS).map(|[gravity, speed]| {
            [
                change(key::gravity, gravity),
                change(key::jump_speed, speed),
                change(key::gravity_acts, order.word()),
            ]
            .concat()
        }));
    }
    moves
}

pub(super) fn each(key: &'static str, values: impl IntoIterator<Item = impl ToString>) -> Vec<Move> {
    values.into_iter().map(|value| change(key, value)).collect()
}

/// Each as round as it could be, and then less so.
fn roundest(estimates: &[Estimate]) -> Vec<f64> {
    estimates
        .iter()
        .flat_map(|estimate| {
            [estimate.roundest(), to_digits(estimate.value, 3), to_digits(estimate.value, 4)]
        })
        .collect()
}

pub(super) fn number_in(settings: &Settings, key: &str) -> f64 {
    match Setting::named(key).map(|setting| setting.get(settings)) {
        Ok(Value::Number(number)) => number.to_string().parse().unwrap_or_default(),
        _ => 0.0,
    }
}

/// What a jump's first frame loses to gravity, as the log shows it but the setting does not.
fn first_frames_gravity(settings: &Settings, gravity: f64) -> f64 {
    let is_spared =
        engine::uses(settings.solver, key::gravity_acts) && settings.gravity_acts != GravityActs::Always;
    if is_spared { gravity / f64::from(settings.rate) } else { 0.0 }
}

impl Evidence {
    fn under(&self, settings: &Settings) -> (&Flight, &Pace) {
        let lag = usize::from(settings.keys_act == KeysAct::NextFrame);
        (&self.flight[lag], &self.running[lag])
    }

    fn lengths(lengths: &[Estimate], settings: &Settings) -> Vec<f64> {
        let rest_px = 0.75 * f64::from((engine::of(settings.solver).contact_model().slop_px)(settings));
        lengths
            .iter()
            .map(|length| {
                // A body may also rest flush, where it was put.
                let less_margin =
                    Estimate { value: length.value - rest_px, doubt: length.doubt + rest_px / 4.0 };
                let [clear, flush] = [less_margin, *length].map(Estimate::roundest);
                if flush.fract() == 0.0 && clear.fract() != 0.0 { flush } else { clear }
            })
            .collect()
    }

    fn jump_speeds(&self, settings: &Settings, gravity: f64) -> Vec<f64> {
        let spared = first_frames_gravity(settings, gravity);
        let speeds = self.under(settings).0.jump_speed.iter();
        speeds.map(|speed| Estimate { value: speed.value - spared, ..*speed }.roundest()).collect()
    }

    fn gravity_shares(&self, gravities: &[Estimate], settings: &Settings) -> Vec<f64> {
        let Some(base) = self.under(settings).0.gravity() else { return Vec::new() };
        let share = |gravity: &Estimate| {
            let value = gravity.value / base.roundest();
            Estimate { value, doubt: value * (gravity.doubt / gravity.value + base.doubt / base.value) }
        };
        // A game may have a round share, or a round second gravity.
        let shares = gravities
            .iter()
            .map(|gravity| [share(gravity).roundest(), to_digits(gravity.roundest() / base.roundest(), 6)]);
        shares.flatten().collect()
    }

    /// The likeliest value of everything that was measured.
    pub(super) fn first_guess(&self, settings: &Settings) -> Move {
        let (flight, running) = self.under(settings);
        let gravity = flight.gravity().map(Estimate::roundest);
        let first = |estimates: &[Estimate]| estimates.first().map(|estimate| estimate.roundest());
        let on_either =
            |pair: &[Vec<Estimate>; 2], place: usize| first(&pair[place]).or(first(&pair[1 - place]));
        let braking = |place| if running.coasts { None } else { on_either(&running.braking, place) };
        let narrowed = f64::from(settings.body_width.min(self.size.widest.floor().max(1.0)));
        let values = [
            (key::gravity, gravity),
            (
                key::jump_speed,
                self.jump_speeds(settings, gravity.unwrap_or(settings.gravity.into())).first().copied(),
            ),
            (key::run_speed, first(&running.speed)),
            (key::body_height, Self::lengths(&self.size.heights, settings).first().copied()),
            (key::body_width, Self::lengths(&self.size.widths, settings).first().copied().or(Some(narrowed))),
            (key::ground_acceleration, on_either(&running.acceleration, 0)),
            (key::air_acceleration, on_either(&running.acceleration, 1)),
            (key::ground_braking, braking(0)),
            (key::air_braking, braking(1)),
            (key::friction, if running.coasts { first(&running.friction) } else { None }),
            (key::fall_gravity, self.gravity_shares(&flight.falling_gravity, settings).first().copied()),
        ];
        values.into_iter().filter_map(|(key, value)| Some((key, value?.to_string()))).collect()
    }

    /// The part of the first guess that a log shows by itself. A size is only a guess until a replay bears it out.
    pub(super) fn speeds(&self, settings: &Settings) -> Move {
        let mut measured = self.first_guess(settings);
        measured.retain(|(key, _)| [key::gravity, key::run_speed, key::jump_speed].contains(key));
        measured
    }

    /// Groups of moves, of each of which at most one is made at a time. The likeliest to matter come first.
    pub(super) fn choices(&self, settings: &Settings) -> Vec<Vec<Move>> {
        let (flight, running) = self.under(settings);
        let gravity = f64::from(settings.gravity);
        let usual_rates = [200.0, 400.0, 600.0, 800.0, 1000.0, 1500.0, 2000.0, 3000.0]
            .map(|rate| rate * f64::from(self.scale));
        let rates = |keys: [&'static str; 2], measured: &[Vec<Estimate>; 2]| {
            let measured = roundest(&measured.concat());
            let guessed = if measured.is_empty() { usual_rates.to_vec() } else { Vec::new() };
            let both = [0.0]
                .into_iter()
                .chain(measured.clone())
                .chain(guessed)
                .map(|rate| keys.map(|key| (key, rate.to_string())).into());
            both.chain(keys.into_iter().flat_map(|key| each(key, measured.iter().chain(&[0.0]))))
                .collect::<Vec<Move>>()
        };
        let coasting = roundest(&running.friction).into_iter().chain([0.0, 0.8, 0.9]);
        let unbraked = |friction: f64| {
            [change(key::friction, friction), change(key::ground_braking, 0), change(key::air_braking, 0)]
                .concat()
        };
        let as_a_circle =
            (settings.body_shape == BodyShape::Capsule).then(|| number_in(settings, key::body_height));
        let steady_falls = roundest(&flight.steady_fall);
        let times = || [0.0, 0.1, 0.05, 0.15, 0.2, 0.08, 0.12, 0.25, 0.3];
        let other_gravities = [&flight.falling_gravity[..], &flight.rising_gravity].concat();
        let hangs = self.gravity_shares(&other_gravities, settings).into_iter().filter(|share| *share < 0.95);
        let hang_below = |share: f64| {
            [20.0, 40.0, 50.0, 60.0, 80.0, 100.0].map(|speed| {
                [change(key::apex_gravity, share), change(key::apex_speed, speed * self.scale)].concat()
            })
        };
        let has_whole_pixels = engine::of(settings.solver).profile().has_whole_pixels;
        vec![
            if has_whole_pixels { self.whole_arcs.clone() } else { Vec::new() },
            each(key::keys_act, KeysAct::WORDS),
            each(key::body_height, Self::lengths(&self.size.heights, settings)),
            each(key::body_width, Self::lengths(&self.size.widths, settings).into_iter().chain(as_a_circle)),
            self.widths(settings),
            gravity_orders(settings),
            each(key::jump_speed, self.jump_speeds(settings, gravity)),
            each(key::run_speed, roundest(&running.speed)),
            each(key::gravity, roundest(&other_gravities)),
            each(key::jump_on, ["press", "hold"]),
            each(key::jump_cut, roundest(&flight.cut).into_iter().chain([1.0, 0.5, 0.4, 0.25, 0.6, 0.0])),
            rates([key::ground_acceleration, key::air_acceleration], &running.acceleration),
            rates([key::ground_braking, key::air_braking], &running.braking),
            coasting.map(unbraked).collect(),
            each(key::max_fall_speed, steady_falls.iter().chain(&[0.0])),
            each(
                key::fall_gravity,
                self.gravity_shares(&flight.falling_gravity, settings).into_iter().chain([1.0]),
            ),
            each(key::air_jumps, 0..4),
            each(key::coyote_time, times()),
            each(key::jump_buffer, times()),
            each(key::jump_hold_time, flight.steady_rise_s.iter().map(|time| time.roundest())),
            each(key::wall_slide_speed, steady_falls.iter().chain(&[0.0])),
            each(key::max_speed, steady_falls.iter().chain(&[1e9])),
            hangs.flat_map(hang_below).collect(),
            other_switch_values(settings)
                .flatten()
                .filter(|changes| changes[0].0 != key::gravity_acts)
                .collect(),
        ]
    }

    /// Where no wall stops the body, only the ledges that it catches and misses show its width.
    pub(super) fn widths(&self, settings: &Settings) -> Vec<Move> {
        let widest =
            (2.0 * settings.body_height).max(self.size.widest.min(4.0 * settings.body_height)) as usize;
        each(key::body_width, (1..=widest).step_by(widest / 100 + 1))
    }

    /// Where the body stands only on slopes, nothing but a replay shows its height.
    pub(super) fn heights(&self) -> Vec<Move> {
        let tallest = (64.0 * self.scale) as usize;
        each(key::body_height, (1..=tallest).step_by(tallest / 130 + 1))
    }

    /// What is tried only when no choice helps, since there is so much of it.
    pub(super) fn long_shots(&self, settings: &Settings) -> Vec<Vec<Move>> {
        let frames = || {
            (1..=18)
                .map(|frames| to_digits((f64::from(frames) + 0.5) / f64::from(settings.rate.min(60.0)), 2))
        };
        let forgiveness = |air_jumps: u8| {
            let times = [0.0, 0.1, 0.15];
            times.into_iter().flat_map(move |coyote| {
                times.map(|buffer| {
                    [
                        change(key::air_jumps, air_jumps),
                        change(key::coyote_time, coyote),
                        change(key::jump_buffer, buffer),
                    ]
                    .concat()
                })
            })
        };
        // One kind of forgiveness can pass for another, and is then in the way.
        let mut groups = vec![self.heights(), (0..3).flat_map(forgiveness).collect()];
        groups.extend(NUMBERS.into_iter().map(|key| each(key, neighbours(number_in(settings, key)))));
        groups.retain(|group| !group.is_empty());
        for keys in TWINS {
            groups.push(
                neighbours(number_in(settings, keys[0]))
                    .into_iter()
                    .map(|rate| keys.map(|key| (key, rate.to_string())).into())
                    .collect(),
            );
        }
        groups.extend([
            each(key::coyote_time, frames()),
            each(key::jump_buffer, frames()),
            each(key::jump_cut, (1..20).map(|twentieths| f64::from(twentieths) / 20.0)),
            each(key::max_fall_speed, (4..30).map(|steps| f64::from(steps) * 25.0 * f64::from(self.scale))),
        ]);
        let of_the_engine = [
            each(key::tile_bias, [8, 16, 32, 64]),
            each(key::floor_snap_length, [1, 2, 3, 4, 8, 16]),
            each(key::safe_margin, [0.001, 0.01, 0.08, 0.1, 0.2, 0.5, 1.0]),
            each(key::floor_max_angle, [45, 30, 40, 50, 60, 70, 80]),
        ];
        groups.extend(of_the_engine.into_iter().filter(|moves| engine::uses(settings.solver, moves[0][0].0)));
        groups
    }
}

/// A step or two either way in each of its first few digits. A number that is switched off has none.
fn neighbours(number: f64) -> Vec<f64> {
    if number <= 0.0 || number == 1.0 {
        return Vec::new();
    }
    let around = |digits: usize| {
        let unit = libm::pow(10.0, libm::log10(number).floor() + 1.0 - digits as f64);
        [0.0, 1.0, -1.0, 3.0, -3.0]
            .map(|steps| to_digits(to_digits(number, digits) + steps * unit, digits + 1))
    };
    (2..=4).flat_map(around).collect()
}

/// A group for each of the engine's switches.
pub(super) fn other_switch_values(settings: &Settings) -> impl Iterator<Item = Vec<Move>> {
    switches(settings.solver).map(|switch| {
        let mut values = match switch.domain {
            Domain::Words(words) => words.iter().map(|word| Value::Word(word)).collect(),
            _ => vec![Value::Flag(false), Value::Flag(true)],
        };
        values.retain(|value| *value != switch.get(settings));
        each(switch.key, values)
    })
}

/// The jump speed that gives the first settings' jump under the second's order of gravity.
pub(super) fn same_jump_under(found: &Settings, other: &Settings) -> Move {
    let gravity = number_in(found, key::gravity);
    let other = Settings { rate: found.rate, ..*other };
    let value = number_in(found, key::jump_speed) + first_frames_gravity(found, gravity)
        - first_frames_gravity(&other, gravity);
    change(key::jump_speed, Estimate { value, doubt: 0.0 }.roundest())
}

/// Each with the jump speed that gives the same jump.
pub(super) fn gravity_orders(settings: &Settings) -> Vec<Move> {
    let under = |order: &GravityActs| {
        [
            change(key::gravity_acts, order.word()),
            same_jump_under(settings, &Settings { gravity_acts: *order, ..*settings }),
        ]
        .concat()
    };
    if !engine::uses(settings.solver, key::gravity_acts) {
        return Vec::new();
    }
    GravityActs::ALL.iter().map(under).collect()
}

/// Numbers that a coarse log shows only together: more gravity with more jump is nearly the same arc.
pub(super) fn pairs(settings: &Settings) -> Vec<Vec<Move>> {
    let round_ones_near = |key: &str, usual: f64| {
        let number =
            Some(number_in(settings, key)).filter(|number| *number > 0.0 && *number != 1.0).unwrap_or(usual);
        let unit = [1.0, 2.0, 5.0, 10.0]
            .map(|step| step * libm::pow(10.0, libm::log10(number / 100.0).floor()))
            .into_iter()
            .find(|unit| *unit >= number / 100.0)
            .unwrap_or(1.0);
        let steps = (0..=8).flat_map(|steps| [steps, -steps]).skip(1);
        steps
            .map(|steps| to_digits(((number / unit).round() + f64::from(steps)) * unit, 4))
            .collect::<Vec<f64>>()
    };
    let grid = |firsts: Vec<Move>, seconds: Vec<Move>| {
        firsts
            .iter()
            .flat_map(|first| seconds.iter().map(move |second| [&first[..], second].concat()))
            .collect()
    };
    let on_both = |keys: [&'static str; 2]| {
        let rates =
            (1..=30).map(|hundreds| f64::from(hundreds) * 100.0).chain(round_ones_near(keys[0], 1000.0));
        rates.map(|rate| keys.map(|key| (key, rate.to_string())).into()).collect::<Vec<Move>>()
    };
    let near = |key: &'static str| each(key, round_ones_near(key, 1.0));
    vec![
        near(key::run_speed),
        grid(near(key::gravity), near(key::jump_speed)),
        grid(near(key::run_speed), on_both([key::ground_acceleration, key::air_acceleration])),
        on_both([key::ground_braking, key::air_braking]),
        each(key::fall_gravity, (21..=60).map(|twentieths| f64::from(twentieths) / 20.0)),
    ]
}
