//! Starting each engine from what was measured, and climbing in rounds of more and more effort until one follows the log.

use super::climb::{Effort, climb};
use super::guess::{Guess, Move, Scorer, change, with};
use super::moves::Evidence;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine;
use crate::fit::{TraceOptions, changed};
use crate::physics::settings::{KeysAct, Overrides, PRESETS, Preset};
use crate::physics::{Choice, Settings};

/// How many of the engines that begin best are worked on in full.
const MOST_LEADERS: usize = 3;

/// Who takes part in a round.
#[derive(Clone, Copy, PartialEq)]
enum Entrants {
    /// The running engine, from the settings as they were given.
    AsGiven,
    /// The engine of whole pixels. A log of whole numbers is probably exact, and then it pins the numbers far better
    /// than as a rounded one.
    WholePixels,
    All,
    Leaders,
}

struct Round {
    entrants: Entrants,
    effort: Effort,
    /// Whether the log is picked up after a difference, which is slower and less sure.
    picks_up: bool,
}

const ROUNDS: [Round; 7] = [
    Round { entrants: Entrants::AsGiven, effort: Effort::FewChanges, picks_up: false },
    Round { entrants: Entrants::WholePixels, effort: Effort::Choices, picks_up: false },
    Round { entrants: Entrants::WholePixels, effort: Effort::Utmost, picks_up: false },
    Round { entrants: Entrants::WholePixels, effort: Effort::Choices, picks_up: true },
    Round { entrants: Entrants::All, effort: Effort::Choices, picks_up: false },
    Round { entrants: Entrants::Leaders, effort: Effort::LongShots, picks_up: false },
    Round { entrants: Entrants::Leaders, effort: Effort::Choices, picks_up: true },
];

/// An engine to start from.
#[derive(Clone)]
pub(super) struct Contender {
    pub preset: &'static Preset,
    /// The settings before anything measured is put in.
    pub plain: Overrides,
    pub guess: Guess,
}

/// An engine with no preset of its own is told as changes to the robust one.
fn preset_of(settings: &Settings) -> &'static Preset {
    let named = |name: &str| PRESETS.iter().find(|preset| preset.name == name);
    named(settings.solver.word()).or(named("robust")).unwrap_or(&PRESETS[0])
}

/// The running engine comes first, and so wins a tie.
pub(super) fn contenders(
    scorer: &Scorer<'_>,
    evidence: &Evidence,
    given: &Overrides,
) -> Result<Vec<Contender>> {
    let level = scorer.log.level;
    let under = |preset: &Preset, more: Move| with(&changed(given, &preset.overrides()), &more);
    let mut starts = vec![given.clone()];
    starts.extend(
        PRESETS.iter().filter(|preset| preset.is_an_engine()).map(|preset| under(preset, Move::new())),
    );
    // A round body leaves the log at the first corner, before a climb has found its width.
    let round = PRESETS
        .iter()
        .filter(|preset| preset.is_an_engine())
        .map(|preset| under(preset, change("body_shape", "capsule")));
    starts.extend(round.filter(|start| engine::uses(level.settings_with(start).solver, "body_shape")));
    starts.push(under(
        Preset::named("robust")?,
        [change("solver", "tiles"), change("max_speed", 1e9), change("dt_cap", 1e9)].concat(),
    ));

    let may_be_it = |start: &Overrides| {
        scorer.has_whole_moves
            || start == given
            || !engine::of(level.settings_with(start).solver).profile().has_whole_pixels
    };
    starts.retain(may_be_it);

    let mut contenders = Vec::new();
    for plain in starts {
        let Some(mut guess) = scorer.score(plain.clone())? else { continue };
        let measured = |lag: &KeysAct| {
            [
                change("keys_act", lag.word()),
                evidence.first_guess(&Settings { keys_act: *lag, ..guess.settings }),
            ]
            .concat()
        };
        let mut moves: Vec<Move> = KeysAct::ALL.iter().map(measured).collect();
        if guess.settings.keys_act == KeysAct::NextFrame {
            moves.reverse();
        }
        // What was measured is a better place to climb from than defaults that match a few frames by chance.
        let mut measured = scorer.after_each(&guess, &moves)?.into_iter();
        if let Some(first) = measured.next()
            && !scorer.is_whole(&guess)
        {
            guess = measured
                .fold(first, |best, other| if scorer.is_better(&other, &best) { other } else { best });
        }
        contenders.push(Contender { preset: preset_of(&level.settings_with(&plain)), plain, guess });
    }
    Ok(contenders)
}

/// Whether the log's rounding, of positions or of frame times, leaves the best part of a pixel open.
pub(super) fn is_loose(scorer: &Scorer<'_>, settings: &Settings) -> bool {
    let log = scorer.log;
    let by_default = TraceOptions { epsilon_px: None, ..*log.options };
    [log.options, &by_default].iter().all(|options| log.trace.epsilon_px(options, settings) >= 0.75)
}

/// Any engine follows free flight. It is in collisions that they differ, so hardly any difference may be at one.
pub(super) fn is_recognised(scorer: &Scorer<'_>, guess: &Guess) -> bool {
    let is_loose = is_loose(scorer, &guess.settings);
    if !is_loose && uses_up_the_allowance(scorer, guess) {
        return false;
    }
    if scorer.is_whole(guess) {
        return !is_loose
            || guess.error_px <= 0.4 * scorer.log.trace.epsilon_px(scorer.log.options, &guess.settings);
    }
    // Within a pixel or so, and picked up after each difference, almost anything follows a log.
    let slips = guess.partings - guess.leaps;
    !is_loose && guess.followed_frames * 4 >= scorer.frames * 3 && slips <= scorer.frames / 500
}

/// A model's allowance is for slopes and rare frames. A game that needs it all along on level ground is another engine.
fn uses_up_the_allowance(scorer: &Scorer<'_>, guess: &Guess) -> bool {
    let allowance_px = engine::of(guess.settings.solver).profile().fidelity_px;
    let rounding_px = scorer.log.trace.rounding_px(scorer.log.options);
    let is_held_to_it = allowance_px > 0.0 && scorer.log.options.epsilon_px.is_none();
    is_held_to_it
        && guess.matched_error_px > allowance_px / 6.0 + rounding_px
        && !scorer.log.meets_slopes(&guess.overrides)
}

pub(super) struct Contest<'a> {
    pub scorer: Scorer<'a>,
    /// The same, allowing nothing for rounding.
    pub exact: Scorer<'a>,
    pub evidence: &'a Evidence,
    pub given: &'a Overrides,
    /// Those, with the frame rate that the log shows.
    pub timed: &'a Overrides,
}

impl<'a> Contest<'a> {
    /// The winner or else the closest, and the scorer that it was found by. `engines` keep what they gain.
    pub(super) fn run(&self, engines: &mut [Contender]) -> Result<(Scorer<'a>, Contender)> {
        for round in &ROUNDS {
            let scorer = if round.entrants == Entrants::WholePixels { self.exact } else { self.scorer };
            let scorer = Scorer { picks_up: round.picks_up, ..scorer };
            let mut newcomers = self.newcomers(round.entrants, &scorer, engines)?;
            let entrants = match round.entrants {
                Entrants::AsGiven | Entrants::WholePixels => newcomers.iter_mut().collect(),
                Entrants::All => leaders(&scorer, engines, usize::MAX)?,
                Entrants::Leaders => leaders(&scorer, engines, MOST_LEADERS)?,
            };
            if let Some(winner) = self.play(round, &scorer, entrants)? {
                return Ok((scorer, winner));
            }
        }
        let scorer = Scorer { picks_up: true, ..self.scorer };
        let claim = |engine: &&Contender| (is_recognised(&scorer, &engine.guess), engine.guess.worth());
        let no_engine = || Diagnostic::new(Code::BadTrace, "no engine can run its frames on this level");
        Ok((scorer, engines.iter().rev().max_by_key(claim).ok_or_else(no_engine)?.clone()))
    }

    fn play(
        &self,
        round: &Round,
        scorer: &Scorer<'_>,
        entrants: Vec<&mut Contender>,
    ) -> Result<Option<Contender>> {
        let mut winner = None;
        for entrant in entrants {
            entrant.guess = climb(scorer, self.evidence, entrant.guess.clone(), round.effort)?;
            if self.has_won(round.entrants, scorer, &entrant.guess) {
                // One that follows only by its allowance leaves room for another that follows exactly.
                let is_clear = !uses_up_the_allowance(scorer, &entrant.guess);
                winner = Some(entrant);
                if is_clear {
                    break;
                }
            }
        }
        let Some(winner) = winner else { return Ok(None) };
        if matches!(round.entrants, Entrants::All | Entrants::Leaders) {
            winner.guess = climb(scorer, self.evidence, winner.guess.clone(), Effort::LongShots)?;
        }
        Ok(Some(winner.clone()))
    }

    fn has_won(&self, entrants: Entrants, scorer: &Scorer<'_>, guess: &Guess) -> bool {
        match entrants {
            Entrants::AsGiven => {
                let is_unchanged = guess.overrides == *self.given && is_recognised(scorer, guess);
                // Within a whole pixel, other switches may follow a log by luck.
                let is_no_luck = guess.error_px == 0.0 || scorer.log.trace.position_step < 1.0;
                scorer.is_whole(guess) && (is_unchanged || is_no_luck)
            }
            Entrants::WholePixels => is_recognised(scorer, guess),
            Entrants::All | Entrants::Leaders => scorer.is_whole(guess),
        }
    }

    /// Those that begin afresh in a round.
    fn newcomers(
        &self,
        entrants: Entrants,
        scorer: &Scorer<'_>,
        engines: &[Contender],
    ) -> Result<Vec<Contender>> {
        let has_whole_pixels =
            |engine: &&Contender| engine::of(engine.guess.settings.solver).profile().has_whole_pixels;
        let (plain, starts) = match (entrants, engines.iter().rfind(has_whole_pixels)) {
            (Entrants::AsGiven, _) => (self.timed, vec![self.given.clone()]),
            (Entrants::WholePixels, Some(engine)) if scorer.log.trace.position_step == 1.0 => {
                let first_guess = self.evidence.first_guess(&scorer.log.level.settings_with(&engine.plain));
                let measured = with(&engine.plain, &first_guess);
                // Each changes the path from the first landing on, so a climb would not get past it to see the gain.
                let one_gravity = with(&measured, &change("fall_gravity", 1));
                let unstopped = with(&one_gravity, &change("stop_when_blocked", false));
                (&engine.plain, vec![one_gravity, unstopped, measured])
            }
            _ => return Ok(Vec::new()),
        };
        let guesses = starts.into_iter().filter_map(|start| scorer.score(start).transpose());
        let entered =
            |guess: Guess| Contender { preset: preset_of(&guess.settings), plain: plain.clone(), guess };
        guesses.map(|guess| guess.map(entered)).collect()
    }
}

/// The best first.
fn leaders<'a>(
    scorer: &Scorer<'_>,
    engines: &'a mut [Contender],
    most: usize,
) -> Result<Vec<&'a mut Contender>> {
    let mut leaders: Vec<&mut Contender> = engines.iter_mut().collect();
    if scorer.picks_up {
        for engine in &mut leaders {
            if let Some(guess) = scorer.score(engine.guess.overrides.clone())? {
                engine.guess = guess;
            }
        }
    }
    leaders.sort_by(|a, b| {
        b.guess.worth().cmp(&a.guess.worth()).then(a.guess.error_px.total_cmp(&b.guess.error_px))
    });
    // Engines that part from the log in the same frame have the same claim.
    let least_worth = leaders.get(most - 1).map_or(isize::MIN, |last| last.guess.worth());
    leaders.retain(|engine| engine.guess.worth() >= least_worth);
    Ok(leaders)
}
