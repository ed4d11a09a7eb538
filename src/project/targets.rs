//! The places that the settings file says must stay in reach.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::entries::is_about;
use super::{Catalogue, Config, Opened, Options, RequiredTarget};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files;
use crate::finding::Finding;
use crate::import::{self, LevelAddress, Scope};
use crate::search::Arena;
use crate::search::reach;
use crate::search::reach::{Destination, Goal, ReachOptions, Route, Verdict};
use crate::sim::Script;
use crate::task::Progress;

pub(super) const ANOTHER_ROUTE: &str = "the old inputs fail, but another route exists";

/// Each with its index in the settings file.
pub(super) fn targets_of(opened: &Opened, scope: Scope) -> Vec<(usize, &RequiredTarget)> {
    let address = &opened.level.file.address;
    let applies = |target: &RequiredTarget| match (&target.map, scope) {
        (Some(map), _) => is_about(map, address),
        (None, Scope::Level) => true,
        (None, Scope::Room) => address.name.is_none(),
        // A point that is meant for every map is in no world's coordinates.
        (None, Scope::World) => matches!(target.to, Destination::Named(_)),
    };
    opened.project.config().targets.iter().enumerate().filter(|(_, target)| applies(target)).collect()
}

pub(super) fn check_targets(opened: &Opened, scope: Scope, search: ReachOptions) -> Result<Vec<Finding>> {
    let targets = targets_of(opened, scope);
    let mut findings = Vec::new();
    if targets.is_empty() {
        return Ok(findings);
    }
    let arena = search.arena(&opened.source(), opened.take.clone())?;
    let mut goals = Vec::new();
    let mut had_inputs = Vec::new();
    for (index, target) in targets {
        match goal_left_to_find(&arena, target) {
            Ok(Some(goal)) => {
                goals.push(goal);
                had_inputs.push(target.inputs.is_some());
            }
            Ok(None) => {}
            Err(error) => {
                findings.push(error.in_place(format!("targets[{index}] of the settings file")).into())
            }
        }
    }
    let verdicts = if goals.is_empty() {
        Vec::new()
    } else {
        reach::routes_to(&arena, &goals, search, &Progress::default())?
    };
    for ((goal, had_inputs), verdict) in goals.iter().zip(had_inputs).zip(verdicts) {
        let (code, message) = match (&verdict, had_inputs) {
            (Verdict::Found(_), false) if verdict.is_fair() => continue,
            (Verdict::Found(_), true) if verdict.is_fair() => (Code::RouteChanged, ANOTHER_ROUTE.to_owned()),
            (Verdict::Found(_), _) => (Code::RouteNeedsGlitch, verdict.in_words()),
            _ => (Code::NoRoute, verdict.in_words()),
        };
        let diagnostic = Diagnostic::new(code, message)
            .in_place(format!("target {}", goal.name))
            .at(goal.bounds().center());
        findings.push(with_route(diagnostic, &verdict, &arena));
    }
    Ok(findings)
}

/// A target whose map is misspelt or has been renamed would otherwise pass for ever.
pub(super) fn stray_targets(checked: &[&LevelAddress], options: &Options) -> Vec<Finding> {
    let mut projects = BTreeMap::new();
    for address in checked.iter().filter(|address| import::holds_levels(&options.disk, &address.file)) {
        let project = options.project_of(Some(&address.file));
        let is_below = |file: &PathBuf| files::absolute(&address.file).starts_with(files::folder_of(file));
        projects.extend(project.file().filter(is_below).map(|file| (file, project)));
    }
    let mut strays = Vec::new();
    for (settings_file, mut project) in projects {
        // Each level reports a settings file that cannot be read.
        let _ = project.reload_from(&options.disk);
        let Config { targets, silence, .. } = project.config();
        let mut unmet: Vec<(usize, &str)> = targets
            .iter()
            .enumerate()
            .filter_map(|(at, target)| Some((at, target.map.as_deref()?)))
            .collect();
        unmet.retain(|(_, name)| !checked.iter().any(|address| is_about(name, address)));
        let catalogue = (!unmet.is_empty())
            .then(|| Catalogue::of(&options.disk, &files::folder_of(&settings_file)).ok())
            .flatten();
        let levels = catalogue.map(|catalogue| catalogue.levels).unwrap_or_default();
        for (at, name) in
            unmet.into_iter().filter(|(_, name)| !levels.iter().any(|level| is_about(name, &level.address)))
        {
            let message = format!("there is no map {} beside or below this file", quoted(name));
            let stray = Diagnostic::new(Code::UnknownTarget, message)
                .in_file(&settings_file)
                .in_place(format!("targets[{at}]"));
            if !silence.iter().any(|entry| entry.covers(&LevelAddress::of(name), &stray)) {
                strays.push(Finding { remedy: stray.kind.remedy(""), ..stray.into() });
            }
        }
    }
    strays
}

/// `None` if the target's own inputs still get there.
fn goal_left_to_find(arena: &Arena, target: &RequiredTarget) -> Result<Option<Goal>> {
    let goal = Goal::of(arena.level(), &target.to)?;
    let Some(inputs) = &target.inputs else { return Ok(Some(goal)) };
    let route = Route::confirmed(arena, Script::parse(inputs, arena.settings().frame_time())?, &goal)?;
    Ok(route.is_none_or(|route| route.glitch.is_some()).then_some(goal))
}

pub(super) fn with_route(diagnostic: Diagnostic, verdict: &Verdict, arena: &Arena) -> Finding {
    let inputs = verdict.route().map(|route| route.take.script.to_text(arena.settings().frame_time()));
    Finding { start: inputs.as_ref().and(arena.setup.start.at), inputs, ..diagnostic.into() }
}
