use std::sync::Arc;

use serde_json::{Value, json};

use super::{arena, explored, verdict};
use crate::level::Level;
use crate::physics::{GlitchKind, Happening};
use crate::search::hunt::{HuntOptions, hunt};
use crate::search::reach::{Reach, ReachOptions, Thoroughness, Verdict};
use crate::task::Progress;
use crate::testing::{demo, level, on_threads, path_of, thing, timeline, yard, yard_text};

const START: Option<[f32; 2]> = Some([0.0, -14.0]);

fn solid(place: [f32; 4]) -> Value {
    thing(place, json!({ "solid": true }))
}

/// The floor ends at x = 40, and goes on from x = 600.
fn chasm(mut things: Vec<Value>) -> Arc<Level> {
    things.push(solid([600.0, 0.0, 40.0, 32.0]));
    level(&yard_text([-20.0, 40.0], &things))
}

fn ferry(x: f32, by: f32, speed: f32) -> Value {
    thing([x, 0.0, 32.0, 8.0], json!({ "move_x": by, "speed": speed }))
}

#[test]
fn a_route_waits_for_a_lift_and_rides_it_under_every_engine() {
    let with = |speed: f32| {
        yard(&[
            thing([60.0, -300.0, 40.0, 8.0], json!({ "move_y": 280, "speed": speed, "oneway": true })),
            solid([110.0, -300.0, 60.0, 8.0]),
        ])
    };

    for engine in ["robust", "godot", "phaser", "bump", "pixel", "solver=box2d"] {
        let found = verdict(&arena(&with(70.0), engine, START), 140.0, -306.0);
        assert!(found.is_fair(), "{engine}: {found:?}");
        assert!(found.route().unwrap().take.script.frames() > 300, "{engine}");
    }
    assert_eq!(verdict(&arena(&with(0.0), "robust", START), 140.0, -306.0), Verdict::Exhausted);
}

#[test]
fn a_route_changes_from_lift_to_lift_whether_or_not_they_keep_in_step() {
    let in_step = vec![ferry(60.0, 200.0, 80.0), ferry(510.0, -200.0, 80.0)];
    let unlike = vec![ferry(60.0, 130.0, 61.0), ferry(260.0, 100.0, 83.0), ferry(430.0, 110.0, 47.0)];
    for ferries in [in_step, unlike] {
        assert!(verdict(&arena(&chasm(ferries), "robust", START), 620.0, -6.0).is_fair());
    }
}

#[test]
fn lifts_that_never_come_near_each_other_are_no_way_across() {
    let never_near = vec![ferry(60.0, 200.0, 80.0), ferry(400.0, 200.0, 80.0)];
    assert_eq!(
        verdict(&arena(&chasm(never_near), "robust jump_speed=300", START), 620.0, -6.0),
        Verdict::Exhausted
    );
}

#[test]
fn a_rider_jumps_a_hazard_and_lands_on_the_same_lift() {
    let spikes = thing([300.0, -20.0, 16.0, 20.0], json!({ "hazard": true }));
    assert!(
        verdict(&arena(&chasm(vec![ferry(50.0, 500.0, 70.0), spikes]), "robust", START), 620.0, -6.0)
            .is_fair()
    );
}

#[test]
fn a_route_slips_under_hazards_that_come_and_go() {
    let saw = |x: f32, speed: f32| {
        thing([x, -20.0, 24.0, 20.0], json!({ "hazard": true, "move_y": -40, "speed": speed }))
    };
    let level = yard(&[
        solid([-400.0, -60.0, 800.0, 40.0]),
        saw(40.0, 23.0),
        saw(110.0, 31.0),
        saw(180.0, 37.0),
        saw(250.0, 29.0),
    ]);
    assert!(verdict(&arena(&level, "robust", START), 320.0, -6.0).is_fair());
}

#[test]
fn the_mill_takes_every_part_and_gives_the_same_routes_at_any_thread_count() {
    let mill = demo("mill");
    let [one, two] = [1, 3].map(|threads| on_threads(threads, || explored(arena(&mill, "robust", None))));
    assert_eq!(one.goals, two.goals);
    assert_eq!((one.missed().count(), one.traps().len(), one.softlocks.len()), (0, 0, 0));
    let (_, to_the_exit) = one.goals.last().unwrap();
    let path = path_of(&timeline(&mill, &to_the_exit.route().unwrap().take));
    for happening in [Happening::Sprung, Happening::TookKey, Happening::Teleported, Happening::Dashed] {
        assert!(path.iter().any(|body| body.happened(happening)), "{happening:?}");
    }
    assert_eq!(explored(arena(&mill, "robust dash_speed=0", None)).missed().count(), 1);
}

#[test]
fn a_drop_past_the_only_key_is_a_softlock() {
    let with_the_key_at = |[x, y]: [f32; 2]| {
        yard(&[
            solid([-100.0, -200.0, 140.0, 200.0]),
            solid([-132.0, -400.0, 32.0, 400.0]),
            solid([300.0, -400.0, 32.0, 400.0]),
            thing([x, y, 8.0, 8.0], json!({ "key": "red" })),
            thing([200.0, -400.0, 16.0, 400.0], json!({ "gate": "red" })),
            thing([260.0, -16.0, 16.0, 16.0], json!({ "name": "exit" })),
        ])
    };
    let reach = explored(arena(&with_the_key_at([-90.0, -210.0]), "robust", Some([0.0, -214.0])));
    assert_eq!(reach.missed().count(), 0);
    let [softlock] = &reach.softlocks[..] else { panic!("{:?}", reach.softlocks) };
    assert_eq!(
        (softlock.condition().as_str(), softlock.area.min.y, softlock.route.is_some()),
        ("without the key `red`", 0.0, true)
    );
    assert_eq!(
        explored(arena(&with_the_key_at([100.0, -10.0]), "robust", Some([0.0, -214.0]))).softlocks,
        []
    );
}

#[test]
fn a_lift_that_is_never_met_adds_next_to_no_states() {
    let options = ReachOptions { thoroughness: Thoroughness::Exhaustive, ..ReachOptions::default() };
    let states = |speed: f32| {
        let lift = thing([0.0, -300.0, 40.0, 8.0], json!({ "move_x": 90, "speed": speed, "solid": true }));
        Reach::everywhere(arena(&yard(&[lift]), "robust", START), options, &Progress::default())
            .unwrap()
            .states()
    };
    assert!(states(37.0) < states(0.0) * 21 / 20, "{} against {}", states(37.0), states(0.0));
}

#[test]
fn a_body_that_sinks_into_a_lift_does_not_stand_in_mid_air() {
    let lift = thing([60.0, -40.0, 48.0, 8.0], json!({ "move_y": -140, "speed": 43, "solid": true }));
    let reach = explored(arena(&yard(&[lift]), "ride_up=false", START));
    let stands = reach.ground.stands();
    assert!(!stands.is_empty() && stands.iter().all(|stand| stand.y.abs() < 1.0), "{stands:?}");
}

#[test]
fn reach_says_what_it_could_not_read() {
    let reach = explored(arena(
        &yard(&[thing([0.0, -300.0, 40.0, 8.0], json!({ "name": "elevator" }))]),
        "robust",
        START,
    ));
    assert!(reach.blind_spots()[0].contains("`elevator`"));
}

#[test]
fn the_hunt_finds_each_platform_fault_with_its_cure_and_none_under_robust() {
    let faults = [
        ("falling-lift", "ride_down", GlitchKind::LeftBehind),
        ("rising-lift", "ride_up", GlitchKind::Sink),
        ("press", "crush", GlitchKind::Embed),
        ("fast-platform", "platform_sweep", GlitchKind::Tunnel),
    ];
    for (name, switch, kind) in faults {
        let hunted = |settings: &str| {
            hunt(
                &arena(&demo(name), settings, None),
                HuntOptions { seed: 1, trials: Some(600), budget: None },
                &Progress::default(),
            )
            .unwrap()
            .catches
        };
        let catches = hunted(&format!("robust {switch}=false"));
        assert!(
            catches
                .iter()
                .any(|catch| catch.kind == kind && catch.diagnosis.cures[0].label.starts_with(switch)),
            "{name}"
        );
        assert_eq!(hunted("robust"), [], "{name}");
    }
}
