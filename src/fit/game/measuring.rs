//! From the experiments to a model: the engine and the settings that come nearest to the game.

use std::sync::Arc;

use glam::Vec2;

use super::experiments::{Observations, observe};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, quoted, short};
use crate::fit::{Fit, GameTrace, MOST_FRAMES_FITTED, fit_exactly};
use crate::level::{Level, Measured};
use crate::physics::settings::{Overrides, Setting, key};
use crate::physics::{Keys, LevelState, Settings, Surroundings};
use crate::source::Source;
use crate::source::game::LinkedGame;
use crate::task::Progress;

/// A model that has just been put down does not know that it stands, and could not jump in its first frame.
const FRAMES_AT_REST: usize = 3;

pub(crate) struct Measurement {
    /// With the model as its stand-in.
    pub linked: Arc<LinkedGame>,
    pub measured: Measured,
    /// With the frames of the experiments that it was held to. `None` where those were played at an earlier time.
    pub fit: Option<(Fit, usize)>,
    pub warnings: Vec<Diagnostic>,
}

impl Measurement {
    pub(crate) fn of(measured: Measured, linked: &LinkedGame) -> Self {
        let mut model = linked.measured.clone();
        model.extend(&measured.model);
        let linked = LinkedGame { measured: model, is_followed: measured.is_followed, ..linked.clone() };
        Self { linked: Arc::new(linked), measured, fit: None, warnings: Vec::new() }
    }
}

/// Plays the game's experiments, and fits them as a log.
pub(crate) fn measure(
    level: &Arc<Level>,
    linked: &Arc<LinkedGame>,
    progress: &Progress,
) -> Result<Measurement> {
    progress.begin("Measuring the game", None);
    let game = Source::game(level, linked);
    let settings = game.settings_with(&Overrides::default());
    let around = Surroundings { state: &LevelState::WITH_NOTHING_MOVING, ..game.surroundings(&settings) };
    let mut observations = observe(&game, around, progress)?;
    let warnings = doubts(&mut observations, linked)?;

    let runs = runs_of(&observations);
    let frames = runs.iter().map(Vec::len).sum();
    let mut trace = GameTrace::of_runs(linked.game.label(), settings.frame_time(), &runs);
    let greeting = &linked.game.greeting;
    trace.known = greeting.known_settings()?;
    trace
        .known
        .extend(&numbers([(key::rate, settings.rate), (key::air_jumps, observations.air_jumps as f32)])?);
    let assists =
        [(key::air_jumps, observations.air_jumps as f32), (key::coyote_time, observations.coyote_s)];
    let mut seen = numbers(assists.into_iter().filter(|(_, number)| *number > 0.0))?;
    let mut given = linked.measured.clone();
    given.extend(&seen);
    let mut fit = fit_exactly(level, &given, &trace, progress)?;

    fit.is_recognised &= fit.is_whole || may_be_on(fit.preset, linked);

    let dash = observations
        .dash
        .map(|(speed, time_s)| numbers([(key::dash_speed, speed), (key::dash_time, time_s)]));
    let dash = dash.transpose()?.unwrap_or_default();
    fit.settings.extend(&dash);
    for more in [&trace.known, &fit.measured, &dash] {
        seen.extend(more);
    }
    if !fit.is_recognised
        && let Some(arc) = observations.arc
    {
        let Settings { gravity, jump_speed, .. } = seen.applied_to(settings);
        if !seen.has_any(&[key::gravity]) || !arc.is_given_by(gravity, jump_speed, settings.frame_time()) {
            seen.extend(&numbers([(key::gravity, arc.gravity), (key::jump_speed, arc.jump_speed)])?);
        }
    }
    if !fit.is_recognised && observations.arc.is_none() {
        // A few frames of a flight that is no arc say nothing of either.
        for key in [key::gravity, key::jump_speed].into_iter().filter(|key| fit.unpinned.contains(key)) {
            seen.set(Setting::named(key)?, None);
        }
    }
    fit.measured = seen;
    fit.unpinned.retain(|key| !trace.known.has_any(&[key]));

    let mut model = given;
    model.extend(&fit.overrides());
    if !fit.is_recognised {
        // The closest engine may have bent a number to follow a few frames more.
        model.extend(&fit.measured);
    }
    let mut pinned = if fit.is_recognised { fit.settings.clone() } else { fit.measured.clone() };
    let is_run_speed_open = !fit.is_recognised && !observations.has_held_its_top_speed;
    for key in fit.unpinned.iter().chain(&[key::respawn]).chain(is_run_speed_open.then_some(&key::run_speed))
    {
        pinned.set(Setting::named(key)?, None);
    }
    let measured = Measured {
        model,
        pinned,
        is_followed: fit.is_recognised && fit.is_whole,
        sentences: in_words(&fit, frames, &observations, linked),
    };
    Ok(Measurement { fit: Some((fit, frames)), warnings, ..Measurement::of(measured, linked) })
}

/// A game that tells its world says what its player is. An engine that only nearly follows it must be that one.
fn may_be_on(preset: &str, linked: &LinkedGame) -> bool {
    let Some(player) = linked.game.built_world.as_ref().and_then(|world| world.player()) else { return true };
    match player.form.type_name.as_str() {
        "Arcade body" => preset == "phaser",
        "bump item" => preset == "bump",
        own => own.ends_with("Body2D") && preset == "godot",
    }
}

fn numbers(pairs: impl IntoIterator<Item = (&'static str, f32)>) -> Result<Overrides> {
    let mut overrides = Overrides::default();
    for (key, number) in pairs {
        overrides.parse(key, &number.to_string())?;
    }
    Ok(overrides)
}

/// A hunt of a player that no key moves would find nothing, and that would be no news.
fn doubts(observations: &mut Observations, linked: &LinkedGame) -> Result<Vec<Diagnostic>> {
    let runs = observations.top_speed > 0.0;
    let jumps = observations.jump_height_px > 1.0;
    let about = Some(&linked.game.greeting.about).filter(|about| !about.is_empty());
    let unmoved = |keys: &str| {
        let about = about.map(|about| format!(" It says: {}.", quoted(about))).unwrap_or_default();
        let message = if linked.game.habits.bindings.is_empty() {
            format!(
                "in the game, {keys} did not move the player; check which body and which keys its adapter uses.{about}"
            )
        } else {
            format!(
                "where the experiments put the player, {keys} did not move it, so that is not measured.{about}"
            )
        };
        Diagnostic::new(Code::GameUnmoved, message)
    };
    let as_a_warning = |error: Diagnostic| error.with_severity(Severity::Warning);
    let crash = observations.crash.take();
    let keys = match (runs, jumps) {
        (false, false) => return Err(crash.unwrap_or_else(|| unmoved("left, right and jump"))),
        (false, true) => Some("left and right"),
        (true, false) => Some("jump"),
        (true, true) => None,
    };
    Ok(crash.into_iter().chain(keys.map(unmoved)).map(as_a_warning).collect())
}

/// As much of each as can be fitted, from where the body had come to rest.
fn runs_of(observations: &Observations) -> Vec<Vec<(Keys, Vec2)>> {
    let mut frames_left = MOST_FRAMES_FITTED;
    let mut runs = Vec::new();
    for (attempt, settling) in &observations.attempts {
        let corners = attempt.frames.iter().map(|(keys, body)| (*keys, body.position));
        let frames = [(Keys::NONE, attempt.start)].into_iter().chain(corners);
        let run: Vec<_> = frames.skip(settling.saturating_sub(FRAMES_AT_REST)).take(frames_left).collect();
        frames_left -= run.len();
        runs.push(run);
    }
    runs
}

fn in_words(fit: &Fit, frames: usize, observations: &Observations, linked: &LinkedGame) -> Vec<String> {
    let engine = fit.engine_in_words();
    let mut sentences = vec![if fit.is_whole && fit.is_recognised {
        format!(
            "It moves as {engine} does, in all {frames} frames of the experiments, to {} px on average.",
            short(fit.mean_error_px)
        )
    } else if fit.is_recognised {
        format!("It moves as {engine} does, but for a few moves in {frames} frames of experiments.")
    } else {
        "No engine that is modelled moves as it does, so only its own speeds are given.".to_owned()
    }];
    if linked.game.greeting.irregular && linked.game.first_facts.is_none() {
        sentences.push(
            "Its body is no box or capsule, so it counts as inside a wall only when its middle is."
                .to_owned(),
        );
    }
    if observations.may_have_more_coyote_time {
        sentences.push(
            "Its coyote time may be longer: it still jumped at the latest press that could be tried."
                .to_owned(),
        );
    }
    if fit.is_recognised && !fit.rivals.is_empty() {
        sentences
            .push(format!("On this level it cannot be told from the preset {}.", fit.rivals.join(" or ")));
    }
    sentences
}
