//! `compare`, `check`, `reach`, `hunt` and `settings`, as a script would call them.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::{Outcome, text, tileprobe};

const MEADOW: &str = "assets/demo/meadow.tmj";
const CORNER: &str = "assets/gallery/corner.tmj";

fn findings(outcome: &Outcome) -> Vec<Value> {
    serde_json::from_str::<Value>(&outcome.out).expect("it prints JSON")["findings"]
        .as_array()
        .expect("it lists findings")
        .clone()
}

#[test]
fn the_output_of_run_is_a_trace() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log.csv");
    for keys in [&[][..], &["--keys"]] {
        let run = tileprobe(
            &[
                &[
                    "run",
                    MEADOW,
                    "--preset",
                    "robust",
                    "--inputs",
                    "60 right; 1 dt=0.2; 30 right jump; 400 right",
                ],
                keys,
            ]
            .concat(),
        );
        fs::write(&log, run.succeeded().out).unwrap();
        let report = tileprobe(&["compare", MEADOW, text(&log), "--preset", "robust", "--json"]).json();
        assert_eq!(
            (&report["findings"], &report["frames"], &report["simulated"]),
            (&Value::Array(vec![]), &491.into(), &(!keys.is_empty()).into())
        );
    }
    tileprobe(&["compare", MEADOW, text(&log)]).succeeded();
    let other = tileprobe(&["compare", MEADOW, text(&log), "--set", "dt_policy=skip", "--json"]);
    let report: Value = serde_json::from_str(&other.out).unwrap();
    assert_eq!(
        (other.status, &report["findings"][0]["code"], &report["first_difference"]),
        (1, &"divergence".into(), &61.into())
    );
    assert_eq!(report["best_match"]["changes"]["dt_policy"], "substep");

    fs::write(&log, "x,y\n1,2\n3,four\n").unwrap();
    let broken = tileprobe(&["compare", MEADOW, text(&log)]);
    assert!(
        broken.status == 2 && broken.err.contains("log.csv: line 3: `y` must be a finite number"),
        "{}",
        broken.err
    );
}

#[test]
fn a_route_replays_through_run_and_as_a_recording() {
    let folder = tempfile::tempdir().unwrap();
    let recording = folder.path().join("route.tileprobe");
    let answer =
        tileprobe(&["reach", MEADOW, "--to", "430,150", "--json", "--save", text(&recording)]).json();
    let run = tileprobe(&["run", MEADOW, "--inputs", answer["inputs"].as_str().unwrap()]).succeeded();
    let [x, y] = ["x", "y"].map(|axis| *run.column::<f32>(axis).last().unwrap());
    assert!((x..x + 12.0).contains(&430.0) && (y..y + 20.0).contains(&150.0), "{x}, {y}");
    assert_eq!(tileprobe(&["run", text(&recording)]).succeeded().out, run.out);

    for (budget, is_exhausted) in [("1000000", true), ("10", false)] {
        let none = tileprobe(&["reach", CORNER, "--to", "-500,-500", "--json", "--budget", budget]);
        let answer: Value = serde_json::from_str(&none.out).unwrap();
        let (found, exhausted) = (answer["found"].as_bool(), answer["exhausted"].as_bool());
        assert_eq!((none.status, found, exhausted), (1, Some(false), Some(is_exhausted)));
        assert_eq!((answer.get("inputs"), &answer["basis"]), (None, &"guess".into()));
    }
}

#[test]
fn every_finding_of_a_hunt_shows_again_in_run() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("new/glitches");
    let hunt = tileprobe(&["hunt", CORNER, "--json", "--trials", "500", "--save", text(&saved)]);
    assert_eq!((hunt.status, fs::read_dir(&saved).unwrap().count()), (1, findings(&hunt).len()));
    for finding in findings(&hunt) {
        let start = format!("{},{}", finding["start"][0], finding["start"][1]);
        let glitches =
            tileprobe(&["run", CORNER, "--at", &start, "--inputs", finding["inputs"].as_str().unwrap()])
                .column::<String>("glitch");
        assert!(
            glitches[finding["frame"].as_u64().unwrap() as usize - 1]
                .contains(finding["code"].as_str().unwrap()),
            "{finding}"
        );
    }
    assert_eq!(tileprobe(&["hunt", CORNER, "--json", "--trials", "500", "--threads", "1"]).out, hunt.out);
    assert_eq!(findings(&tileprobe(&["check", text(&saved), "--json"]).succeeded()), [Value::Null; 0]);
    tileprobe(&["hunt", CORNER, "--preset", "robust", "--trials", "500"]).succeeded();
}

#[test]
fn check_fails_on_errors_alone_unless_it_is_asked() {
    assert_eq!(tileprobe(&["check", CORNER, "--set", "rate=10"]).status, 0);
    assert_eq!(tileprobe(&["check", CORNER, "--set", "rate=10", "--fail-on", "warning"]).status, 1);
    assert_eq!(tileprobe(&["check", "Cargo.toml", CORNER]).status, 1);
    assert_eq!(tileprobe(&["check", "no/such/folder"]).status, 2);
}

#[test]
fn the_rust_constants_of_an_own_preset_compile() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("mine.json");
    let source = folder.path().join("movement.rs");
    fs::write(&settings, r#"{ "presets": { "moon": { "gravity": 162 } } }"#).unwrap();
    tileprobe(&[
        "settings",
        MEADOW,
        "--settings",
        text(&settings),
        "--preset",
        "Moon",
        "--format",
        "rust",
        "-o",
        text(&source),
    ])
    .succeeded();
    assert!(fs::read_to_string(&source).unwrap().contains("pub const GRAVITY: f32 = 162.0;"));
    let compiled = Command::new("rustc")
        .args([
            "--crate-type=lib",
            "--emit=metadata",
            "-Dwarnings",
            "--out-dir",
            text(folder.path()),
            text(&source),
        ])
        .status();
    assert!(compiled.unwrap().success());
}

#[test]
fn exported_json_is_a_settings_file() {
    let folder = tempfile::tempdir().unwrap();
    let exported = folder.path().join("movement.json");
    tileprobe(&["settings", MEADOW, "--preset", "tight", "-o", text(&exported)]).succeeded();
    assert_eq!(
        tileprobe(&["settings", MEADOW, "--settings", text(&exported)]).out,
        fs::read_to_string(&exported).unwrap()
    );
}

#[test]
fn completions_name_every_command() {
    let script = tileprobe(&["completions", "bash"]).succeeded().out;
    assert!(["compare", "reach", "hunt", "--fail-on"].iter().all(|word| script.contains(word)));
}

#[test]
fn a_search_on_a_recording_leaves_out_its_later_teleports() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, teleporting] =
        ["plain", "teleporting"].map(|name| folder.path().join(name).with_extension("tileprobe"));
    tileprobe(&["run", "demo:meadow", "--inputs", "20 right", "--save", text(&plain)]).succeeded();
    let mut recording: serde_json::Value = serde_json::from_slice(&std::fs::read(&plain).unwrap()).unwrap();
    let teleport = serde_json::json!({"teleport": {"body": 0, "at": [300.0, 20.0], "velocity": [0.0, 0.0]}});
    recording["events"] = serde_json::json!([{"after_frame": 5, "event": teleport}]);
    std::fs::write(&teleporting, recording.to_string()).unwrap();

    for search in [&["reach", "--to", "430,150"][..], &["hunt", "--trials", "200", "--preset", "classic"]] {
        let [expected, found] =
            [&plain, &teleporting].map(|file| tileprobe(&[search, &[text(file), "--json"]].concat()).out);
        assert!(expected.contains("inputs"), "{expected}");
        assert_eq!(found, expected);
    }
}
