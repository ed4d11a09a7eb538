use std::path::Path;

use crate::diagnostic::Result;
use crate::level::rules::{Role, Rule, Rulebook};
use crate::level::tests::counts;
use crate::physics::Kind;
use crate::project::{Config, Location, Project};
use crate::testing::{csv_layer, level_with, marked, tmx};

const VERSION_1: &str = include_str!("../../../tests/data/settings-v1.json");

pub(super) fn parsed(text: &str) -> Result<Config> {
    Config::parse(text).map_err(|error| error.in_file(Path::new("s.json")))
}

#[test]
fn a_version_1_file_opens_whole_and_is_written_back_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tileprobe.json");
    let mut project = Project::new(Location::Nowhere);
    *project.config_mut() = parsed(VERSION_1).unwrap();
    project.save(&path, &[]).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), VERSION_1);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "no draft is left behind");
    assert_eq!(Project::new(Location::Near(folder.path().join("levels/deep/a.tmx"))).file(), Some(path));
}

#[test]
fn own_rules_come_first_and_a_removed_proposal_stays_removed() {
    let map = tmx([4, 1], "", &(csv_layer("collision", "1,2,3,4") + &csv_layer("lava", "1,0,0,0")));
    assert_eq!(counts(&level_with(&map, Rulebook::default())), [4, 0, 0, 0, 1]);
    assert_eq!(counts(&level_with(&map, parsed(VERSION_1).unwrap().rulebook)), [2, 2, 0, 0, 0]);
}

#[test]
fn a_changed_proposal_keeps_its_place_in_the_order() {
    let map = tmx([2, 1], &marked(1, "ladder", "true"), &csv_layer("ground", "1,2"));
    let mut rulebook = Rulebook::default();
    let before = level_with(&map, Rulebook::default());
    let whole_layer = before.rules.iter().find(|active| active.rule.layer.is_some()).unwrap();
    rulebook.replace(&whole_layer.origin, Some(Rule { kind: Role::OneWay, ..whole_layer.rule.clone() }));
    assert_eq!(counts(&level_with(&map, rulebook)), [0, 1, 0, 1, 0]);
}

#[test]
fn a_rule_chooses_the_side_of_a_line() {
    let map = tmx(
        [1, 1],
        "",
        r#"<objectgroup name="walls"><object><polyline points="0,0 30,0"/></object></objectgroup>"#,
    );
    let kinds = |rulebook| level_with(&map, rulebook).terrain.layers[0].kinds();
    assert_eq!(kinds(Rulebook::default()), Kind::OneWay.into());
    assert_eq!(
        kinds(
            parsed(r#"{"rules": [{"kind": "solid", "layer": "walls", "side": "both"}]}"#).unwrap().rulebook
        ),
        Kind::Solid.into()
    );
}

#[test]
fn a_misspelt_word_is_named_with_its_line() {
    let cases = [
        (
            "{\n\"setings\": {}}",
            "line 2: unknown field `setings`, expected one of `version`, `settings`, `rules`, `changed_proposals`, `categories`, `presets`, `targets`, `silence`, `about` at line 2 column 9",
        ),
        (
            r#"{"settings": {"gravty": 1}}"#,
            "unknown setting `gravty`; the nearest is `gravity` at line 1 column 22",
        ),
        (r#"{"rules": [{"kind": "solid", "tilset": "t"}]}"#, "`teleport`, `key`, `gate` at line 1 column 37"),
        (r#"{"rules": [{"kind": "ladr"}]}"#, "`not_solid`, `decoration` at line 1 column 26"),
        (
            r#"{"settings": {"mass": 0}}"#,
            "`mass` must be a number from 0.000001 to 1e9, not `0` at line 1 column 24",
        ),
        (
            r#"{"rules": [{"kind": "solid", "ids": "9-2"}]}"#,
            "`9-2` is not a list of tile ids such as `26-51, 60` at line 1 column 42",
        ),
    ];
    for (text, expected) in cases {
        let message = parsed(text).unwrap_err().to_string();
        assert!(message.starts_with("s.json: line") && message.ends_with(expected), "{message}");
    }
}

#[test]
fn a_rule_that_nearly_names_a_layer_is_a_warning() {
    let level = level_with(
        &tmx([1, 1], "", &csv_layer("ground", "1")),
        parsed(r#"{"rules": [{"kind": "ladder", "layer": "gruond"}]}"#).unwrap().rulebook,
    );
    assert!(
        level.diagnostics()[0].message.ends_with("matches nothing in this map; the nearest name is `ground`")
    );
}

#[test]
fn a_newer_or_unreadable_file_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tileprobe.json");
    for (text, cause) in [
        (r#"{"version": 2, "future": 1}"#, "from a newer tileprobe"),
        (r#"{"rulez": []}"#, "unknown field `rulez`"),
    ] {
        std::fs::write(&path, text).unwrap();
        assert!(Project::new(Location::Nowhere).save(&path, &[]).unwrap_err().message.contains(cause));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}
