//! `reach`: where the body can get to, and how.

use crate::search::Arena;
use std::fmt::Write;
use std::path::PathBuf;

use glam::Vec2;
use serde::Serialize;

use super::advice::{self, AdviceJson};
use super::args::ReachArguments;
use super::output::{print, print_json, with_progress_until_stopped};
use super::{Status, game, vet};
use crate::diagnostic::{Basis, Code, Diagnostic, Result, counted, short_pair};
use crate::geom::Aabb;
use crate::project;
use crate::project::{Opened, Options};
use crate::search::reach::Softlock;
use crate::search::reach::{
    Advice, Destination, Difference, Goal, JumpSlack, Reach, ReachOptions, Stand, Verdict,
};
use crate::task::Progress;

#[derive(Serialize)]
struct AnswerJson {
    found: bool,
    #[serde(flatten)]
    basis: Basis,
    #[serde(skip_serializing_if = "Option::is_none")]
    exhausted: Option<bool>,
    #[serde(flatten)]
    route: Option<RouteJson>,
    #[serde(flatten)]
    unreached: Option<UnreachedJson>,
}

#[derive(Serialize)]
struct RouteJson {
    inputs: String,
    frames: usize,
    needs_glitch: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    jumps: Option<Vec<JumpSlack>>,
    /// Only with a game.
    #[serde(skip_serializing_if = "Option::is_none")]
    confirmed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repaired: Option<bool>,
}

#[derive(Serialize)]
struct UnreachedJson {
    confirmed: bool,
    frames_played: usize,
    closest: Option<Vec2>,
    gap: Option<Vec2>,
}

impl AnswerJson {
    fn new(verdict: &Verdict, reach: &Reach, jumps: Option<Vec<JumpSlack>>) -> Self {
        let route = verdict.route().map(|route| RouteJson {
            inputs: route.take.script.to_text(reach.arena.settings().frame_time()),
            frames: route.take.script.frames(),
            needs_glitch: route.glitch.is_some(),
            jumps,
            confirmed: reach.arena.is_played().then_some(true),
            repaired: reach.arena.is_played().then_some(false),
        });
        let unreached = match verdict {
            Verdict::Unreached { frames, closest } => Some(UnreachedJson {
                confirmed: false,
                frames_played: *frames,
                closest: closest.map(|closest| closest.body.min),
                gap: closest.map(|closest| closest.gap),
            }),
            _ => None,
        };
        Self {
            found: route.is_some(),
            basis: reach.basis().clone(),
            unreached,
            exhausted: route.is_none().then_some(*verdict == Verdict::Exhausted),
            route,
        }
    }
}

#[derive(Serialize)]
struct TargetJson<'a> {
    kind: Option<&'static str>,
    name: &'a str,
    at: Vec2,
    #[serde(flatten)]
    answer: Option<AnswerJson>,
}

impl<'a> TargetJson<'a> {
    fn new(goal: &'a Goal, answer: Option<AnswerJson>) -> Self {
        Self { kind: goal.kind.map(|kind| kind.key()), name: &goal.name, at: goal.bounds().center(), answer }
    }
}

#[derive(Serialize)]
struct DifferenceJson<'a> {
    targets: Vec<TargetJson<'a>>,
    stands: &'a [Stand],
}

#[derive(Serialize)]
struct ReachJson<'a> {
    #[serde(flatten)]
    basis: Basis,
    exhausted: bool,
    states: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    frames_played: Option<usize>,
    cell_px: f32,
    stride_frames: usize,
    targets: Vec<TargetJson<'a>>,
    traps: Vec<[f32; 4]>,
    stands: Vec<Stand>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lost: Option<DifferenceJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gained: Option<DifferenceJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    softlocks: Vec<SoftlockJson<'a>>,
}

#[derive(Serialize)]
struct SoftlockJson<'a> {
    bounds: [f32; 4],
    missing_keys: &'a [String],
    inputs: Option<String>,
}

/// A result, and then the advice on whatever it missed.
#[derive(Serialize)]
struct AdvisedJson<'a, T> {
    #[serde(flatten)]
    result: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<AdviceJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blind_spots: Vec<String>,
}

fn print_advised(result: impl Serialize, advice: Option<&Advice>, reach: &Reach) -> Result<()> {
    print_json(&AdvisedJson {
        result,
        advice: advice.map(|advice| AdviceJson::new(advice, reach)),
        blind_spots: reach.blind_spots(),
    })
}

fn advice_on(reach: &Reach, is_wanted: bool, progress: &Progress) -> Result<Option<Advice>> {
    (is_wanted && reach.missed().next().is_some()).then(|| reach.advice(progress)).transpose()
}

fn arena_of(
    opened: Opened,
    search: ReachOptions,
    recordings: &[PathBuf],
    progress: &Progress,
) -> Result<Arena> {
    let guides = opened.guides_from(recordings, progress)?;
    let mut arena = search.arena(&opened.source(), opened.take)?;
    arena.guides = guides;
    Ok(arena)
}

pub(super) fn reach(arguments: ReachArguments) -> Result<Status> {
    let options = arguments.game.with(&arguments.options)?;
    let search = arguments.search.resolve()?;
    if arguments.diff && options.game.is_some() {
        let message = "a game owns its settings, so there is no change to compare";
        return Err(Diagnostic::new(Code::BadOption, message).in_file(std::path::Path::new("--diff")));
    }
    let opened = game::open(&arguments.map, &options)?;
    vet(&opened)?;
    if let Some(destination) = &arguments.to {
        return route(opened, destination, search, &arguments);
    }
    let unchanged = Options { presets: Vec::new(), overrides: Default::default(), ..options };
    let before = arguments.diff.then(|| project::open(&arguments.map, &unchanged)).transpose()?;
    let wants_advice = !arguments.no_advice;
    let (reach, changes, advice) = with_progress_until_stopped(opened.game.is_some(), move |progress| {
        let explore = |opened: Opened| {
            Reach::everywhere(arena_of(opened, search, &arguments.from, progress)?, search, progress)
        };
        let reach = explore(opened)?;
        let before = before.map(explore).transpose()?;
        let changes = before.map(|before| [before.beyond(&reach), reach.beyond(&before)]);
        let advice = advice_on(&reach, wants_advice, progress)?;
        Ok((reach, changes, advice))
    })?;
    if arguments.json {
        print_advised(survey(&reach, changes.as_ref()), advice.as_ref(), &reach)?
    } else {
        print(&survey_text(&reach, changes.as_ref(), advice.as_ref()))?
    }
    Ok(Status::Success)
}

fn route(
    opened: Opened,
    destination: &Destination,
    search: ReachOptions,
    arguments: &ReachArguments,
) -> Result<Status> {
    let goal = Goal::of(&opened.level, destination)?;
    let outputs = opened.outputs();
    if let Some(path) = &arguments.save {
        outputs.check(path)?;
    }
    // No change to the body leads to a place that is not in the level.
    let wants_advice = !arguments.no_advice && opened.level.file.map.bounds().touches(&goal.bounds());
    let recordings = arguments.from.clone();
    let (reach, jumps, advice) = with_progress_until_stopped(opened.game.is_some(), move |progress| {
        let reach =
            Reach::towards(vec![goal], arena_of(opened, search, &recordings, progress)?, search, progress)?;
        let (goal, verdict) = &reach.goals[0];
        let jumps = verdict.route().map(|route| reach.slack_of(route, goal, progress)).transpose()?.flatten();
        let advice = advice_on(&reach, wants_advice, progress)?;
        Ok((reach, jumps, advice))
    })?;
    let (_, verdict) = &reach.goals[0];
    if let Some((path, route)) = arguments.save.as_ref().zip(verdict.route()) {
        outputs.write_recording(
            path,
            &reach.arena.source,
            &route.take,
            &format!("A route to {destination}."),
        )?;
    }
    let answer = AnswerJson::new(verdict, &reach, jumps);
    let mut text = format!("{destination}: {}\n", reach.words_for(verdict));
    if let Some(RouteJson { inputs, frames, jumps, .. }) = &answer.route {
        let _ = writeln!(text, "{}: {inputs}", counted(*frames, "frame"));
        for jump in jumps.iter().flatten() {
            let _ = writeln!(
                text,
                "  jump at frame {} from {}: {}",
                jump.frame,
                short_pair(jump.at),
                jump.in_words()
            );
        }
    }
    if let Some(advice) = &advice {
        let lines = advice::miss_lines(&advice.misses[0], advice, &reach).into_iter();
        for line in lines.chain(advice::closing_line(Some(advice))) {
            let _ = writeln!(text, "  {line}");
        }
    }
    let _ = writeln!(text, "Basis: {}", answer.basis.in_words());
    for sentence in reach.blind_spots() {
        let _ = writeln!(text, "{sentence}");
    }
    if arguments.json { print_advised(&answer, advice.as_ref(), &reach) } else { print(&text) }?;
    Ok(Status::findings_if(verdict.route().is_none()))
}

fn survey<'a>(reach: &'a Reach, changes: Option<&'a [Difference; 2]>) -> ReachJson<'a> {
    let change = |at: usize| {
        changes.map(|changes| DifferenceJson {
            targets: changes[at].goals.iter().map(|goal| TargetJson::new(goal, None)).collect(),
            stands: &changes[at].stands,
        })
    };
    let edges = |area: &Aabb| [area.min.x, area.min.y, area.max.x, area.max.y];
    let (cell_px, stride_frames) = reach.resolution();
    ReachJson {
        basis: reach.basis().clone(),
        exhausted: reach.is_exhausted(),
        states: reach.states(),
        frames_played: reach.end_of_play().map(|_| reach.states()),
        cell_px,
        stride_frames,
        targets: reach
            .goals
            .iter()
            .map(|(goal, verdict)| TargetJson::new(goal, Some(AnswerJson::new(verdict, reach, None))))
            .collect(),
        traps: reach
            .traps()
            .iter()
            .chain(reach.softlocks.iter().map(|softlock| &softlock.area))
            .map(edges)
            .collect(),
        softlocks: reach
            .softlocks
            .iter()
            .map(|softlock| SoftlockJson {
                bounds: edges(&softlock.area),
                missing_keys: &softlock.missing_keys,
                inputs: inputs_into(softlock, reach),
            })
            .collect(),
        stands: reach.ground.stands(),
        lost: change(0),
        gained: change(1),
    }
}

fn inputs_into(softlock: &Softlock, reach: &Reach) -> Option<String> {
    Some(softlock.route.as_ref()?.take.script.to_text(reach.arena.settings().frame_time()))
}

fn survey_text(reach: &Reach, changes: Option<&[Difference; 2]>, advice: Option<&Advice>) -> String {
    let span = |area: &Aabb| {
        format!("ground from {} to {}", short_pair(area.min.round()), short_pair(area.max.round()))
    };

    let mut lines = advice::opening_lines(reach, advice);
    lines.push(reach.effort_in_words());
    lines.push(reach.score_in_words());
    for (at, (goal, verdict)) in reach.missed().enumerate() {
        lines.push(format!("  {}: {}", goal.label(), reach.words_for(verdict)));
        let reasons = advice.iter().flat_map(|advice| advice::miss_lines(&advice.misses[at], advice, reach));
        lines.extend(reasons.map(|reason| format!("    {reason}")));
    }
    lines.extend(advice::closing_line(advice));
    lines.extend(reach.traps().iter().map(|trap| format!("No way back from the {}.", span(trap))));
    for softlock in &reach.softlocks {
        lines.push(format!(
            "Softlock: {}, there is no way on or back from the {}.",
            softlock.condition(),
            span(&softlock.area)
        ));
        lines.extend(inputs_into(softlock, reach).map(|inputs| format!("  replay: --inputs '{inputs}'")));
    }
    lines.extend(reach.blind_spots());
    for (title, change) in
        ["Became unreachable", "Became reachable"].into_iter().zip(changes.into_iter().flatten())
    {
        let things: Vec<String> = change
            .goals
            .iter()
            .map(Goal::label)
            .chain(reach.places(&change.stands).iter().map(span))
            .collect();
        lines.push(format!("{title}:{}", if things.is_empty() { " nothing" } else { "" }));
        lines.extend(things.iter().map(|thing| format!("  {thing}")));
    }
    lines.join("\n") + "\n"
}
