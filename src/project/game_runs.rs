//! Recordings of the user's own game, and what replaying one says of a bug that it was kept for.

use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, Result, Severity, short_pair};
use crate::judge::GlitchLog;
use crate::judge::diagnose;
use crate::sim::{Recording, Run, Take, Timeline};
use crate::source::Source;
use crate::task::Progress;

/// A mend must keep so many more frames clear, and not merely put the glitch off.
const FRAMES_AFTER: usize = 8;

/// Plays the take, in the source. Paths are written relative to `folder`, or else in full.
pub(crate) fn recording_of(source: &Source, take: &Take, folder: Option<&Path>) -> Result<Recording> {
    if source.stand_in().is_none() {
        return Recording::new(&source.level, take, folder);
    }
    let (run, failure) = played(source, take)?;
    let shows = failure.map(|failure| failure.kind).or_else(|| first_glitch(&run));
    Ok(Recording::of_a_game(&run, take, shows, folder))
}

/// The same for frames that are there already, so that a game is not waited for.
pub(crate) fn recording_of_a_run(run: &Run, folder: Option<&Path>) -> Result<Recording> {
    match run.source().stand_in() {
        Some(_) => Ok(Recording::of_a_game(run, &run.take(), first_glitch(run), folder)),
        None => Recording::new(run.level(), &run.take(), folder),
    }
}

fn first_glitch(run: &Run) -> Option<Code> {
    GlitchLog::of(run).episodes().first().map(|episode| episode.glitch.kind.code())
}

/// The frames, and what the game did wrong after them, if anything.
fn played(source: &Source, take: &Take) -> Result<(Run, Option<Diagnostic>)> {
    match Timeline::new(source, take, &Progress::default()) {
        (_, Err(error)) if !error.kind.is_a_games_failure() => Err(error),
        (timeline, outcome) => Ok((timeline.into_run(), outcome.err())),
    }
}

/// What is wrong with a recording now, and from which frame.
pub(super) fn verify(
    recording: &Recording,
    source: &Source,
    take: &Take,
) -> Result<Option<(Diagnostic, Option<usize>)>> {
    match (&recording.played_in_game, source.stand_in()) {
        (None, None) => recording.verify(source, take),
        (Some(played), Some(_)) if played.shows.is_none() => recording.verify(source, take),
        (_, Some(_)) => first_fault(recording, source, take),
        (Some(_), None) => {
            let message = "the keys were played in your own game; without it they run under its model, which proves nothing";
            Ok(Some((Diagnostic::new(Code::NeedsGame, message), None)))
        }
    }
}

fn first_fault(
    recording: &Recording,
    source: &Source,
    take: &Take,
) -> Result<Option<(Diagnostic, Option<usize>)>> {
    let mut longer = take.clone();
    if let Some(last) = take.script.inputs().last() {
        longer.script.push(FRAMES_AFTER, last);
    }
    let (run, failure) = played(source, &longer)?;
    let log = GlitchLog::of(&run);
    let Some(episode) = log.episodes().first() else {
        return Ok(match failure {
            Some(failure) => Some((Diagnostic { file: None, ..failure }, Some(run.last() + 1))),
            None if recording.played_in_game.is_some() => why_nothing_is_proved(recording, &run, take)?,
            None => None,
        });
    };
    let diagnosis = diagnose(&run, log.episodes(), episode);
    let mut glitch = diagnosis.diagnostic(episode.glitch.kind.code()).at(episode.glitch.motion.to);
    glitch.message = format!("your game has a glitch here. {}", diagnosis.what);
    Ok(Some((glitch.in_place(format!("frame {}", episode.first)), Some(episode.first))))
}

/// A clean replay shows a mend only if the game still works, and the keys still lead to where the bug was.
fn why_nothing_is_proved(
    recording: &Recording,
    run: &Run,
    take: &Take,
) -> Result<Option<(Diagnostic, Option<usize>)>> {
    let source = run.source();
    let settings = source.settings_with(&take.overrides);
    let doubt = |diagnostic: Diagnostic, frame: usize| {
        Ok(Some((diagnostic.with_consequence("so a replay without the bug proves nothing"), Some(frame))))
    };
    if let Some(error) = source.diagnostics(&settings).into_iter().find(|said| said.kind == Code::ScriptError)
    {
        return doubt(error.with_severity(Severity::Error), 1);
    }
    let parting = recording.first_difference_from(run).unwrap_or(usize::MAX);
    let near_px = 2.0 * (settings.body_size() + source.level.file.map.cell_size()).max_element();
    let is_near = |frame: usize| run.bodies(frame)[0].position.distance(recording.end_position()) <= near_px;
    if parting.saturating_add(FRAMES_AFTER) < take.script.frames() && !(0..=run.last()).any(is_near) {
        let message = format!(
            "the run differs from frame {parting} on, and never comes near {}, where the bug was",
            short_pair(recording.end_position())
        );
        return doubt(Diagnostic::new(Code::ReplayDiffers, message), parting);
    }
    Ok(None)
}
