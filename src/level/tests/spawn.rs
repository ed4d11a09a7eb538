use serde_json::json;

use super::{object_layer, shaped};
use crate::level::Level;
use crate::testing::{csv_layer, drawn, drawn_at, level, overrides, tmx};

/// The player's corner and size.
fn start(level: &Level) -> [[f32; 2]; 2] {
    let player = level.world().bodies()[0];
    [player.position.to_array(), player.collider.size().to_array()]
}

fn with_objects(objects: &str) -> [[f32; 2]; 2] {
    start(&level(&tmx(
        [8, 8],
        &shaped(0, r#"<object x="3" y="2" width="10" height="14"/>"#),
        &object_layer("things", objects),
    )))
}

#[test]
fn a_point_is_the_feet_a_rectangle_the_box_and_a_tile_gives_its_shape() {
    assert_eq!(
        with_objects(r#"<object name="Spawn Point" x="40" y="50"><point/></object>"#),
        [[34.0, 36.0], [12.0, 14.0]]
    );
    assert_eq!(
        with_objects(r#"<object name="hero" x="40" y="50" width="9" height="21"/>"#),
        [[40.0, 50.0], [9.0, 21.0]]
    );
    assert_eq!(
        with_objects(r#"<object name="player" gid="1" x="40" y="50"/>"#),
        [[43.0, 36.0], [10.0, 14.0]]
    );
}

#[test]
fn class_and_type_give_the_same_spawn_and_the_more_specific_name_wins() {
    let spawn = |key: &str| {
        with_objects(&format!(r#"<object name="spawn" x="1" y="1"/><object {key}="Player" x="40" y="50"/>"#))
    };
    assert_eq!([spawn("type")[0], spawn("class")[0]], [[34.0, 36.0]; 2]);
}

#[test]
fn a_spawn_sunk_in_the_ground_is_lifted_and_says_so() {
    let layers =
        csv_layer("ground", "0,0,1") + &object_layer("things", r#"<object name="player" x="8" y="35"/>"#);
    let level = level(&tmx([1, 3], "", &layers));
    assert_eq!(
        (start(&level)[0], level.start(&level.defaults).1.unwrap().code),
        ([2.0, 18.0], "spawn-lifted")
    );
}

#[test]
fn with_no_spawn_the_body_starts_on_open_ground_inside_the_level() {
    let level = drawn(&["..........", "##########", "#.#......#", "#.#^.....#", "##########", "#........#"]);
    assert_eq!(start(&level)[0], [18.0, 2.0], "the roof is the roomiest place when there is room above it");
    let level = drawn(&["##########", "#.#......#", "#.#^.....#", "##########"]);
    assert_eq!(start(&level)[0], [82.0, 34.0], "not in the pocket, on the spikes or outside");
    assert_eq!(level.diagnostics()[0].code, "no-spawn");
}

#[test]
fn free_ground_is_found_at_any_height_within_a_cell() {
    for top in 176..=192 {
        let level = drawn_at(
            &["........"; 16],
            [16, 16],
            [0, 0],
            json!([{ "x": 10, "y": top, "width": 100, "height": 16 }]),
        );
        assert_eq!(start(&level)[0][1], top as f32 - 14.0);
    }
}

#[test]
fn only_unset_lengths_and_speeds_scale_with_the_level() {
    let large = drawn_at(&[".", "#"], [128, 128], [0, 0], json!([]));
    let settings = large.settings_with(&overrides("run_speed=100"));
    assert_eq!(
        (settings.gravity, settings.body_height, settings.run_speed, settings.tolerance),
        (7840.0, 112.0, 100.0, 0.001)
    );
    assert_eq!(large.settings_with(&overrides("classic")).gravity, 980.0);
    assert_eq!(drawn_at(&[".", "#"], [8, 8], [0, 0], json!([])).defaults.jump_speed, 200.0);
    let tall_player =
        drawn_at(&["."], [16, 16], [0, 0], json!([{ "name": "player", "width": 20, "height": 64 }]));
    assert_eq!(tall_player.defaults.jump_speed, 800.0);
}
