use std::path::Path;
use std::sync::Arc;

use super::opened;
use crate::fit::GameTrace;
use crate::judge::write_csv;
use crate::physics::Keys;
use crate::physics::settings::{Setting, Value};
use crate::session::{Command, CompanionId, Comparison, Direction, Session};
use crate::sim::Event;
use crate::testing::{path_of, take, timeline};

pub(super) fn set(key: &str, number: f32) -> Command {
    Command::Set(Setting::named(key).unwrap(), Some(Value::Number(number)))
}

fn jumped() -> Session {
    let mut session = opened("demo:meadow");
    session.steps(10, Keys::RIGHT).steps(30, Keys::JUMP);
    session
}

#[test]
fn a_change_while_paused_redraws_the_whole_run_and_leaves_a_ghost() {
    let mut session = jumped();
    let before = path_of(session.timeline());
    for gravity in [900.0, 600.0, 300.0] {
        session.must(set("gravity", gravity));
    }
    let fresh = timeline(session.level(), &take(session.level(), "gravity=300", None, "10 right; 30 jump"));
    assert_eq!((path_of(session.timeline()), session.cursor()), (path_of(&fresh), 40));
    let ghost = session.companions().next().unwrap();
    assert_eq!(
        (ghost.id, path_of(ghost.run), session.first_difference()),
        (CompanionId::Ghost, before.clone(), Some(11))
    );

    assert_eq!(path_of(session.must(Command::Undo).timeline()), before);
    assert!(!session.can_undo(), "a drag is one step");
    assert_eq!(path_of(session.must(Command::Redo).timeline()), path_of(&fresh));
}

#[test]
fn a_change_while_playing_is_recorded_from_that_frame() {
    let mut session = jumped();
    let before = path_of(session.timeline());
    session.must(Command::Play(Direction::Forwards)).must(set("gravity", 300.0)).ticks(0.1, 60.0, Keys::NONE);
    assert_eq!(path_of(session.timeline())[..40], before);
    assert!(
        matches!(session.timeline().events(), [(40, Event::Settings(_))])
            && session.companions().next().is_none()
    );
    session.must(Command::Pause).must(set("run_speed", 50.0));
    let settings = [1, 42].map(|frame| *session.timeline().surroundings(frame).settings);
    assert_eq!(
        settings.map(|settings| [settings.gravity, settings.run_speed]),
        [[980.0, 50.0], [300.0, 50.0]]
    );
}

#[test]
fn a_long_replay_leaves_the_caller_free_and_only_the_last_one_counts() {
    let mut session = opened("demo:meadow");
    let long = take(session.level(), "", None, "60000 jump");
    session.must(Command::Show { take: long, cursor: 20, note: String::new() });
    for gravity in [900.0, 600.0] {
        session.apply(set("gravity", gravity)).unwrap();
        assert_eq!(session.now().world.settings.gravity, gravity, "the slider does not wait");
    }
    session.must(Command::Pause);
    assert_eq!(
        (session.timeline().surroundings(1).settings.gravity, session.first_difference(), session.is_busy()),
        (600.0, Some(1), false)
    );
}

#[test]
fn another_rate_keeps_the_keys_at_their_times() {
    let mut session = jumped();
    let keys = |session: &Session| {
        session.timeline().take().script.to_text(session.now().world.settings.frame_time())
    };
    assert_eq!(keys(session.must(set("rate", 37.0)).must(set("rate", 144.0))), "24 right; 72 jump");
    assert_eq!(session.cursor(), 96);
    let taps = take(session.level(), "", None, "1 jump; 1; 1 jump; 9; 1 dt=0.25; 2 left");
    assert_eq!(
        taps.retimed(1.0 / 30.0, 0.05).script.to_text(1.0 / 30.0),
        "1 jump; 1; 1 jump; 3; 1 dt=0.25; 1 left"
    );
}

#[test]
fn a_comparison_follows_the_settings() {
    let mut session = jumped();
    let heights = |session: &Session| {
        let compared =
            session.companions().filter(|companion| matches!(companion.id, CompanionId::Compared(_)));
        let height = |run| {
            path_of(run).iter().map(|body| run.bodies(0)[0].position.y - body.position.y).fold(0.0, f32::max)
        };
        compared
            .map(|companion| format!("{} {:.2}", companion.label, height(companion.run)))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        heights(session.must(Command::Compare(Some(Comparison::Rates)))),
        ["30 Hz 75.07", "60 Hz 78.33", "144 Hz 80.25"]
    );
    assert_eq!(heights(session.must(set("jump_speed", 200.0)))[1], "60 Hz 18.77");
    assert_eq!(heights(session.must(Command::Compare(Some(Comparison::Solvers)))).len(), 6);

    let mut corner = opened("gallery:corner");
    let glitches: Vec<_> = corner
        .must(Command::Compare(Some(Comparison::Switches)))
        .companions()
        .map(|companion| companion.glitches > Some(0))
        .collect();
    assert_eq!(glitches, [true, false]);
}

#[test]
fn four_runs_can_be_pinned_and_stay_as_they_were() {
    let mut session = jumped();
    let first = path_of(session.timeline());
    for gravity in [900.0, 800.0, 700.0, 600.0, 500.0] {
        session.must(Command::Pin).must(set("gravity", gravity)).must(Command::EndEdit);
    }
    session.must(Command::Restart { at_spawn: true });
    let labels: Vec<_> = session.companions().map(|pin| pin.label).collect();
    assert_eq!(labels, ["Pin 1", "Pin 2", "Pin 3", "Pin 4"]);
    let gravities: Vec<_> =
        session.companions().map(|pin| pin.run.surroundings(0).settings.gravity).collect();
    assert_eq!(gravities, [980.0, 900.0, 800.0, 700.0]);
    assert_eq!(path_of(session.companions().next().unwrap().run), first);
    assert_eq!(session.must(Command::Hide(CompanionId::Pin(1))).companions().count(), 3);
}

#[test]
fn a_trace_plays_like_a_run_and_gives_the_timeline_back() {
    let mut session = jumped();
    let played = path_of(session.timeline());
    let mut log = Vec::new();
    write_csv(
        &session.source(),
        &take(session.level(), "gravity=700", None, "20 right; 40 jump"),
        crate::judge::ExtraColumns { keys: true, watched: &[] },
        &mut log,
        |_, _| {},
    )
    .unwrap();
    let trace = GameTrace::parse(&String::from_utf8(log).unwrap(), Path::new("log")).unwrap();
    session.must(set("gravity", 900.0)).must(Command::ShowTrace(Arc::new(trace), Default::default()));
    assert_eq!((session.timeline().last(), session.first_difference(), session.cursor()), (60, Some(21), 21));

    session.must(Command::Play(Direction::Forwards)).ticks(2.0, 60.0, Keys::LEFT);
    assert_eq!((session.timeline().last(), session.cursor()), (60, 60), "keys do not take control of it");
    assert_eq!(session.must(set("gravity", 700.0)).first_difference(), None);
    session.must(Command::CloseTrace).must(Command::ResetSettings);
    assert_eq!((path_of(session.timeline()), session.game_trace().is_none()), (played, true));
}
