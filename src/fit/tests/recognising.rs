//! Finding the engine and its settings from a log alone.

use std::sync::Arc;

use glam::Vec2;
use proptest::prelude::*;

use super::{codes, exactly, held_against, log_of};
use crate::engine;
use crate::fit::measure::MeasuredSize;
use crate::fit::{Fit, TraceOptions, TraceReport};
use crate::level::Level;
use crate::physics::settings::{Setting, Value};
use crate::physics::{Anchor, Settings};
use crate::sim::Event;
use crate::testing::{drawn, drawn_at, overrides, recorded, seeded, take, timeline};

pub(super) const HALL: [&str; 10] = [
    "################",
    "#..............#",
    "#..............#",
    "#..............#",
    "#..............#",
    "#........###...#",
    "#..............#",
    "#..............#",
    "#...........#..#",
    "################",
];
/// It stands, jumps in the open and under the ledge, and runs into a wall on either side.
pub(super) const TOUR: &str =
    "4; 30 left; 1 jump; 55; 25 right; 8 right jump; 50 right; 2 jump; 30; 45 right; 9 left jump; 40 left";
const NUMBERS: [&str; 5] = ["gravity", "run_speed", "jump_speed", "body_width", "body_height"];

fn report_on(level: &Arc<Level>, log: &str) -> TraceReport {
    held_against(level, "", log, TraceOptions::default()).0
}

fn toured(level: &Arc<Level>, settings: &str, written: impl Fn(Vec2) -> String) -> String {
    let height = overrides(settings).applied_to(Settings::default()).body_height;
    log_of(&timeline(level, &take(level, settings, Some([40.0, 144.0 - height]), TOUR)), written)
}

/// The numbers that the fit claims to know, and has more than 1% wrong.
fn wrong_numbers(fit: &Fit, truth: &Settings) -> Vec<String> {
    let wrong = |key: &'static str| {
        let setting = Setting::named(key).unwrap();
        let (Some(Value::Number(found)), Value::Number(real)) =
            (fit.settings.get(setting), setting.get(truth))
        else {
            panic!("{key} is not in the fit");
        };
        let is_wrong = (found - real).abs() > 0.01 * real && !fit.unpinned.contains(&key);
        is_wrong.then(|| format!("{key} is {real}, not {found}"))
    };
    NUMBERS.into_iter().filter_map(wrong).collect()
}

#[test]
fn the_real_engines_are_named_from_their_logs() {
    for preset in ["godot", "phaser", "bump", "pixel"] {
        for case in recorded(&format!("{preset}.jsonl")).into_iter().skip(1).step_by(5) {
            let report = report_on(&case.level, &case.log());
            let fit = report.fit.unwrap();
            let found = (fit.preset, fit.is_recognised, fit.matched_frames);
            assert_eq!(found, (preset, true, case.frames.len()), "{}", case.name);
            let truth = case.level.settings_with(&case.take.overrides);
            assert_eq!(wrong_numbers(&fit, &truth), [""; 0], "{}", case.name);
        }
    }
}

#[test]
#[ignore = "slow: it holds the figures in docs/accuracy.md"]
fn nearly_every_recorded_run_is_recognised() {
    let right_in = |preset: &str, file: &str| {
        let is_right = |case: &&crate::testing::Recorded| {
            let fit = report_on(&case.level, &case.log()).fit.unwrap();
            let truth = case.level.settings_with(&case.take.overrides);
            let is_whole = fit.is_recognised && fit.matched_frames == case.frames.len();
            is_whole && fit.preset == preset && wrong_numbers(&fit, &truth).is_empty()
        };
        recorded(&format!("{file}.jsonl")).iter().filter(is_right).count()
    };
    let on_tiles: usize = ["godot", "phaser", "bump", "pixel"].map(|name| right_in(name, name)).iter().sum();
    let on_shapes = right_in("godot", "godot-shapes");
    assert!(on_tiles >= 62 && on_shapes >= 23, "{on_tiles} and {on_shapes}");
}

#[test]
fn a_round_body_is_found_with_the_point_that_is_logged() {
    let level = drawn(&HALL);
    let game =
        "godot body_shape=capsule body_width=10 body_height=18 gravity=980 run_speed=130 jump_speed=300";
    let report = report_on(&level, &toured(&level, game, |at| exactly(at + Vec2::new(5.0, 9.0))));
    assert_eq!((report.options.point, report.first_difference), (Anchor::Center, None));
    assert_eq!(
        report.fit.unwrap().settings.to_string(),
        "gravity=980 run_speed=130 jump_speed=300 body_width=10 body_height=18 rate=60 body_shape=capsule"
    );
}

#[test]
fn friction_size_and_assists_are_fitted() {
    let level = drawn(&HALL);
    for changes in [
        "friction=0.8 body_width=9 body_height=21",
        "ground_acceleration=900 air_acceleration=900 ground_braking=1400 air_braking=1400",
        "jump_cut=0.5 max_fall_speed=220",
        "keys_act=next-frame",
    ] {
        let game = format!("bump gravity=900 run_speed=120 jump_speed=330 {changes}");
        let fit = report_on(&level, &toured(&level, &game, exactly)).fit.unwrap();
        let mut fitted = overrides(fit.preset);
        fitted.extend(&fit.settings);
        let fitted = level.settings_with(&fitted);
        assert!(fit.is_whole, "{changes}: {fit:?}");
        for (setting, value) in overrides(changes).iter() {
            assert_eq!(setting.get(&fitted), value, "{changes}: {fit:?}");
        }
    }
}

#[test]
fn what_a_log_never_shows_is_said_to_be_open() {
    let level = drawn(&HALL);
    let run = timeline(&level, &take(&level, "godot run_speed=90", Some([40.0, 130.0]), "5; 30 right; 10"));
    let fit = report_on(&level, &log_of(&run, exactly)).fit.unwrap();
    for (key, is_open) in [("jump_speed", true), ("body_width", true), ("run_speed", false)] {
        assert_eq!(fit.unpinned.contains(&key), is_open, "{key}: {fit:?}");
    }
    assert!(!fit.measured.has_any(&["body_width", "jump_speed"]), "{fit:?}");
}

#[test]
fn a_fit_to_a_coarse_log_is_called_rough_unless_the_engine_has_whole_pixels() {
    let level = drawn(&HALL);
    for (game, is_rough) in [("bump run_speed=130", true), ("pixel run_speed=45", false)] {
        let log = toured(&level, game, |at| exactly(at.round()));
        let fit = report_on(&level, &log).fit.unwrap();
        assert_eq!((fit.is_whole, fit.is_rough), (true, is_rough), "{fit:?}");
    }
}

#[test]
fn a_knock_back_does_not_end_the_comparison() {
    let level = drawn(&HALL);
    let mut game = take(&level, "godot gravity=980 run_speed=130 jump_speed=300", Some([40.0, 130.0]), TOUR);
    let at = timeline(&level, &game).bodies(100)[0].position;
    game.events.push((100, Event::Teleport { body: 0, at, velocity: Vec2::new(0.0, -200.0) }));
    let log = log_of(&timeline(&level, &game), exactly);
    let (report, _, findings) = held_against(&level, "", &log, TraceOptions::default());
    assert_eq!(codes(&findings), [("divergence", 101)]);
    assert!(report.advice().starts_with("they match again after it"), "{}", report.advice());
    assert_eq!(report.fit.unwrap().preset, "godot");
}

#[test]
fn where_no_engine_fits_the_measurements_are_still_given() {
    let level = drawn(&HALL);
    let game = "solver=box2d gravity=900 run_speed=120 jump_speed=330 friction=0";
    let report = report_on(&level, &toured(&level, game, exactly));
    assert!(report.advice().starts_with("no engine that is modelled follows"), "{}", report.advice());
    let measured = report.fit.unwrap().measured.applied_to(Settings::default());
    assert_eq!((measured.gravity, measured.run_speed), (900.0, 120.0));
}

#[test]
fn a_speed_that_differs_is_found_under_box2d_too() {
    let level = drawn(&HALL);
    let log = toured(&level, "solver=box2d run_speed=83", exactly);
    let fit = held_against(&level, "solver=box2d", &log, TraceOptions::default()).0.fit.unwrap();
    assert_eq!((fit.is_whole, fit.changes.to_string().as_str()), (true, "run_speed=83"));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_engine_under_any_numbers_is_fitted_back(
        preset in prop::sample::select(&["godot", "phaser", "bump", "pixel", "robust"][..]),
        gravity in 70..180_u32,
        run_speed in 16..40_u32,
        jump_speed in 25..40_u32,
        size in (6..16_u32, 8..30_u32),
    ) {
        let level = drawn(&HALL);
        let game = format!(
            "{preset} gravity={} run_speed={} jump_speed={} body_width={} body_height={}",
            gravity * 10, run_speed * 5, jump_speed * 10, size.0, size.1,
        );
        let log = toured(&level, &game, exactly);
        let fit = report_on(&level, &log).fit.unwrap();
        prop_assert!(fit.is_whole && fit.is_recognised, "{:?}", fit);
        let solver_of = |preset: &str| overrides(preset).applied_to(Settings::default()).solver;
        let is_named = |name: &&str| solver_of(name) == solver_of(preset);
        prop_assert!(is_named(&fit.preset) || fit.rivals.iter().any(is_named), "{:?}", fit);
        prop_assert_eq!(wrong_numbers(&fit, &level.settings_with(&overrides(&game))), [""; 0]);
    }
}

const CELLAR: [&str; 8] = [
    "################",
    "#..............#",
    "#..............#",
    "#..............#",
    "####.#####.#####",
    "#..............#",
    "#..............#",
    "################",
];

#[test]
fn the_floor_below_a_gap_gives_no_height() {
    let level = drawn(&CELLAR);
    let game = timeline(&level, &take(&level, "bump run_speed=120", Some([110.0, 50.0]), "5; 20 left; 20"));
    assert_eq!(game.bodies(game.last())[0].position, Vec2::new(70.0, 50.0));
    let trace = super::parse(&log_of(&game, exactly)).unwrap();
    let too_narrow = level.settings_with(&overrides("body_width=6"));
    let around = engine::surroundings(&level.terrain, &too_narrow);
    let samples = trace.samples(&TraceOptions::default(), level.file.map.bounds(), around, usize::MAX);
    let heights = MeasuredSize::of(&samples, Anchor::TopLeft, 0.0, around).heights;
    assert_eq!(heights.iter().map(|height| height.roundest()).collect::<Vec<_>>(), [14.0]);
}

#[test]
fn a_fall_through_a_wall_is_no_knock_back_and_so_names_no_other_engine() {
    let level = drawn_at(&CELLAR, [32, 32], [0, 0], serde_json::json!([]));
    let game = "phaser body_width=20 body_height=28 rate=30 gravity=5600 run_speed=560";
    let game = timeline(&level, &take(&level, game, Some([160.0, 100.0]), "4; 17 right; 30 left; 200"));
    let fit =
        held_against(&level, "rate=30", &log_of(&game, exactly), TraceOptions::default()).0.fit.unwrap();
    assert!(game.bodies(game.last())[0].position.y > level.file.map.bounds().max.y);
    assert!(!fit.is_recognised || fit.preset == "phaser", "{fit:?}");
}
