//! `run`: a script or a recording, as CSV.

use std::collections::BTreeSet;
use std::io::BufWriter;
use std::path::Path;
use std::sync::Arc;

use super::options::read_script;
use super::output::{report, summarize};
use super::{Status, game, start_of, vet};
use crate::diagnostic::{Code, Diagnostic, Result, unknown_word};
use crate::finding::Finding;
use crate::judge::{Aside, ExtraColumns, write_csv};
use crate::live::ScriptFault;
use crate::project::{Options, Outputs, ReplayVerdict};

pub(super) struct RunOutput<'a> {
    pub save: Option<&'a Path>,
    pub columns: ExtraColumns<'a>,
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
        (inputs, None) => read_script(inputs.unwrap_or(WITHOUT_INPUTS), "--inputs", settings.frame_time())?,
    };
    vet(&opened)?;
    if !output.columns.watched.is_empty() && opened.source().first_facts().is_none() {
        let message =
            "only a game that tells its variables has any; give --godot, or a recording of such a game";
        return Err(Diagnostic::new(Code::BadOption, message).in_file(Path::new("--watch")));
    }
    if let Some(path) = output.save {
        // A recording may be saved over itself, which is how one is brought up to date.
        let script_file = inputs.and_then(|inputs| inputs.strip_prefix('@')).map(Path::new);
        let outputs =
            Outputs::new(opened.level.file.clone(), &opened.project).sparing(script_file, "the script");
        let note = opened.recording.as_ref().map_or("", |old| &old.note);
        outputs.write_recording(path, &opened.source(), &opened.take, note)?;
    }
    let mut errors: Vec<ScriptFault> = Vec::new();
    let mut variables: BTreeSet<Arc<str>> = BTreeSet::new();
    let tell = |frame: usize, aside: Aside<'_>| match aside {
        Aside::Variables(_) if output.columns.watched.is_empty() => {}
        Aside::Variables(told) => variables.extend(told.iter().map(|(name, _)| name.clone())),
        Aside::Ending(ending) => summarize(&format!("In frame {frame} {ending}.")),
        Aside::Error(error) if errors.iter().any(|told| told.is_on_the_line_of(error)) => {}
        Aside::Error(error) => {
            summarize(&Finding::from(error.diagnostic().in_place(format!("frame {frame}"))).to_string());
            errors.push(error.clone());
        }
    };
    let mut rows = BufWriter::new(std::io::stdout().lock());
    match write_csv(&opened.source(), &opened.take, output.columns, &mut rows, tell) {
        Ok(()) => {}
        // The keys may have been kept for that very failure.
        Err(failure) if failure.kind.is_a_games_failure() && opened.recording.is_some() => {
            report([&failure]);
            return Ok(Status::Findings);
        }
        Err(error) => return Err(error),
    }
    if let Some(name) = output.columns.watched.iter().find(|name| !variables.contains(name.as_str())) {
        let message = unknown_word("variable", name, variables.iter().map(|name| &**name));
        return Err(Diagnostic::new(Code::BadOption, message).in_file(Path::new("--watch")));
    }
    let ReplayVerdict { fault, remarks } = opened.verify()?;
    for remark in remarks {
        summarize(&remark);
    }
    let Some((finding, differing_frame)) = fault else { return Ok(Status::findings_if(!errors.is_empty())) };
    report([&finding.in_file(file)]);
    Ok(Status::findings_if(differing_frame.is_some()))
}
