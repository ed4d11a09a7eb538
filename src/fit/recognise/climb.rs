//! Improving a guess one change at a time, and then making it as plain as the log allows.

use super::guess::{Guess, Move, Scorer, change};
use super::moves::{Evidence, NUMBERS, TWINS, each, gravity_orders, number_in, other_switch_values, pairs};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine;
use crate::fit::measure::to_digits;
use crate::fit::samples::USUAL_RATES;
use crate::physics::settings::{SETTINGS, key};
use crate::physics::{Choice, Settings};

const MOST_ROUNDS: usize = 24;
/// Beyond this many at once, an engine is another engine.
const FEW_CHANGES: usize = 3;
/// Below this mean error, a guess that matches every frame has nothing left to gain.
const EXACT_PX: f32 = 0.005;

/// Each is tried only when those before it find nothing better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// The fewest speeds or switches that make the log match whole, or else no change at all.
    FewChanges,
    Choices,
    LongShots,
    /// Pairs of numbers at once.
    Utmost,
}

pub(super) fn climb(
    scorer: &Scorer<'_>,
    evidence: &Evidence,
    mut guess: Guess,
    effort: Effort,
) -> Result<Guess> {
    if effort == Effort::FewChanges {
        return with_few_changes(scorer, evidence, guess);
    }
    let is_done = |guess: &Guess| scorer.is_whole(guess) && guess.error_px <= EXACT_PX;
    let pass = |guess: &mut Guess, groups_for: &dyn Fn(&Settings) -> Vec<Vec<Move>>| {
        let mut has_improved = false;
        let mut groups = groups_for(&guess.settings);
        let mut at = 0;
        while at < groups.len() && !is_done(guess) {
            if scorer.improve(guess, &groups[at])? {
                has_improved = true;
                groups = groups_for(&guess.settings);
            }
            at += 1;
        }
        Ok::<bool, Diagnostic>(has_improved)
    };
    // While the first numbers are rough, an assist that the game lacks could make up for them.
    if effort == Effort::Utmost {
        pass(&mut guess, &|settings| pairs(settings).into_iter().take(3).collect())?;
    }
    for _ in 0..MOST_ROUNDS {
        let has_improved = pass(&mut guess, &|settings| evidence.choices(settings))?
            || (effort >= Effort::LongShots && pass(&mut guess, &|settings| evidence.long_shots(settings))?)
            || (effort == Effort::Utmost && pass(&mut guess, &pairs)?);
        if !has_improved {
            break;
        }
    }
    Ok(guess)
}

/// Two faults can hide each other's cure, so these are tried together, where a climb would stop short.
fn with_few_changes(scorer: &Scorer<'_>, evidence: &Evidence, guess: Guess) -> Result<Guess> {
    if scorer.is_whole(&guess) {
        return Ok(guess);
    }
    let first_whole = |mut moves: Vec<Move>| {
        moves.sort_by_key(Vec::len);
        for as_many in moves.chunk_by(|a, b| a.len() == b.len()) {
            let whole = scorer.after_each(&guess, as_many)?.into_iter().find(|other| scorer.is_whole(other));
            if whole.is_some() {
                return Ok(whole);
            }
        }
        Ok::<_, Diagnostic>(None)
    };
    let speeds = evidence.speeds(&guess.settings).into_iter().map(|speed| vec![vec![speed]]);
    // A measurement can be a little off, and would then spoil a setting that was right as it was given.
    if let Some(exact) = first_whole(combinations(speeds))?.filter(|whole| whole.error_px <= EXACT_PX) {
        return Ok(exact);
    }
    let rates: &[f32] = if scorer.log.trace.has_no_clock() { &USUAL_RATES } else { &[] };
    let moves = [each(key::rate, rates), combinations(other_switch_values(&guess.settings))].concat();
    Ok(first_whole(moves)?.unwrap_or(guess))
}

/// At most one move of each group.
fn combinations(groups: impl Iterator<Item = Vec<Move>>) -> Vec<Move> {
    let mut all = vec![Move::new()];
    for group in groups {
        let short: Vec<Move> = all.iter().filter(|changes| changes.len() < FEW_CHANGES).cloned().collect();
        for last in &group {
            all.extend(short.iter().map(|changes| [&changes[..], last].concat()));
        }
    }
    all
}

pub(super) fn digits_of(number: f64) -> usize {
    (1..7).find(|digits| to_digits(number, *digits) == number).unwrap_or(7)
}

/// Puts back each setting of `plain` that the log does not contradict, and rounds each number as far as it allows.
pub(super) fn simplify(scorer: &Scorer<'_>, mut guess: Guess, plain: &Settings) -> Result<Guess> {
    let best = guess.clone();
    let take_first = |guess: &mut Guess, moves: Vec<Move>| {
        let others = scorer.after_each(guess, &moves)?;
        if let Some(other) = others.into_iter().find(|other| !scorer.is_better(&best, other)) {
            *guess = other;
        }
        Ok::<(), Diagnostic>(())
    };
    for setting in
        SETTINGS.iter().filter(|setting| ![key::solver, key::rate, key::gravity_acts].contains(&setting.key))
    {
        // A rate that is the same on the ground and in the air is one setting of the game's.
        let twin = TWINS.iter().find(|pair| pair.contains(&setting.key));
        let twin = twin
            .filter(|[ground, air]| number_in(&guess.settings, ground) == number_in(&guess.settings, air));
        let keys = twin.map_or(std::slice::from_ref(&setting.key), |pair| &pair[..]);
        let undone = keys.iter().flat_map(|key| {
            if twin.is_some() { change(key, number_in(plain, key)) } else { change(key, setting.get(plain)) }
        });
        take_first(&mut guess, vec![undone.collect()])?;
    }
    let undone = guess.settings;
    for key in NUMBERS.into_iter().filter(|key| number_in(&undone, key) != number_in(plain, key)) {
        let number = number_in(&guess.settings, key);
        let rounder = (2..digits_of(number)).map(|digits| change(key, to_digits(number, digits)));
        take_first(&mut guess, rounder.collect())?;
    }
    // Two orders of gravity and jump can give the same path. The one with the rounder jump speed is what somebody typed.
    let digits = |changes: &Move| digits_of(changes[1].1.parse().unwrap_or_default()).max(3);
    let mut orders = gravity_orders(&guess.settings);
    let own = digits_of(number_in(&guess.settings, key::jump_speed)).max(3);
    let is_plain = |changes: &Move| changes[0].1 == plain.gravity_acts.word();
    orders.retain(|changes| digits(changes) < own || (digits(changes) == own && is_plain(changes)));
    take_first(&mut guess, orders)?;
    Ok(guess)
}

/// The settings that could be otherwise, with no frame of the log to tell.
pub(super) fn unpinned(scorer: &Scorer<'_>, guess: &Guess) -> Result<Vec<&'static str>> {
    let nudged = |key: &'static str, if_off: f64| {
        let number = number_in(&guess.settings, key);
        let values = if number == 0.0 { vec![if_off] } else { vec![number * 1.03, number * 0.97] };
        values.into_iter().map(|value| change(key, value)).collect::<Vec<Move>>()
    };
    // More gravity with more jump is nearly the same arc.
    let same_height = |key: &'static str, partner: &'static str, power: f64| {
        let scaled = |key, share: f64| change(key, number_in(&guess.settings, key) * share);
        [1.02, 0.98]
            .map(|share| [scaled(key, share), scaled(partner, libm::pow(share, power))].concat())
            .to_vec()
    };
    let fall_speed = number_in(&guess.settings, key::jump_speed) * 2.0;
    let trials = [
        [nudged(key::gravity, 10.0), same_height(key::gravity, key::jump_speed, 0.5)].concat(),
        nudged(key::run_speed, 10.0),
        [nudged(key::jump_speed, 10.0), same_height(key::jump_speed, key::gravity, 2.0)].concat(),
        nudged(key::body_width, 1.0),
        nudged(key::body_height, 1.0),
        nudged(key::ground_acceleration, 1000.0),
        nudged(key::air_acceleration, 1000.0),
        nudged(key::ground_braking, 1000.0),
        nudged(key::air_braking, 1000.0),
        nudged(key::jump_cut, 0.5),
        nudged(key::max_fall_speed, fall_speed),
        nudged(key::coyote_time, 0.1),
        nudged(key::jump_buffer, 0.1),
        vec![change(key::air_jumps, guess.settings.air_jumps + 1.0)],
        vec![change(key::jump_on, "press"), change(key::jump_on, "hold")],
        vec![change(key::body_shape, "box"), change(key::body_shape, "capsule")],
    ];
    let mut keys = Vec::new();
    for moves in trials.into_iter().filter(|moves| engine::uses(guess.settings.solver, moves[0][0].0)) {
        if scorer
            .after_each(guess, &moves)?
            .iter()
            .any(|other| other.worth() >= guess.worth() && other.error_px <= 2.0 * guess.error_px + 1e-3)
        {
            keys.push(moves[0][0].0);
        }
    }
    Ok(keys)
}
