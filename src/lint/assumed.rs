//! Findings that hold under our defaults, and so may not hold in the user's game.

use super::{LintInput, limits};
use crate::diagnostic::{Basis, Code};
use crate::finding::Finding;

const BODY_SIZE: [&str; 2] = ["body_width", "body_height"];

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
        Code::BodyTooLarge if survey.overrides.has_any(&BODY_SIZE) => Vec::new(),
        Code::BodyTooLarge => unless_any_is_set(&["edge_probes"]),
        // A spawn's rectangle is as often the player's picture as its box.
        Code::NarrowGap | Code::ExactFit => unless_any_is_set(&BODY_SIZE),
        Code::SpawnInSolid if !is_buried() => unless_any_is_set(&BODY_SIZE),
        Code::SpawnInSolid | Code::SpawnOverPit | Code::FramesSkipped | Code::Box2dSpeedLimit => Vec::new(),
        Code::ToleranceLost => unless_any_is_set(&["tolerance", "far_edge"]),
        Code::IgnoredShape => unless_any_is_set(&["solver"]),
        Code::Box2dTooSmall | Code::Box2dTooFar => unless_any_is_set(&["solver", "pixels_per_metre"]),
        _ => return None,
    })
}
