use serde_json::{Value, json};

use crate::level::rules::{Rule, Rulebook};
use crate::physics::Kind;
use crate::testing::{
    bounds_of, csv_layer, deeds_of, files, level, level_among, level_with, marked, offsets_at, thing, tmx,
    told, yard, yard_text,
};

const PLATFORM: [f32; 4] = [0.0, -64.0, 48.0, 8.0];
const ELSEWHERE: [f32; 4] = [200.0, -32.0, 16.0, 32.0];

fn ruled(things: &[Value], rules: Value) -> std::sync::Arc<crate::level::Level> {
    level_with(
        &yard_text([-400.0, 400.0], things),
        Rulebook { rules: serde_json::from_value(rules).unwrap(), ..Rulebook::default() },
    )
}

#[test]
fn each_of_our_own_properties_makes_its_mechanism_and_a_kind_that_suits_it() {
    let cases = [
        (json!({ "move_x": 60, "move_y": -80, "speed": 50 }), "solid: travels 200 px every 4 s"),
        (json!({ "moveX": "100", "speed": 50, "oneway": true }), "one-way: travels 200 px every 4 s"),
        (json!({ "move_y": 100, "speed": 50, "class": "spikes" }), "hazard: travels 200 px every 4 s"),
        (json!({ "spring": 600 }), "trigger: springs at 600 px/s"),
        (json!({ "spring": 600, "solid": true }), "solid: springs at 600 px/s"),
        (json!({ "conveyor": -40, "grip": 0.1 }), "solid: conveys at -40 px/s; has a grip of 0.1"),
        (json!({ "teleport": "far" }), "trigger: leads to (208, 0)"),
        (json!({ "teleport": 7, "name": "door" }), "trigger: leads to (208, 0)"),
    ];
    for (properties, expected) in cases {
        let level = yard(&[thing(PLATFORM, properties), thing(ELSEWHERE, json!({ "id": 7, "name": "far" }))]);
        assert_eq!(deeds_of(&level), [expected]);
        let codes: Vec<&str> = level.diagnostics.iter().map(|finding| finding.code).collect();
        assert_eq!(codes, ["no-spawn", "guessed-collision"], "{expected}");
    }
}

#[test]
fn the_defaults_that_a_class_leaves_behind_make_nothing() {
    let level = yard(&[thing(
        PLATFORM,
        json!({ "move_x": 0, "spring": 0, "conveyor": 0, "grip": 1, "teleport": 0, "path": 0, "key": "", "gate": false }),
    )]);
    assert!(!level.terrain.has_mechanisms());
}

#[test]
fn a_polyline_is_followed_there_and_back_and_a_polygon_round_and_neither_collides() {
    let points = json!([[0, 0], [100, 0], [100, -50]]);
    let with = |shape: &str| {
        yard(&[
            thing(PLATFORM, json!({ "path": 9, "speed": 50 })),
            thing([300.0, -200.0, 0.0, 0.0], json!({ "id": 9, "solid": true, shape: points })),
        ])
    };
    assert_eq!(
        offsets_at(&with("polyline"), [0.0, 2.0, 3.0, 4.0, 6.0]),
        [[0.0, 0.0], [100.0, 0.0], [100.0, -50.0], [100.0, 0.0], [0.0, 0.0]]
    );
    assert_eq!(offsets_at(&with("polygon"), [3.0 + 1.118_034]), [[50.0, -25.0]]);
    assert_eq!(bounds_of(&with("polygon"), Kind::Solid).len(), 2);
}

#[test]
fn a_platform_drawn_part_of_the_way_along_its_line_begins_there() {
    let line = thing([-76.0, -60.0, 0.0, 0.0], json!({ "name": "rail", "polyline": [[0, 0], [200, 0]] }));
    let level =
        yard(&[thing(PLATFORM, json!({ "class": "movingplatform", "line": "rail", "speed": 2 })), line]);
    assert_eq!(offsets_at(&level, [0.0, 1.0, 3.0]), [[0.0, 0.0], [100.0, 0.0], [-100.0, 0.0]]);
    assert!(told(&level, "guessed-mechanism").unwrap().contains("in 2 s"));
}

#[test]
fn arcades_boundaries_are_read_with_y_up_at_the_scale_that_they_fit() {
    // From 160 to 176 px above the map's bottom, which at half size is from 80 to 88.
    let lift = thing(
        [0.0, 144.0, 48.0, 16.0],
        json!({ "name": "platform", "change_y": 1, "boundary_bottom": 50, "boundary_top": 148 }),
    );
    assert_eq!(offsets_at(&yard(&[lift]), [1.0, 2.5, 3.0]), [[0.0, -120.0], [0.0, 60.0], [0.0, 0.0]]);
}

#[test]
fn what_looks_like_a_mechanism_and_is_not_understood_is_told_until_a_rule_answers() {
    let suspects = [
        json!({ "name": "Moving Platform" }),
        json!({ "class": "JumpPad" }),
        json!({ "name": "platform", "velocity": "2,0" }),
        json!({ "name": "lift", "change_x": 2 }),
        json!({ "spring": "high", "name": "pad" }),
    ];
    for mut properties in suspects {
        properties["id"] = json!(3);
        let things = [thing(PLATFORM, properties)];
        assert!(told(&yard(&things), "unread-mechanism").is_some(), "{things:?}");
        assert_eq!(
            told(
                &ruled(&things, json!([{ "object": 3, "spring": 500, "move_x": 10, "speed": 5 }])),
                "unread-mechanism"
            ),
            None
        );
    }
    assert_eq!(
        told(
            &yard(&[thing(PLATFORM, json!({ "class": "enemy", "name": "moving robot" }))]),
            "unread-mechanism"
        ),
        None
    );
}

#[test]
fn a_link_to_nothing_is_told() {
    for properties in [
        json!({ "teleport": "nowhere" }),
        json!({ "path": "nowhere", "speed": 5 }),
        json!({ "gate": "nowhere" }),
    ] {
        assert!(told(&yard(&[thing(PLATFORM, properties)]), "broken-link").unwrap().contains("`nowhere`"));
    }
}

#[test]
fn a_key_counts_only_where_something_opens_with_it() {
    let key = thing(ELSEWHERE, json!({ "key": "Red" }));
    assert_eq!(deeds_of(&yard(std::slice::from_ref(&key))), [""; 0]);
    let gate = thing(PLATFORM, json!({ "name": "door", "gate": "red" }));
    assert_eq!(
        deeds_of(&yard(&[key, gate])),
        ["trigger: is the key `Red`", "solid: opens with the key `red`"]
    );
}

#[test]
fn more_keys_than_a_ring_holds_are_refused() {
    let gates: Vec<Value> = (0..33).map(|number| thing(PLATFORM, json!({ "gate": number + 1 }))).collect();
    let refusal = level_among(&files(&[("map", &yard_text([0.0, 16.0], &gates))]), "map").err().unwrap();
    assert_eq!(refusal.code, "over-limit");
}

#[test]
fn a_door_leads_to_another_map_of_its_world_and_is_an_exit_alone() {
    let door = |name: &str, level: &str, to: &str| {
        yard_text(
            [0.0, 640.0],
            &[thing(ELSEWHERE, json!({ "class": "door", "name": name, "level": level, "to": to }))],
        )
    };
    let world = r#"{ "type": "world", "maps": [{ "fileName": "a.tmj", "x": 0, "y": 0 }, { "fileName": "b.tmj", "x": 1000, "y": 0 }] }"#;
    let files = files(&[
        ("a.tmj", &door("main", "b", "main")),
        ("b.tmj", &door("main", "a", "main")),
        ("w.world", world),
    ]);
    let whole = level_among(&files, "w.world").unwrap();
    assert_eq!(
        deeds_of(&whole),
        ["trigger: leads to (1208, 0) when up is pressed", "trigger: leads to (208, 0) when up is pressed"]
    );
    let alone = level_among(&files, "a.tmj").unwrap();
    assert_eq!(bounds_of(&alone, Kind::Exit).len(), 1);
    assert!(told(&alone, "link-leaves-level").unwrap().contains("`b`"));
}

#[test]
fn a_rule_gives_the_same_values_and_wins_over_the_file() {
    let things = [thing(PLATFORM, json!({ "id": 3, "oneway": true, "move_x": 100, "speed": 50 }))];
    assert_eq!(
        deeds_of(&ruled(&things, json!([{ "object": 3, "speed": 100 }]))),
        ["one-way: travels 200 px every 2 s"]
    );
    assert_eq!(deeds_of(&ruled(&things, json!([{ "object": 3, "speed": 0 }]))), [""; 0]);
    assert_eq!(
        deeds_of(&ruled(
            &things,
            json!([{ "kind": "hazard", "object": 3, "path": [[0, 30], [40, 30], [0, 0]] }])
        )),
        ["one-way and hazard: travels 120 px every 2.4 s"]
    );
    assert_eq!(deeds_of(&ruled(&things, json!([{ "kind": "decoration", "object": 3 }]))), [""; 0]);
}

#[test]
fn a_rule_needs_a_kind_or_a_mechanism_and_is_written_as_it_was_read() {
    assert!(serde_json::from_value::<Rule>(json!({ "object": 3 })).unwrap_err().to_string().contains("kind"));
    let written = json!({ "object": 3, "path": [[1.0, 2.0]], "teleport": "far", "gate": "red" });
    assert_eq!(
        serde_json::to_value(serde_json::from_value::<Rule>(written.clone()).unwrap()).unwrap(),
        written
    );
}

#[test]
fn the_cells_of_tiles_that_do_the_same_are_one_mechanism() {
    let tiles = marked(0, "conveyor", "30") + &marked(1, "conveyor", "30");
    let level = level(&tmx([3, 1], &tiles, &csv_layer("main", "1,2,1")));
    assert_eq!(deeds_of(&level), ["solid: conveys at 30 px/s"]);
    assert_eq!(bounds_of(&level, Kind::Solid).len(), 3);
}
