//! Playing, measuring and hunting another program. The stand-in game is an example, which `cargo test` builds.

use std::path::Path;

use serde_json::{Value, json};

use crate::{Outcome, text, tileprobe};

const LEVEL: &str = "tests/games/level.tmj";

fn stand_in(oddities: &str) -> String {
    let examples = Path::new(env!("CARGO_BIN_EXE_tileprobe")).with_file_name("examples");
    format!("{} {oddities}", text(&examples.join("stand_in_game")))
}

fn playing(oddities: &str, arguments: &[&str]) -> Outcome {
    tileprobe(&[arguments, &["--game", &stand_in(oddities)]].concat())
}

#[track_caller]
fn with_findings(outcome: Outcome) -> Value {
    assert_eq!(outcome.status, 1, "{}", outcome.err);
    serde_json::from_str(&outcome.out).expect("it prints JSON")
}

fn all<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().expect("it is a list").iter().map(|item| &item[key]).collect()
}

fn files_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).expect("the folder is there").flatten();
    entries.map(|entry| text(&entry.path()).to_owned()).collect()
}

#[test]
fn run_prints_the_games_own_frames() {
    let run = playing("", &["run", LEVEL, "--inputs", "2 right; 1 jump", "--set", "run_speed=5"]).succeeded();
    assert_eq!(run.column::<f32>("x"), [34.0, 36.0, 36.0]);
    assert_eq!(run.column::<f32>("vy"), [0.0, 0.0, -315.0]);
    assert_eq!(run.column::<u8>("grounded"), [1, 1, 0]);
}

#[test]
fn run_stops_where_the_game_says_that_the_body_died() {
    let run = playing("guard", &["run", LEVEL, "--at", "350,60", "--inputs", "30 right"]).succeeded();
    assert_eq!(run.column::<f32>("x").last(), Some(&360.0));
    assert!(run.err.contains("In frame 6 the game says that the body died"), "{}", run.err);
}

#[test]
fn a_fixed_rate_game_is_given_no_other_frame_time_and_no_speed() {
    for (option, complaint) in [(["--inputs", "1 dt=0.5"], "fixed 60 Hz"), (["--velocity", "5,0"], "at rest")]
    {
        let refused = playing("", &[&["run", LEVEL], &option[..]].concat());
        assert!(refused.status == 2 && refused.err.contains(complaint), "{}", refused.err);
    }
}

#[test]
fn fit_measures_the_game_and_its_settings_reproduce_it() {
    let found = playing("air-jump", &["fit", LEVEL, "--json"]).json();
    let settings = found["fit"]["settings"].as_object().expect("there are settings");
    for (key, value) in [
        ("gravity", 900.0),
        ("run_speed", 120.0),
        ("jump_speed", 330.0),
        ("air_jumps", 1.0),
        ("body_height", 14.0),
    ] {
        assert_eq!(settings[key], value, "{key}");
    }
    assert_eq!(found["findings"], json!([]));

    let keys = ["run", LEVEL, "--inputs", "3; 40 right; 9 right jump; 9 right; 30 right jump; 40 left"];
    let assignments =
        settings.iter().map(|(key, value)| format!("--set={key}={}", value.to_string().trim_matches('"')));
    let flags: Vec<String> = assignments
        .chain([format!("--preset={}", found["fit"]["preset"].as_str().expect("it is known"))])
        .collect();
    let model =
        tileprobe(&keys.into_iter().chain(flags.iter().map(String::as_str)).collect::<Vec<_>>()).succeeded();
    let game = playing("air-jump", &keys).succeeded();
    for axis in ["x", "y"] {
        let errors =
            model.column::<f32>(axis).into_iter().zip(game.column::<f32>(axis)).map(|(a, b)| (a - b).abs());
        assert!(errors.fold(0.0, f32::max) < 0.02, "{axis}");
    }
}

#[test]
fn fit_names_no_engine_for_a_game_that_none_follows() {
    let found = playing("thin-air", &["fit", LEVEL, "--json"]).json();
    assert_eq!(found["fit"]["preset"], Value::Null);
    assert_eq!(found["fit"]["settings"]["gravity"], 900.0);
}

#[test]
fn a_coyote_time_that_outlasts_the_experiment_is_said_to() {
    let says_so = |oddity| playing(oddity, &["fit", LEVEL]).out.contains("coyote time may be longer");
    assert_eq!([says_so("forgiving"), says_so("")], [true, false]);
}

#[test]
fn fit_marks_the_walls_that_only_one_of_game_and_map_has() {
    let found = with_findings(playing("other-walls world", &["fit", LEVEL, "--json"]));
    let columns_of = |code: &str| {
        let findings = found["findings"]
            .as_array()
            .expect("it is a list")
            .iter()
            .filter(|finding| finding["code"] == code);
        findings.map(|finding| finding["at"][0].as_f64().expect("it has a place") / 16.0).collect::<Vec<_>>()
    };
    for (code, column) in [("missing-in-game", 12.0), ("missing-in-map", 21.0)] {
        let columns = columns_of(code);
        assert!(
            !columns.is_empty() && columns.iter().all(|found| (column..=column + 1.0).contains(found)),
            "{found}"
        );
    }
}

#[test]
fn a_hunt_finds_a_planted_bug_and_its_recordings_fail_until_it_is_mended() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let found =
        with_findings(playing("corner-bug", &["hunt", LEVEL, "--json", "--save", text(folder.path())]));
    // An embed too shallow to be sure of from outside shows as the jitter that follows it.
    let codes = all(&found["findings"], "code");
    assert!(
        codes.contains(&&json!("embed")) && codes.iter().all(|code| *code == "embed" || *code == "jitter"),
        "{found}"
    );
    assert!(
        all(&found["findings"], "message")
            .iter()
            .all(|message| message.to_string().contains("axis_order = x-then-y")),
        "{found}"
    );
    assert!(
        all(&found["findings"], "inputs").iter().all(|inputs| inputs.to_string().matches(';').count() < 6)
    );

    let recordings = files_in(folder.path());
    assert_eq!(recordings.len(), all(&found["findings"], "code").len());
    assert!(!std::fs::read_to_string(&recordings[0]).expect("it is text").contains("stand_in"));
    assert_eq!(playing("corner-bug", &["run", &recordings[0]]).status, 1);
    assert!(playing("", &["run", &recordings[0]]).succeeded().err.contains("Mended"));
    let still_there = with_findings(playing("corner-bug", &["check", text(folder.path()), "--json"]));
    assert!(all(&still_there["findings"], "code").contains(&&json!("embed")));
    assert_eq!(playing("", &["check", text(folder.path()), "--json"]).json()["findings"], json!([]));

    for (oddity, code, status) in [("broken-script", "script-error", 1), ("frozen", "game-unmoved", 2)] {
        let unproved = with_findings(playing(oddity, &["check", &recordings[0], "--json"]));
        assert_eq!(unproved["findings"][0]["code"], code);
        let run = playing(oddity, &["run", &recordings[0]]);
        assert!(run.status == status && !run.err.contains("Mended"), "{}", run.err);
    }
    let unplayed = with_findings(tileprobe(&["check", &recordings[0], "--json"]));
    assert_eq!(
        (&unplayed["findings"][0]["code"], &unplayed["undone"]),
        (&json!("needs-game"), &json!({ "needs_game": 1 }))
    );
}

#[test]
fn check_tries_each_target_in_the_game() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let settings = folder.path().join("tileprobe.json");
    std::fs::write(&settings, r#"{ "targets": [{ "to": "exit" }] }"#).expect("it is written");
    let check = ["check", LEVEL, "--settings", text(&settings), "--json"];
    assert_eq!(playing("", &check).json()["undone"], json!({}));
    assert_eq!(with_findings(playing("guard", &check))["findings"][0]["code"], "no-route");
    let unstarted = with_findings(tileprobe(&["check", LEVEL, "--json", "--game", "no-such-program"]));
    assert_eq!(unstarted["findings"][0]["code"], "game-unstarted");
}

#[test]
fn a_hunt_is_the_same_at_any_thread_count_and_finds_nothing_in_a_clean_game() {
    let hunt = |threads| playing("corner-bug", &["hunt", LEVEL, "--trials", "300", "--threads", threads]).out;
    assert_eq!(hunt("1"), hunt("3"));
    assert_eq!(playing("", &["hunt", LEVEL, "--json"]).json()["findings"], json!([]));
}

#[test]
fn a_wall_that_the_game_lacks_is_no_glitch() {
    let hunt = playing("other-walls", &["hunt", LEVEL, "--trials", "400"]).succeeded();
    assert!(hunt.err.contains("so the game has nothing there"), "{}", hunt.err);
}

#[test]
fn a_hunt_never_puts_the_body_inside_an_enemy() {
    let hunt = playing("enemy", &["hunt", LEVEL, "--trials", "400"]).succeeded();
    assert!(hunt.err.contains("0 glitches") && !hunt.err.contains("has nothing there"), "{}", hunt.err);
}

#[test]
fn the_box_of_an_irregular_body_may_be_in_a_wall() {
    let hunt = playing("irregular", &["hunt", LEVEL, "--trials", "200"]).succeeded();
    assert!(hunt.err.contains("no box or capsule") && !hunt.err.contains("left out"), "{}", hunt.err);
    let run = playing("irregular", &["run", LEVEL, "--inputs", "20 right"]).succeeded();
    assert!(!run.out.contains("embed"), "{}", run.out);
}

#[test]
fn a_crash_or_a_hang_is_a_finding_with_its_inputs() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let found = with_findings(playing("crashes", &["hunt", LEVEL, "--json", "--save", text(folder.path())]));
    let crash = &found["findings"][0];
    assert_eq!(crash["code"], "game-crashed");
    assert!(crash["message"].to_string().contains("the cellar is not built yet"), "{crash}");
    assert!(crash["inputs"].to_string().ends_with("down\""), "{crash}");
    let recording = &files_in(folder.path())[0];
    assert_eq!(playing("crashes", &["run", recording]).status, 1);
    playing("", &["run", recording]).succeeded();

    let found = with_findings(playing("hangs", &["hunt", LEVEL, "--json", "--game-timeout", "3"]));
    assert_eq!((&found["findings"][0]["code"], &found["complete"]), (&json!("game-hangs"), &json!(false)));
}

#[test]
fn a_hunt_that_crashes_cut_short_is_the_same_at_any_thread_count() {
    let hunt = |threads| {
        with_findings(playing(
            "crashes corner-bug",
            &["hunt", LEVEL, "--json", "--trials", "20000", "--threads", threads],
        ))
    };
    let alone = hunt("1");
    assert_eq!(alone["complete"], false);
    assert_eq!(hunt("3"), alone);
}

#[test]
fn a_game_that_no_key_moves_is_not_called_clean() {
    let hunt = playing("deaf", &["hunt", LEVEL]);
    assert!(hunt.status == 2 && hunt.err.contains("no key moves the player"), "{}", hunt.err);
}

#[test]
fn a_game_that_remembers_gets_new_processes_and_a_random_one_is_refused() {
    let run = |oddity| playing(oddity, &["run", LEVEL, "--inputs", "20 right"]);
    let remembering = run("remembers").succeeded();
    assert!(remembering.err.contains("each run starts a new process"));
    assert_eq!(remembering.out, run("").out);
    let random = run("random");
    assert!(random.status == 2 && random.err.contains("does not replay the same"), "{}", random.err);
}

#[test]
fn reach_plays_a_game_of_the_plain_protocol_and_never_says_that_there_is_no_route() {
    let confirmations = |oddity| {
        let found = playing(oddity, &["reach", LEVEL, "--json"]).json();
        all(&found["targets"], "confirmed").into_iter().map(Value::as_bool).collect::<Vec<_>>()
    };
    assert_eq!(confirmations(""), [Some(true), Some(true)]);
    assert_eq!(confirmations("guard"), [Some(true), Some(false)]);
    let refused = playing("guard", &["reach", LEVEL, "--to", "exit"]);
    assert!(
        refused.status == 1 && refused.out.contains("frames of play; the closest was"),
        "{}",
        refused.out
    );
    assert!(!refused.out.contains("no route"), "{}", refused.out);
}

#[test]
fn a_game_that_no_model_follows_has_a_route_and_its_recording_guards_it() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let saved = folder.path().join("route.tileprobe");
    let route =
        playing("thin-air", &["reach", LEVEL, "--to", "exit", "--json", "--save", text(&saved)]).json();
    assert_eq!((&route["confirmed"], &route["basis"]), (&json!(true), &json!("game")));
    let run = playing("thin-air", &["run", text(&saved)]).succeeded();
    assert!(run.column::<f32>("x").last().is_some_and(|x| (388.0..=416.0).contains(x)));
    assert!(playing("", &["run", text(&saved)]).err.contains("parts from the recording at frame"));
}

#[test]
fn a_recording_of_version_3_opens_and_names_no_command() {
    let recording = "tests/data/recording-v3.tileprobe";
    assert_eq!(playing("corner-bug", &["run", recording]).status, 1);
    assert!(tileprobe(&["run", recording]).succeeded().err.contains("played in your own game"));
}

#[test]
fn a_game_that_tells_its_world_is_judged_against_that() {
    let info = playing("other-walls world", &["info", LEVEL, "--json"]).json();
    assert_eq!(info["world_from"], "game");
    let hunt = |oddities| playing(oddities, &["hunt", LEVEL, "--json", "--trials", "400"]);
    assert_eq!(hunt("other-walls world").json()["findings"], json!([]));
    let found = with_findings(hunt("corner-bug world"));
    assert_eq!([&found["findings"][0]["code"], &found["findings"][1]["code"]], ["embed", "jitter"]);
}

#[test]
fn no_file_can_choose_the_game_as_its_engine() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let settings = folder.path().join("settings.json");
    for contents in [json!({ "settings": { "solver": "game" } }), json!({ "game": stand_in("") })] {
        std::fs::write(&settings, contents.to_string()).expect("it is written");
        assert_eq!(tileprobe(&["run", LEVEL, "--settings", text(&settings)]).status, 2);
    }
}

#[test]
fn each_adapter_is_printed_as_it_is_kept() {
    for file in ["love.lua", "python.py"] {
        let printed = tileprobe(&["adapter", file.split('.').next().unwrap_or_default()]).succeeded().out;
        assert_eq!(printed, std::fs::read_to_string(Path::new("adapters").join(file)).expect("it is there"));
    }
}

#[cfg(unix)]
mod under_a_shell {
    use std::process::Command;

    use super::{LEVEL, stand_in};
    use crate::{text, tileprobe};

    const HELLO: &str = r#"read r; echo 'tileprobe {"protocol":1,"size":[12,14],"rate":60}'; "#;
    const RESET: &str = r#"read r; echo 'tileprobe {"at":[32,178]}'; "#;

    #[test]
    fn a_game_that_misbehaves_gets_a_message_with_its_last_lines() {
        let step = |reply: &str| format!("echo last words; {HELLO}{RESET}echo 'tileprobe {reply}'; sleep 60");
        for (command, complaint) in [
            ("echo last words >&2; exit 3".to_owned(), "ended (exit status: 3) before it answered `hello`"),
            ("echo last words; sleep 60".to_owned(), "did not answer `hello` within"),
            (format!("echo last words; {HELLO}sleep 60"), "did not answer `reset` within"),
            (format!("{HELLO}yes 'last words {}'", "x".repeat(4000)), "printed over 32 MB"),
            ("echo last words; echo 'tileprobe [1'; sleep 60".to_owned(), "answered `hello` with `[1`"),
            (format!("echo last words; {}sleep 60", HELLO.replace(":1,", ":2,")), "speaks protocol 1"),
            (format!("echo last words; {}sleep 60", HELLO.replace("12,", "-1,")), "each side of `size`"),
            (step(r#"{"error":"no such level"}"#), "refused `step`: no such level"),
            (step(r#"{"frames":[]}"#), "it has 0 rows for 96 frames"),
            (step(r#"{"frames":[[1e30,0,0,0,true]],"ended":true}"#), "row 1 is not"),
        ] {
            let run = tileprobe(&["run", LEVEL, "--game", &command, "--game-timeout", "1.5"]);
            assert_eq!(run.status, 2, "{command}");
            assert!(
                run.err.contains(complaint) && run.err.contains("  | last words"),
                "{command}: {}",
                run.err
            );
        }
    }

    /// A process that has ended may stay in the table for as long as nobody asks how.
    fn is_running(pid_file: &std::path::Path) -> bool {
        let pid = std::fs::read_to_string(pid_file).expect("the game wrote it");
        let state =
            Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().expect("ps runs").stdout;
        state.first().is_some_and(|letter| *letter != b'Z')
    }

    #[test]
    fn no_process_is_left_behind() {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let pid_file = folder.path().join("pid");
        let with_a_helper = |rest: &str| format!("sleep 600 & echo $! > {}; {rest}", text(&pid_file));
        for (rest, status) in
            [(stand_in(""), 0), ("wait".to_owned(), 2), ("kill -TERM $PPID; wait".to_owned(), 130)]
        {
            let run = tileprobe(&["run", LEVEL, "--game", &with_a_helper(&rest), "--game-timeout", "1.5"]);
            assert_eq!(run.status, status, "{}", run.err);
            assert!((0..200).any(|_| !is_running(&pid_file)), "{rest}");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_detached_process_and_a_private_copy_go_even_if_we_are_killed() {
        use std::os::unix::fs::PermissionsExt;

        for last_line in ["exit 1", "kill -KILL $PPID; sleep 600"] {
            let folder = tempfile::tempdir().expect("there is a temporary folder");
            let [godot, pid_file, temporary] = ["godot", "pid", "tmp"].map(|name| folder.path().join(name));
            let script = format!(
                "#!/bin/sh\nsetsid -f sh -c 'echo $$ > {0}; exec sleep 600'\n\
                 until [ -s {0} ]; do sleep 0.01; done\nls {1} > {1}.seen\n{last_line}\n",
                text(&pid_file),
                text(&temporary),
            );
            std::fs::write(&godot, script).expect("it is written");
            std::fs::set_permissions(&godot, PermissionsExt::from_mode(0o755)).expect("it may be run");
            std::fs::create_dir(&temporary).expect("it is made");
            crate::program()
                .args(["run", "assets/demo/ridge/levels/summit.tscn", "--godot", text(&godot)])
                .env("TMPDIR", &temporary)
                .output()
                .expect("the program runs");

            let seen = std::fs::read_to_string(temporary.with_extension("seen")).expect("the script ran");
            assert!(seen.starts_with("tileprobe-"), "there was a copy");
            let is_tidy = |_| {
                std::thread::sleep(std::time::Duration::from_millis(20));
                !is_running(&pid_file) && temporary.read_dir().is_ok_and(|entries| entries.count() == 0)
            };
            assert!((0..1000).any(is_tidy), "{last_line}");
        }
    }

    #[test]
    fn a_search_that_is_interrupted_gives_what_it_has() {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let flag = folder.path().join("interrupted");
        let count = format!(
            "n=0; while read -r line; do echo \"$line\"; n=$((n + 1)); [ $n = 1500 ] && mkdir {} && kill -INT $PPID; done",
            text(&flag)
        );
        let game = format!("({count}) 2>/dev/null | {}", stand_in("guard"));
        let reach = tileprobe(&["reach", LEVEL, "--threads", "1", "--game", &game]);
        assert_eq!(reach.status, 130, "{}", reach.err);
        assert!(
            reach.out.contains("before the search was stopped") && reach.out.contains("not reached in"),
            "{}",
            reach.out
        );
    }

    #[test]
    fn a_godot_that_is_too_old_is_told_so_in_a_line() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let godot = folder.path().join("godot");
        std::fs::write(&godot, "#!/bin/sh\necho 4.2.2.stable.official\n").expect("it is written");
        std::fs::set_permissions(&godot, PermissionsExt::from_mode(0o755)).expect("it may be run");
        let home = [("XDG_CACHE_HOME", text(folder.path()))];
        let run =
            crate::tileprobe_with(&["run", "tests/games/godot/level.tscn", "--godot", text(&godot)], &home);
        assert!(run.status == 2 && run.err.contains("this is Godot 4.2"), "{}", run.err);
        assert_eq!(run.err.lines().count(), 1);
    }

    #[test]
    fn a_game_that_has_failed_is_not_waited_for_though_its_helper_holds_the_output() {
        let run = tileprobe(&["run", LEVEL, "--game", "sleep 600 & exit 3", "--game-timeout", "600"]);
        assert!(run.err.contains("ended (exit status: 3)"), "{}", run.err);
    }
}
