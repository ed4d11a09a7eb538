//! The fewest changes to the running engine under which a log matches whole: switches, the frame rate, or measured speeds.

use super::climb::EXACT_PX;
use super::guess::{Guess, Move, Scorer, change};
use super::moves::{Evidence, values_of};
use crate::diagnostic::Result;
use crate::engine::switches;
use crate::fit::samples::USUAL_RATES;

/// Beyond this many at once, an engine is another engine.
const MOST_CHANGES: usize = 3;

/// Two faults can hide each other's cure, so combinations are tried, which a climb would not find.
pub(super) fn by_switches_alone(scorer: &Scorer<'_>, given: &Guess) -> Result<Option<Guess>> {
    let mut moves: Vec<Move> = vec![Move::new()];
    for switch in switches(given.settings.solver) {
        let others = values_of(switch).into_iter().filter(|value| *value != switch.get(&given.settings));
        let short: Vec<Move> = moves.iter().filter(|changes| changes.len() < MOST_CHANGES).cloned().collect();
        moves.extend(others.flat_map(|value| {
            short.iter().map(move |changes| [changes.clone(), change(switch.key, value)].concat())
        }));
    }
    if scorer.log.trace.has_no_clock() {
        moves.splice(0..0, USUAL_RATES.map(|rate| change("rate", rate)));
    }
    first_whole(scorer, given, moves)
}

/// A measurement can be a little off, and would then spoil a setting that was right as it was given.
pub(super) fn by_speeds_alone(
    scorer: &Scorer<'_>,
    given: &Guess,
    evidence: &Evidence,
) -> Result<Option<Guess>> {
    let mut moves: Vec<Move> = vec![Move::new()];
    for speed in evidence.speeds(&given.settings) {
        let with_it: Vec<Move> =
            moves.iter().map(|changes| [changes.clone(), vec![speed.clone()]].concat()).collect();
        moves.extend(with_it);
    }
    let whole = first_whole(scorer, given, moves)?;
    Ok(whole.filter(|guess| guess.error_px <= EXACT_PX))
}

/// The fewest changes first.
fn first_whole(scorer: &Scorer<'_>, given: &Guess, mut moves: Vec<Move>) -> Result<Option<Guess>> {
    moves.sort_by_key(Vec::len);
    for as_many in moves.chunk_by(|a, b| a.len() == b.len()) {
        if let Some(whole) =
            scorer.after_each(given, as_many)?.into_iter().find(|guess| scorer.is_whole(guess))
        {
            return Ok(Some(whole));
        }
    }
    Ok(None)
}
