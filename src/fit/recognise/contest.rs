//! Starting each engine from what was measured, and working on those that begin best.

use super::climb::{Effort, climb};
use super::guess::{Guess, Move, Scorer, change, with};
use super::moves::Evidence;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine;
use crate::fit::{TraceOptions, changed};
use crate::physics::settings::{KeysAct, Overrides, PRESETS, Preset};
use crate::physics::{Choice, Settings};

/// How many of the engines that begin best are worked on in full.
const MOST_CONTENDERS: usize = 3;

/// An engine to start from.
#[derive(Clone)]
pub(super) struct Contender {
    pub preset: &'static Preset,
    /// The settings before anything measured is put in.
    pub plain: Overrides,
    pub guess: Guess,
}

/// An engine with no preset of its own is told as changes to the robust one.
pub(super) fn preset_of(settings: &Settings) -> &'static Preset {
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
        if let Some(first) = measured.next().filter(|_| !scorer.is_whole(&guess)) {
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

/// A log of whole numbers is probably exact, and then it pins the numbers far better than as a rounded one.
pub(super) fn on_whole_pixels<'a>(
    exact: Scorer<'a>,
    evidence: &Evidence,
    contenders: &[Contender],
) -> Result<Option<(Scorer<'a>, Contender)>> {
    let is_of_whole_pixels =
        |contender: &&Contender| engine::of(contender.guess.settings.solver).profile().has_whole_pixels;
    let Some(contender) =
        contenders.iter().rfind(is_of_whole_pixels).filter(|_| exact.log.trace.position_step == 1.0)
    else {
        return Ok(None);
    };
    let plain = exact.log.level.settings_with(&contender.plain);
    let measured = with(&contender.plain, &evidence.first_guess(&plain));
    // Each of these changes the path from the first landing on, so a climb would not get past it to see the gain.
    let starts = [
        change("fall_gravity", 1),
        [change("fall_gravity", 1), change("stop_when_blocked", false)].concat(),
        Move::new(),
    ];
    let picking_up = Scorer { picks_up: true, ..exact };
    for (scorer, effort) in [(exact, Effort::Choices), (exact, Effort::Utmost), (picking_up, Effort::Choices)]
    {
        for start in &starts {
            let Some(guess) = scorer.score(with(&measured, start))? else { continue };
            let guess = climb(&scorer, evidence, guess, effort)?;
            if is_recognised(&scorer, &guess) {
                return Ok(Some((scorer, Contender { guess, ..contender.clone() })));
            }
        }
    }
    Ok(None)
}

/// First with no picking up, which is quicker and surer. Gives the scorer that the winner was found by.
pub(super) fn best_of<'a>(
    scorer: Scorer<'a>,
    evidence: &Evidence,
    contenders: &mut [Contender],
) -> Result<(Scorer<'a>, Contender)> {
    let no_engine = || Diagnostic::new(Code::BadTrace, "no engine can run its frames on this level");
    if contenders.is_empty() {
        return Err(no_engine());
    }
    let picking_up = Scorer { picks_up: true, ..scorer };
    let mut order: Vec<usize> = (0..contenders.len()).collect();
    for (scorer, effort, most) in [
        (scorer, Effort::Choices, usize::MAX),
        (scorer, Effort::LongShots, MOST_CONTENDERS),
        (picking_up, Effort::Choices, MOST_CONTENDERS),
    ] {
        for contender in contenders.iter_mut().filter(|_| scorer.picks_up) {
            contender.guess =
                scorer.score(contender.guess.overrides.clone())?.unwrap_or_else(|| contender.guess.clone());
        }
        order.sort_by(|a, b| {
            let [a, b] = [a, b].map(|at| &contenders[*at].guess);
            b.worth().cmp(&a.worth()).then(a.error_px.total_cmp(&b.error_px))
        });
        // Engines that part from the log in the same frame have the same claim.
        let least_worth = contenders[order[most.min(order.len()) - 1]].guess.worth();
        let leaders = order.iter().take_while(|at| contenders[**at].guess.worth() >= least_worth).count();
        let mut whole = None;
        for at in &order[..leaders] {
            let contender = &mut contenders[*at];
            contender.guess = climb(&scorer, evidence, contender.guess.clone(), effort)?;
            if scorer.is_whole(&contender.guess) {
                whole = Some(*at);
                // One that follows only by its allowance leaves room for another that follows exactly.
                if !uses_up_the_allowance(&scorer, &contender.guess) {
                    break;
                }
            }
        }
        if let Some(at) = whole {
            let contender = &mut contenders[at];
            contender.guess = climb(&scorer, evidence, contender.guess.clone(), Effort::LongShots)?;
            return Ok((scorer, contender.clone()));
        }
    }
    let claim =
        |contender: &&Contender| (is_recognised(&picking_up, &contender.guess), contender.guess.worth());
    let closest = contenders.iter().rev().max_by_key(claim);
    Ok((picking_up, closest.ok_or_else(no_engine)?.clone()))
}
