//! Reach, the hunt and `check` in the real Godot that `TILEPROBE_GODOT` names.

use std::path::Path;

use serde_json::{Value, json};

use crate::godot::{findings_of, godot, on_case};
use crate::{text, tileprobe_with};

const LOCKED: &str = "locked_way";

fn target<'a>(reach: &'a Value, node: &str) -> Option<&'a Value> {
    let targets = reach["targets"].as_array().expect("it is a list");
    targets.iter().find(|target| target["name"].to_string().contains(node))
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn targets_are_known_by_what_they_do_and_advice_is_one_of_the_games_numbers() {
    let reach = on_case("reach", LOCKED, &["--json", "--budget", "60000"], &[]).json();
    let verdict = |node| target(&reach, node).map(|target| (target["kind"].clone(), target["found"].clone()));
    assert_eq!(verdict("Rock"), Some((json!("pickup"), json!(true))));
    assert_eq!(verdict("Lava"), Some((json!("exit"), json!(true))));
    assert_eq!(verdict("Cloud"), Some((json!("trigger"), json!(false))));
    assert_eq!([verdict("Coin"), verdict("Bush")], [None, None]);

    let inputs = target(&reach, "Lava").and_then(|exit| exit["inputs"].as_str()).expect("it has a route");
    let run = on_case("run", LOCKED, &["--inputs", inputs], &[]).succeeded();
    assert!(
        inputs.contains("action:pull") && run.err.contains("loaded `level.tscn`"),
        "{inputs}: {}",
        run.err
    );

    let miss = &reach["advice"]["missed"][0];
    assert!(miss["gap"][1].as_f64().is_some_and(|gap| (-9.0..-2.0).contains(&gap)), "{miss}");
    let change = &miss["changes"][0];
    let jump = change["settings"]["game.JUMP_VELOCITY"].as_f64().expect("the jump is what helps");
    assert!((-376.0..-350.0).contains(&jump), "{change}");
    let retuned = format!("game.JUMP_VELOCITY={jump}");
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let saved = folder.path().join("route.tileprobe");
    let inputs = change["inputs"].as_str().expect("it has a route");
    let frames =
        on_case("run", LOCKED, &["--inputs", inputs, "--set", &retuned, "--save", text(&saved)], &[])
            .succeeded();
    let last = frames.column::<f32>("x").len().to_string();
    assert_eq!(
        tileprobe_with(&["frame", text(&saved), &last, "--json"], &[]).json()["areas"],
        json!(["Level/Cloud"])
    );
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_search_of_a_game_is_the_same_with_any_number_of_processes() {
    let with = |threads| {
        on_case("reach", LOCKED, &["--json", "--budget", "6000", "--no-advice", "--threads", threads], &[])
            .out
    };
    assert_eq!(with("1"), with("3"));
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_recording_takes_a_search_where_its_budget_would_not() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let saved = folder.path().join("play.tileprobe");
    let inputs = "5; 70 left; 4 action:pull; 142 right; 20 right jump; 80 right";
    on_case("run", LOCKED, &["--inputs", inputs, "--save", text(&saved)], &[]).succeeded();
    let short = ["--to", "exit", "--budget", "1100", "--no-advice"];
    let alone = on_case("reach", LOCKED, &short, &[]);
    assert!(
        alone.status == 1 && alone.out.contains("frames of play") && !alone.out.contains("no route"),
        "{}",
        alone.out
    );
    on_case("reach", LOCKED, &[&short[..], &["--from", text(&saved)]].concat(), &[]).succeeded();
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn check_replays_its_routes_and_names_the_level_that_a_change_broke() {
    let project = tempfile::tempdir().expect("there is a temporary folder");
    std::fs::create_dir(project.path().join("cases")).expect("it is made");
    for name in [
        "level.tscn",
        "player.gd",
        "project.godot",
        "yard.gd",
        "cases/locked_way.gd",
        "cases/locked_way.tscn",
    ] {
        std::fs::copy(Path::new("tests/games/godot").join(name), project.path().join(name))
            .expect("it is copied");
    }
    let [level, routes, script] =
        ["cases/locked_way.tscn", "routes.json", "player.gd"].map(|name| project.path().join(name));
    let check = |budget| {
        tileprobe_with(
            &[
                "check",
                text(&level),
                "--godot",
                &godot(),
                "--routes",
                text(&routes),
                "--json",
                "--budget",
                budget,
            ],
            &[],
        )
    };
    assert_eq!(check("100000").json()["undone"], json!({}));
    // No search could get there in one frame.
    assert_eq!(check("1").json()["undone"], json!({}));

    let feeble = std::fs::read_to_string(&script).expect("it is text").replace("-340.0", "-100.0");
    std::fs::write(&script, feeble).expect("it is written");
    let broken = findings_of(check("5000"))
        .into_iter()
        .find(|finding| finding["code"] == "no-route")
        .expect("it is told");
    assert!(
        broken["message"].to_string().contains("got there before") && broken["severity"] == "error",
        "{broken}"
    );
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_trap_and_a_way_out_of_the_level_fail_until_they_are_mended() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let hunt = ["--json", "--trials", "80", "--save", text(folder.path())];
    let codes = |findings: Vec<Value>| {
        let mut codes: Vec<String> =
            findings.iter().filter_map(|finding| Some(finding["code"].as_str()?.to_owned())).collect();
        codes.sort();
        codes
    };
    assert_eq!(codes(findings_of(on_case("hunt", "dead_ends", &hunt, &[]))), ["out-of-level", "stuck"]);
    let check = |environment| {
        tileprobe_with(&["check", text(folder.path()), "--godot", &godot(), "--json"], environment)
    };
    assert_eq!(codes(findings_of(check(&[]))), ["out-of-level", "stuck"]);
    let mended = on_case("hunt", "dead_ends", &hunt[..3], &[("MENDED", "1")]).json();
    assert_eq!(mended["findings"], json!([]));
    assert!(mended["coverage"]["edges_tried"].as_u64() >= Some(6), "{mended}");
    assert_eq!(check(&[("MENDED", "1")]).json()["findings"], json!([]));
}
