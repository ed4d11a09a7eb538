//! The places that must stay in reach: those that the settings file lists, and the level's exits.

use super::routes::{KnownRoute, KnownRoutes};
use crate::physics::Kind;
use std::collections::BTreeMap;
use std::path::PathBuf;

use super::entries::is_about;
use super::outcome::{CheckOutcome, Undone};
use super::{Catalogue, Config, Opened, Options, RequiredTarget};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, quoted};
use crate::files;
use crate::finding::Finding;
use crate::import::{self, LevelAddress, Scope};
use crate::search::reach::{Destination, Goal, Reach, ReachOptions, Route, Verdict};
use crate::search::{Arena, PlayEnd};
use crate::sim::Script;
use crate::task::Progress;

pub(super) const ANOTHER_ROUTE: &str = "the old inputs fail, but another route exists";

/// It keeps a check of many levels quick.
const MOST_STATES_FOR_AN_EXIT: usize = 200_000;
/// There may be none.
const MOST_FRAMES_FOR_AN_UNNAMED_EXIT: usize = 100_000;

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

/// Why a place is searched for.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    Listed,
    /// Its own inputs no longer get there.
    ListedWithInputs,
    Exit,
}

struct SoughtGoal {
    goal: Goal,
    demand: Demand,
    /// A game has got there before, by a route that now fails.
    was_reached: bool,
}

pub(super) fn check_routes(
    opened: &Opened,
    scope: Scope,
    options: &Options,
    search: ReachOptions,
    progress: &Progress,
    outcome: &mut CheckOutcome,
) -> Result<()> {
    // A room is searched as a part of its world.
    let mut exits = if scope == Scope::Room { Vec::new() } else { exits_of(opened) };
    if exits.is_empty() && targets_of(opened, scope).is_empty() {
        outcome.undone.extend((scope != Scope::Room).then_some(Undone::NoExit));
        return Ok(());
    }

    let mut arena = search.arena(&opened.source(), opened.take.clone())?;
    let mut wanted = Vec::new();
    for (index, target) in targets_of(opened, scope) {
        let in_its_entry =
            |error: Diagnostic| error.in_place(format!("targets[{index}] of the settings file"));
        let demand = Goal::of(arena.level(), &target.to).and_then(|goal| {
            exits.retain(|exit| exit.has_a_place() && !exit.bounds().touches(&goal.bounds()));
            Ok(demand_left(&arena, &goal, target)?.map(|demand| (goal, demand)))
        });
        match demand {
            Ok(demand) => wanted.extend(demand),
            Err(error) => outcome.findings.push(in_its_entry(error).into()),
        }
    }
    let budget = search.budget.or(match &exits[..] {
        _ if !wanted.is_empty() => None,
        [only] if !only.has_a_place() => Some(MOST_FRAMES_FOR_AN_UNNAMED_EXIT),
        _ => (!arena.is_played()).then_some(MOST_STATES_FOR_AN_EXIT),
    });
    wanted.extend(exits.into_iter().map(|exit| (exit, Demand::Exit)));
    let known =
        arena.is_played().then(|| KnownRoutes::of(&opened.level.file, options.routes_file.as_deref()));
    let mut known = known.transpose()?;
    let mut sought = Vec::new();
    for (goal, demand) in wanted {
        let earlier = if demand != Demand::ListedWithInputs {
            known.as_ref().and_then(|known| known.to(&goal.name))
        } else {
            None
        };
        if let Some(KnownRoute { inputs, until }) = earlier {
            let script = Script::parse(inputs, arena.settings().frame_time())?;
            let mut as_then = goal.clone();
            as_then.sign = until.clone();
            if Route::confirmed(&arena, &script, &as_then)?.is_some_and(|route| route.glitch.is_none()) {
                continue;
            }
            arena.guides.push(script);
        }
        sought.push(SoughtGoal { goal, demand, was_reached: earlier.is_some() });
    }
    if sought.is_empty() {
        return Ok(());
    }
    let goals = sought.iter().map(|sought| sought.goal.clone()).collect();
    let budget = if sought.iter().any(|sought| sought.was_reached) { search.budget } else { budget };
    let reach = Reach::towards(goals, arena, ReachOptions { budget, ..search }, progress)?;
    for ((found, verdict), sought) in reach.goals.iter().zip(sought) {
        if let Some((known, route)) = known.as_mut().zip(verdict.route())
            && verdict.is_fair()
        {
            let inputs = route.take.script.to_text(reach.arena.settings().frame_time());
            known.keep(sought.goal.name.clone(), KnownRoute { inputs, until: found.sign.clone() })?;
        }
        if verdict.route().is_none()
            && !sought.goal.has_a_place()
            && sought.demand == Demand::Exit
            && !sought.was_reached
        {
            outcome.undone.push(Undone::NoExit);
            continue;
        } else if is_cut_short(verdict, &reach) {
            outcome.undone.push(Undone::OutOfBudget);
        } else if reach.basis().is_a_guess() {
            outcome.undone.push(Undone::OnlyGuessed);
        }
        outcome.findings.extend(finding_on(&sought, verdict, &reach));
    }
    Ok(())
}

/// A running game's exit need not be named as one.
fn exits_of(opened: &Opened) -> Vec<Goal> {
    let level = &opened.level;
    let named = Goal::exits(level);
    let has_areas = level.file.underlay.is_some() && Goal::has_areas_in(level);
    if named.is_empty() && has_areas { vec![Goal::any(Kind::Exit, level)] } else { named }
}

fn is_cut_short(verdict: &Verdict, reach: &Reach) -> bool {
    match verdict {
        Verdict::Unreached { .. } => reach.end_of_play() != Some(PlayEnd::Done),
        verdict => *verdict == Verdict::OutOfBudget,
    }
}

/// `None` if the target's own inputs still get there.
fn demand_left(arena: &Arena, goal: &Goal, target: &RequiredTarget) -> Result<Option<Demand>> {
    let Some(inputs) = &target.inputs else { return Ok(Some(Demand::Listed)) };
    let route = Route::confirmed(arena, &Script::parse(inputs, arena.settings().frame_time())?, goal)?;
    Ok(route.is_none_or(|route| route.glitch.is_some()).then_some(Demand::ListedWithInputs))
}

fn finding_on(sought: &SoughtGoal, verdict: &Verdict, reach: &Reach) -> Option<Finding> {
    let SoughtGoal { goal, demand, was_reached } = sought;
    let basis = reach.basis().clone();
    let (code, message) = match verdict.route() {
        None if *was_reached => (
            Code::NoRoute,
            format!("the route that got there before now fails, and it was {}", reach.words_for(verdict)),
        ),
        Some(route) if route.glitch.is_some() => (Code::RouteNeedsGlitch, reach.words_for(verdict)),
        Some(_) if *demand == Demand::ListedWithInputs => (Code::RouteChanged, ANOTHER_ROUTE.to_owned()),
        Some(_) => return None,
        None => (Code::NoRoute, reach.words_for(verdict)),
    };
    let place = if *demand == Demand::Exit { goal.label() } else { format!("target {}", goal.name) };
    let mut diagnostic = Diagnostic::new(code, message).in_place(place).at(goal.bounds().center());
    // Nobody has asked for an exit, so it fails the check only where that is sure.
    if *demand == Demand::Exit && !was_reached && (basis.is_a_guess() || is_cut_short(verdict, reach)) {
        diagnostic.severity = Severity::Note;
    }
    Some(Finding { basis: Some(basis), ..with_route(diagnostic, verdict, &reach.arena) })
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

pub(super) fn with_route(diagnostic: Diagnostic, verdict: &Verdict, arena: &Arena) -> Finding {
    let inputs = verdict.route().map(|route| route.take.script.to_text(arena.settings().frame_time()));
    Finding { start: inputs.as_ref().and(arena.setup.start.at), inputs, ..diagnostic.into() }
}
