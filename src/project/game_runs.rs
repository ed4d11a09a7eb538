//! Recordings of the user's own game, and what replaying one says of a bug that it was kept for.

use std::ops::RangeInclusive;
use std::path::Path;

use glam::Vec2;

use crate::diagnostic::{Code, Diagnostic, Result, Severity, counted, quoted, short_pair};
use crate::judge::{DeadEnd, Episode, GlitchLog, diagnose};
use crate::sim::{Recording, Run, RunParting, Take, Timeline};
use crate::source::{Source, Takes};
use crate::task::Progress;

/// A mend must keep so many more frames clear, and not merely put the glitch off.
const FRAMES_AFTER: usize = 8;

/// Plays the take, in the source. Paths are written relative to `folder`, or else in full.
pub(crate) fn recording_of(source: &Source, take: &Take, folder: Option<&Path>) -> Result<Recording> {
    if source.stand_in().is_none() {
        return Recording::new(&source.level, take, folder);
    }
    let (run, failure) = played(source, take)?;
    let shows = failure.map(|failure| failure.kind).or_else(|| dead_end_in(&run, take).map(DeadEnd::code));
    let shows = shows.or_else(|| code_of(first_glitch(&run, 0..=usize::MAX)));
    Ok(Recording::of_a_game(&run, take, shows, folder))
}

/// The same for frames that are there already, so that a game is not waited for.
pub(crate) fn recording_of_a_run(run: &Run, folder: Option<&Path>) -> Result<Recording> {
    recording_of_a_stretch(run, 0..=run.last(), folder)
}

/// It holds the frames before the stretch too, since a replay can begin only at the start.
pub(crate) fn recording_of_a_stretch(
    run: &Run,
    frames: RangeInclusive<usize>,
    folder: Option<&Path>,
) -> Result<Recording> {
    let take = run.take().up_to(*frames.end());
    if run.source().stand_in().is_none() {
        return Recording::new(run.level(), &take, folder);
    }
    let mut recording = Recording::of_a_game(run, &take, code_of(first_glitch(run, frames.clone())), folder);
    if let Some(played) = &mut recording.played_in_game {
        played.judged_from = Some(*frames.start()).filter(|first| *first > 0);
    }
    Ok(recording)
}

fn dead_end_in(run: &Run, take: &Take) -> Option<DeadEnd> {
    let frames = 1..=run.last().min(take.script.frames());
    let last_facts = run.facts(*frames.end());
    let bodies: Vec<_> = frames.map(|frame| run.bodies(frame)[0]).collect();
    DeadEnd::of(&take.script, &bodies, last_facts.as_deref())
}

fn code_of(episode: Option<Episode>) -> Option<Code> {
    Some(episode?.glitch.kind.code())
}

fn first_glitch(run: &Run, frames: RangeInclusive<usize>) -> Option<Episode> {
    let is_within = |episode: &&Episode| episode.last >= *frames.start() && episode.first <= *frames.end();
    GlitchLog::of(run).episodes().iter().find(is_within).copied()
}

/// The frames, and what the game did wrong after them, if anything.
fn played(source: &Source, take: &Take) -> Result<(Run, Option<Diagnostic>)> {
    match Timeline::new(source, take, &Progress::default()) {
        (_, Err(error)) if !error.kind.is_a_games_failure() => Err(error),
        (timeline, outcome) => Ok((timeline.into_run(), outcome.err())),
    }
}

/// What replaying a recording shows.
#[derive(Default)]
pub(crate) struct ReplayVerdict {
    /// What is wrong now, and from which frame.
    pub fault: Option<(Diagnostic, Option<usize>)>,
    /// Sentences on whether it is as it was recorded, and whether what it was kept for is gone.
    pub remarks: Vec<String>,
}

/// Where a recording showed a bug.
struct KeptBug {
    code: String,
    frame: usize,
    corner: Vec2,
}

pub(super) fn needs_the_game() -> Diagnostic {
    let message = "the keys were played in your own game, so without it nothing can be proved";
    Diagnostic::new(Code::NeedsGame, message)
}

/// `recorded` are the recording's own frames, if it has them.
pub(super) fn verify(
    recording: &Recording,
    recorded: Option<&Run>,
    source: &Source,
    take: &Take,
) -> Result<ReplayVerdict> {
    let only = |fault| Ok(ReplayVerdict { fault, remarks: Vec::new() });
    match (&recording.played_in_game, source.stand_in()) {
        _ if source.abilities().takes == Takes::Nothing => only(None),
        (None, None) => only(recording.verify(source, take)?),
        (Some(played), Some(_)) if played.shows.is_none() && recorded.is_none() => {
            only(recording.verify(source, take)?)
        }
        (_, Some(_)) => verify_in_the_game(recording, recorded, source, take),
        (Some(_), None) => only(Some((needs_the_game().with_consequence("they run under its model"), None))),
    }
}

impl KeptBug {
    fn of(episode: &Episode) -> Self {
        let code = episode.glitch.kind.code().name().to_owned();
        Self { code, frame: episode.first, corner: episode.glitch.motion.to }
    }
}

fn bug_in(recording: &Recording, recorded: Option<&Run>, take: &Take, judged_from: usize) -> Option<KeptBug> {
    let seen = recorded.and_then(|run| first_glitch(run, judged_from..=usize::MAX)).as_ref().map(KeptBug::of);
    seen.or_else(|| {
        let code = recording.played_in_game.as_ref()?.shows.clone()?;
        // A fall ends far from the hole that it began at.
        let fall = if code == Code::OutOfLevel.name() { recorded } else { None };
        let last_footing = fall.and_then(|run| {
            let frame = (0..=run.last()).rfind(|frame| run.bodies(*frame)[0].is_grounded())?;
            Some((frame, run.bodies(frame)[0].position))
        });
        let (frame, corner) = last_footing.unwrap_or((take.script.frames(), recording.end_position()));
        Some(KeptBug { code, frame, corner })
    })
}

fn verify_in_the_game(
    recording: &Recording,
    recorded: Option<&Run>,
    source: &Source,
    take: &Take,
) -> Result<ReplayVerdict> {
    let judged_from = recording.played_in_game.as_ref().and_then(|played| played.judged_from).unwrap_or(0);
    let bug = bug_in(recording, recorded, take, judged_from);
    let mut longer = take.clone();
    if let Some(last) = take.script.inputs().last() {
        let bug_frame =
            bug.as_ref().map_or(if recorded.is_some() { 0 } else { take.script.frames() }, |bug| bug.frame);
        longer.script.push((bug_frame + FRAMES_AFTER).saturating_sub(take.script.frames()), last);
    }
    let (run, failure) = played(source, &longer)?;
    let parting = recorded.map(|recorded| RunParting::of(recorded, &run));
    let mut remarks = Vec::from_iter(
        parting.as_ref().map(|parting| likeness_in_words(parting.as_ref(), take.script.frames())),
    );
    let parting = parting.flatten();
    let tuning_of = |take: &Take| take.tuning_at(usize::MAX);
    let is_retuned = recording.take().is_ok_and(|recorded| tuning_of(&recorded) != tuning_of(take));

    let log = GlitchLog::of(&run);
    let fault = if let Some(episode) = log.episodes().iter().find(|episode| episode.last >= judged_from) {
        let diagnosis = diagnose(&run, log.episodes(), episode);
        let mut glitch = diagnosis.diagnostic(episode.glitch.kind.code()).at(episode.glitch.motion.to);
        let cause = if diagnosis.script.is_some() { diagnosis.cause.as_str() } else { "" };
        glitch.message =
            format!("your game has a glitch here. {} {cause}", diagnosis.what).trim_end().to_owned();
        Some((glitch.in_place(format!("frame {}", episode.first)), episode.first))
    } else if let Some(failure) = failure {
        Some((Diagnostic { file: None, ..failure }, run.last() + 1))
    } else if let Some(dead_end) = dead_end_in(&run, take) {
        Some((dead_end.diagnostic(), take.script.frames()))
    } else if let Some(bug) = &bug {
        let of_the_path =
            parting.and_then(|parting| parting.of_the_path).or_else(|| recording.first_difference_from(&run));
        let doubt = why_nothing_is_proved(bug, of_the_path, &run);
        remarks.extend(
            doubt.is_none().then(|| {
                format!("Mended: the {} that this recording was kept for is gone.", quoted(&bug.code))
            }),
        );
        doubt
    } else if let Some(parting) = parting
        && parting.of_the_path.is_some()
        && !is_retuned
    {
        remarks.clear();
        Some((Diagnostic::new(Code::ReplayDiffers, parting.in_words()), parting.frame))
    } else {
        None
    };
    Ok(ReplayVerdict { fault: fault.map(|(fault, frame)| (fault, Some(frame))), remarks })
}

/// What has become of a run, and of its glitch nearest to `frame`, in a game that has been started again.
pub(crate) fn change_in_words(then: (&Run, &[Episode]), now: (&Run, &[Episode]), frame: usize) -> String {
    let ((old, old_episodes), (new, new_episodes)) = (then, now);
    let parting = RunParting::of(old, new);
    let likeness = likeness_in_words(parting.as_ref(), old.last());
    let named = |episode: &Episode| format!("{} at frame {}", episode.glitch.kind.key(), episode.first);
    let rest = match new_episodes {
        [] => String::new(),
        [only] => format!(" The run now has one glitch: {}.", named(only)),
        [first, ..] => {
            format!(" The run now has {} glitches, from the {}.", new_episodes.len(), named(first))
        }
    };
    let Some(episode) = old_episodes.iter().min_by_key(|episode| episode.first.abs_diff(frame)) else {
        return likeness + &rest;
    };
    let bug = KeptBug::of(episode);
    let is_the_same = |other: &&Episode| {
        other.glitch.kind == episode.glitch.kind
            && is_near(new, other.first, other.glitch.motion.to, bug.corner)
    };
    let of_the_path = parting.and_then(|parting| parting.of_the_path);
    match new_episodes.iter().filter(is_the_same).min_by_key(|other| other.first.abs_diff(bug.frame)) {
        Some(same) if same.first == bug.frame => format!("{likeness} The {} is still there.", named(episode)),
        Some(same) => format!("The {} is still there, now at frame {}.", named(episode), same.first),
        None if new.last() < bug.frame => format!("The game stops before the {}.", named(episode)),
        None => match why_nothing_is_proved(&bug, of_the_path, new) {
            Some((doubt, _)) => {
                format!("The {} does not come, but that proves nothing: {}.", named(episode), doubt.message)
            }
            None => format!("Mended: the {} is gone.{rest}", named(episode)),
        },
    }
}

/// As a sentence.
fn likeness_in_words(parting: Option<&RunParting>, frames: usize) -> String {
    match parting {
        Some(parting) => format!("In your game, {}.", parting.in_words()),
        None => format!("Your game replays all {} bit for bit.", counted(frames, "frame")),
    }
}

/// A clean replay shows a mend only if the game still works, and the keys still lead to where the bug was.
fn why_nothing_is_proved(bug: &KeptBug, parting: Option<usize>, run: &Run) -> Option<(Diagnostic, usize)> {
    let source = run.source();
    let settings = run.surroundings(0).settings;
    let doubt = |diagnostic: Diagnostic, frame: usize| {
        Some((diagnostic.with_consequence("so a replay without the bug proves nothing"), frame))
    };
    if let Some(error) = source.diagnostics(settings).into_iter().find(|said| said.kind == Code::ScriptError)
    {
        return doubt(error.with_severity(Severity::Error), 1);
    }
    let parting = parting.filter(|parting| parting + FRAMES_AFTER < bug.frame)?;
    if comes_near(run, bug.corner, parting) {
        return None;
    }
    let message = format!(
        "the run differs from frame {parting} on, and never comes near {}, where the bug was",
        short_pair(bug.corner)
    );
    doubt(Diagnostic::new(Code::ReplayDiffers, message), parting)
}

/// Whether the player's corner does, from this frame on.
fn comes_near(run: &Run, corner: Vec2, from: usize) -> bool {
    (from..=run.last()).any(|frame| is_near(run, frame, run.bodies(frame)[0].position, corner))
}

fn is_near(run: &Run, frame: usize, a: Vec2, b: Vec2) -> bool {
    let size = run.bodies(frame)[0].collider.size();
    a.distance(b) <= 2.0 * (size + run.level().file.map.cell_size()).max_element()
}
