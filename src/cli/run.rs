//! `run`: a script or a recording, as CSV.

use std::io::BufWriter;
use std::path::Path;

use super::output::{report, summarize};
use super::{Status, game, start_of, vet};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files::{Disk, Files};
use crate::judge::write_csv;
use crate::project::{Options, Outputs};
use crate::sim::Script;

pub(super) struct RunOutput<'a> {
    pub save: Option<&'a Path>,
    pub with_keys: bool,
}

pub(super) fn simulate(
    file: &Path,
    inputs: Option<&str>,
    output: RunOutput<'_>,
    options: &Options,
    has_rate: bool,
) -> Result<Status> {
    const WITHOUT_INPUTS: &str = "120";
    let mut opened = game::open(file, options)?;
    let settings = start_of(&opened).world.settings;
    opened.take.script = match (inputs, &opened.recording) {
        (_, Some(_)) if inputs.is_some() || has_rate => {
            return Err(Diagnostic::new(
                Code::BadOption,
                "a recording has its own inputs and frame times, so --inputs and --rate cannot be given",
            )
            .in_file(file));
        }
        (_, Some(_)) => opened.take.script,
        (inputs, None) => read_script(inputs.unwrap_or(WITHOUT_INPUTS), settings.frame_time())?,
    };
    vet(&opened)?;
    if let Some(path) = output.save {
        // A recording may be saved over itself, which is how one is brought up to date.
        let script_file = inputs.and_then(|inputs| inputs.strip_prefix('@')).map(Path::new);
        let outputs =
            Outputs::new(opened.level.file.clone(), &opened.project).sparing(script_file, "the script");
        let note = opened.recording.as_ref().map_or("", |old| &old.note);
        outputs.write_recording(path, &opened.source(), &opened.take, note)?;
    }
    match write_csv(
        &opened.source(),
        &opened.take,
        output.with_keys,
        &mut BufWriter::new(std::io::stdout().lock()),
    ) {
        Ok(Some(frame)) => {
            summarize(&format!("In frame {frame} the game says that the body died or left the level."))
        }
        Ok(None) => {}
        // The keys may have been kept for that very failure.
        Err(failure) if failure.kind.is_a_games_failure() && opened.recording.is_some() => {
            report([&failure]);
            return Ok(Status::Findings);
        }
        Err(error) => return Err(error),
    }
    let Some((finding, differing_frame)) = opened.verify()? else {
        if let Some(code) = opened.recording.and_then(|recording| recording.played_in_game?.shows) {
            summarize(&format!("Mended: the {} that this recording was kept for is gone.", quoted(&code)));
        }
        return Ok(Status::Success);
    };
    report([&finding.in_file(file)]);
    Ok(Status::findings_if(differing_frame.is_some()))
}

fn read_script(argument: &str, frame_time: f32) -> Result<Script> {
    let file = argument.strip_prefix('@').map(Path::new);
    let mut warnings = Vec::new();
    let text = match file {
        Some(path) => Disk.read_text(path, &mut warnings)?,
        None => argument.to_owned(),
    };
    report(&warnings);
    let script = match text.trim() {
        "" => Err(Diagnostic::new(
            Code::BadScript,
            "the script is empty; `60` would be sixty frames with no keys",
        )),
        _ => Script::parse(&text, frame_time),
    };
    script.map_err(|error| error.in_file(file.unwrap_or(Path::new("--inputs"))))
}
