use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::json;

use super::cure::fault_noted;
use super::{Episode, GlitchLog, diagnose};
use crate::physics::settings::Solver;
use crate::physics::{Choice, GlitchKind, Happening};
use crate::sim::Timeline;
use crate::sim::phases;
use crate::testing::{
    demo, drawn, drawn_at, path_of, seeded, take, thing, timeline, vectors, wandering, yard,
};

fn episodes(timeline: &Timeline) -> Vec<Episode> {
    GlitchLog::of(timeline).episodes().to_vec()
}

fn told(timeline: &Timeline, frame: usize) -> Vec<(String, String)> {
    let phases = phases(timeline, &timeline.moment_at(frame), &timeline.operations(frame), 0);
    phases.into_iter().map(|phase| (phase.name, phase.sentences.join(" "))).collect()
}

#[test]
fn the_named_reference_cases_get_their_glitch_and_the_clean_ones_none() {
    let named: Vec<_> =
        vectors().into_iter().filter_map(|vector| Some((vector.glitch.clone()?, vector))).collect();
    assert_eq!(named.len(), 11);
    for (glitch, vector) in named {
        let kinds: BTreeSet<&str> =
            episodes(&vector.timeline).iter().map(|episode| episode.glitch.kind.key()).collect();
        assert!(
            glitch.as_str().map_or(kinds.is_empty(), |kind| kinds.contains(kind)),
            "{}: {kinds:?}",
            vector.name
        );
    }
}

#[test]
fn each_named_glitch_is_traced_to_its_cell_and_its_switch() {
    let expected = [
        ("long-first-frame-uncapped", "cell (2, 5)", "sweep = true"),
        ("diagonal-into-corner", "cell (3, 3)", "axis_order = x-then-y"),
        ("tall-body-through-ledge", "cell (", "edge_probes = every-cell"),
        ("zero-tolerance-sticks-to-floor", "cell (", "far_edge = exact"),
        ("tolerance-lost-past-32768", "cell (", "far_edge = exact"),
    ];
    let vectors = vectors();
    for (name, cell, cure) in expected {
        let run = &vectors.iter().find(|vector| vector.name.contains(name)).unwrap().timeline;
        let found = episodes(run);
        for episode in &found {
            let diagnosis = diagnose(run, &found, episode);
            assert_eq!(
                diagnosis.cures.first().map(|cure| cure.label.as_str()),
                Some(cure),
                "{name}: {diagnosis:?}"
            );
            assert_eq!(
                episodes(&timeline(run.level(), &run.take().with(&diagnosis.cures[0].overrides))),
                [],
                "{name}"
            );
        }
        assert!(
            diagnose(run, &found, &found[0]).what.contains(cell),
            "{name}: {}",
            diagnose(run, &found, &found[0]).what
        );
    }
}

#[test]
fn no_cure_is_offered_for_a_body_that_was_put_inside_a_wall() {
    let level = drawn(&["###"; 9]);
    for solver in ["", "solver=box2d"] {
        let run = timeline(&level, &take(&level, solver, Some([18.0, 66.0]), "3"));
        let found = episodes(&run);
        let diagnosis = diagnose(&run, &found, &found[0]);
        assert_eq!((found[0].glitch.kind, diagnosis.cures), (GlitchKind::Embed, vec![]), "{solver}");
        assert!(diagnosis.cause.contains("already inside"));
    }
}

#[test]
fn a_seam_that_box2d_catches_on_is_a_snag_that_merging_mends() {
    let level = drawn(&[&".".repeat(30), &".".repeat(30), &"#".repeat(30)]);
    let run =
        timeline(&level, &take(&level, "solver=box2d merge_cells=false", Some([2.0, 0.0]), "30; 200 right"));
    let found = episodes(&run);
    assert_eq!(found[0].glitch.kind, GlitchKind::Snag);
    assert_eq!(diagnose(&run, &found, &found[0]).cures[0].label, "merge_cells = true");
}

#[test]
fn ordinary_play_on_the_demos_raises_no_false_alarm() {
    for (name, settings) in
        [("meadow", "robust"), ("meadow", "robust rate=24"), ("meadow", "solver=box2d"), ("workshop", "")]
    {
        let level = demo(name);
        for seed in 0..3 {
            let found = episodes(&timeline(&level, &take(&level, settings, None, &wandering(seed, 60))));
            assert_eq!(found.first(), None, "{name} {settings}, seed {seed}");
        }
    }
}

#[test]
fn judging_again_after_a_cut_finds_the_same_episodes() {
    let run = &vectors().into_iter().find(|vector| vector.name.contains("diagonal")).unwrap().timeline;
    let mut log = GlitchLog::of(run);
    assert!(log.episodes().iter().any(|episode| episode.glitch.kind == GlitchKind::Jitter));
    for frame in 0..=run.last() {
        log.redo_after(run, frame);
        assert_eq!(log.episodes(), episodes(run), "after frame {frame}");
    }
}

#[test]
fn a_landing_is_told_phase_by_phase_with_its_numbers() {
    let level = drawn(&["...", "...", "###"]);
    let mut landing = take(&level, "gravity=0", Some([20.0, 16.0]), "1 dt=0.01");
    landing.start.velocity.y = 412.0;
    let told = told(&timeline(&level, &landing), 1);
    let names = [
        "Input",
        "Forces",
        "Intended move",
        "X probes",
        "X correction",
        "Y probes",
        "Y correction",
        "Speed limit",
        "Result",
        "Triggers",
    ];
    assert_eq!(told.iter().map(|(name, _)| name).collect::<Vec<_>>(), names);
    assert_eq!(
        told[6].1,
        "The bottom-right probe (31.999, 34.12) is in cell (1, 2), solid on layer `main`: y = 32 − 14 = 18, vy 412 → 0."
    );
}

#[test]
fn phases_follow_the_switches_and_the_solver() {
    let level = drawn(&["...", "###"]);
    let names = |settings, inputs| {
        told(&timeline(&level, &take(&level, settings, Some([2.0, 2.0]), inputs)), 1)
            .into_iter()
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    };
    assert_eq!(names("", "1 dt=1"), ["Cap"]);
    assert_eq!(names("axis_order=y-then-x", "1 right")[3], "Y probes");
    assert_eq!(names("robust", "1 dt=0.1")[9], "Input 2/2");
    let box2d = told(&timeline(&level, &take(&level, "solver=box2d", Some([2.0, 2.0]), "5")), 5);
    assert!(
        box2d.iter().any(|(name, text)| name == "Contacts"
            && text.contains("normal (0, -1)")
            && text.contains("impulse")),
        "{box2d:?}"
    );
}

#[test]
fn a_head_bump_and_a_walk_up_a_ramp_past_a_block_are_no_glitches() {
    let room = drawn(&["##########", "#........#", "#........#", "#........#", "##########"]);
    let bump = timeline(&room, &take(&room, "solver=box2d rate=30", Some([60.0, 50.0]), "7 jump"));
    assert!(path_of(&bump).iter().any(|body| body.happened(Happening::HitCeiling)));
    assert_eq!(episodes(&bump), []);

    let ramp = drawn(&[".........", "...#..###", "...../###", "..../####", "#########"]);
    let inputs = "1 right dt=0.043; 1 jump dt=0.043";
    assert_eq!(episodes(&timeline(&ramp, &take(&ramp, "robust", Some([57.0, 45.0]), inputs))), []);
}

#[test]
fn a_jump_up_a_wall_that_ends_does_not_enter_the_block_that_is_flush_above_it() {
    let level = drawn(&["...#.", ".....", ".....", "...##", "#####"]);
    for rate in 15..=30 {
        let run = timeline(
            &level,
            &take(
                &level,
                &format!("robust solver=box2d dt_cap=0.07 rate={rate}"),
                Some([30.0, 50.0]),
                "10 right; 10 right jump",
            ),
        );
        assert_eq!(episodes(&run), [], "{rate} Hz");
    }
}

/// A closed room whose floor rises and falls by steps and ramps, with a block, a ledge or nothing over each column.
/// No ramp runs into a wall: Box2D truly lets a box sink into such a corner, and the judge must say so.
fn hilly_room(columns: &[(u8, u8)]) -> Vec<String> {
    const ROWS: usize = 12;
    const LEVEL: u8 = 4;
    let mut rows = vec![String::from("#.."); ROWS];
    rows[0] = "###".into();
    rows[ROWS - 1] = "###".into();
    let mut floor = ROWS - 1;
    let mut last_step = LEVEL;
    for (step, overhead) in columns.iter().chain(&[(LEVEL, LEVEL)]) {
        let meets_a_wall = matches!((std::mem::replace(&mut last_step, *step), step), (0, 2) | (3, 1));
        let (top, mark, next) = match step {
            _ if meets_a_wall => (floor, '#', floor),
            0 if floor > 8 => (floor - 1, '/', floor - 1),
            1 if floor < ROWS - 1 => (floor, '\\', floor + 1),
            2 if floor > 8 => (floor - 1, '#', floor - 1),
            3 if floor < ROWS - 1 => (floor + 1, '#', floor + 1),
            _ => (floor, '#', floor),
        };
        for (y, row) in rows.iter_mut().enumerate() {
            row.push(match (y, overhead) {
                _ if y == 0 || y > top => '#',
                _ if y == top => mark,
                (_, 0) if y + 3 == top => '#',
                (_, 1) if y + 3 == top => '-',
                _ => '.',
            });
        }
        floor = next;
    }
    rows.into_iter().map(|row| row + "#").collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn legal_motion_raises_nothing_under_any_solver_at_any_rate(
        columns in prop::collection::vec((0..8_u8, 0..6_u8), 14),
        rate in prop_oneof![15..=60_u32, 15..=240_u32],
        seed: u32,
    ) {
        let rows = hilly_room(&columns);
        let level = drawn_at(&rows, [16, 16], [0, 0], json!([]));
        for solver in Solver::ALL {
            let settings = format!("robust solver={} rate={rate} dt_cap=0.07", solver.word());
            let run = timeline(&level, &take(&level, &settings, Some([20.0, 162.0]), &wandering(seed, 12)));
            // A model keeps its engine's faults, and says when it commits one. That is no legal motion, nor is what follows.
            let unexplained = episodes(&run).first().copied().filter(|episode| fault_noted(&run, episode).is_none());
            prop_assert_eq!(unexplained, None, "\n{}\n{}", rows.join("\n"), settings);
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_robust_preset_never_glitches(
        cells in prop::collection::vec(prop::sample::select("........................######--H/\\abcd7F".chars().collect::<Vec<_>>()), 16 * 12),
        has_ramps: bool,
        tile in prop::sample::select(vec![[8, 8], [16, 16], [18, 18], [24, 16], [35, 35]]),
        origin_px in prop::sample::select(vec![[0, 0], [-200, -150], [1_000_000, 0], [-1_000_000, 1_000_000]]),
        size in [0.2..2.8_f32, 0.2..2.8_f32],
        speeds in [20.0..3000.0_f32, 20.0..3000.0_f32, 0.0..6000.0_f32, 100.0..5000.0_f32],
        rects in prop::collection::vec([4.0..15.0_f32, 0.0..11.0_f32, 0.05..3.0_f32, 0.05..3.0_f32], 0..4),
        frame_times in prop::collection::vec(prop_oneof![0.002..0.05_f32, 0.05..0.4_f32], 12),
        seed: u32,
    ) {
        let mark = |at: usize| match (at % 16, at / 16) {
            (0 | 15, _) | (_, 0 | 11) => '#',
            (1..=3, 1..=3) => '.',
            _ if !has_ramps && !"#-H".contains(cells[at]) => '.',
            _ => cells[at],
        };
        let rows: Vec<String> = (0..12).map(|row| (0..16).map(|col| mark(row * 16 + col)).collect()).collect();
        let [width, height] = tile.map(|side| side as f32);
        let origin = [origin_px[0] / tile[0] as i32, origin_px[1] / tile[1] as i32];
        let at = |col: f32, row: f32| [(origin[0] as f32 + col) * width, (origin[1] as f32 + row) * height];
        let rects: Vec<_> = rects.iter().map(|[x, y, w, h]| json!({ "x": at(*x, *y)[0], "y": at(*x, *y)[1], "width": w * width, "height": h * height })).collect();
        let level = drawn_at(&rows, tile, origin, json!(rects));

        let [run, jump, gravity, limit] = speeds;
        let settings = format!("robust body_width={} body_height={} run_speed={run} jump_speed={jump} gravity={gravity} max_speed={limit}", size[0] * width, size[1] * height);
        let inputs: String = wandering(seed, 12).split_terminator(';').zip(frame_times).map(|(step, dt)| format!("{step} dt={dt};")).collect();
        let run = timeline(&level, &take(&level, &settings, Some(at(1.1, 1.1)), &inputs));
        prop_assert_eq!(episodes(&run).first().copied(), None, "\n{}\n{}", rows.join("\n"), settings);
    }
}

#[test]
fn a_lift_that_presses_the_body_into_a_ceiling_is_named_as_the_cause_under_godot() {
    let lift = thing([0.0, -40.0, 48.0, 8.0], json!({ "move_y": -100, "speed": 90, "one_way": true }));
    let ceiling = thing([-20.0, -120.0, 100.0, 32.0], json!({ "solid": true }));
    let level = yard(&[lift, ceiling]);
    let run = timeline(&level, &take(&level, "godot", Some([10.0, -54.1]), "40"));
    let found = episodes(&run);
    let cause = diagnose(&run, &found, &found[0]).cause;
    assert!(cause.starts_with("A moving platform pressed it"), "{cause}");
}
