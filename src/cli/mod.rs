//! The command line. Results go to standard output; warnings and errors go to standard error.

mod args;
mod info;

use std::io::{BufWriter, Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use self::args::{Arguments, MapOptions, Overlay, RenderArguments, Subcommand};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::{self, Disk, Files};
use crate::physics::Settings;
use crate::scene::{self, Artwork, RenderOptions};
use crate::session::{self, Opened, Options};
use crate::sim::{Recording, Script, Simulation};

const FINDINGS: u8 = 1;
const COULD_NOT_RUN: u8 = 2;

/// Runs the command on this process's command line. With no command, it is `open_window` that is run.
pub(crate) fn run(open_window: impl FnOnce(Option<PathBuf>, Options) -> Result<()>) -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        None => {
            arguments.options.resolve().and_then(|options| open_window(arguments.file, options)).map(|()| 0)
        }
        Some(Subcommand::Run { file, inputs, save, options }) => {
            simulate(&file, inputs.as_deref(), save.as_deref(), &options)
        }
        Some(Subcommand::Info { map, json, colliders, options }) => {
            info::describe(&map, json, colliders, &options).map(|()| 0)
        }
        Some(Subcommand::Render(arguments)) => render(&arguments).map(|()| 0),
        Some(Subcommand::Export { map, output, options }) => {
            export(&map, output.as_deref(), &options).map(|()| 0)
        }
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        report([&error]);
        COULD_NOT_RUN
    }))
}

fn report<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    let mut out = std::io::stderr().lock();
    for diagnostic in diagnostics {
        // With standard error closed there is nowhere left to complain.
        let _ = writeln!(out, "{}: {diagnostic}", diagnostic.severity);
    }
}

fn print(text: &str) -> Result<()> {
    match std::io::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::error("unwritable-file", format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

fn start_of(opened: &Opened) -> Simulation {
    Simulation::new(opened.level.clone(), opened.take.overrides.clone(), opened.take.start)
}

/// What there is to say about the level. With `--at`, the spawn does not matter.
fn diagnostics_of(opened: &Opened, settings: &Settings) -> Vec<Diagnostic> {
    let mut diagnostics = opened.level.all_diagnostics(settings);
    diagnostics.retain(|diagnostic| opened.take.start.at.is_none() || !diagnostic.code.contains("spawn"));
    diagnostics
}

fn simulate(file: &Path, inputs: Option<&str>, save: Option<&Path>, options: &MapOptions) -> Result<u8> {
    const WITHOUT_INPUTS: &str = "120";
    let mut opened = session::open(file, &options.resolve()?)?;
    let settings = start_of(&opened).world.settings;
    opened.take.script = match (inputs, &opened.recording) {
        (_, Some(_)) if inputs.is_some() || options.has_rate() => {
            return Err(Diagnostic::error(
                "bad-option",
                "a recording has its own inputs and frame times, so --inputs and --rate cannot be given",
            )
            .in_file(file));
        }
        (_, Some(_)) => opened.take.script,
        (inputs, None) => read_script(inputs.unwrap_or(WITHOUT_INPUTS), settings.frame_time())?,
    };
    let diagnostics = diagnostics_of(&opened, &settings);
    if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        return Err(error.clone());
    }
    report(
        diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity > Severity::Note || diagnostic.code.contains("spawn")),
    );
    if let Some(path) = save {
        let mut recording = Recording::new(&opened.level, &opened.take, Some(&files::folder_of(path)))?;
        recording.note = opened.recording.as_ref().map(|old| old.note.clone()).unwrap_or_default();
        recording.write(&opened.level, path)?;
    }
    session::write_csv(&opened.level, &opened.take, &mut BufWriter::new(std::io::stdout().lock()))?;
    let Some((finding, differing_frame)) = opened.verify()? else { return Ok(0) };
    report([&finding.in_file(file)]);
    Ok(differing_frame.map_or(0, |_| FINDINGS))
}

fn read_script(argument: &str, frame_time: f32) -> Result<Script> {
    let file = argument.strip_prefix('@').map(Path::new);
    let text = file.map_or_else(|| Ok(argument.to_owned()), |path| Disk.read_text(path, &mut Vec::new()))?;
    let script = match text.trim() {
        "" => Err(Diagnostic::error(
            "bad-script",
            "the script is empty; `60` would be sixty frames with no keys",
        )),
        _ => Script::parse(&text, frame_time),
    };
    script.map_err(|error| error.in_file(file.unwrap_or(Path::new("--inputs"))))
}

fn render(arguments: &RenderArguments) -> Result<()> {
    let Opened { level, .. } = session::open(&arguments.map, &arguments.options.resolve()?)?;
    level.file.refuse_to_overwrite(&arguments.output)?;
    let artwork = Artwork::decode(&level.file.map);
    report(level.file.diagnostics.iter().chain(&artwork.diagnostics));
    let options = RenderOptions {
        scale: arguments.scale,
        layers: arguments.layers.clone(),
        has_collision_overlay: arguments.overlay == Some(Overlay::Collision),
        has_background: arguments.background,
    };
    let mut png = Cursor::new(Vec::new());
    let encoded = scene::render(&level, &artwork, &options)?.write_to(&mut png, image::ImageFormat::Png);
    encoded.map_err(|error| {
        Diagnostic::error("unwritable-file", error.to_string()).in_file(&arguments.output)
    })?;
    level.file.write_output(&arguments.output, png.get_ref())
}

fn export(map: &Path, output: Option<&Path>, options: &MapOptions) -> Result<()> {
    let opened = session::open(map, &options.resolve()?)?;
    let mut overrides = opened.take.overrides.clone();
    overrides.parse("solver", "box2d")?;
    let start = Simulation::new(opened.level.clone(), overrides, opened.take.start);
    let text = opened.level.export_box2d(&start.world.settings, start.player())?;
    report(&diagnostics_of(&opened, &start.world.settings));
    output.map_or_else(|| print(&text), |path| opened.level.file.write_output(path, text.as_bytes()))
}
