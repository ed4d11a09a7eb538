mod homemade;
mod judging;
mod recognising;

use std::path::Path;
use std::sync::Arc;

use glam::Vec2;
use proptest::prelude::*;

use super::{GameTrace, TraceOptions, TraceReport};
use crate::finding::Finding;
use crate::level::Level;
use crate::physics::{Anchor, Keys};
use crate::sim::Run;
use crate::testing::{demo, drawn, overrides, path_of, seeded, take, timeline, wandering};

const ROOM: [&str; 9] = [
    "#..............#",
    "#..............#",
    "#..............#",
    "#..............#",
    "#.......###....#",
    "#..............#",
    "#..............#",
    "#..............#",
    "################",
];
/// Under the classic rule, this jump ends inside the corner of the ledge.
const CLIP: ([f32; 2], &str) = ([107.0, 114.0], "60 right jump");

fn parse(text: &str) -> Result<GameTrace, String> {
    GameTrace::parse(text, Path::new("log")).map_err(|error| error.to_string())
}

/// A game's log of this run, with each position as `written` gives it.
fn log_of(run: &Run, written: impl Fn(Vec2) -> String) -> String {
    let row = |frame: usize| {
        let body = run.bodies(frame)[0];
        let keys = run.input(frame).keys;
        let held = Keys::NAMED.map(|(_, key)| u8::from(keys.holds(key)).to_string()).join(",");
        format!("{},{held}\n", written(body.position))
    };
    format!("x,y,left,right,up,down,jump,dash\n{}", (1..=run.last()).map(row).collect::<String>())
}

fn exactly(at: Vec2) -> String {
    format!("{},{}", at.x, at.y)
}

fn held_against(
    level: &Arc<Level>,
    settings: &str,
    log: &str,
    options: TraceOptions,
) -> (TraceReport, Run, Vec<Finding>) {
    let trace = Arc::new(parse(log).unwrap());
    let (report, game) =
        TraceReport::new(level, &overrides(settings), trace, options, &Default::default()).unwrap();
    let findings = report.findings(&game);
    (report, game, findings)
}

fn codes(findings: &[Finding]) -> Vec<(&str, i64)> {
    findings.iter().map(|finding| (finding.diagnostic.code, finding.frame.unwrap())).collect()
}

#[test]
fn every_dialect_reads_like_the_clean_file() {
    let numbers = |text: &str| {
        parse(text).unwrap().rows.iter().map(|row| (row.frame, row.position, row.keys)).collect::<Vec<_>>()
    };
    let clean = numbers("frame,x,y,jump\n7,1.5,-2,0\n8,3,4.25,1\n");
    for text in [
        "Frame;X;Y;JUMP\r\n7;1,5;-2;False\r\n;;;\r\n8;3;4,25;True",
        "jump\ty\tframe\tx\tstate\n\t-2\t7\t1.5\tidle\n\nyes\t4.25\t8\t3\n",
        "[info] player x y spawned\nsep=,\n\"frame\",\"x\",\"y\",\"jump\"\n7,\"1,5\",-2,0\n8,3,\"4,25\",1,\n",
        "frame,\"my\nnote\",x,y,jump\n7,\"a\r\n\n9,9,9\n\",1.5,-2,0\n8,5\" tall,3,4.25,1\n",
        "# frame x y jump\n  7   1.5 -2  0\n# a remark\n  8   3   4.25 1\n",
        "frame | pos_x | Position.Y (px) | jump\r7 | 1.5 | -2 | 0\r8 | 3 | 425e-2 | 1",
        "Godot Engine v4\n{\"frame\":7,\"X\":1.5,\"y\":-2}\n\n12:00 {\"y\":\"4.25\",\"x\":3.0,\"jump\":true,\"frame\":8}\n",
        "frame,x,y,jump\nLevel 1 loaded\n7,1.5,-2,0\nHit, at (3, 4), ouch\n42\n(1.5, -2)\n8,3,4.25,1\nGame over\n",
        "{\"frame\":7,\"x\":1.5,\"y\":-2}\nGot a coin\n{ \"coins\": 1 }\n{\"frame\":8,\"x\":3,\"y\":4.25,\"jump\":1}\nBye",
        "frame,x,y,ui_accept,wall_left\n7,1.5,-2,0,1\n8,3,4.25,1,1\n",
        "frame,x,y,jump_pressed,jump\n7,1.5,-2,1,0\n8,3,4.25,0,1\n",
        "[\n{\"frame\":7,\"x\":1.5,\"y\":-2,\"jump\":null},\n{\"frame\":8,\"x\":3,\"y\":4.25,\"jump\":1}\n]",
    ] {
        assert_eq!(numbers(text), clean, "{text}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_and_cause() {
    for (text, expected) in [
        (
            "x,y\n1,5,2,5\n",
            "line 2: this row has 4 fields where the header on line 1 has 2; with decimal commas",
        ),
        ("x;y\n1.5;2\n1,500;2\n", "line 3: `1,500` has `,` where line 2 has `.`"),
        ("x;y\n1.500,5;2\n", "line 2: `1.500,5` has a thousands separator"),
        ("x,y,note\n1,2,\"open\n3,4,\n", "line 2: a quote opens in this row and is never closed"),
        ("x,y,X\n1,2,3\n", "line 1: `x` and `X` name the same column"),
        ("frame,x,y\n1,1,2\n\n2,1\n3,1,2\n", "line 4: this row has 2 fields"),
        ("x,y\n1,2\n3,four\n", "line 3: `y` must be a finite number"),
        ("x,y\n1,2\nx,y\n1,2\n", "line 3: the header comes again"),
        ("x,y\n1,NaN\n", "line 2: `y` must be a finite number, not `NaN`"),
        ("x,y\n1,\n1,2\n", "line 2: this row has no `y`"),
        ("x,y\n1,1e30\n", "line 2: `y` must be within"),
        ("frame,x,y\n5,1,2\n5,1,2\n", "line 3: frame 5 follows frame 5"),
        ("frame,x,y\n1,1,2\n999999999,1,2\n", "line 3: the log skips from frame 1 to 999999999"),
        ("time,x,y\n5,1,2\n4,1,2\n", "line 3: the time goes from 5 to 4"),
        ("dt,x,y\n-1,1,2\n", "line 2: `dt` must be 0 or more"),
        ("x,y,jump\n1,2,maybe\n", "line 2: `jump` must be 1, 0, true or false"),
        ("{\"x\":1,\"y\":2}\n{\"x\":1,\n{\"x\":1,\"y\":2}\n", "line 2: this row is not one JSON object"),
        ("{\"x\":NaN,\"y\":2}\n{\"x\":1,\"y\":2}\n", "line 1: this row is not one JSON object"),
        ("[{\"x\":1,\"y\":2},{\"x\":1,\"y\":2}]", "line 1: this is one JSON array"),
        ("1,2\n3,4\n", "line 1: no line names the columns `x` and `y`"),
        ("x,y\n", "the trace has a header and no rows"),
        (" \n", "the trace is empty"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.starts_with(&format!("log: {expected}")), "{error}");
    }
}

#[test]
fn doubtful_logs_are_read_with_a_warning() {
    for (text, code) in [
        ("frame,x,y\n1,1,2\n2,3", "trace-cut-short"),
        ("{\"x\":1,\"y\":2}\n{\"x\":1,\"y", "trace-cut-short"),
        ("x,y\n1,177.9\n2,17", "trace-cut-short"),
        ("x,y\n1,-7.5\n2,-", "trace-cut-short"),
        ("x,y,jump\n1,2,true\n1,2,tr", "trace-cut-short"),
        ("x,y,dt\n1,2,0.0167\n1,2,0.01", "trace-cut-short"),
        ("x,y\n1,2\nGame over\n1,2\n", "trace-prints"),
        ("frame,x,y\n1,1,2\n5,1,2\n", "trace-gap"),
        ("dt,x,y\n16.7,1,2\n16.7,1,2\n16.7,1,2\n", "trace-units"),
    ] {
        assert_eq!(
            parse(text).unwrap().warnings.iter().map(|warning| warning.code).collect::<Vec<_>>(),
            [code]
        );
    }
}

fn godot_log(level: &Arc<Level>) -> String {
    let game = take(level, "godot run_speed=130", Some([40.0, 114.0]), "5; 20 right; 40 jump; 20 left");
    log_of(&timeline(level, &game), exactly)
}

#[test]
fn a_log_that_is_cut_anywhere_in_its_last_row_still_matches() {
    let level = drawn(&ROOM);
    let position_last = |line: &str| {
        let fields: Vec<&str> = line.split(',').collect();
        [&fields[2..], &fields[..2]].concat().join(",") + "\n"
    };
    let log: String = godot_log(&level).lines().map(position_last).collect();
    for lost in 1..14 {
        let (report, _, findings) =
            held_against(&level, "godot", &log[..log.len() - lost], TraceOptions::default());
        assert_eq!((findings, report.first_difference), (Vec::new(), None), "without {lost} bytes");
    }
}

#[test]
fn keys_are_known_by_the_names_that_games_give_them() {
    let level = drawn(&ROOM);
    let log = godot_log(&level);
    let under = |names: &str| {
        let log = log.replacen("left,right,up,down,jump", names, 1);
        let (report, _, findings) = held_against(&level, "", &log, TraceOptions::default());
        assert_eq!(findings, [], "{names}");
        let warnings: Vec<String> = report.warnings().map(|warning| warning.message).collect();
        (report.fit.map(|fit| fit.preset), warnings.concat())
    };
    for names in ["move_left,move_right,a,b,ui_accept", "keyLeft,rightHeld,a,b,Space", "left,right,a,b,up"] {
        assert_eq!(under(names), (Some("godot"), String::new()), "{names}");
    }
    for (names, missing) in
        [("links,rechts,a,b,jump", "`left` and `right`"), ("left,right,a,b,hop", "`jump`")]
    {
        let (preset, warning) = under(names);
        assert!(preset.is_none() && warning.contains(missing), "{names}: {warning}");
    }
}

#[test]
fn the_games_glitch_is_marked_on_its_frame_with_its_cause() {
    let level = drawn(&ROOM);
    let run = timeline(&level, &take(&level, "", Some(CLIP.0), CLIP.1));
    let embed = crate::judge::GlitchLog::of(&run).episodes()[0].first as i64;
    let (report, game, findings) = held_against(&level, "", &log_of(&run, exactly), TraceOptions::default());
    assert_eq!((report.first_difference, codes(&findings)[0]), (None, ("embed", embed)));
    assert!(findings[0].diagnostic.message.contains("axis_order = x-then-y mends it"));
    assert!(path_of(&game).iter().zip(path_of(&run)).all(|(a, b)| a.position == b.position));

    let bare: String = log_of(&run, exactly)
        .lines()
        .map(|line| line.split(',').take(2).collect::<Vec<_>>().join(",") + "\n")
        .collect();
    let (report, _, findings) = held_against(&level, "", &bare, TraceOptions::default());
    assert_eq!((report.simulation.is_none(), codes(&findings)[0]), (true, ("embed", embed)));
}

#[test]
fn the_first_difference_is_found_with_the_switch_that_explains_it() {
    let level = drawn(&ROOM);
    let [classic, game] = ["", "axis_order=y-then-x"]
        .map(|settings| timeline(&level, &take(&level, settings, Some(CLIP.0), CLIP.1)));
    let parting = (1..).find(|frame| classic.bodies(*frame)[0].position != game.bodies(*frame)[0].position);
    let (report, _, findings) =
        held_against(&level, "classic", &log_of(&game, exactly), TraceOptions::default());
    assert_eq!(
        (report.first_difference, codes(&findings)),
        (parting, vec![("divergence", parting.unwrap() as i64)])
    );
    assert_eq!(report.advice(), "with axis_order=y-then-x, every frame matches");
}

#[test]
fn a_rounded_log_may_begin_in_mid_jump() {
    let level = drawn(&ROOM);
    let run = timeline(&level, &take(&level, "robust", Some([20.3, 114.0]), "5 right; 8 right jump; 90"));
    for (decimals, skipped) in (0..3).flat_map(|decimals| [9, 15, 30, 44].map(|skipped| (decimals, skipped)))
    {
        let log = log_of(&run, |at| format!("{:.decimals$},{:.decimals$}", at.x, at.y));
        let lines: Vec<&str> = log.lines().take(1).chain(log.lines().skip(skipped)).collect();
        assert_eq!(
            held_against(&level, "robust", &lines.join("\n"), TraceOptions::default()).2,
            [],
            "{decimals} decimals, from {skipped}"
        );
    }
}

#[test]
fn real_frame_times_that_are_rounded_raise_no_alarm() {
    let level = drawn(&ROOM);
    let inputs: String = (0..150)
        .map(|frame| {
            format!(
                "1 {} dt={};",
                ["right", "jump", "left"][frame / 25 % 3],
                0.012 + (frame * 37 % 101) as f32 * 9.7e-5
            )
        })
        .collect();
    let run = timeline(&level, &take(&level, "robust", Some([20.0, 114.0]), &inputs));
    let log = log_of(&run, exactly);
    let times =
        (0..).map(|frame| if frame == 0 { "time".to_owned() } else { format!("{:.3}", run.time_s(frame)) });
    let timed: Vec<String> = log.lines().zip(times).map(|(line, time)| format!("{time},{line}")).collect();
    assert_eq!(held_against(&level, "robust", &timed.join("\n"), TraceOptions::default()).2, []);
}

#[test]
fn a_log_with_no_clock_is_tried_at_other_rates_and_one_with_no_keys_has_no_jitter() {
    let level = drawn(&ROOM);
    let slow = timeline(&level, &take(&level, "rate=30", Some([20.0, 114.0]), "5 right; 30 jump"));
    assert_eq!(
        held_against(&level, "rate=60", &log_of(&slow, exactly), TraceOptions::default()).0.advice(),
        "with rate=30, every frame matches"
    );
    assert_eq!(
        held_against(&level, "", &format!("x,y\n{}", "40,114\n42,114\n".repeat(9)), TraceOptions::default())
            .2,
        []
    );
}

#[test]
fn other_numbers_are_read_off_the_log() {
    let level = drawn(&ROOM);
    let game = timeline(
        &level,
        &take(
            &level,
            "gravity=1250 jump_speed=345 run_speed=88",
            Some([20.0, 114.0]),
            "5; 20 right; 50 right jump",
        ),
    );
    let log = log_of(&game, |at| format!("{:.2},{:.2}", at.x, at.y));
    let (report, _, findings) = held_against(&level, "gravity=1000", &log, TraceOptions::default());
    assert_eq!(findings[0].diagnostic.code, "divergence");
    assert_eq!(report.advice(), "with gravity=1250 run_speed=88 jump_speed=345, every frame matches");

    let (report, _, findings) = held_against(&level, "", &log, TraceOptions::default());
    assert_eq!((findings, report.first_difference), (Vec::new(), None), "nobody has set what differs");
}

#[test]
fn another_point_scale_and_direction_give_the_same_frames() {
    let level = drawn(&ROOM);
    let run = timeline(&level, &take(&level, "robust", Some(CLIP.0), "40 left; 60 right jump; 40"));
    let log = log_of(&run, |at| format!("{:.5},{:.5}", (at.x + 6.0) / 16.0, (144.0 - at.y - 14.0) / 16.0));
    let options = TraceOptions { point: Anchor::Bottom, scale: 16.0, y_up: true, ..TraceOptions::default() };
    let (report, game, findings) = held_against(&level, "robust", &log, options);
    assert_eq!((findings, report.likelier_options), (Vec::new(), None));
    assert!(game.bodies(100)[0].position.distance(run.bodies(100)[0].position) < 1e-3);
    let (misread, ..) =
        held_against(&level, "robust", &log, TraceOptions { scale: 16.0, ..TraceOptions::default() });
    assert_eq!(misread.likelier_options, Some(options));
}

#[test]
fn a_leap_through_a_wall_is_a_glitch_unless_it_is_a_teleport() {
    let level = drawn(&["..#..", "..#..", "..#..", "#####"]);
    let log = |flag: u8| format!("x,y,teleport\n10,34,0\n10,34,0\n60,34,{flag}\n60,34,0\n");
    assert_eq!(codes(&held_against(&level, "", &log(0), TraceOptions::default()).2), [("tunnel", 3)]);
    assert_eq!(held_against(&level, "", &log(1), TraceOptions::default()).2, []);
}

#[test]
fn rounded_frame_times_are_taken_for_the_rate_that_they_mean() {
    let level = drawn(&ROOM);
    let dt_of = |log: &str| held_against(&level, "", log, TraceOptions::default()).1.input(3).dt;
    assert_eq!(dt_of("dt,x,y\n0.017,20,20\n0.017,20,20\n0.017,20,20\n"), 1.0 / 60.0);
    assert_eq!(dt_of("time_ms,x,y\n1000,20,20\n1007,20,20\n1014,20,20\n1021,20,20\n"), 1.0 / 144.0);
    assert_eq!(dt_of("dt,x,y\n0.011,20,20\n0.019,20,20\n0.027,20,20\n"), 0.027);
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Deaths included, from the middle of a run, and with no velocity in the log.
    #[test]
    fn a_clean_run_logged_exactly_has_no_finding(seed in 0..1000_u32, skipped in 0..3_usize) {
        let level = demo("meadow");
        let run = timeline(&level, &take(&level, "robust", None, &format!("{skipped}; {}", wandering(seed, 30))));
        let (report, _, findings) = held_against(&level, "robust", &log_of(&run, exactly), TraceOptions::default());
        prop_assert_eq!((findings, report.first_difference), (Vec::new(), None));
    }

    #[test]
    fn rounding_and_missing_keys_raise_no_false_glitch(seed in 0..1000_u32, decimals in 0..3_usize) {
        let level = demo("meadow");
        let run = timeline(&level, &take(&level, "robust", None, &wandering(seed, 40)));
        let rows: String = path_of(&run).iter().map(|body| format!("{:.decimals$},{:.decimals$}\n", body.position.x, body.position.y)).collect();
        prop_assert_eq!(held_against(&level, "robust", &format!("x,y\n{rows}"), TraceOptions::default()).2, []);
    }
}
