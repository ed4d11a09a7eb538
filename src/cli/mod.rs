//! The command line.

mod advice;
mod args;
mod bundle;
mod ci;
mod explain;
mod findings;
mod frame;
mod game;
mod hunt;
mod info;
mod options;
mod output;
mod reach;
mod record;
#[cfg(test)]
mod reference;
mod run;

use crate::judge::ExtraColumns;
use crate::physics::settings::key;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::args::{Arguments, FaintOverlay, RenderArguments, Subcommand};
use self::options::MapOptions;
use self::output::{print, report};
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::map::Artwork;
use crate::physics::Settings;
use crate::process::{interrupt, leave_nothing_behind, served_as_a_keeper};
use crate::project::{Constants, Language, Opened, Options};
use crate::scene::RenderOptions;
use crate::sim::Moment;
use crate::{project, scene};

#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    Findings = 1,
    CouldNotRun = 2,
}

impl Status {
    fn findings_if(has_findings: bool) -> Self {
        if has_findings { Self::Findings } else { Self::Success }
    }
}

/// Ends every game as the program ends, even by a panic.
struct Tidiness;

impl Drop for Tidiness {
    fn drop(&mut self) {
        leave_nothing_behind();
    }
}

/// Runs the command on this process's command line. With no command, it is `open_window` that is run.
pub(crate) fn run(open_window: impl FnOnce(Option<PathBuf>, Options) -> Result<()>) -> ExitCode {
    if served_as_a_keeper() {
        return ExitCode::SUCCESS;
    }
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // The complaint repeats the arguments, which may hold escape codes.
        Err(error) if error.use_stderr() => {
            output::summarize(error.to_string().trim_end());
            return ExitCode::from(Status::CouldNotRun as u8);
        }
        Err(help) => help.exit(),
    };
    interrupt::handle(leave_nothing_behind);
    let _tidiness = Tidiness;
    let outcome = match arguments.command {
        Some(command) => carry_out(command),
        None => arguments.game.with(&arguments.options).and_then(|options| {
            let trace = arguments.trace.map(|path| (path, arguments.trace_options.resolve()));
            open_window(arguments.file, Options { trace, ..options }).map(|()| Status::Success)
        }),
    };
    if interrupt::has_come() {
        return ExitCode::from(interrupt::STATUS);
    }
    let status = outcome.unwrap_or_else(|error| {
        report([&error]);
        Status::CouldNotRun
    });
    ExitCode::from(status as u8)
}

fn carry_out(command: Subcommand) -> Result<Status> {
    match command {
        Subcommand::Run { file, inputs, save, keys, watch, game, options } => {
            let output =
                run::RunOutput { save: save.as_deref(), columns: ExtraColumns { keys, watched: &watch } };
            return run::simulate(
                &file,
                inputs.as_deref(),
                output,
                &game.with(&options)?,
                options.has_rate(),
            );
        }
        Subcommand::Frame(arguments) => frame::describe(&arguments)?,
        Subcommand::Record(arguments) => return record::record(&arguments),
        Subcommand::Fit(arguments) => return game::fit(arguments),
        Subcommand::Explain { code } => explain::explain(code.as_deref())?,
        Subcommand::Adapter { engine } => print(&engine.text())?,
        Subcommand::ServeABrowser { program, root, page } => {
            let has_ended_well = project::serve_a_browser(&program, &root, &page)
                .map_err(|error| Diagnostic::new(Code::GameUnstarted, error.to_string()))?;
            return Ok(Status::findings_if(!has_ended_well));
        }
        Subcommand::Compare(arguments) => return findings::compare(arguments),
        Subcommand::Check(arguments) => return findings::check(arguments),
        Subcommand::Hunt(arguments) => return hunt::hunt(arguments),
        Subcommand::Reach(arguments) => return reach::reach(arguments),
        Subcommand::Info { map, json, colliders, game, options } => {
            info::describe(&map, json, colliders, &game.with(&options)?)?
        }
        Subcommand::Bundle(arguments) => bundle::bundle(&arguments)?,
        Subcommand::Render(arguments) => render(&arguments)?,
        Subcommand::Export { map, output, options } => export(&map, output.as_deref(), &options)?,
        Subcommand::Settings { map, format, pixels_per_unit, output, options } => {
            constants(&map, format, pixels_per_unit, output.as_deref(), &options)?
        }
        Subcommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tileprobe", &mut script);
            print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(Status::Success)
}

fn start_of(opened: &Opened) -> Moment {
    Moment::starting(&opened.source(), opened.take.overrides.clone(), opened.take.start)
}

/// What there is to say about the level. With `--at`, the spawn does not matter.
fn diagnostics_of(opened: &Opened, settings: &Settings) -> Vec<Diagnostic> {
    let mut diagnostics = opened.source().diagnostics(settings);
    diagnostics.extend_from_slice(&opened.warnings);
    diagnostics.retain(|diagnostic| opened.take.start.at.is_none() || !diagnostic.kind.is_about_the_spawn());
    diagnostics
}

/// Before a level is played: prints its warnings, and fails on an error.
fn vet(opened: &Opened) -> Result<()> {
    let diagnostics = diagnostics_of(opened, &start_of(opened).world.settings);
    if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        return Err(error.clone());
    }
    report(diagnostics.iter().filter(|diagnostic| {
        diagnostic.severity > Severity::Note
            || diagnostic.kind.is_about_the_spawn()
            || diagnostic.kind.qualifies_any_result()
    }));
    Ok(())
}

fn render(arguments: &RenderArguments) -> Result<()> {
    let opened = game::open(&arguments.map, &arguments.game.with(&arguments.options)?)?;
    let level = &opened.level;
    opened.outputs().check(&arguments.output)?;
    let artwork = Artwork::decode(&level.file.map);
    report(level.file.diagnostics.iter().chain(&artwork.diagnostics).chain(&opened.warnings));
    let has_no_art = level.file.underlay.is_some() && level.file.map.images.is_empty();
    let options = RenderOptions {
        scale: arguments.scale,
        layers: arguments.layers.clone(),
        style: arguments.view,
        has_collision_overlay: arguments.overlay == Some(FaintOverlay::Collision) || has_no_art,
        has_background: arguments.background,
    };
    let picture = scene::render(level, &artwork, &options)?;
    let png = project::marked_png(picture.dimensions().into(), png::ColorType::Rgba, &picture).map_err(
        |error| Diagnostic::new(Code::UnwritableFile, error.to_string()).in_file(&arguments.output),
    )?;
    opened.outputs().write(&arguments.output, &png)
}

fn export(map: &Path, output: Option<&Path>, options: &MapOptions) -> Result<()> {
    let opened = project::open(map, &options.resolve()?)?;
    let mut overrides = opened.take.overrides.clone();
    overrides.parse(key::solver, "box2d")?;
    let start = Moment::starting(&opened.source(), overrides, opened.take.start);
    let text = opened.level.export_box2d(&start.world.settings, start.player())?;
    report(&diagnostics_of(&opened, &start.world.settings));
    output.map_or_else(|| print(&text), |path| opened.outputs().write(path, text.as_bytes()))
}

fn constants(
    map: &Path,
    language: Language,
    pixels_per_unit: Option<f32>,
    output: Option<&Path>,
    options: &MapOptions,
) -> Result<()> {
    if pixels_per_unit.is_some() && language != Language::Unity {
        return Err(Diagnostic::new(Code::BadOption, "only `--format unity` uses it")
            .in_file(Path::new("--pixels-per-unit")));
    }
    let opened = project::open(map, &options.resolve()?)?;
    report(&opened.warnings);
    let constants = Constants {
        settings: &opened.level.settings_with(&opened.take.overrides),
        map_name: &opened.level.file.name(),
        pixels_per_unit: pixels_per_unit.unwrap_or(opened.level.file.map.cell_size().y),
    };
    let text = constants.written_in(language);
    output.map_or_else(|| print(&text), |path| opened.outputs().write(path, text.as_bytes()))
}
