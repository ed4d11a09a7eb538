//! What moves, throws, conveys and locks, under every engine.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::judge::GlitchLog;
use crate::level::Level;
use crate::physics::{Body, GlitchKind, Happening};
use crate::testing::{end_of, path_of, play, seeded, take, thing, timeline, wandering, yard};

const ENGINES: [&str; 6] = ["robust", "solver=box2d", "godot", "phaser", "bump", "pixel"];
const LIFT: [f32; 4] = [0.0, -100.0, 48.0, 10.0];
const ON_THE_LIFT: [f32; 2] = [18.0, -114.0];
const ON_THE_FLOOR: [f32; 2] = [0.0, -14.0];

fn glitches(level: &Arc<Level>, settings: &str, at: [f32; 2], inputs: &str) -> Vec<(usize, GlitchKind)> {
    let log = GlitchLog::of(&timeline(level, &take(level, settings, Some(at), inputs)));
    log.episodes().iter().map(|episode| (episode.first, episode.glitch.kind)).collect()
}

fn count(path: &[Body], happening: Happening) -> usize {
    path.iter().filter(|body| body.happened(happening)).count()
}

#[track_caller]
fn assert_near(found: [f32; 2], expected: [f32; 2], within_px: f32, case: &str) {
    assert!(
        (0..2).all(|axis| (found[axis] - expected[axis]).abs() <= within_px),
        "{case}: {found:?}, not {expected:?}"
    );
}

#[test]
fn a_rider_is_carried_every_way_with_no_glitch() {
    for (engine, kind) in ENGINES.into_iter().flat_map(|engine| [(engine, "solid"), (engine, "oneway")]) {
        for [x, y] in [[60.0, 0.0], [0.0, -60.0], [0.0, 60.0], [-48.0, -36.0]] {
            let level = yard(&[thing(LIFT, json!({ "move_x": x, "move_y": y, "speed": 60, kind: true }))]);
            let case = format!("{engine} on {kind} by {x}, {y}");
            let path = play(&level, engine, ON_THE_LIFT, "240");
            assert_near(path[179].position.to_array(), [18.0 + x, -114.0 + y], 3.0, &case);
            assert_near(end_of(&path), ON_THE_LIFT, 3.0, &case);
            assert!(path[30..].iter().all(Body::is_grounded), "{case}");
            assert_eq!(glitches(&level, engine, ON_THE_LIFT, "240"), [], "{case}");
        }
    }
}

#[test]
fn a_solid_pushes_a_body_aside_and_crushes_it_against_a_wall() {
    let ram = thing([-40.0, -32.0, 32.0, 32.0], json!({ "move_x": 68, "speed": 60 }));
    let wall = thing([60.0, -64.0, 32.0, 64.0], json!({ "solid": true }));
    for engine in ENGINES {
        let pushed = play(&yard(std::slice::from_ref(&ram)), engine, ON_THE_FLOOR, "60");
        assert_near(end_of(&pushed), [52.0, -14.0], 1.5, engine);
        assert_eq!(count(&pushed, Happening::Crushed), 0, "{engine}");
        let walled = yard(&[ram.clone(), wall.clone()]);
        let crushed = play(&walled, &format!("{engine} respawn=false"), ON_THE_FLOOR, "68");
        let frame = crushed.iter().position(|body| body.happened(Happening::Crushed));
        assert!(frame.is_some_and(|frame| (55..=62).contains(&frame)), "{engine}: {frame:?}");
    }
}

#[test]
fn whether_a_jump_keeps_the_platforms_speed_is_a_setting() {
    let level = yard(&[thing([-200.0, -100.0, 448.0, 10.0], json!({ "move_x": 600, "speed": 60 }))]);
    for engine in ["robust", "solver=box2d", "phaser", "bump", "pixel"] {
        let gone_by = |keep: &str| {
            let path =
                play(&level, &format!("{engine} keep_platform_speed={keep}"), ON_THE_LIFT, "20; 1 jump; 40");
            path[59].position.x - path[29].position.x
        };
        assert!(gone_by("never").abs() < 0.5, "{engine}");
        assert!((gone_by("always") - 30.0).abs() < 1.5, "{engine}: {}", gone_by("always"));
    }
}

#[test]
fn a_spring_sets_the_upward_speed_past_the_speed_limit() {
    for (engine, is_solid) in ENGINES.into_iter().flat_map(|engine| [(engine, false), (engine, true)]) {
        let level = yard(&[thing([-16.0, -8.0, 48.0, 8.0], json!({ "spring": 700, "solid": is_solid }))]);
        let path = play(&level, engine, [0.0, -40.0], "70");
        let top = path.iter().map(|body| body.position.y).fold(0.0, f32::min);
        assert!((top - (-22.0 - 250.0)).abs() < 14.0, "{engine}: {top}");
    }
}

#[test]
fn a_conveyor_adds_its_speed_and_ice_scales_acceleration() {
    let ground = |properties: Value| yard(&[thing([-200.0, -100.0, 448.0, 10.0], properties)]);
    for engine in ENGINES {
        let conveyed = play(&ground(json!({ "conveyor": 30 })), engine, ON_THE_LIFT, "10; 60 right");
        assert_near(end_of(&conveyed), [18.0 + 35.0 + 100.0, -114.0], 4.0, engine);
        let settings = format!("{engine} ground_acceleration=1000 ground_braking=1000");
        let slid = play(&ground(json!({ "grip": 0.1 })), &settings, ON_THE_LIFT, "10; 30 right; 15");
        assert!(
            (slid[39].velocity.x - 50.0).abs() < 2.0 && (slid[54].velocity.x - 25.0).abs() < 2.0,
            "{engine}: {}",
            slid[39].velocity
        );
    }
}

#[test]
fn a_teleport_moves_the_feet_once_and_a_door_waits_for_up() {
    let pair = |link: &str| {
        let end = |x: f32, name: &str, other: &str| {
            thing([x, -32.0, 16.0, 32.0], json!({ "class": "door", "name": name, link: other }))
        };
        yard(&[end(-2.0, "a", "b"), end(200.0, "b", "a")])
    };
    for engine in ENGINES {
        let through = play(&pair("teleport"), engine, ON_THE_FLOOR, "30");
        assert_near(end_of(&through), [202.0, -14.0], 0.2, engine);
        assert_eq!(count(&through, Happening::Teleported), 1, "{engine}");
        let by_door = play(&pair("to"), engine, ON_THE_FLOOR, "10; 10 up; 5; 1 up; 5");
        assert_eq!([9, 19, 30].map(|frame| by_door[frame].position.x.round()), [0.0, 202.0, 0.0], "{engine}");
    }
}

#[test]
fn a_gate_blocks_until_its_own_key_is_taken() {
    let key = |x: f32, name: &str| thing([x, -16.0, 8.0, 8.0], json!({ "key": name }));
    let gate = |x: f32, name: &str| thing([x, -200.0, 16.0, 200.0], json!({ "gate": name }));
    let level = yard(&[key(-30.0, "red"), gate(40.0, "red"), gate(100.0, "blue"), key(150.0, "blue")]);
    for engine in ENGINES {
        assert_near(end_of(&play(&level, engine, ON_THE_FLOOR, "90 right")), [28.0, -14.0], 0.2, engine);
        assert_near(
            end_of(&play(&level, engine, ON_THE_FLOOR, "20 left; 120 right")),
            [88.0, -14.0],
            0.2,
            engine,
        );
    }
}

#[test]
fn a_dash_goes_level_for_its_time_and_only_so_often_in_the_air() {
    let level = yard(&[]);
    for engine in ENGINES {
        let settings = format!("{engine} dash_speed=300 dash_time=0.2 friction=0");
        let path = play(&level, &settings, [0.0, -300.0], "1 left dash; 13; 1 dash; 5");
        assert_near(path[11].position.to_array(), [-60.0, -300.0], 5.5, engine);
        assert_eq!(count(&path, Happening::Dashed), 1, "{engine}");
        assert_eq!(count(&play(&level, engine, ON_THE_FLOOR, "5 dash"), Happening::Dashed), 0, "{engine}");
    }
}

#[test]
fn going_back_and_playing_on_gives_the_same_bits() {
    let level = crate::testing::demo("mill");
    for engine in ENGINES {
        let take = take(&level, engine, Some([250.0, 290.0]), &("90;".to_owned() + &wandering(3, 20)));
        let mut run = timeline(&level, &take);
        let first = path_of(&run);
        run.rerun_after(70, |_, input| input).unwrap();
        assert_eq!(path_of(&run), first, "{engine}");
    }
}

#[test]
fn each_platform_fault_comes_with_its_switch_and_goes_with_it() {
    let lift = |y: f32| vec![thing(LIFT, json!({ "move_y": y, "speed": 120, "oneway": true }))];
    let ram = |speed: f32| thing([-40.0, -32.0, 8.0, 32.0], json!({ "move_x": 100, "speed": speed }));
    let wall = thing([40.0, -64.0, 64.0, 64.0], json!({ "solid": true }));
    let faults = [
        (lift(80.0), ON_THE_LIFT, "ride_down", GlitchKind::LeftBehind),
        (lift(-80.0), ON_THE_LIFT, "ride_up", GlitchKind::Sink),
        (vec![ram(200.0), wall], ON_THE_FLOOR, "crush", GlitchKind::Embed),
        (vec![ram(1700.0)], ON_THE_FLOOR, "platform_sweep", GlitchKind::Tunnel),
    ];
    for (things, at, switch, kind) in faults {
        let level = yard(&things);
        assert_eq!(
            glitches(&level, &format!("robust {switch}=false"), at, "22").first().map(|(_, kind)| *kind),
            Some(kind),
            "{switch}"
        );
        assert_eq!(glitches(&level, "robust", at, "22"), [], "{switch}");
    }
}

#[test]
fn a_lift_that_plunges_past_another_leaves_its_rider_on_that_one() {
    let level = yard(&[
        thing([0.0, -200.0, 48.0, 4.0], json!({ "solid": true, "move_y": 150, "speed": 1800 })),
        thing([0.0, -198.0, 48.0, 4.0], json!({ "solid": true, "move_y": -100, "speed": 300 })),
    ]);
    let run = timeline(&level, &take(&level, "robust", Some([10.0, -214.0]), "1"));
    assert_eq!(run.bodies(1)[0].bounds().max.y.round(), -203.0);
}

fn any_platform() -> impl Strategy<Value = Value> {
    let place = (-120..120, -110..-8, 8..64, 4..32)
        .prop_map(|(x, y, width, height)| [x, y, width, height].map(|px| px as f32));
    let speed = prop_oneof![10.0..200.0_f32, 200.0..2000.0_f32];
    (place, -100..100, -100..100, 0..3, speed, any::<bool>()).prop_map(|(place, x, y, axes, speed, is_one_way)| {
  let kind = if is_one_way { "oneway" } else { "solid" };
  thing(place, json!({ "move_x": if axes == 0 { 0 } else { x }, "move_y": if axes == 1 { 0 } else { y }, "speed": speed, kind: true }))
 })
}

proptest! {
 #![proptest_config(seeded(300))]

 #[test]
 fn under_robust_no_platform_wrongs_a_body(mut things in prop::collection::vec(any_platform(), 1..5), seed: u32) {
  things.extend([-150.0, 190.0].map(|x| thing([x, -400.0, 32.0, 400.0], json!({ "solid": true }))));
  // Above every platform's sweep, so that it never respawns inside one.
  prop_assert_eq!(glitches(&yard(&things), "robust", [0.0, -260.0], &wandering(seed, 24)), []);
 }
}
