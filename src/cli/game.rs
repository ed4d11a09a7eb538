//! The options that name the user's own game, and `fit`.

use crate::level::rules::Rule;
use crate::source::Tunable;
use std::path::Path;

use glam::Vec2;
use serde::Serialize;

use super::args::FitArguments;
use super::findings::{self, FitJson};
use super::output::{print, report, summarize, with_progress};
use super::{Status, vet};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, quoted, short};
use crate::finding::folded;
use crate::fit::game::Measurement;
use crate::lint::{comparison_in_words, mismatches};
use crate::physics::Anchor;
use crate::physics::settings::Overrides;
use crate::project::{self, Opened, Options, StartedGame};

/// Opens a level, and starts the game on it if one is named.
pub(super) fn open(path: &Path, options: &Options) -> Result<Opened> {
    let mut opened = project::open(path, options)?;
    let Some(request) = options.game.clone() else { return Ok(opened) };
    let (opened, linked) = with_progress(move |progress| {
        opened.start_game(&request, progress).map(|started| (opened, started.linked))
    })?;

    let greeting = &linked.game.greeting;
    let about = Some(linked.game.about()).filter(|about| !about.is_empty());
    let about = about.map(|about| format!("; {about}")).unwrap_or_default();
    let [width, height] = greeting.size.to_array().map(short);
    let is_by_hand = linked.game.entrance().is_by_hand;
    if !is_by_hand {
        summarize(&format!(
            "Playing {}: a body of {width}×{height} px at {} Hz{about}.",
            quoted(linked.game.label()),
            short(greeting.rate)
        ));
    }
    for limit in linked.game.limits() {
        summarize(&limit);
    }
    if !linked.game.habits.resets_exactly && !is_by_hand {
        summarize("A reset does not replay exactly, so each run starts a new process, and fewer are made.");
    }
    let is_overruled = |(setting, value)| linked.measured.get(setting) != Some(value);
    for (setting, _) in options.overrides.iter().filter(|given| is_overruled(*given)) {
        let message =
            format!("`{}` is the game's own, and the value that was given is not used", setting.key);
        report([&Diagnostic::new(Code::BadOption, message).with_severity(Severity::Warning)]);
    }
    Ok(opened)
}

fn started_on(opened: &Opened) -> Option<StartedGame> {
    Some(StartedGame { level: opened.level.clone(), linked: opened.game.clone()? })
}

/// The cause of a glitch in a game that tells no facts is looked for in a model of it.
pub(super) fn measure_if_it_tells_no_facts(opened: &mut Opened) -> Result<()> {
    let Some(game) = started_on(opened).filter(|game| game.linked.game.first_facts.is_none()) else {
        return Ok(());
    };
    let measurement = with_progress(move |progress| game.measurement(progress))?;
    report(&measurement.warnings);
    summarize(&measurement.measured.sentences.join(" "));
    opened.game = Some(measurement.linked);
    Ok(())
}

#[derive(Serialize)]
struct FitSummary {
    frames: usize,
    fit: FitJson,
    game: GameJson,
    measured: Overrides,
    tunables: Vec<TunableJson>,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
struct TunableJson {
    name: String,
    value: f64,
    file: String,
    line: usize,
}

impl TunableJson {
    fn of(tunable: &Tunable) -> Self {
        let written = &tunable.written;
        Self {
            name: tunable.name().to_owned(),
            value: tunable.value(),
            file: written.file.clone(),
            line: written.line(),
        }
    }
}

#[derive(Serialize)]
struct GameJson {
    size: Vec2,
    rate: f32,
    any_dt: bool,
    spawn: Vec2,
    resets_exactly: bool,
}

pub(super) fn fit(arguments: FitArguments) -> Result<Status> {
    arguments.threads.apply()?;
    let opened = open(&arguments.map, &arguments.game.with(&arguments.options)?)?;
    vet(&opened)?;
    let no_game = || Diagnostic::new(Code::BadOption, "give --live or --game; to fit a log, use `compare`");
    let started = started_on(&opened).ok_or_else(no_game)?;
    let Measurement { linked, measured, fit, warnings } =
        with_progress(move |progress| started.measure(progress))?;
    let (fit, frames) = fit.ok_or_else(no_game)?;
    report(&warnings);
    let differences = folded(mismatches(&opened.level));

    let rules = opened.level.rules_taught_by_its_game();
    let game = &linked.game;
    if arguments.json {
        let summary = FitSummary {
            frames,
            fit: FitJson::new(fit, Anchor::TopLeft),
            game: GameJson {
                size: game.greeting.size,
                rate: game.greeting.rate,
                any_dt: game.greeting.any_dt,
                spawn: game.spawn,
                resets_exactly: game.habits.resets_exactly,
            },
            measured: measured.pinned,
            tunables: game.tunables().iter().map(TunableJson::of).collect(),
            rules,
        };
        findings::print(&differences, summary, true)?;
    } else {
        let preset = if fit.is_recognised { format!(" --preset {}", fit.preset) } else { String::new() };
        let settings = if fit.is_recognised { &fit.settings } else { &fit.measured };
        let flags: String =
            settings.iter().map(|(setting, value)| format!(" --set {}={value}", setting.key)).collect();
        print(&format!("{}\n {preset}{flags}\n", measured.sentences.join(" ")))?;
        if fit.is_recognised && !fit.unpinned.is_empty() {
            print(&format!("The experiments do not pin down {}.\n", fit.unpinned.join(", ")))?;
        }
        let line_of = |own: &Tunable| {
            format!("  game.{}={} ({}:{})\n", own.name(), own.value(), own.written.file, own.written.line())
        };
        let lines: String = game.tunables().iter().map(line_of).collect();
        if !lines.is_empty() {
            print(&format!("Its own numbers, which --set changes:\n{lines}"))?;
        }
        if !rules.is_empty() {
            let lines = Vec::from_iter(rules.iter().filter_map(|rule| serde_json::to_string(rule).ok()))
                .join(",\n  ");
            print(&format!(
                "These `rules` in tileprobe.json give its ground, here and in its other levels:\n  {lines}\n"
            ))?;
        }
        findings::print(&differences, (), false)?;
    }
    summarize(&comparison_in_words(&opened.level, &differences));
    Ok(Status::findings_if(!differences.is_empty()))
}
