//! Findings that hold under our defaults, and so may not hold in the user's game.

use super::{LintInput, limits};
use crate::diagnostic::{Code, Severity};
use crate::finding::Finding;

const BODY_SIZE: [&str; 2] = ["body_width", "body_height"];

/// Makes the finding a note if it rests on settings that nobody has set, and names those.
pub(super) fn soften(finding: &mut Finding, survey: &LintInput<'_>) {
    let unset = unset_grounds(finding.diagnostic.kind, survey);
    if unset.is_empty() {
        return;
    }
    finding.rests_on_defaults = true;
    finding.diagnostic.severity = Severity::Note;
    finding.diagnostic.message += &format!(" (this rests on {}, which nobody has set)", unset.join(" and "));
}

fn unset_grounds(code: Code, survey: &LintInput<'_>) -> Vec<&'static str> {
    let unless_any_is_set =
        |keys: &[&'static str]| if survey.overrides.has_any(keys) { Vec::new() } else { keys.to_vec() };
    match code {
        Code::TooFast => limits::unset_grounds_of_too_fast(survey),
        Code::BodyTooLarge if survey.overrides.has_any(&BODY_SIZE) => Vec::new(),
        Code::BodyTooLarge => unless_any_is_set(&["edge_probes"]),
        // A spawn's rectangle is as often the player's picture as its box.
        Code::NarrowGap | Code::ExactFit => unless_any_is_set(&BODY_SIZE),
        Code::SpawnInSolid
            if !survey.is_wall(survey.level.player(survey.around.settings, None).bounds().center()) =>
        {
            unless_any_is_set(&BODY_SIZE)
        }
        Code::ToleranceLost => unless_any_is_set(&["tolerance", "far_edge"]),
        Code::IgnoredShape => unless_any_is_set(&["solver"]),
        Code::Box2dTooSmall | Code::Box2dTooFar => unless_any_is_set(&["solver", "pixels_per_metre"]),
        _ => Vec::new(),
    }
}
