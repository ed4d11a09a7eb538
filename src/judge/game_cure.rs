//! A change of a real game's body that mends a glitch. It is offered only once that game has played the run with it.

use super::{Cure, Episode, GlitchLog};
use crate::physics::GlitchKind;
use crate::physics::settings::key;
use crate::sim::{Run, Timeline};
use crate::source::tunable_named;
use crate::task::Progress;

/// The replay must come to the place within this many frames of when it did, and stay clear for as many after.
const LEEWAY_FRAMES: usize = 30;
/// Each try is a replay from the start, and this is five minutes of a usual game.
const LATEST_FRAME: usize = 18_000;
const MARGINS_PX: [f64; 5] = [0.2, 0.01, 0.5, 0.001, 1.0];

/// The mildest first.
fn candidates(episode: &Episode) -> Vec<(&'static str, f64)> {
    let motion = &episode.glitch.motion;
    let stride_px = f64::from((motion.to - motion.from).x.abs() + 1.0).ceil();
    match episode.glitch.kind {
        GlitchKind::LostFloor => {
            [1.0, 2.0, 4.0].map(|times| (key::floor_snap_length, times * stride_px)).to_vec()
        }
        GlitchKind::Snag | GlitchKind::Jitter | GlitchKind::Embed => {
            MARGINS_PX.map(|margin| (key::safe_margin, margin)).to_vec()
        }
        _ => Vec::new(),
    }
}

pub(super) fn cure_in_the_game(run: &Run, episodes: &[Episode], episode: &Episode) -> Option<Cure> {
    let is_there = |(name, _): &(&str, f64)| {
        tunable_named(run.source().tunables(), name).is_ok() && episode.first <= LATEST_FRAME
    };
    let mut candidates = candidates(episode).into_iter().filter(is_there);
    let (name, value) = candidates.find(|(name, value)| mends(run, episodes, episode, name, *value))?;
    Some(Cure {
        label: format!("{name} = {value}"),
        overrides: Default::default(),
        tuning: Some((name.to_owned(), value)),
    })
}

fn mends(run: &Run, episodes: &[Episode], episode: &Episode, name: &str, value: f64) -> bool {
    let end = episode.first + LEEWAY_FRAMES;
    let mut take = run.take().up_to(end).retuned(0, &[(name.to_owned(), Some(value))]);
    take.script.push(end - take.script.frames(), run.input(run.last().min(end)));
    let (replay, outcome) = Timeline::new(run.source(), &take, &Progress::default());

    let around = episode.first.saturating_sub(LEEWAY_FRAMES)..=replay.last();
    let place = episode.glitch.motion.to;
    let near_px = episode.glitch.motion.size.min_element() / 2.0;
    let gets_there = around.clone().any(|frame| replay.bodies(frame)[0].position.distance(place) <= near_px);
    // A margin can hold the body just short of a lip, and it is then as stuck as before.
    let ahead = episode.glitch.motion.intended.x.signum();
    let gets_past = episode.glitch.kind != GlitchKind::Snag
        || around.clone().any(|frame| (replay.bodies(frame)[0].position.x - place.x) * ahead > near_px);
    let is_excused = |other: &Episode| {
        let was_there_before =
            episodes.iter().any(|old| old.glitch.kind == other.glitch.kind && old != episode);
        other.last < *around.start() && was_there_before
    };
    outcome.is_ok() && gets_there && gets_past && GlitchLog::of(&replay).episodes().iter().all(is_excused)
}
