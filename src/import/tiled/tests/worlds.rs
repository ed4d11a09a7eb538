use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::diagnostic::Result;
use crate::fuzzing;
use crate::import::damage::Damage;
use crate::level::Level;
use crate::level::rules::{Role, Rule, Rulebook};
use crate::physics::Kind;
use crate::testing::{bounds_of, csv_layer, files, level_among, seeded, tmx, told};

fn world(listing: Value) -> Result<Arc<Level>> {
    let map = tmx([2, 1], "", &csv_layer("collision", "1,0"));
    let coarse = map.replacen("tilewidth=\"16\" tileheight=\"16\"", "tilewidth=\"32\" tileheight=\"32\"", 1);
    let renamed = tmx([2, 1], "", &csv_layer("walls", "0,1"));
    let texts = [
        ("r_1_0.tmx", &map),
        ("r_2_-1.tmx", &map),
        ("r_3_0.tmx.bak", &map),
        ("big.tmx", &coarse),
        ("other/r_1_0.tmx", &renamed),
        ("a.world", &listing.to_string()),
    ];
    level_among(&files(&texts.map(|(name, text)| (name, text.as_str()))), "a.world")
}

fn pattern() -> Value {
    json!({ "regexp": r"r_(\d+)_(-?\d+)\.tmx", "multiplierX": 100, "multiplierY": -50, "offsetX": 7 })
}

#[test]
fn patterns_place_maps_and_an_entry_of_its_own_wins() {
    let maps =
        json!([{ "fileName": "big.tmx", "x": -64, "y": 0 }, { "fileName": "r_1_0.tmx", "x": 0, "y": 0 }]);
    let level = world(json!({ "maps": maps, "patterns": [pattern()] })).unwrap();
    assert_eq!(
        bounds_of(&level, Kind::Solid),
        [[-64.0, 0.0, -32.0, 32.0], [0.0, 0.0, 16.0, 16.0], [207.0, 50.0, 223.0, 66.0]]
    );
    assert!(told(&level, "rooms-overlap").is_none());
}

#[test]
fn every_copy_of_a_map_and_every_map_of_its_name_collides_and_takes_its_rules() {
    let placed = [("r_1_0.tmx", 0), ("r_1_0.tmx", 32), ("other/r_1_0.tmx", 64)];
    let maps = placed.map(|(name, x)| json!({ "fileName": name, "x": x }));
    let level = world(json!({ "maps": maps })).unwrap();
    let cells = [[0.0, 0.0, 16.0, 16.0], [32.0, 0.0, 48.0, 16.0], [80.0, 0.0, 96.0, 16.0]];
    assert_eq!(bounds_of(&level, Kind::Solid), cells);

    let rules = vec![Rule { map: Some("r_1_0.tmx".into()), ..Rule::new(Role::OneWay) }];
    let ruled = level.with_rulebook(Rulebook { rules, ..Rulebook::default() }).unwrap();
    assert_eq!(bounds_of(&ruled, Kind::OneWay), cells);
}

#[test]
fn overlapping_and_missing_maps_are_named() {
    let maps = ["big.tmx", "r_1_0.tmx", "gone.tmx", "a.world"].map(|name| json!({ "fileName": name }));
    let level = world(json!({ "maps": maps })).unwrap();
    let overlap = told(&level, "rooms-overlap").unwrap();
    assert!(overlap.contains("`big.tmx`") && overlap.contains("`r_1_0.tmx`"), "{overlap}");
    assert!(told(&level, "missing-file").unwrap().contains("`gone.tmx`"));
    assert_eq!(level.file.map.rooms.len(), 2, "a world that lists itself is no cycle");
}

#[test]
fn a_pattern_that_cannot_be_used_is_an_error() {
    for (regexp, cause) in
        [("(", "cannot be used"), (r"r_(\d+)", "exactly two captures"), ("x(a)(b)", "match none")]
    {
        let error = world(json!({ "patterns": [{ "regexp": regexp }] })).err().unwrap().to_string();
        assert!(error.starts_with("a.world") && error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_damaged_world_never_panics(name in prop::sample::select(&["keep.world", "gate.tmj"][..]), damage in Damage::any()) {
        fuzzing::exercise(&damage.done_to(&format!("keep/{name}")), "keep/keep.world");
    }
}
