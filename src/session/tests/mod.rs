mod keeping;
mod sequences;
mod tuning;

use crate::judge::{Breakpoints, Quantity};
use std::path::Path;
use std::time::Duration;

use glam::vec2;

use super::{Command, Direction, Session};
use crate::geom::Aabb;
use crate::judge::diagnose;
use crate::judge::write_csv;
use crate::physics::settings::{Setting, Value};
use crate::physics::{Happening, Keys};
use crate::project::{GALLERY, Opened, Options, open};
use crate::sim::Event;
use crate::testing::{FRAME, path_of};

fn opened(address: &str) -> Session {
    session_of(open(Path::new(address), &Options::default()).unwrap())
}

fn session_of(opened: Opened) -> Session {
    let (run, outcome) = opened.play(&Default::default());
    outcome.unwrap();
    Session::new(opened, run)
}

impl Session {
    pub(crate) fn save_recording_now(&mut self, path: &std::path::Path) -> crate::diagnostic::Result<()> {
        let job = self.save_recording(path.to_owned(), None)?;
        job.wait(std::time::Duration::MAX).unwrap().map(drop)
    }

    fn must(&mut self, command: Command) -> &mut Self {
        self.apply(command).and_then(|()| self.await_replay(Duration::MAX)).unwrap();
        self.update_comparison(Duration::MAX);
        self
    }

    fn steps(&mut self, count: usize, keys: Keys) -> &mut Self {
        (0..count).fold(self, |session, _| session.must(Command::Step(keys)))
    }

    /// Plays for a while, drawn at this many frames a second.
    fn ticks(&mut self, seconds: f32, draws_per_s: f32, keys: Keys) -> &mut Self {
        (0..(seconds * draws_per_s).round() as usize)
            .fold(self, |session, _| session.must(Command::Tick { wall_s: 1.0 / draws_per_s, keys }))
    }
}

#[test]
fn how_fast_the_window_draws_does_not_change_the_run() {
    let paths = [7.0, 60.0, 240.0]
        .map(|draws_per_s| path_of(opened("demo:meadow").ticks(1.0, draws_per_s, Keys::RIGHT).timeline()));
    assert!(paths.iter().all(|path| (59..=60).contains(&path.len()) && path[..59] == paths[0][..59]));
    assert_eq!(
        opened("demo:meadow")
            .must(Command::SetSpeed(0.25))
            .must(Command::Play(Direction::Forwards))
            .ticks(1.05, 60.0, Keys::NONE)
            .cursor(),
        15
    );
}

#[test]
fn a_tap_between_two_slow_frames_is_not_lost() {
    let mut session = opened("demo:meadow");
    session.must(Command::SetSpeed(0.1)).ticks(FRAME, 60.0, Keys::JUMP).ticks(0.2, 60.0, Keys::NONE);
    assert!(session.now().player().happened(Happening::Jumped));
}

#[test]
fn real_frame_time_and_a_hitch_meet_the_cap() {
    let mut session = opened("demo:meadow");
    session
        .must(Command::UseRealTime(true))
        .ticks(0.04, 25.0, Keys::RIGHT)
        .ticks(0.1, 10.0, Keys::RIGHT)
        .must(Command::Hitch(Keys::RIGHT));
    let frames = [1, 2, 3].map(|frame| {
        (session.timeline().input(frame).dt, session.timeline().bodies(frame)[0].happened(Happening::Skipped))
    });
    assert_eq!(frames, [(0.04, false), (0.1, true), (0.25, true)]);
}

#[test]
fn scrubbing_loses_nothing_and_taking_control_can_be_undone() {
    let mut session = opened("demo:workshop");
    let played = path_of(session.steps(100, Keys::RIGHT).timeline());
    session.must(Command::Seek(30)).steps(5, Keys::NONE).must(Command::Play(Direction::Backwards)).ticks(
        0.2,
        60.0,
        Keys::NONE,
    );
    assert!(session.cursor() < 30 && path_of(session.timeline()) == played);

    let branched = path_of(session.must(Command::Seek(30)).steps(3, Keys::LEFT).timeline());
    assert_eq!((branched.len(), &branched[..30]), (33, &played[..30]));
    assert_eq!(path_of(session.must(Command::Undo).timeline()), played);
    assert_eq!(path_of(session.must(Command::Redo).timeline()), branched);
}

#[test]
fn a_loop_plays_its_frames_over_and_over() {
    let mut session = opened("demo:meadow");
    session
        .steps(60, Keys::RIGHT)
        .must(Command::Loop(Some((10, 20))))
        .must(Command::Play(Direction::Forwards));
    let visited: std::collections::BTreeSet<usize> =
        (0..50).map(|_| session.ticks(0.02, 50.0, Keys::NONE).cursor()).collect();
    assert_eq!((visited.first(), visited.last(), session.timeline().last()), (Some(&10), Some(&20), 60));
}

#[test]
fn each_breakpoint_pauses_on_its_frame() {
    let stops = |address: &str, breakpoints: Breakpoints, keys: Keys| {
        let mut session = opened(address);
        session
            .must(Command::SetBreakpoints(breakpoints))
            .must(Command::Play(Direction::Forwards))
            .ticks(3.0, 20.0, keys);
        (session.cursor(), session.playback.stopped_by.clone().unwrap_or_default())
    };
    let none = Breakpoints::default;
    assert_eq!(
        stops("gallery:corner", Breakpoints { on_glitch: true, ..none() }, Keys::NONE),
        (45, "glitch: embed".into())
    );
    assert_eq!(
        stops("demo:meadow", Breakpoints { on_contact: true, ..none() }, Keys::JUMP),
        (48, "contact".into())
    );
    assert_eq!(
        stops("demo:meadow", Breakpoints { threshold: Some((Quantity::Vy, -100.0)), ..none() }, Keys::JUMP),
        (1, "vy crossed -100".into())
    );
    let region = Some(Aabb::new(vec2(102.0, 0.0), vec2(200.0, 400.0)));
    assert_eq!(
        stops("demo:meadow", Breakpoints { region, ..none() }, Keys::RIGHT),
        (15, "entered the region".into())
    );
}

#[test]
fn restart_returns_to_where_the_body_was_placed() {
    let mut session = opened("demo:meadow");
    let spawn = session.now().player().position;
    session
        .steps(5, Keys::RIGHT)
        .must(Command::Record(Event::Place { body: 0, at: vec2(300.0, 100.0) }))
        .steps(5, Keys::NONE);
    for _ in 0..2 {
        assert_eq!(
            session.must(Command::Restart { at_spawn: false }).now().player().position,
            vec2(300.0, 100.0)
        );
    }
    assert_eq!(session.must(Command::Restart { at_spawn: true }).now().player().position, spawn);
}

#[test]
fn a_saved_run_replays_to_the_same_rows() {
    let folder = tempfile::tempdir().unwrap();
    let recording = folder.path().join("run.tileprobe");
    let frames = folder.path().join("run.csv");
    let mut session = opened("demo:workshop");
    session
        .steps(80, Keys::RIGHT)
        .must(Command::Set(Setting::named("body_height").unwrap(), Some(Value::Number(9.0))))
        .must(Command::Hitch(Keys::NONE));
    session.steps(40, Keys::JUMP).must(Command::Seek(100)).steps(30, Keys::RIGHT);
    session.save_recording_now(&recording).and(session.export_frames(&frames)).unwrap();

    let reopened = open(&recording, &Options::default()).unwrap();
    let mut rows = Vec::new();
    write_csv(&reopened.source(), &reopened.take, Default::default(), &mut rows, |_, _| {}).unwrap();
    assert_eq!((reopened.verify().unwrap().fault, rows), (None, std::fs::read(frames).unwrap()));
    assert_eq!(path_of(session_of(reopened).timeline()), path_of(session.timeline()));
}

#[test]
fn every_exhibit_replays_and_shows_its_fault_with_a_cure() {
    let cures = [
        "axis_order",
        "edge_probes",
        "sweep",
        "speed_limit",
        "sweep",
        "",
        "far_edge",
        "far_edge",
        "anchor_drift",
        "ride_down",
        "ride_up",
        "crush",
        "platform_sweep",
        "physics_ticks_per_second",
        "tileBias",
        "merge_rects",
        "passing_flag",
    ];
    assert_eq!(GALLERY.len(), cures.len());
    for (exhibit, switch) in GALLERY.iter().zip(cures) {
        let address = format!("gallery:{}", exhibit.name);
        assert_eq!(
            open(Path::new(&address), &Options::default()).unwrap().verify().unwrap().fault,
            None,
            "{address}"
        );
        let mut session = opened(&address);
        let Some(first) = session.episodes().first() else {
            assert!(
                switch.is_empty()
                    && path_of(session.timeline()).iter().any(|body| body.happened(Happening::Skipped)),
                "{address}"
            );
            continue;
        };
        let cure =
            diagnose(session.timeline(), session.episodes(), first).cures.into_iter().next().expect(&address);
        assert!(cure.label.starts_with(switch), "{address}: {}", cure.label);
        assert_eq!(session.must(Command::ReplayWith(cure.overrides)).episodes(), [], "{address}");
    }
}

#[test]
fn a_breakpoints_reason_goes_with_what_it_stopped_on() {
    let mut session = opened("gallery:corner");
    session.must(Command::SetBreakpoints(Breakpoints { on_glitch: true, ..Breakpoints::default() }));
    session.must(Command::Play(Direction::Forwards)).ticks(3.0, 20.0, Keys::NONE);

    session.must(tuning::set("climb_speed", 10.0));
    assert_eq!(session.playback.stopped_by.as_deref(), Some("glitch: embed"), "the glitch is still there");
    session
        .must(Command::SetSeveral { changes: crate::testing::overrides("axis_order=x-then-y"), drag: None });
    assert_eq!((session.episodes().len(), &session.playback.stopped_by), (0, &None));
}

#[test]
fn long_edits_and_playing_on_give_the_same_bits_with_no_patience_at_all() {
    let edited_with = |patience: Duration| {
        let mut session = opened("demo:workshop");
        session.steps(400, Keys::RIGHT).steps(400, Keys::LEFT);
        session.patience = patience;
        let edit = Command::SetKey { frames: 20..=30, key: Keys::JUMP, is_held: true };
        for command in [edit, Command::Step(Keys::JUMP), Command::Step(Keys::RIGHT)] {
            session.apply(command).unwrap();
            while session.is_busy() {
                session.apply(Command::Tick { wall_s: 0.0, keys: Keys::NONE }).unwrap();
            }
        }
        session
    };
    let [patient, hasty] = [Duration::MAX, Duration::ZERO].map(edited_with);
    assert_eq!(path_of(hasty.timeline()), path_of(patient.timeline()));
    let replayed = crate::testing::timeline(hasty.level(), &hasty.timeline().take());
    assert_eq!((path_of(&replayed), replayed.last()), (path_of(hasty.timeline()), 802));
}
