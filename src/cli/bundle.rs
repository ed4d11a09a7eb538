//! `bundle`.

use std::path::Path;

use super::args::BundleArguments;
use super::output::{report, summarize};
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::project;
use crate::project::PackedBundle;
use crate::sim::Recording;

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
    if let Some((difference, _)) = opened.verify()?.filter(|_| recording.played_in_game.is_none()) {
        report([&difference
            .with_consequence("the bundle holds the run as it is now")
            .in_file(&arguments.recording)]);
    }

    let note = arguments.note.as_ref().unwrap_or(&recording.note);
    // No game is started for this, so what one played is packed as it is.
    let renewed = match recording.played_in_game {
        Some(_) => recording.clone(),
        None => Recording::new(&opened.level, &opened.take, None)?,
    };
    let packed = PackedBundle::new(&opened.level, renewed, note, arguments.frame.or(opened.opening_frame))?;
    outputs.write(&arguments.output, &packed.bytes)?;
    let names: String = packed.names.iter().map(|name| format!("\n  {name}")).collect();
    summarize(&format!("Packed the recording and {}.{names}", counted(packed.names.len(), "file")));
    Ok(())
}
