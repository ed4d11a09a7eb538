use super::*;
use crate::physics::{Kind, Side};
use crate::testing::{bounds_of, told};

fn body_with(shape: &str, properties: &str, holder: &str) -> Arc<Level> {
    let resource = format!("[sub_resource type=\"{shape}Shape2D\" id=\"it\"]\n{properties}\n");
    let nodes = format!(
        "[node name=\"Body\" type=\"StaticBody2D\" parent=\".\"]\nposition = Vector2(100, 0)\n\
         [node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Body\"]\nshape = SubResource(\"it\")\n{holder}\n"
    );
    level_of(&resource, &nodes)
}

#[test]
fn every_shape_has_godots_defaults_and_meaning() {
    let cases = [
        ("Rectangle", "", [90.0, -10.0, 110.0, 10.0]),
        ("Rectangle", "size = Vector2(8, 4)", [96.0, -2.0, 104.0, 2.0]),
        ("Circle", "", [90.0, -10.0, 110.0, 10.0]),
        ("Capsule", "", [90.0, -15.0, 110.0, 15.0]),
        ("Capsule", "radius = 4.0\nheight = 50.0", [96.0, -25.0, 104.0, 25.0]),
        ("Segment", "b = Vector2(30, 5)", [100.0, 0.0, 130.0, 5.0]),
        ("SeparationRay", "length = 7.0", [100.0, 0.0, 100.0, 7.0]),
        ("ConvexPolygon", "points = PackedVector2Array(0, 0, 9, 0, 0, 6)", [100.0, 0.0, 109.0, 6.0]),
        ("ConcavePolygon", "segments = PackedVector2Array(0, 0, 9, 3)", [100.0, 0.0, 109.0, 3.0]),
    ];
    for (shape, properties, bounds) in cases {
        assert_eq!(bounds_of(&body_with(shape, properties, ""), Kind::Solid), [bounds], "{shape}");
    }
    assert!(bounds_of(&body_with("Circle", "", "disabled = true"), Kind::Solid).is_empty());
    let [floor] = bounds_of(&body_with("WorldBoundary", "distance = -30.0", ""), Kind::Solid)[..] else {
        panic!()
    };
    assert!(floor[1] == 30.0 && floor[3] > 200.0 && floor[0] < -100.0 && floor[2] > 200.0, "{floor:?}");
}

#[test]
fn one_way_turns_with_the_shape() {
    for (rotation, side) in
        [("0.0", Side::Top), ("1.5708", Side::Right), ("-1.5708", Side::Left), ("3.14159", Side::Bottom)]
    {
        let level = body_with("Rectangle", "", &format!("one_way_collision = true\nrotation = {rotation}"));
        let piece = level.terrain.layers.iter().flat_map(|layer| layer.pieces()).next().unwrap();
        assert_eq!((piece.kinds, piece.side), (Kind::OneWay.into(), side));
    }
}

#[test]
fn transforms_chain_until_something_breaks_the_chain() {
    let under = |middle: &str, properties: &str| {
        let above = format!(
            "[node name=\"A\" type=\"Node2D\" parent=\".\"]\nposition = Vector2(100, 0)\nrotation = 1.5708\nscale = Vector2(2, 1)\n\
             [node name=\"B\" type=\"{middle}\" parent=\"A\"]\n"
        );
        let body = square("C", "StaticBody2D", "A/B", &format!("position = Vector2(10, 0)\n{properties}"));
        bounds_of(&level_of("", &(above + &body)), Kind::Solid)
    };
    assert_eq!(under("Node2D", ""), [[90.0, 0.0, 110.0, 40.0]]);
    for found in [under("Node", ""), under("CanvasLayer", ""), under("Node2D", "top_level = true")] {
        assert_eq!(found, [[0.0, -10.0, 20.0, 10.0]]);
    }
}

#[test]
fn only_a_bodys_own_children_are_its_shapes() {
    let nodes = "[node name=\"Body\" type=\"StaticBody2D\" parent=\".\"]\n[node name=\"Between\" type=\"Node2D\" parent=\"Body\"]\n\
                 [node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Body/Between\"]\nshape = SubResource(\"square\")\n";
    assert!(bounds_of(&level_of("", nodes), Kind::Solid).is_empty());
}

#[test]
fn an_instance_replaces_its_roots_properties_and_can_be_edited_and_inherited() {
    let block = piece("", "Block", "StaticBody2D", "position = Vector2(500, 500)");
    let base = scene(
        &external("block", "block.tscn"),
        "[node name=\"One\" parent=\".\" instance=ExtResource(\"block\")]\nposition = Vector2(10, 10)\n\
         [node name=\"Two\" parent=\".\" instance=ExtResource(\"block\")]\n\
         [node name=\"Later\" parent=\".\" instance_placeholder=\"res://block.tscn\"]\n",
    );
    let heir = format!(
        "{HEADER}{}[node name=\"Heir\" instance=ExtResource(\"base\")]\n[node name=\"Shape\" parent=\"Two\"]\nscale = Vector2(2, 1)\n\
         [node name=\"Gone\" parent=\"Two\"]\n",
        external("base", "res://base.tscn")
    );
    let level = opened(&[("deep/heir.tscn", &heir), ("base.tscn", &base), ("block.tscn", &block)]).unwrap();
    assert_eq!(bounds_of(&level, Kind::Solid), [[0.0, 0.0, 20.0, 20.0], [480.0, 490.0, 520.0, 510.0]]);
    assert!(told(&level, "lost-node").unwrap().contains("`Two/Gone`"));
}

#[test]
fn a_uid_beats_a_stale_path() {
    let with_uid = |uid: &str, x: u32| {
        piece("", "Block", "StaticBody2D", &format!("position = Vector2({x}, 10)"))
            .replace("format=3", &format!("format=3 uid=\"uid://{uid}\""))
    };
    let text = scene(
        "[ext_resource type=\"PackedScene\" uid=\"uid://wanted\" path=\"res://old.tscn\" id=\"1\"]\n",
        "[node name=\"One\" parent=\".\" instance=ExtResource(\"1\")]\n",
    );
    let level = opened(&[
        ("a.tscn", &text),
        ("old.tscn", &with_uid("other", 900)),
        ("new/moved.tscn", &with_uid("wanted", 10)),
    ]);
    assert_eq!(bounds_of(&level.unwrap(), Kind::Solid), [[0.0, 0.0, 20.0, 20.0]]);
}

#[test]
fn areas_never_block_and_are_known_by_their_names() {
    let names =
        [("Spikes", Kind::Hazard), ("Coin3", Kind::Pickup), ("Exit", Kind::Exit), ("Music", Kind::Trigger)];
    for (name, kind) in names {
        let level = level_of("", &square(name, "Area2D", ".", ""));
        assert_eq!(level.terrain.kinds, kind.into(), "{name}");
    }
}

#[test]
fn a_missing_picture_is_a_warning_and_a_placeholder() {
    let sprite = "[node name=\"Art\" type=\"Sprite2D\" parent=\".\"]\ntexture = ExtResource(\"art\")\n";
    let level = level_of(&external("art", "res://gone.png"), sprite);
    assert!(told(&level, "missing-image").unwrap().starts_with("a.tscn: line 2: "));
    assert_eq!(level.file.map.layers[0].objects()[0].pictures().len(), 1);
}
