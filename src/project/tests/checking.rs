use std::fs;
use std::path::Path;

use serde_json::json;

use crate::diagnostic::Severity;
use crate::project::outcome::Undone;
use crate::project::{Options, Report, check, open};
use crate::search::reach::ReachOptions;
use crate::sim::Script;

const TOO_FAST: &str = r#""settings": { "max_speed": 2000 }"#;

/// A floor with an exit at its far end, and a wall of this many cells in between.
fn write_map(path: &Path, wall: usize) {
    let data: Vec<u8> =
        (0..12 * 8).map(|at| u8::from(at / 12 == 7 || (at % 12 == 5 && at / 12 + wall >= 7))).collect();
    let objects = json!([{ "name": "player", "x": 16, "y": 98, "width": 12, "height": 14 }, { "name": "exit", "x": 160, "y": 96, "width": 16, "height": 16 }]);
    let tileset = json!({ "firstgid": 1, "name": "t", "image": "t.png", "tilewidth": 16, "tileheight": 16, "tiles": [{ "id": 0, "properties": [{ "name": "solid", "value": true }] }] });
    let layers = json!([{ "name": "collision", "data": data }, { "name": "things", "objects": objects }]);
    let map = json!({ "orientation": "orthogonal", "width": 12, "height": 8, "tilewidth": 16, "tileheight": 16, "tilesets": [tileset], "layers": layers });
    fs::write(path, map.to_string()).unwrap();
    fs::write(path.with_file_name("t.png"), crate::testing::png(16, 16)).unwrap();
}

fn write_settings(folder: &Path, rest: &str) {
    fs::write(
        folder.join("tileprobe.json"),
        format!(r#"{{ "settings": {{ "sweep": true, "axis_order": "x-then-y" }}, {rest} }}"#),
    )
    .unwrap();
}

/// `file code: message` for each warning and error.
fn checked(folder: &Path) -> Vec<String> {
    let report =
        check(&[folder.to_owned()], &Options::default(), Default::default(), &Default::default()).unwrap();
    let findings = report
        .findings
        .into_iter()
        .map(|finding| finding.diagnostic)
        .filter(|found| found.severity > Severity::Note);
    findings
        .map(|found| {
            format!(
                "{} {}: {}",
                found.file.unwrap().file_name().unwrap().display(),
                found.code,
                found.message
            )
        })
        .collect()
}

#[test]
fn old_inputs_that_fail_are_told_from_no_route_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let map = folder.join("a.tmj");
    write_map(&map, 0);
    write_settings(folder, r#""targets": [{ "map": "a.tmj", "to": "exit", "inputs": "90 right" }]"#);
    let mut run = open(&map, &Options::default()).unwrap();
    run.take.script = Script::parse("90 right", 1.0 / 60.0).unwrap();
    run.outputs().write_recording(&folder.join("b.tileprobe"), &run.source(), &run.take, "").unwrap();
    assert_eq!(checked(folder), [""; 0]);

    write_map(&map, 2);
    let [target, recording] = &checked(folder)[..] else { panic!("{:?}", checked(folder)) };
    assert_eq!(target, "a.tmj route-changed: the old inputs fail, but another route exists");
    assert!(
        recording.starts_with("b.tileprobe replay-differs")
            && recording.ends_with("another route exists to where it ended"),
        "{recording}"
    );

    write_map(&map, 6);
    let [target, recording] = &checked(folder)[..] else { panic!("{:?}", checked(folder)) };
    assert_eq!(target, "a.tmj no-route: likely: no route: the search was exhausted at this resolution");
    assert!(recording.ends_with("no route: the search was exhausted at this resolution"), "{recording}");
}

#[test]
fn one_bad_file_does_not_stop_the_rest_and_other_files_are_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("deep")).unwrap();
    write_map(&folder.join("deep/z.json"), 0);
    fs::write(folder.join("a.json"), &fs::read(folder.join("deep/z.json")).unwrap()[..300]).unwrap();
    fs::write(folder.join("package.json"), "{}").unwrap();
    fs::write(folder.join("tileprobe.json"), format!("{{ {TOO_FAST} }}")).unwrap();
    let starts: Vec<String> =
        checked(folder).iter().map(|line| line.split(':').next().unwrap().to_owned()).collect();
    assert_eq!(starts, ["a.json bad-syntax", "z.json too-fast"]);
}

#[test]
fn findings_can_be_silenced_and_slips_in_the_settings_file_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for name in ["a.tmj", "b.tmj"] {
        write_map(&folder.join(name), 0);
    }
    let with = |entries: &str| {
        fs::write(folder.join("tileprobe.json"), format!("{{ {TOO_FAST}, {entries} }}")).unwrap();
        checked(folder).iter().map(|line| line.split(':').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(with(r#""silence": ["too-fast"]"#), [""; 0]);
    assert_eq!(
        with(r#""silence": [{ "code": "too-fast", "map": "a.tmj", "at": [8, 120] }]"#),
        ["b.tmj too-fast"]
    );
    assert_eq!(with(r#""silence": ["too-fast", "to-fast"]"#), ["tileprobe.json unknown-code"]);
    assert_eq!(
        with(r#""silence": ["too-fast"], "targets": [{ "map": "c.tmj", "to": [1, 2] }]"#),
        ["tileprobe.json unknown-target"]
    );
    assert_eq!(
        with(r#""silence": ["too-fast", "unknown-target"], "targets": [{ "map": "c.tmj", "to": [1, 2] }]"#),
        [""; 0]
    );
    assert_eq!(
        with(r#""silence": ["too-fast"], "targets": [{ "map": "b.tmj", "to": "exot" }]"#),
        ["b.tmj unknown-target"]
    );
    assert_eq!(
        with(r#""silence": ["too-fast"], "targets": [{ "map": "b.tmj", "to": [1e30, 0] }]"#),
        ["b.tmj unknown-target"]
    );
}

#[test]
fn every_finding_can_be_silenced_by_its_code() {
    let folder = tempfile::tempdir().unwrap();
    write_map(&folder.path().join("a.tmj"), 0);
    let target = r#""targets": [{ "to": "nowhere" }]"#;
    write_settings(folder.path(), target);
    let found = checked(folder.path());
    assert!(found.len() == 1 && found[0].contains("unknown-target"), "{found:?}");
    write_settings(folder.path(), &format!(r#"{target}, "silence": ["unknown-target"]"#));
    assert_eq!(checked(folder.path()), [""; 0]);

    let map = fs::read_to_string(folder.path().join("a.tmj")).unwrap();
    fs::write(folder.path().join("a.tmj"), map.replace("orthogonal", "isometric")).unwrap();
    write_settings(folder.path(), r#""silence": []"#);
    let count = || {
        let report =
            check(&[folder.path().to_owned()], &Options::default(), Default::default(), &Default::default());
        report.unwrap().findings.len()
    };
    assert_eq!(count(), 1);
    write_settings(folder.path(), r#""silence": ["not-orthogonal"]"#);
    assert_eq!(count(), 0);
}

#[test]
fn our_own_numbers_are_passed_over_and_a_guess_is_told_once_for_the_project() {
    let folder = tempfile::tempdir().unwrap();
    let told = |renamed: &[(&str, &str)]| {
        for (name, layer) in renamed {
            let path = folder.path().join(name);
            write_map(&path, 0);
            let unmarked = fs::read_to_string(&path).unwrap().replace("solid", "shiny");
            fs::write(&path, unmarked.replace("collision", layer)).unwrap();
        }
        let findings = report_on(folder.path(), Default::default()).findings.into_iter();
        Vec::from_iter(
            findings.map(|found| (found.diagnostic.code, found.diagnostic.severity, found.repeats.len())),
        )
    };
    write_map(&folder.path().join("a.tmj"), 0);
    assert_eq!(told(&[]), []);
    assert_eq!(told(&[("b.tmj", "ground"), ("c.tmj", "walls")]), [("guessed-collision", Severity::Note, 1)]);
    write_settings(folder.path(), r#""rules": [{ "kind": "solid", "on": "tiles" }]"#);
    assert_eq!(told(&[]), []);
}

const CHOSEN: &str = r#""settings": {
    "sweep": true, "axis_order": "x-then-y", "gravity": 980, "run_speed": 100, "jump_speed": 300,
    "body_width": 12, "body_height": 14 }"#;

fn report_on(folder: &Path, search: ReachOptions) -> Report {
    check(&[folder.to_owned()], &Options::default(), search, &Default::default()).unwrap()
}

#[test]
fn an_exit_is_searched_for_unasked_and_fails_the_check_unless_that_is_a_guess() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let told = |wall: usize, settings: &str, budget: Option<usize>| {
        write_map(&folder.join("a.tmj"), wall);
        fs::write(folder.join("tileprobe.json"), format!("{{ {settings} }}")).unwrap();
        let report = report_on(folder, ReachOptions { budget, ..Default::default() });
        let routes = report.findings.iter().filter(|finding| finding.diagnostic.code == "no-route");
        let routes = routes.map(|found| (found.diagnostic.severity, found.basis.as_ref().unwrap().key()));
        (routes.collect::<Vec<_>>(), report.undone.into_keys().collect::<Vec<_>>())
    };
    let listed = r#""settings": { "sweep": true, "axis_order": "x-then-y" }, "targets": [{ "to": "exit" }]"#;
    let unlisted = listed.split_once(r#", "targets""#).unwrap().0;
    assert_eq!(told(1, CHOSEN, None), (vec![], vec![]));
    assert_eq!(told(7, CHOSEN, None), (vec![(Severity::Error, "settings")], vec![]));
    assert_eq!(told(7, CHOSEN, Some(10)), (vec![(Severity::Note, "settings")], vec![Undone::OutOfBudget]));
    assert_eq!(told(1, unlisted, None), (vec![], vec![Undone::OnlyGuessed]));
    assert_eq!(told(7, unlisted, None), (vec![(Severity::Note, "guess")], vec![Undone::OnlyGuessed]));
    assert_eq!(told(7, listed, None), (vec![(Severity::Error, "guess")], vec![Undone::OnlyGuessed]));
}

#[test]
fn a_level_with_nothing_to_search_for_is_counted() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("a.tmj");
    write_map(&map, 0);
    fs::write(&map, fs::read_to_string(&map).unwrap().replace("exit", "sign")).unwrap();
    assert_eq!(report_on(folder.path(), Default::default()).undone, [(Undone::NoExit, 1)].into());
}
