//! Why a glitch happened and what mends it, found by experiment: a cure is offered only once a replay has shown that it works.

use super::diagnosis::{Cure, Diagnosis};
use super::episodes::GlitchLog;
use super::game_cure::cure_in_the_game;
use super::witnessed::diagnosis_of;
use super::{Episode, Glitch, Judge};
use crate::diagnostic::{short, short_pair};
use crate::engine;
use crate::engine::Profile;
use crate::geom::Aabb;
use crate::physics::settings::{Group, Overrides, Preset, SETTINGS, key};
use crate::physics::{
    Axis, GlitchKind, Input, Keys, Kinds, LevelState, Operation, PlatformResponse, Presence, Settings,
    Surroundings, World,
};
use crate::sim::Timeline;
use crate::sim::{Run, Simulation, Take};
use crate::source::{Instance, Source};
use crate::task::Progress;

/// A cure must keep this many frames after the glitch clear of it, and not merely put it off.
const FRAMES_AFTER: usize = 30;

/// A game's platform may be a frame ahead of the map's.
const PRESSING_GAP_PX: f32 = 2.0;

impl Cure {
    fn key(&self) -> Option<&'static str> {
        self.overrides.iter().next().map(|(setting, _)| setting.key)
    }
}

pub(crate) fn diagnose(run: &Run, episodes: &[Episode], episode: &Episode) -> Diagnosis {
    if let Some((witness, facts)) = episode.glitch.witness.zip(run.facts(episode.first)) {
        let diagnosis =
            diagnosis_of(&episode.glitch, witness, &facts, run.surroundings(episode.first).settings);
        let cure = diagnosis.script.is_none().then(|| cure_in_the_game(run, episodes, episode)).flatten();
        return Diagnosis { cures: cure.into_iter().collect(), ..diagnosis };
    }
    if run.source().stand_in().is_some() {
        return Diagnosis::of(what_happened(run, &episode.glitch), cause_in_the_model(run, episode));
    }
    let root = root_of(episodes, episode);
    let settings = *run.surroundings(root.first).settings;
    let take = run.take();
    let works =
        |cure: &Cure| mends_the_step(run, root, cure) && mends_the_run(run, &take, root, episode, cure);
    let mut cures: Vec<Cure> =
        candidates(&root.glitch, run.input(root.first).dt, &settings).into_iter().filter(works).collect();
    // Of several values for one setting, the first is the mildest.
    cures.dedup_by_key(|cure| cure.key());
    if let Some((name, _)) = engine::of(settings.solver).profile().last_resort
        && cures.is_empty()
    {
        let preset = Preset::named(name).ok();
        cures.extend(
            preset
                .map(|preset| Cure {
                    label: format!("the {name} preset"),
                    overrides: preset.overrides(),
                    tuning: None,
                })
                .filter(works),
        );
    }
    let mut cause = cause(run, root, cures.first());
    if root != episode {
        cause = format!("It follows from the {} at frame {}. {cause}", root.glitch.kind.key(), root.first);
    }
    Diagnosis { cures, ..Diagnosis::of(what_happened(run, &episode.glitch), cause) }
}

/// Nothing can be changed in the user's game. But where a model has the same glitch, the cause is likely the same.
///
/// The experiments that chose its model may never have met a corner, so the commonest home-made rule is tried too.
fn cause_in_the_model(game: &Run, episode: &Episode) -> String {
    if !game.source().is_followed_by_its_stand_in() {
        return "No model is known to follow your game, so the cause cannot be named from outside."
            .to_owned();
    }
    let (source, mut take) = game.take().modelled(game.source());
    take.script = take.script.inputs().take(episode.first).collect();
    let classic = take.clone().with_edited_settings(use_the_classic_solver);
    let models =
        [("The model of your game", take), ("The classic tile solver, with your game's numbers,", classic)];
    let explained = models.into_iter().find_map(|(name, take)| {
        let (model, _) = Timeline::new(&source, &take, &Progress::default());
        Some(format!("{name} does the same. {}", shared_cause(game, episode, &model)?))
    });
    explained.unwrap_or_else(|| {
        let hint = if is_pressed_by_a_platform(game, episode) {
            " A moving platform is due there just then, and may have pressed it in."
        } else {
            ""
        };
        format!("The model of your game does not do this, so the cause cannot be named from outside.{hint}")
    })
}

fn use_the_classic_solver(overrides: &mut Overrides) {
    for setting in
        SETTINGS.iter().filter(|setting| setting.group == Group::Switches || setting.key == key::solver)
    {
        overrides.set(setting, Some(setting.get(&Settings::default())));
    }
}

/// `None` unless the model ends with that glitch, in the same place.
fn shared_cause(game: &Run, episode: &Episode, model: &Run) -> Option<String> {
    const NEAR_PX: f32 = 1.0;
    let log = GlitchLog::of(model);
    let is_the_same = |other: &&Episode| {
        other.glitch.kind == episode.glitch.kind
            && other.last == episode.first
            && model.bodies(episode.first)[0].position.distance(game.bodies(episode.first)[0].position)
                <= NEAR_PX
    };
    let shared = log.episodes().iter().find(is_the_same)?;
    let Diagnosis { cause, cures, .. } = diagnose(model, log.episodes(), shared);
    let cure = cures.first().map(|cure| format!(" There, {} mends it.", cure.label)).unwrap_or_default();
    Some(format!("{cause}{cure}"))
}

/// A body that is inside a wall goes on to pop out of it. The glitch to explain is the one that began it.
fn root_of<'a>(episodes: &'a [Episode], mut episode: &'a Episode) -> &'a Episode {
    let leads_to = |earlier: &Episode, later: &Episode| {
        earlier.glitch.motion.body == later.glitch.motion.body
            && earlier.first < later.first
            && later.first <= earlier.last + 1
    };
    while let Some(earlier) = episodes.iter().find(|earlier| leads_to(earlier, episode)) {
        episode = earlier;
    }
    episode
}

fn candidates(glitch: &Glitch, dt: f32, settings: &Settings) -> Vec<Cure> {
    let engine = engine::of(settings.solver);
    let switches = engine.cures(glitch.kind).iter().map(|(key, value)| (*key, (*value).to_owned()));
    let measured = engine.measured_cures(glitch.kind, &glitch.motion, dt, settings);
    let cure = |(key, value): (&str, String)| {
        let mut overrides = Overrides::default();
        overrides.parse(key, &value).ok()?;
        let label = label_of(engine.profile(), key, &value);
        (overrides.applied_to(*settings) != *settings).then_some(Cure { label, overrides, tuning: None })
    };
    switches
        .chain(measured.into_iter().map(|(key, value)| (key, value.to_string())))
        .filter_map(cure)
        .collect()
}

/// In the engine's own words, where it has any.
fn label_of(profile: &Profile, key: &str, value: &str) -> String {
    match (profile.term(key), profile.term(key::rate), value.parse::<f32>()) {
        (Some(term), ..) => format!("{} = {value}", term.name),
        (None, Some(rate), Ok(step_s)) if key == key::dt_cap => {
            format!("{} = {}", rate.name, (1.0 / step_s).round())
        }
        _ => format!("{key} = {value}"),
    }
}

fn glitches_of(
    judge: &mut Judge,
    simulation: &Simulation,
    keys: Keys,
    body: u32,
) -> impl Iterator<Item = Glitch> + use<> {
    judge
        .glitches_in(simulation.last_frame(keys))
        .into_iter()
        .filter(move |glitch| glitch.motion.body == body)
}

/// The key of the first switch under which this one step has no glitch. With hidden state, one step cannot tell.
pub(crate) fn switch_that_mends(
    source: &Source,
    before: &World,
    input: Input,
    glitch: &Glitch,
) -> Option<&'static str> {
    let mends = |cure: &Cure| {
        glitches_under(cure, source, before.clone(), input).is_some_and(|glitches| glitches.is_empty())
    };
    if source.engine(&before.settings)?.profile().has_hidden_state {
        return None;
    }
    candidates(glitch, input.dt, &before.settings).into_iter().find(mends)?.key()
}

/// `None` if the step fails.
fn glitches_under(cure: &Cure, source: &Source, mut before: World, input: Input) -> Option<Vec<Glitch>> {
    let settings = cure.overrides.applied_to(before.settings);
    source.retune(&mut before, settings);
    let mut instance = Instance::new(source, before);
    instance.step(input).ok()?;
    Some(Judge::of(source).glitches_in(instance.last_frame(input.keys)))
}

/// Runs the bad step again from the very same state. This tells a true cure from one that only sends the run elsewhere.
fn mends_the_step(run: &Run, root: &Episode, cure: &Cure) -> bool {
    let before = run.moment_at(root.first - 1).world;
    if engine::of(before.settings.solver).profile().has_hidden_state {
        // That cannot be carried into an engine that is set up differently, so the whole replay must decide.
        return true;
    }
    let glitches = glitches_under(cure, run.source(), before, run.input(root.first));
    glitches
        .is_some_and(|glitches| glitches.iter().all(|glitch| glitch.motion.body != root.glitch.motion.body))
}

fn mends_the_run(run: &Run, take: &Take, root: &Episode, episode: &Episode, cure: &Cure) -> bool {
    let mut judge = Judge::of(run.source());
    let mut is_clear = true;
    let replay = take.clone().with(&cure.overrides).play(run.source(), |simulation, input| {
        if simulation.frame + Judge::WARM_UP_FRAMES >= root.first {
            let is_the_same = |glitch: Glitch| [root.glitch.kind, episode.glitch.kind].contains(&glitch.kind);
            let has_come_back =
                glitches_of(&mut judge, simulation, input.keys, root.glitch.motion.body).any(is_the_same);
            is_clear = !has_come_back || simulation.frame < root.first;
        }
        Ok(is_clear && simulation.frame < episode.last + FRAMES_AFTER)
    });
    replay.is_ok() && is_clear
}

pub(crate) fn what_happened(run: &Run, glitch: &Glitch) -> String {
    let Glitch { motion, .. } = glitch;
    let place = glitch.obstacle.map(|obstacle| obstacle.describe(&run.level().terrain));
    let at =
        place.as_ref().map_or_else(|| format!("at {}", short_pair(motion.to)), |place| format!("at {place}"));
    let axis = glitch.axis.unwrap_or(Axis::X);
    let name = axis.name();
    let intended = short(motion.intended[axis.along()]);
    let moved = short((motion.to - motion.from)[axis.along()]);
    let place = place.unwrap_or_default();
    let is_moving = glitch.obstacle.is_some_and(|obstacle| obstacle.kinds.meets(Kinds::MOVING));
    match glitch.kind {
        GlitchKind::LeftBehind => format!("The body was left in the air above {place}, which it was riding."),
        GlitchKind::Sink => format!("The feet sank into {place}, as it rose."),
        GlitchKind::Embed if glitch.is_a_platforms_doing => {
            format!("A platform pushed the body into {place}.")
        }
        GlitchKind::Tunnel if glitch.is_a_platforms_doing && is_moving => {
            format!("In one step, {place}, went straight through the body.")
        }
        GlitchKind::Embed => format!("The body ended inside {place}."),
        GlitchKind::Tunnel if glitch.obstacle.is_some_and(|obstacle| !obstacle.kinds.meets(Kinds::WALLS)) => {
            format!("The body fell from above through {place}.")
        }
        GlitchKind::Tunnel => format!(
            "The body went {} px in one step, straight through {place}.",
            short(motion.to.distance(motion.from))
        ),
        GlitchKind::Snag => format!("The body was stopped on {name} with no face in its way, {at}."),
        GlitchKind::Pop => format!("The body meant to move {intended} px on {name} and moved {moved}, {at}."),
        GlitchKind::LostFloor | GlitchKind::ScriptError => format!("There is a {} {at}.", glitch.kind.key()),
        GlitchKind::Jitter => {
            format!("The body goes back and forth on {name} while the keys stay the same, {at}.")
        }
    }
}

/// What the engine itself said, if it knowingly committed one of its faults in the bad frame.
pub(crate) fn fault_noted(run: &Run, root: &Episode) -> Option<String> {
    run.operations(root.first).into_iter().find_map(|(body, operation)| match operation {
        Operation::Told(telling) if telling.is_a_fault && body == root.glitch.motion.body as usize => {
            Some(telling.sentence)
        }
        _ => None,
    })
}

/// Whether the body is in a wall that stands still, with a moving platform at its other side.
fn is_pressed_by_a_platform(run: &Run, episode: &Episode) -> bool {
    let Glitch { kind, motion, obstacle, .. } = episode.glitch;
    let wall = obstacle.filter(|wall| kind == GlitchKind::Embed && !wall.kinds.meets(Kinds::MOVING));
    let Some(wall) = wall else { return false };
    let logged = run.surroundings(episode.first);
    let state = LevelState { presence: Presence::All, ..*logged.state };
    let around = Surroundings { state: &state, ..logged };
    let body = Aabb::from_min_size(motion.to, motion.size);
    let away = body.center() - body.center().clamp(wall.bounds.min, wall.bounds.max);
    let other_side = body.translated(away.normalize_or_zero() * PRESSING_GAP_PX);
    let mut is_pressed = false;
    around.for_each_near(&other_side, Kinds::MOVING, |platform, shape| {
        is_pressed |= platform.kinds.meets(Kinds::GROUND) && shape.overlaps(&other_side)
    });
    is_pressed
}

/// Failing that, the cause is that of the first switch that was seen to mend it.
fn cause(run: &Run, root: &Episode, cure: Option<&Cure>) -> String {
    let around = run.surroundings(root.first);
    let engine = engine::of(around.settings.solver);
    let motion = &root.glitch.motion;
    let dt = run.input(root.first).dt;
    // Whatever its motion test makes of the wall, there is no room.
    if around.contact_model.platforms == PlatformResponse::IsRecoveredFrom
        && is_pressed_by_a_platform(run, root)
    {
        return format!(
            "A moving platform pressed it against this, and {} has no crush of its own.",
            engine.profile().name
        );
    }
    if let Some(fault) = fault_noted(run, root) {
        return fault;
    }
    if let Some(cure) = cure {
        let keys: Vec<&str> = cure.overrides.iter().map(|(setting, _)| setting.key).collect();
        let cause = match keys[..] {
            [key::dt_policy] => Some(format!("A frame of {} s is too long to take in one step.", short(dt))),
            [key] => engine.cause(key, motion, dt, around.settings),
            _ => engine.profile().last_resort.map(|(_, cause)| cause.to_owned()),
        };
        return cause.unwrap_or_else(|| format!("A replay with {} is clear of it.", cure.label));
    }

    let was_just_placed = root.first == 1 || run.events().iter().any(|(frame, _)| frame + 1 == root.first);
    let start = Aabb::from_min_size(motion.from, motion.size);
    let began_inside =
        around.first_overlap(&start.shrunk(around.glitch_margin(&start)), Kinds::WALLS).is_some();
    let cause = match engine.profile().unmended_cause {
        Some(cause) if !was_just_placed => cause,
        _ if began_inside => {
            "The body was already inside when the step began: it was placed there, it grew, or the \
             solid appeared around it."
        }
        _ => "No switch mended it in a replay.",
    };
    cause.to_owned()
}
