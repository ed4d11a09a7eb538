//! Whether other engines follow the log as well as the winner, and which of them to name.

use super::ALWAYS_GIVEN;
use super::climb::{self, simplify};
use super::contest::{Contender, is_recognised};
use super::guess::{Guess, Move, Scorer, change, with};
use super::moves::{self, Evidence};
use crate::diagnostic::Result;
use crate::physics::Settings;
use crate::physics::settings::{Group, SETTINGS, Setting, key};

/// Gives the winner's numbers to each other engine, since in gentle play several move alike. Of those that follow the log as
/// well, the running engine is chosen, or else the one that needs the fewest changes to its usual controller.
pub(super) fn against_the_rest(
    scorer: &Scorer<'_>,
    evidence: &Evidence,
    mut winner: Contender,
    contenders: &[Contender],
) -> Result<(Contender, Vec<&'static str>)> {
    let level = scorer.log.level;
    // A climb may have bent a measured number to make up for an assist that it had not found yet.
    let assists = SETTINGS.iter().filter(|setting| {
        setting.group == Group::Assists || [key::keys_act, key::jump_on].contains(&setting.key)
    });
    let assists: Move =
        assists.map(|setting| (setting.key, setting.get(&winner.guess.settings).to_string())).collect();
    let as_measured = evidence.first_guess(&Settings {
        keys_act: winner.guess.settings.keys_act,
        ..level.settings_with(&winner.plain)
    });
    if let Some(guess) = scorer.score(with(&winner.plain, &[as_measured, assists].concat()))?
        && !scorer.is_better(&winner.guess, &guess)
    {
        winner.guess = guess;
    }
    winner.guess = simplify(scorer, winner.guess, &level.settings_with(&winner.plain))?;
    let found = winner.guess.settings;
    let is_shared = |setting: &&Setting| {
        matches!(setting.group, Group::Movement | Group::Assists)
            || [key::gravity, key::rate, key::keys_act, key::jump_on].contains(&setting.key)
    };
    let shared: Move = SETTINGS
        .iter()
        .filter(is_shared)
        .map(|setting| (setting.key, setting.get(&found).to_string()))
        .collect();
    let mut equals = Vec::new();
    for contender in contenders {
        let plain = level.settings_with(&contender.plain);
        let guess = if contender.plain == winner.plain {
            Some(winner.guess.clone())
        } else {
            let jump = moves::same_jump_under(&found, &plain);
            let mut guess = scorer.score(with(&contender.plain, &[shared.clone(), jump].concat()))?;
            if let Some(guess) = guess.as_mut() {
                // Its margin may have been taken for part of the body.
                let own_size = [key::body_width, key::body_height]
                    .map(|key| change(key, moves::number_in(&contender.guess.settings, key)));
                scorer.improve(guess, &[own_size.concat(), own_size[0].clone(), own_size[1].clone()])?;
                scorer.improve(guess, &moves::gravity_orders(&guess.settings))?;
                if guess.worth() < winner.guess.worth()
                    && evidence
                        .size
                        .widths
                        .first()
                        .is_none_or(|width| (width.value - f64::from(found.body_width)).abs() > 1.0)
                {
                    scorer.improve(guess, &evidence.widths(&guess.settings))?;
                }
                if scorer.is_better(&contender.guess, guess) && contender.guess.partings == 0 {
                    *guess = contender.guess.clone();
                }
            }
            guess
        };
        let is_credible =
            |guess: &Guess| is_recognised(scorer, guess) || !is_recognised(scorer, &winner.guess);
        if let Some(guess) =
            guess.filter(|guess| !scorer.is_better(&winner.guess, guess) && is_credible(guess))
        {
            equals.push(Contender { guess, ..contender.clone() });
        }
    }
    let best = equals.iter().fold(winner.guess.clone(), |best, equal| {
        if scorer.is_better(&equal.guess, &best) { equal.guess.clone() } else { best }
    });
    equals.retain(|equal| !scorer.is_better(&best, &equal.guess));
    for equal in &mut equals {
        equal.guess = simplify(scorer, equal.guess.clone(), &level.settings_with(&equal.plain))?;
    }
    let oddities = |equal: &&Contender| {
        let plain = level.settings_with(&equal.plain);
        let is_odd = |setting: &&Setting| setting.get(&plain) != setting.get(&equal.guess.settings);
        let is_of_the_controller =
            |setting: &&Setting| setting.group != Group::Assists && !ALWAYS_GIVEN.contains(&setting.key);
        SETTINGS.iter().filter(is_of_the_controller).filter(is_odd).count()
            + [key::jump_speed, key::body_width, key::body_height]
                .map(|key| climb::digits_of(moves::number_in(&equal.guess.settings, key)).saturating_sub(3))
                .iter()
                .sum::<usize>()
    };
    let chosen = equals.iter().min_by_key(oddities).cloned().unwrap_or(winner);
    let mut rivals: Vec<&str> =
        equals.iter().map(|equal| equal.preset.name).filter(|name| *name != chosen.preset.name).collect();
    rivals.sort_unstable();
    rivals.dedup();
    Ok((chosen, rivals))
}
