use base64::Engine;

use super::*;
use crate::physics::Kind;
use crate::testing::bounds_of;

/// Tile 0:0 is a square, 1:0 a sliver at the top left, 2:0 is one-way, and 3:0 is only on physics layer 2.
const TILE_SET: &str = r#"[ext_resource type="Texture2D" path="res://t.png" id="art"]
[sub_resource type="TileSetAtlasSource" id="atlas"]
texture = ExtResource("art")
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)
0:0/1 = 1
1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, -2, -8, -2, -6, -8, -6)
1:0/1/flip_h = true
1:0/1/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, -2, -8, -2, -6, -8, -6)
2:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)
2:0/0/physics_layer_0/polygon_0/one_way = true
3:0/0/physics_layer_1/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)
[sub_resource type="TileSet" id="set"]
physics_layer_0/collision_layer = 1
physics_layer_1/collision_layer = 2
sources/7 = SubResource("atlas")
"#;

/// Each is x, y, the atlas column and the alternative.
fn bytes_of(cells: &[[i32; 4]]) -> Vec<u8> {
    let fields = cells.iter().flat_map(|[x, y, column, alternative]| [*x, *y, 7, *column, 0, *alternative]);
    fields.flat_map(|field| (field as u16).to_le_bytes()).collect()
}

fn layer(cells: &[[i32; 4]], properties: &str) -> String {
    let data = base64::engine::general_purpose::STANDARD.encode([vec![0, 0], bytes_of(cells)].concat());
    format!(
        "[node name=\"Tiles\" type=\"TileMapLayer\" parent=\".\"]\ntile_set = SubResource(\"set\")\ntile_map_data = PackedByteArray(\"{data}\")\n{properties}\n"
    )
}

fn solids(cells: &[[i32; 4]], properties: &str) -> Vec<[f32; 4]> {
    bounds_of(&level_of(TILE_SET, &layer(cells, properties)), Kind::Solid)
}

#[test]
fn the_three_ways_to_store_cells_read_alike() {
    let cells = [[-2, -1, 0, 0], [300, 4, 0, 0]];
    let listed = |numbers: Vec<i32>| numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(", ");
    let bytes = bytes_of(&cells);
    let decimal = listed(bytes.iter().map(|byte| i32::from(*byte)).collect());
    let integers = listed(bytes.as_chunks().0.iter().map(|four| i32::from_le_bytes(*four)).collect());
    let nodes = [
        layer(&cells, ""),
        layer(&[], &format!("tile_map_data = PackedByteArray(0, 0, {decimal})")),
        format!(
            "[node name=\"Tiles\" type=\"TileMap\" parent=\".\"]\ntile_set = SubResource(\"set\")\nformat = 2\nlayer_3/tile_data = PackedInt32Array({integers})\n"
        ),
    ];
    for node in nodes {
        let found = bounds_of(&level_of(TILE_SET, &node), Kind::Solid);
        assert_eq!(found, [[-32.0, -16.0, -16.0, 0.0], [4800.0, 64.0, 4816.0, 80.0]], "{node}");
    }
}

#[test]
fn a_cells_flags_turn_its_polygons_transposing_first() {
    let expected = [
        (0x0000, [0.0, 0.0, 6.0, 2.0]),
        (0x1000, [10.0, 0.0, 16.0, 2.0]),
        (0x2000, [0.0, 14.0, 6.0, 16.0]),
        (0x4000, [0.0, 0.0, 2.0, 6.0]),
        (0x5000, [14.0, 0.0, 16.0, 6.0]),
        (0x6000, [0.0, 10.0, 2.0, 16.0]),
        (0x7000, [14.0, 10.0, 16.0, 16.0]),
    ];
    for (flags, bounds) in expected {
        assert_eq!(solids(&[[0, 0, 1, flags]], ""), [bounds], "{flags:x}");
        assert_eq!(
            solids(&[[0, 0, 1, flags + 1]], ""),
            [bounds],
            "an alternative's own flip turns only its picture"
        );
    }
}

#[test]
fn what_godot_gives_no_collision_has_none() {
    assert!(solids(&[[0, 0, 0, 1]], "").is_empty(), "an alternative inherits no polygon");
    assert!(solids(&[[0, 0, 9, 0]], "").is_empty(), "an absent tile is empty");
    assert!(solids(&[[0, 0, 0, 0]], "collision_enabled = false").is_empty());
    assert!(solids(&[[0, 0, 0, 0]], "enabled = false").is_empty());
    assert_eq!(solids(&[[0, 0, 0, 0]], "visible = false").len(), 1);
}

#[test]
fn a_layer_is_moved_scaled_and_turned_with_its_node() {
    let cell = [[1, 0, 0, 0]];
    assert_eq!(solids(&cell, "position = Vector2(2, 0)\nscale = Vector2(3, 3)"), [[50.0, 0.0, 98.0, 48.0]]);
    assert_eq!(solids(&cell, "rotation = 1.5708"), [[-16.0, 16.0, 0.0, 32.0]]);
    assert_eq!(solids(&cell, "scale = Vector2(-1, 1)"), [[-32.0, 0.0, -16.0, 16.0]]);
}

#[test]
fn tiles_block_only_on_the_players_mask() {
    let count = |mask: u32| {
        let player = square(
            "Player",
            "CharacterBody2D",
            ".",
            &format!("position = Vector2(0, -99)\ncollision_mask = {mask}"),
        );
        let level = level_of(
            TILE_SET,
            &(layer(&[[0, 0, 0, 0], [1, 0, 3, 0], [2, 0, 3, 0], [3, 0, 2, 0x2000]], "") + &player),
        );
        [Kind::Solid, Kind::OneWay].map(|kind| level.cell_counts()[&kind])
    };
    assert_eq!([1, 2, 3].map(count), [[1, 1], [2, 0], [3, 1]]);
}

#[test]
fn a_scene_tile_is_put_at_the_middle_of_its_cell() {
    let resources = external("coin", "res://coin.tscn")
        + "[sub_resource type=\"TileSetScenesCollectionSource\" id=\"scenes\"]\nscenes/4/scene = ExtResource(\"coin\")\n\
           [sub_resource type=\"TileSet\" id=\"set\"]\ntile_size = Vector2i(40, 40)\nsources/7 = SubResource(\"scenes\")\n";
    let text = scene(&resources, &layer(&[[2, 1, 0, 4]], ""));
    let level = opened(&[("a.tscn", &text), ("coin.tscn", &piece("", "Coin", "Area2D", ""))]).unwrap();
    assert_eq!(bounds_of(&level, Kind::Pickup), [[90.0, 50.0, 110.0, 70.0]]);
}

#[test]
fn cells_that_are_cut_short_are_an_error_at_their_line() {
    let text = scene(TILE_SET, &layer(&[], "tile_map_data = PackedByteArray(0, 0, 1, 0, 2)"));
    let error = opened(&[("a.tscn", &text)]).err().unwrap().to_string();
    assert_eq!(
        error,
        "a.tscn: line 22: `tile_map_data` ends within a cell: it has 0 whole cells and 3 bytes more"
    );
}
