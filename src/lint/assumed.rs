//! Findings that hold under our defaults, and so may not hold in the user's game.

use super::{LintInput, limits};
use crate::diagnostic::{Basis, Code};
use crate::finding::Finding;
use crate::physics::settings::key;

const BODY_SIZE: [&str; 2] = [key::body_width, key::body_height];

/// That numbers which the user never chose do not suit their level is nothing for them to mend.
pub(super) fn is_only_about_our_defaults(finding: &Finding, survey: &LintInput<'_>) -> bool {
    let has_none_of = |keys: &[&str]| !survey.overrides.has_any(keys);
    match finding.diagnostic.kind {
        Code::TooFast => {
            has_none_of(&[key::max_speed, key::dt_cap, key::sweep])
                && !limits::unset_grounds_of_too_fast(survey).is_empty()
        }
        Code::BodyTooLarge => has_none_of(&BODY_SIZE) && has_none_of(&[key::edge_probes]),
        Code::ToleranceLost => has_none_of(&[key::tolerance, key::far_edge]),
        Code::NarrowGap | Code::ExactFit => has_none_of(&BODY_SIZE) && survey.level.spawn.size.is_none(),
        _ => false,
    }
}

/// Gives a finding about movement its basis.
pub(super) fn give_a_basis(finding: &mut Finding, survey: &LintInput<'_>) {
    let code = finding.diagnostic.kind;
    let Some(unset) = unset_grounds(code, survey) else { return };
    let mut assumptions = Vec::new();
    if !unset.is_empty() {
        assumptions.push(format!("your game's {} is not set", unset.join(" or ")));
    }
    if code.is_about_the_spawn() {
        assumptions.extend(survey.level.doubts_about_collision());
        assumptions.extend(
            survey
                .level
                .file
                .map
                .may_move_its_spawn
                .then(|| "a script may put the player elsewhere".to_owned()),
        );
    }
    finding.rest_on(Basis::of_a_model(assumptions));
}

/// `None` for a finding that is not about movement.
fn unset_grounds(code: Code, survey: &LintInput<'_>) -> Option<Vec<&'static str>> {
    let unless_any_is_set =
        |keys: &[&'static str]| if survey.overrides.has_any(keys) { Vec::new() } else { keys.to_vec() };
    let is_buried = || survey.is_wall(survey.level.player(survey.around.settings, None).bounds().center());
    Some(match code {
        Code::TooFast => limits::unset_grounds_of_too_fast(survey),
        Code::BodyTooLarge | Code::ToleranceLost => Vec::new(),
        // A spawn's rectangle is as often the player's picture as its box.
        Code::NarrowGap | Code::ExactFit => unless_any_is_set(&BODY_SIZE),
        Code::SpawnInSolid if !is_buried() => unless_any_is_set(&BODY_SIZE),
        Code::SpawnInSolid | Code::SpawnOverPit | Code::FramesSkipped | Code::Box2dSpeedLimit => Vec::new(),
        Code::IgnoredShape => unless_any_is_set(&[key::solver]),
        Code::Box2dTooSmall | Code::Box2dTooFar => unless_any_is_set(&[key::solver, key::pixels_per_metre]),
        _ => return None,
    })
}
