//! The commands on the real Godot that `TILEPROBE_GODOT` names.

mod searching;

use std::net::{TcpListener, UdpSocket};

use serde_json::{Value, json};

use crate::{Outcome, text, tileprobe_with};

pub(crate) fn godot() -> String {
    std::env::var("TILEPROBE_GODOT").expect("TILEPROBE_GODOT names a Godot 4")
}

pub(crate) fn on_case(command: &str, name: &str, more: &[&str], environment: &[(&str, &str)]) -> Outcome {
    let level = format!("tests/games/godot/cases/{name}.tscn");
    tileprobe_with(&[&[command, &level, "--godot", &godot()], more].concat(), environment)
}

#[track_caller]
pub(crate) fn findings_of(outcome: Outcome) -> Vec<Value> {
    assert_eq!(outcome.status, 1, "{}", outcome.err);
    let report: Value = serde_json::from_str(&outcome.out).expect("it prints JSON");
    report["findings"].as_array().expect("it is a list").clone()
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn info_lists_the_world_that_a_script_built() {
    let info = on_case("info", "probes", &["--json", "--colliders"], &[]).json();
    assert_eq!(info["world_from"], "game");
    let sources = |list: &str| {
        info[list]
            .as_array()
            .expect("it is a list")
            .iter()
            .map(|item| item["source"].to_string())
            .collect::<String>()
    };
    assert!(
        sources("colliders").contains("Level/Wall") && sources("triggers").contains("Level/Coin"),
        "{info}"
    );
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_wall_that_a_script_took_away_is_missing_and_a_body_that_moved_is_not() {
    let findings = findings_of(on_case("fit", "drawn_things", &["--json"], &[]));
    let missing: Vec<_> = findings.iter().filter(|finding| finding["code"] == "missing-in-game").collect();
    let told = format!("{missing:?}");
    assert!(
        missing.len() == 1 && told.contains("Pillar") && !told.contains("Enemy") && !told.contains("Crate"),
        "{told}"
    );
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_scripts_error_is_a_finding_with_its_line_and_its_keys() {
    let run = on_case("run", "script_error", &["--inputs", "30 left"], &[]);
    assert!(run.status == 1 && run.err.contains("cases/script_error.gd:8"), "{}", run.err);
    on_case("run", "script_error", &["--inputs", "30 right"], &[]).succeeded();
    let in_a_hook = on_case("run", "script_error", &["--inputs", "3 key:F13"], &[]);
    assert!(in_a_hook.err.contains("cases/script_error.gd:10"), "{}", in_a_hook.err);

    let found = findings_of(on_case("hunt", "script_error", &["--json", "--trials", "60"], &[]));
    assert_eq!((found.len(), &found[0]["code"]), (1, &json!("script-error")));
    assert!(found[0]["inputs"].to_string().contains("left"), "{}", found[0]);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_hunt_finds_a_lost_floor_until_it_is_mended_and_nothing_where_all_is_well() {
    let hunt = ["--json", "--trials", "80"];
    assert_eq!(findings_of(on_case("hunt", "downhill", &hunt, &[]))[0]["code"], "lost-floor");
    for name in ["downhill", "exit", "spikes", "landing_lag", "late_and_lazy"] {
        assert_eq!(on_case("hunt", name, &hunt, &[("MENDED", "1")]).json()["findings"], json!([]), "{name}");
    }
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_jump_is_measured_truly_where_no_engine_follows_the_game() {
    let printed = on_case("fit", "landing_lag", &["--json"], &[]).out;
    let fit: Value = serde_json::from_str(&printed).expect("it prints JSON");
    assert_eq!(fit["measured"]["jump_speed"], 340.0);
    assert_eq!(fit["findings"][0]["code"], "missing-in-map", "its script builds the floor");
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_menu_is_got_past_with_start_and_is_never_called_clean() {
    let stuck = on_case("hunt", "menu", &[], &[]);
    assert!(stuck.status == 2 && stuck.err.contains("--start"), "{}", stuck.err);

    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let saved = folder.path().join("run.tileprobe");
    let options = ["--start", "2; 1 key:Enter; 2", "--inputs", "30 right", "--save", text(&saved)];
    let run = on_case("run", "menu", &options, &[]).succeeded();
    let xs = run.column::<f32>("x");
    assert!(xs[29] > xs[0] + 60.0);
    assert_eq!(tileprobe_with(&["run", text(&saved), "--godot", &godot()], &[]).succeeded().out, run.out);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_recording_of_version_4_replays_with_its_way_in_and_its_other_keys() {
    let run = tileprobe_with(&["run", "tests/data/recording-v4.tileprobe", "--godot", &godot()], &[]);
    let run = run.succeeded();
    assert!(run.column::<f32>("vx")[14] < 0.0 && run.column::<f32>("vy")[14] < 0.0, "{}", run.out);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_game_is_offline_unless_allowed_and_its_saves_last_for_one_run() {
    let streams = TcpListener::bind("127.0.0.1:0").expect("a port is free");
    let address = streams.local_addr().expect("it is bound");
    let packets = UdpSocket::bind(address).expect("the port is free");
    streams.set_nonblocking(true).and(packets.set_nonblocking(true)).expect("they need not block");
    let heard_with = |options: &[&str]| {
        let port = address.port().to_string();
        let run = on_case("run", "online", options, &[("SCORE_PORT", &port)]).succeeded();
        assert_eq!(run.column::<f32>("x")[0], 34.0, "a save would have moved it");
        [streams.accept().is_ok(), packets.recv(&mut [0; 16]).is_ok()]
    };
    assert_eq!(heard_with(&[]), [false, false]);
    assert_eq!(heard_with(&["--allow-network"]), [true, true]);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_world_of_50_000_shapes_opens_and_one_over_the_limit_is_refused() {
    let options = ["--json", "--colliders", "--game-timeout", "300"];
    let with = |blocks| on_case("info", "crowded", &options, &[("BLOCKS", blocks)]);
    assert_eq!(with("50000").json()["colliders"].as_array().map(Vec::len), Some(50_001));
    let refused = with("200100");
    assert!(refused.status == 2 && refused.err.contains("limit of 200000 shapes"), "{}", refused.err);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn what_was_measured_is_used_until_a_script_changes_and_the_project_is_never_written() {
    let project = tempfile::tempdir().expect("there is a temporary folder");
    let names = ["level.tscn", "player.gd", "project.godot"];
    for name in names {
        std::fs::copy(format!("tests/games/godot/{name}"), project.path().join(name)).expect("it is copied");
    }
    let level = project.path().join("level.tscn");
    let is_measured =
        || tileprobe_with(&["info", text(&level), "--json"], &[]).json()["measured"] != json!({});
    assert!(!is_measured());
    let fit = tileprobe_with(&["fit", text(&level), "--godot", &godot(), "--json"], &[]).json();
    assert_eq!(
        (&fit["measured"]["jump_speed"], &fit["measured"]["floor_max_angle"]),
        (&json!(340.0), &json!(45.0))
    );
    assert!(is_measured());

    let script = project.path().join("player.gd");
    let faster = std::fs::read_to_string(&script).expect("it is text").replace("130.0", "180.0");
    std::fs::write(&script, faster).expect("it is written");
    assert!(!is_measured());
    let run = tileprobe_with(&["run", text(&level), "--live", "--inputs", "1 right"], &[]).succeeded();
    assert_eq!(run.column::<f32>("vx"), [180.0]);
    assert_eq!(project.path().read_dir().expect("it is there").count(), names.len());
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn the_dash_demo_shows_its_bug_and_a_shorter_dash_does_not() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let saved = folder.path().join("dash.tileprobe");
    let dash = ["run", "demo:dash", "--godot", &godot(), "--inputs", "5; 60 left; 1 action:dash"];
    let glitches_with =
        |more: &[&str]| tileprobe_with(&[&dash, more].concat(), &[]).column::<String>("glitch").concat();
    assert_eq!(glitches_with(&["--save", text(&saved)]), "embed");
    let frame = tileprobe_with(&["frame", text(&saved), "66"], &[]).out;
    assert!(frame.contains("player.gd:33"), "{frame}");
    assert_eq!(glitches_with(&["--set", "game.DASH_DISTANCE=0"]), "");
}
