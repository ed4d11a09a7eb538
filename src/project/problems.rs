//! The lints of one level, as a part of its project.

use super::Opened;
use crate::diagnostic::{Code, Result};
use crate::finding::Finding;
use crate::import::Scope;
use crate::lint;
use crate::map::Artwork;
use crate::task::Progress;

/// A world's rooms are checked one by one, so it is left with what is about how they join.
pub(super) fn problems_of(
    opened: &Opened,
    scope: Scope,
    artwork: &Artwork,
    progress: &Progress,
) -> Result<Vec<Finding>> {
    let overrides = &opened.take.overrides;
    let mut findings = match scope {
        Scope::World => lint::lint_a_world(&opened.level, artwork, overrides, progress)?,
        Scope::Level | Scope::Room => lint::lint(&opened.level, artwork, overrides, progress)?,
    };
    findings.retain(|finding| {
        let code = finding.diagnostic.kind;
        let is_for_the_world_to_say = scope == Scope::Room
            && matches!(code, Code::NoSpawn | Code::SpawnOverPit | Code::BrokenLink | Code::LinkLeavesLevel);
        !is_for_the_world_to_say && (opened.take.start.at.is_none() || !code.is_about_the_spawn())
    });
    Ok(findings)
}
