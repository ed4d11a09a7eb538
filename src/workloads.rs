//! The insides that the benchmarks time. It is built only for them, and is no part of the library's interface.

pub use crate::search::rivals::Rival;
use crate::search::rivals::coverage_curve;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::fit::{GameTrace, TraceOptions, TraceReport};
use crate::judge::{GlitchLog, Judge};
use crate::level::Level;
use crate::physics::settings::{Overrides, Preset, key};
use crate::project::{self, GameChoices, GameCommand, GameRequest, USUAL_PATIENCE};
use crate::search::Arena;
use crate::search::hunt::HuntOptions;
use crate::search::reach::{Reach, ReachOptions, Thoroughness};
use crate::sim::{FramePacker, Run, Script, Take, Timeline};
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
        [(key::gravity, "1130"), (key::run_speed, "135"), (key::jump_speed, "345"), (key::body_height, "19")]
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

/// A Godot game that has been started on a level.
pub struct StartedGodot {
    source: Source,
    steps: String,
}

/// A run, with its frames and its glitches.
pub struct KeptPlay(Run);

impl StartedGodot {
    /// `steps` is an input script, which is played over and over.
    pub fn on(level: &Path, program: &Path, steps: &str) -> Result<Self, Diagnostic> {
        let mut opened = project::open(level, &Default::default())?;
        let choices =
            GameChoices { program: Some(program.to_string_lossy().into_owned()), ..Default::default() };
        let request = GameRequest::new(GameCommand::Engine(choices), USUAL_PATIENCE, Default::default());
        opened.start_game(&request, &Progress::default())?;
        Ok(Self { source: opened.source(), steps: steps.to_owned() })
    }

    /// After each life of a search: the frames so far, and the cells of ground that it has stood on.
    pub fn coverage_curve(
        &self,
        contender: Rival,
        most_frames: usize,
    ) -> Result<Vec<(usize, usize)>, Diagnostic> {
        coverage_curve(Arena::new(&self.source, Take::default())?, contender, most_frames)
    }

    fn take_of(&self, frames: usize) -> Result<Take, Diagnostic> {
        let once = Script::parse(&self.steps, self.source.settings_with(&Overrides::default()).frame_time())?;
        let inputs: Vec<_> = once.inputs().collect();
        Ok(Take { script: inputs.into_iter().cycle().take(frames).collect(), ..Take::default() })
    }

    /// As the recorder does, a frame is asked for only once the last has been judged and packed. Gives the bytes to write.
    pub fn record(&self, frames: usize) -> Result<usize, Diagnostic> {
        let take = self.take_of(frames)?;
        let mut simulation = take.simulation(&self.source);
        let mut judge = Judge::of(&self.source);
        let mut packer = FramePacker::default();
        let mut bytes = 0;
        for input in take.script.inputs() {
            simulation.step(input)?;
            judge.glitches_in(simulation.last_frame(input.keys));
            let world = simulation.world().clone();
            packer.add(
                &self.source,
                input,
                &world.bodies[0],
                world.motions.first(),
                0.0,
                world.facts.clone(),
            );
            if simulation.frame % 54 == 0 {
                bytes += packer.take_a_line().map_or(0, |line| line.len());
            }
        }
        Ok(bytes)
    }

    /// With the first of its numbers changed by this factor.
    pub fn play(&self, frames: usize, factor: f64) -> Result<KeptPlay, Diagnostic> {
        let first = self.source.tunables().iter().find(|own| !own.told.is_whole && factor != 1.0);
        let changes = Vec::from_iter(first.map(|own| (own.name().to_owned(), Some(own.value() * factor))));
        let take = self.take_of(frames)?.retuned(0, &changes);
        let (timeline, outcome) = Timeline::new(&self.source, &take, &Progress::default());
        std::hint::black_box(GlitchLog::of(&timeline));
        outcome.map(|()| KeptPlay(timeline.into_run()))
    }
}

impl KeptPlay {
    /// As its file would have.
    pub fn bytes_on_disk(&self) -> Result<usize, Diagnostic> {
        Ok(project::recording_of_a_run(&self.0, None)?.to_text().len())
    }

    /// Jumps about among these frames, as a scrub does.
    pub fn seek_among(&self, frames: std::ops::Range<usize>) {
        for step in 0..500 {
            std::hint::black_box(self.0.moment_at(frames.start + step * 977 % frames.len()));
        }
    }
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
