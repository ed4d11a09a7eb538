//! The insides that the benchmarks time. It is built only for them, and is no part of the library's interface.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::fit::{GameTrace, TraceOptions, TraceReport};
use crate::level::Level;
use crate::physics::settings::{Overrides, Preset};
use crate::search::Arena;
use crate::search::hunt::HuntOptions;
use crate::search::reach::{Reach, ReachOptions, Thoroughness};
use crate::sim::{Script, Take};
use crate::source::Source;
use crate::task::Progress;
#[cfg(feature = "gui")]
pub use crate::ui::offscreen::OffscreenWindow;

/// Explores the level, through its hazards, and returns the number of states.
pub fn reach(level: &Arc<Level>) -> Result<usize, Diagnostic> {
    let options = ReachOptions { ignores_hazards: true, ..ReachOptions::default() };
    Ok(Reach::everywhere(
        options.arena(&Source::model(level), Take::default())?,
        options,
        &Progress::default(),
    )?
    .states())
}

fn arena_under(level: &Arc<Level>, preset: &str, options: ReachOptions) -> Result<Arena, Diagnostic> {
    options.arena(
        &Source::model(level),
        Take { overrides: Preset::named(preset)?.overrides(), ..Take::default() },
    )
}

/// As [`reach`], under a preset.
pub fn reach_under(level: &Arc<Level>, preset: &str, is_exhaustive: bool) -> Result<usize, Diagnostic> {
    let thoroughness = if is_exhaustive { Thoroughness::Exhaustive } else { Thoroughness::Usual };
    let options = ReachOptions { ignores_hazards: true, thoroughness, ..ReachOptions::default() };
    Ok(Reach::everywhere(arena_under(level, preset, options)?, options, &Progress::default())?.states())
}

/// What the window shades while a slider is dragged. Returns the number of stands.
pub fn preview_under(level: &Arc<Level>, preset: &str) -> Result<usize, Diagnostic> {
    let options = ReachOptions { ignores_hazards: true, ..ReachOptions::default() };
    Ok(crate::search::reach::preview(&arena_under(level, preset, options)?, options, &Progress::default())?
        .len())
}

/// Plays an input script under a preset, and returns the number of frames.
pub fn play_under(level: &Arc<Level>, preset: &str, script: &str) -> Result<usize, Diagnostic> {
    let script = Script::parse(script, 1.0 / 60.0)?;
    let take = Take { overrides: Preset::named(preset)?.overrides(), script, ..Take::default() };
    Ok(take.play(&Source::model(level), |_, _| Ok(true))?.frame)
}

/// A log of 600 frames of ordinary play under a preset, with numbers that are not the defaults.
pub fn log_under(level: &Arc<Level>, preset: &str) -> Result<String, Diagnostic> {
    const KEYS: &str = "5; 50 right; 12 right jump; 40 right; 1 jump; 42; 30 left; 20 left jump;";
    let mut overrides = Preset::named(preset)?.overrides();
    for (key, value) in
        [("gravity", "1130"), ("run_speed", "135"), ("jump_speed", "345"), ("body_height", "19")]
    {
        overrides.parse(key, value)?;
    }
    let script = Script::parse(&KEYS.repeat(3), 1.0 / 60.0)?;
    let mut log = Vec::new();
    crate::judge::write_csv(
        &Source::model(level),
        &Take { overrides, script, ..Take::default() },
        crate::judge::ExtraColumns { keys: true, watched: &[] },
        &mut log,
        |_, _| {},
    )?;
    Ok(String::from_utf8_lossy(&log).into_owned())
}

/// Compares a log with the level, and returns the preset that is recognised.
pub fn compare(level: &Arc<Level>, log: &str) -> Result<Option<&'static str>, Diagnostic> {
    let trace = Arc::new(GameTrace::parse(log, Path::new("log"))?);
    let (report, _) =
        TraceReport::new(level, &Overrides::default(), trace, TraceOptions::default(), &Progress::default())?;
    Ok(report.fit.filter(|fit| fit.is_recognised).map(|fit| fit.preset))
}

/// Hunts the level, and returns the number of findings.
pub fn hunt(level: &Arc<Level>) -> Result<usize, Diagnostic> {
    let arena = Arena::new(&Source::model(level), Take::default())?;
    Ok(crate::search::hunt::hunt(&arena, HuntOptions::default(), &Progress::default())?.catches.len())
}

/// Checks the folder, and returns the number of levels.
pub fn check(folder: &Path) -> Result<usize, Diagnostic> {
    let report = crate::project::check(
        &[folder.to_owned()],
        &Default::default(),
        Default::default(),
        &Progress::default(),
    )?;
    Ok(report.checked.len())
}
