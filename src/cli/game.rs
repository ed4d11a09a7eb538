//! The options that name the user's own game, and `fit`.

use std::path::Path;

use glam::Vec2;
use serde::Serialize;
use serde_json::json;

use super::args::FitArguments;
use super::findings::{self, FitJson};
use super::output::{print, report, summarize, with_progress};
use super::{Status, vet};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, quoted, short};
use crate::fit::game::{Measurement, measure, survey};
use crate::physics::Anchor;
use crate::project::{self, Opened, Options};

/// Opens a level, and starts the game on it if one is named.
pub(super) fn open(path: &Path, options: &Options) -> Result<Opened> {
    let mut opened = project::open(path, options)?;
    let Some(request) = options.game.clone() else { return Ok(opened) };
    let (opened, linked) =
        with_progress(move |progress| opened.start_game(&request, progress).map(|linked| (opened, linked)))?;

    let greeting = &linked.game.greeting;
    let about = if greeting.about.is_empty() { String::new() } else { format!("; {}", greeting.about) };
    let [width, height] = greeting.size.to_array().map(short);
    summarize(&format!(
        "Playing {}: a body of {width}×{height} px at {} Hz{about}.",
        quoted(linked.game.label()),
        short(greeting.rate)
    ));
    if !linked.game.resets_exactly {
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

/// For a search, which needs a model of the game. It changes nothing where there is no game.
pub(super) fn measure_if_any(opened: &mut Opened) -> Result<Option<Measurement>> {
    let Some(linked) = opened.game.clone() else { return Ok(None) };
    let level = opened.level.clone();
    let measurement = with_progress(move |progress| measure(&level, &linked, progress))?;
    report(&measurement.warnings);
    opened.game = Some(measurement.linked.clone());
    Ok(Some(measurement))
}

pub(super) fn summarize_the_model(measurement: Option<&Measurement>) {
    if let Some(measurement) = measurement {
        summarize(&measurement.in_words().join(" "));
    }
}

#[derive(Serialize)]
struct FitSummary {
    frames: usize,
    fit: FitJson,
    game: GameJson,
    survey: serde_json::Value,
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
    let mut opened = open(&arguments.map, &arguments.game.with(&arguments.options)?)?;
    vet(&opened)?;
    let measurement = measure_if_any(&mut opened)?;
    let Some((measurement, linked)) = measurement.zip(opened.game.clone()) else {
        return Err(Diagnostic::new(Code::BadOption, "give --game or --godot; to fit a log, use `compare`"));
    };
    let game = linked.game.clone();
    let surveyed = with_progress(move |progress| survey(&opened.level, &linked, progress))?;

    let greeting = &game.greeting;
    if arguments.json {
        let summary = FitSummary {
            frames: measurement.frames,
            fit: FitJson::new(measurement.fit, Anchor::TopLeft),
            game: GameJson {
                size: greeting.size,
                rate: greeting.rate,
                any_dt: greeting.any_dt,
                spawn: game.spawn,
                resets_exactly: game.resets_exactly,
            },
            survey: json!({ "drops": surveyed.drops, "walks": surveyed.walks, "complete": surveyed.is_complete }),
        };
        findings::print(&surveyed.findings, summary, true)?;
    } else {
        let fit = &measurement.fit;
        let preset = if fit.is_recognised { format!(" --preset {}", fit.preset) } else { String::new() };
        let flags: String = measurement
            .settings()
            .iter()
            .map(|(setting, value)| format!(" --set {}={value}", setting.key))
            .collect();
        print(&format!("{}\n {preset}{flags}\n", measurement.in_words().join(" ")))?;
        if fit.is_recognised && !fit.unpinned.is_empty() {
            print(&format!("The experiments do not pin down {}.\n", fit.unpinned.join(", ")))?;
        }
        findings::print(&surveyed.findings, (), false)?;
    }
    summarize(&surveyed.in_words());
    Ok(Status::findings_if(!surveyed.findings.is_empty()))
}
