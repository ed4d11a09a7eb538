//! The judge on logs of the real engines.

use serde_json::json;

use super::{codes, exactly, held_against, log_of};
use crate::fit::TraceOptions;
use crate::judge::GlitchLog;
use crate::physics::GlitchKind;
use crate::testing::{Recorded, drawn, recorded, take, thing, timeline, yard};

const FILES: [&str; 4] = ["godot.jsonl", "phaser.jsonl", "bump.jsonl", "pixel.jsonl"];

/// The first and last frame and the kind of each glitch. The true settings are given, which spares the search for them.
fn glitches_in(case: &Recorded) -> Vec<(usize, usize, GlitchKind)> {
    let settings = case.take.overrides.to_string();
    let (_, game, _) = held_against(&case.level, &settings, &case.log(), TraceOptions::default());
    GlitchLog::of(&game)
        .episodes()
        .iter()
        .map(|episode| (episode.first, episode.last, episode.glitch.kind))
        .collect()
}

#[test]
fn a_clean_log_raises_no_alarm() {
    let cases = FILES.into_iter().flat_map(recorded);
    for case in cases.filter(|case| case.faults.is_empty()).step_by(3) {
        assert_eq!(glitches_in(&case), [], "{}", case.name);
    }
}

#[test]
fn slopes_and_round_bodies_raise_no_alarm_with_nothing_given() {
    let names = ["godot-box-concave-t16", "godot-capsule-hill45-t16", "godot-capsule-oneway-t16"];
    let cases = recorded("godot-shapes.jsonl");
    for name in names {
        let case = cases.iter().find(|case| case.name == name).unwrap();
        let (_, game, _) = held_against(&case.level, "", &case.log(), TraceOptions::default());
        assert_eq!(GlitchLog::of(&game).episodes(), [], "{name}");
    }
}

#[test]
fn each_real_fault_of_two_pixels_is_found() {
    let mut faults = 0;
    for mut case in FILES.into_iter().flat_map(recorded) {
        case.faults.retain(|(.., size_px)| *size_px >= 2.0);
        let found = if case.faults.is_empty() { Vec::new() } else { glitches_in(&case) };
        for (first, last, kind, _) in &case.faults {
            let is_found = found.iter().any(|(from, to, _)| *from <= last + 1 && *first <= to + 1);
            assert!(is_found, "{}: the {kind} at frame {first} is not among {found:?}", case.name);
            faults += 1;
        }
    }
    assert_eq!(faults, 37);
}

#[test]
fn bouncing_under_a_low_ceiling_is_no_glitch_where_no_engine_is_known() {
    let level = drawn(&["############", "#..........#", "#..........#", "############"]);
    let game = "phaser body_height=15 gravity=2000 jump_speed=650 rate=30";
    let game = timeline(&level, &take(&level, game, Some([40.0, 33.0]), "4; 30 right jump; 4"));
    let (report, _, findings) =
        held_against(&level, "rate=30", &log_of(&game, exactly), TraceOptions::default());
    assert!(!report.fit.unwrap().is_recognised);
    assert_eq!(codes(&findings).into_iter().map(|(code, _)| code).collect::<Vec<_>>(), ["divergence"]);
}

#[test]
fn a_log_is_not_judged_against_what_moves_in_a_way_that_is_not_understood() {
    let open = yard(&[]);
    let log = log_of(&timeline(&open, &take(&open, "robust", Some([0.0, -14.0]), "3; 60 right")), exactly);
    let embeds = |values| {
        let level = yard(&[thing([40.0, -32.0, 32.0, 32.0], values)]);
        let (_, _, findings) = held_against(&level, "robust", &log, TraceOptions::default());
        codes(&findings).iter().filter(|(code, _)| *code == "embed").count()
    };
    assert_eq!(embeds(json!({ "solid": true })), 1);
    assert_eq!(embeds(json!({ "solid": true, "class": "MovingPlatform" })), 0);
}

#[test]
fn an_embed_soon_after_another_is_its_own_unless_it_is_in_the_same_place() {
    let level = drawn(&["........", ".#....#.", "........", "........", "########"]);
    let embeds = |rows: &str| {
        let (_, _, findings) = held_against(&level, "", &format!("x,y\n{rows}"), TraceOptions::default());
        codes(&findings)
            .into_iter()
            .filter(|(code, _)| *code == "embed")
            .map(|(_, at)| at)
            .collect::<Vec<_>>()
    };
    assert_eq!(embeds("40,17\n27,17\n50,17\n70,17\n90,17\n70,17\n"), [2, 5]);
    assert_eq!(embeds("40,17\n27,17\n33,17\n33,17\n28,17\n40,17\n"), [2]);
}
