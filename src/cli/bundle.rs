//! `bundle`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::BundleArguments;
use super::output::{report, summarize};
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::judge::GlitchLog;
use crate::level::Level;
use crate::project::{
    BundleContents, Opened, PackedBundle, frame_worth_seeing, level_of_the_scene_at, recording_of_a_stretch,
};
use crate::sim::{PlayedInGame, Recording};
use crate::task::Progress;
use crate::{files, project};

pub(super) fn bundle(arguments: &BundleArguments) -> Result<()> {
    let opened = project::open(&arguments.recording, &arguments.options.resolve()?)?;
    let Some(recording) = &opened.recording else {
        let message = "this is a map, and a bundle is made of a recording; `run MAP --save FILE` makes one";
        return Err(Diagnostic::new(Code::BadOption, message).in_file(&arguments.recording));
    };
    let frames = opened.take.script.frames();
    if arguments.frame.is_some_and(|frame| frame > frames) {
        let message = format!("the recording has only {}", counted(frames, "frame"));
        return Err(Diagnostic::new(Code::BadOption, message).in_file(Path::new("--frame")));
    }
    let outputs = opened.outputs();
    outputs.check(&arguments.output)?;
    report(opened.level.file.diagnostics.iter().chain(&opened.warnings));
    if let Some((difference, _)) = opened.verify()?.fault
        && recording.played_in_game.is_none()
    {
        report([&difference
            .with_consequence("the bundle holds the run as it is now")
            .in_file(&arguments.recording)]);
    }

    let note = arguments.note.as_ref().unwrap_or(&recording.note);
    let frame = arguments.frame.or(opened.opening_frame);
    // No game is started for this, so what one played is packed as it is.
    let (level, mut renewed) = match (&recording.played_in_game, &opened.recorded) {
        (Some(played), Some(_)) if played.by_hand && opened.level.sketch.is_empty() => {
            on_its_scene_at(frame, &opened, played)?
        }
        (Some(_), _) => (opened.level.drawn().clone(), recording.clone()),
        (None, _) => (opened.level.clone(), Recording::new(&opened.level, &opened.take, None)?),
    };
    renewed.note.clone_from(note);
    let contents = BundleContents::of(&level.file)?;
    let included = asked_for(&contents, &arguments.include)?;
    list_what_is_held_back(&contents, &included);
    let packed = PackedBundle::new(&level, renewed, frame, &contents, &included)?;
    outputs.write(&arguments.output, &packed.bytes)?;
    let names: String = packed.names.iter().map(|name| format!("\n  {name}")).collect();
    summarize(&format!("Packed the recording and {}.{names}", counted(packed.names.len(), "file")));
    Ok(())
}

/// A person's play goes through many scenes, and the art that is sent is of the one that it opens in.
fn on_its_scene_at(
    frame: Option<usize>,
    opened: &Opened,
    played: &PlayedInGame,
) -> Result<(Arc<Level>, Recording)> {
    let (mut run, outcome) = opened.play(&Progress::default());
    outcome?;
    let frame = frame.unwrap_or_else(|| frame_worth_seeing(&run, GlitchLog::of(&run).episodes()));
    if let Some(level) = level_of_the_scene_at(&run, frame).map(|read| read()).transpose()?.flatten() {
        run.show_on(level);
    }
    let recording = recording_of_a_stretch(&run, played.judged_from.unwrap_or(0)..=run.last(), None)?;
    Ok((run.level().drawn().clone(), recording))
}

fn asked_for(contents: &BundleContents, paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let mut included = BTreeSet::new();
    for path in paths {
        let full = files::absolute(path);
        let meant: Vec<&PathBuf> = contents.held_back.keys().filter(|file| file.starts_with(&full)).collect();
        if meant.is_empty() {
            let message =
                "--include takes a file that is held back, and this is none; without it they are listed";
            return Err(Diagnostic::new(Code::BadOption, message).in_file(path));
        }
        included.extend(meant.into_iter().cloned());
    }
    Ok(included)
}

fn list_what_is_held_back(contents: &BundleContents, included: &BTreeSet<PathBuf>) {
    let held_back = contents.held_back.iter().filter(|(path, _)| !included.contains(*path));
    let lines: String = held_back
        .map(|(path, why)| format!("\n  {} ({})", files::relative_to(path, Path::new(".")), why.reason()))
        .collect();
    if !lines.is_empty() {
        summarize(&format!("Held back, unless you give --include PATH:{lines}"));
    }
}
