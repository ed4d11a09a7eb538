use glam::vec2;

use super::{BodySpec, Event, MarkerKind, Recording, Script, Take, Timeline};
use crate::physics::{Body, Collider, Dynamics, Input, Keys};
use crate::source::Source;
use crate::testing::{FRAME, demo, drawn, overrides, take, timeline, wandering};

fn everything(timeline: &Timeline) -> Vec<(Vec<Body>, Dynamics)> {
    (0..=timeline.last())
        .map(|frame| (timeline.bodies(frame).to_vec(), timeline.moment_at(frame).world.dynamics))
        .collect()
}

/// A run with a bit of everything: crates pushed and left to sleep, settings changed, a body added and moved.
fn eventful(name: &str) -> (std::sync::Arc<crate::level::Level>, Take) {
    let level = demo(name);
    let spec = BodySpec {
        collider: Collider::Circle(5.0),
        controlled: false,
        ..BodySpec::of(&level.world().bodies()[0])
    };
    let events = vec![
        (300, Event::Settings(overrides("gravity=700"))),
        (420, Event::Add { at: vec2(150.0, 200.0), spec }),
        (430, Event::Push { body: 1, force: vec2(900.0, 0.0) }),
        (600, Event::Place { body: 0, at: vec2(100.0, 200.0) }),
    ];
    let take = Take { events, ..take(&level, "", None, &format!("60; 70 right; 150; {}", wandering(5, 22))) };
    (level, take)
}

#[test]
fn scripts_read_steps_comments_and_frame_times() {
    let script = Script::parse("1 dt=0.96; 2 RIGHT jump # run; on\r\n\n1;", 0.5).unwrap();
    let inputs: Vec<_> = script.inputs().map(|input| (input.dt, input.keys)).collect();
    assert_eq!(
        inputs,
        [
            (0.96, Keys::NONE),
            (0.5, Keys::RIGHT | Keys::JUMP),
            (0.5, Keys::RIGHT | Keys::JUMP),
            (0.5, Keys::NONE)
        ]
    );
}

#[test]
fn a_bad_script_names_the_step_and_the_cause() {
    let cases = [
        ("5; 3 rihgt", "step 2 `3 rihgt`: unknown key `rihgt`; the nearest is `right`"),
        (
            "5\nright",
            "line 2 `right`: a step starts with a whole number of frames, as in `30 right`, not `right`",
        ),
        ("1 dt=0", "step 1 `1 dt=0`: `dt` must be a number of seconds above 0 and up to 1e9, not `0`"),
        (
            "1 left 2 right",
            "step 1 `1 left 2 right`: `2` follows the frame count; is a `;` missing before it?",
        ),
        (
            "99999999999999999999999",
            "step 1 `99999999999999999999999`: the script is longer than the limit of 10000000 frames",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(Script::parse(text, FRAME).unwrap_err().to_string(), expected);
    }
}

#[test]
fn going_back_and_continuing_equals_the_unbroken_run() {
    for name in ["meadow", "workshop"] {
        let (level, take) = eventful(name);
        let mut run = timeline(&level, &take);
        let unbroken = everything(&run);
        let markers = run.markers().to_vec();
        // While crates touch, while they sleep, on a checkpoint, and on each side of a rebuilt world.
        for frame in [run.last() - 1, 700, 640, 421, 420, 290, 256, 125, 0, 500] {
            run.rerun_after(frame, |_, input| input).unwrap();
            assert!(everything(&run) == unbroken && run.markers() == markers, "{name} from frame {frame}");
        }
    }
}

#[test]
fn the_unbroken_run_has_crates_touching_and_asleep() {
    let (level, take) = eventful("workshop");
    let run = timeline(&level, &take);
    assert!(
        run.moment_at(125).world.dynamics.props.iter().any(|prop| prop.is_awake && prop.velocity.x > 0.1)
    );
    assert!(run.moment_at(280).world.dynamics.props.iter().any(|prop| !prop.is_awake));
}

#[test]
fn an_edited_key_gives_the_run_that_would_have_been_played() {
    let level = demo("workshop");
    let mut edited = timeline(&level, &take(&level, "", None, "300 right"));
    edited
        .rerun_after(199, |frame, input| Input { keys: input.keys.set(Keys::JUMP, frame < 210), ..input })
        .unwrap();
    assert!(
        everything(&edited)
            == everything(&timeline(&level, &take(&level, "", None, "199 right; 10 right jump; 91 right")))
    );
}

#[test]
fn markers_show_where_something_begins() {
    let level = drawn(&["####", "...#", "...#", "####"]);
    let run =
        timeline(&level, &take(&level, "max_speed=300", Some([2.0, 34.0]), "40 right; 30 jump; 2 dt=1"));
    let kinds: Vec<_> = run.markers().iter().map(|marker| marker.kind).collect();
    use MarkerKind::*;
    assert_eq!(kinds, [Wall, SpeedLimit, Ceiling, Landing, Skipped, Skipped]);
}

#[test]
fn an_hour_of_one_body_takes_under_64_mb() {
    // A tenth of an hour, since the cost of a frame does not grow.
    for settings in ["", "solver=box2d"] {
        let level = demo("meadow");
        let run = timeline(
            &level,
            &take(&level, settings, None, &"50 right; 10 jump; 40 left; 20 right jump;".repeat(180)),
        );
        assert_eq!(run.last(), 21_600);
        assert!(run.heap_bytes() * 10 < 64_000_000, "{settings}: {} bytes", run.heap_bytes() * 10);
    }
}

#[test]
fn a_recording_reads_back_as_the_same_take() {
    for name in ["meadow", "workshop"] {
        let (level, take) = eventful(name);
        let recording = Recording::parse(&Recording::new(&level, &take, None).unwrap().to_text()).unwrap();
        assert_eq!(recording.take().unwrap(), take);
        assert_eq!(recording.verify(&Source::model(&level), &take).unwrap(), None);
    }
}

#[test]
fn a_replay_on_a_changed_map_names_the_first_frame_that_differs() {
    let level = drawn(&[".....", "#####"]);
    let take = take(&level, "run_speed=60", Some([0.0, 2.0]), "50 right");
    let recording = Recording::new(&level, &take, None).unwrap();
    let outcome = |rows: &[&str]| {
        recording
            .verify(&Source::model(&drawn(rows)), &take)
            .unwrap()
            .map(|(finding, frame)| (finding.code, frame))
    };
    assert_eq!(outcome(&["..#..", "#####"]), Some(("replay-differs", Some(20))));
    assert_eq!(outcome(&["....#", "#####"]), Some(("map-changed", None)));
}

#[test]
fn a_truncated_foreign_or_newer_recording_is_refused_clearly() {
    let text = include_str!("../../tests/data/recording-v1.tileprobe");
    let cases = [
        (text[..text.len() / 2].to_owned(), "the file ends too early"),
        (text[..12].to_owned(), "the file ends too early"),
        (r#"{"frames": []}"#.to_owned(), "this is not a tileprobe recording"),
        (text.replace(r#""version": 1"#, r#""version": 9"#), "from a newer tileprobe"),
        (text.replace(r#""mass": 2.0"#, r#""mass": 0.0"#), "size or mass is out of range"),
    ];
    for (text, cause) in cases {
        let message = Recording::parse(&text).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}
