use std::sync::Arc;

use glam::{IVec2, Vec2, ivec2, vec2};
use proptest::prelude::*;
use serde_json::json;

use super::{Brush, Sketch};
use crate::geom::{Aabb, CellRect};
use crate::level::Level;
use crate::map::Spot;
use crate::physics::Kind;
use crate::sim::Recording;
use crate::testing::{bounds_of, demo, drawn, drawn_at, play, seeded, take, thing, wandering};

const ENGINES: [&str; 7] = ["classic", "robust", "godot", "phaser", "bump", "pixel", "solver=box2d"];
const ROOM: [&str; 6] =
    ["#..........#", "#..........#", "#....--....#", "#.......H..#", "#../#\\..H..#", "############"];
const MARKS: [(char, Option<Brush>); 7] = [
    ('.', None),
    ('#', Some(Brush::Solid)),
    ('-', Some(Brush::OneWay)),
    ('H', Some(Brush::Ladder)),
    ('^', Some(Brush::Hazard)),
    ('/', Some(Brush::SlopeRising)),
    ('\\', Some(Brush::SlopeFalling)),
];

fn under(level: &Arc<Level>, sketch: Sketch) -> Arc<Level> {
    level.with_sketch(Arc::new(sketch)).unwrap()
}

fn listed(level: &Level) -> Vec<String> {
    level.sketch_entries().into_iter().map(|entry| entry.words).collect()
}

fn spot_named(level: &Level, words: &str) -> Spot {
    let layers = level.file.map.layers.iter().enumerate();
    let mut spots = layers.flat_map(|(layer, contents)| {
        (0..contents.objects().len()).map(move |index| Spot::Object { layer, index, shape: None })
    });
    spots.find(|spot| level.object_in_words(*spot).contains(words)).unwrap()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_sketch_plays_as_the_same_change_in_the_file_does(
        strokes in prop::collection::vec((2..11_usize, 1..6_usize, 0..MARKS.len()), 1..8),
        engine in prop::sample::select(&ENGINES[..]),
        seed in 0..1000_u32,
    ) {
        let mut rows: Vec<Vec<char>> = ROOM.iter().map(|row| row.chars().collect()).collect();
        let mut sketched = drawn(&ROOM);
        for (x, y, mark) in strokes {
            rows[y][x] = MARKS[mark].0;
            sketched = under(&sketched, sketched.with_cells_painted(0, [ivec2(x as i32, y as i32)], MARKS[mark].1));
        }
        let rows: Vec<String> = rows.into_iter().map(String::from_iter).collect();
        let edited = drawn_at(&rows, [16, 16], [0, 0], json!([]));
        let keys = wandering(seed, 12);
        let settings = format!("solver=tiles {engine}");
        let path = |level| -> Vec<_> {
            play(level, &settings, [18.0, 60.0], &keys).iter().map(|body| (body.position, body.velocity)).collect()
        };
        prop_assert_eq!(path(&sketched), path(&edited));
        prop_assert!(sketched.sketch.less_what_is_in(&edited).is_empty());
    }
}

#[test]
fn a_ledge_moves_with_its_tiles_and_moving_it_back_leaves_no_sketch() {
    let level = drawn(&ROOM);
    let ledge = CellRect::spanning(ivec2(5, 2), ivec2(6, 2));
    let lowered = under(&level, level.with_cells_moved(0, ledge, IVec2::Y));
    assert_eq!(bounds_of(&lowered, Kind::OneWay), [[80.0, 48.0, 96.0, 64.0], [96.0, 48.0, 112.0, 64.0]]);
    assert_eq!(lowered.tile_at(0, ivec2(5, 3)), level.tile_at(0, ivec2(5, 2)));
    assert_eq!(
        listed(&lowered),
        [
            "erase cells (5, 2) to (6, 2) on layer `main`",
            "paint one-way at cells (5, 3) to (6, 3) on layer `main`, with the tiles that were at cells (5, 2) to (6, 2)"
        ]
    );
    assert!(lowered.with_cells_moved(0, ledge.translated(IVec2::Y), IVec2::NEG_Y).is_empty());
    assert_eq!(
        bounds_of(&level, Kind::OneWay)[0],
        [80.0, 32.0, 96.0, 48.0],
        "the level under it is as it was"
    );
}

#[test]
fn objects_are_moved_resized_removed_and_added() {
    let things = |slab: [f32; 4]| {
        json!([
            thing(slab, json!({ "id": 4, "name": "slab" })),
            thing([90.0, 0.0, 8.0, 8.0], json!({ "id": 5, "name": "rock" }))
        ])
    };
    let level = drawn_at(&["."], [16, 16], [0, 0], things([0.0, 0.0, 32.0, 8.0]));
    let wider = Aabb::new(vec2(8.0, 16.0), vec2(72.0, 24.0));
    let mut sketched = under(&level, level.with_object_placed(spot_named(&level, "slab"), Some(wider)));
    sketched = under(&sketched, sketched.with_object_placed(spot_named(&level, "rock"), None));
    sketched =
        under(&sketched, sketched.with_a_shape(None, Brush::Exit, Aabb::new(Vec2::ZERO, Vec2::splat(4.0))));
    assert_eq!(bounds_of(&sketched, Kind::Solid), [[8.0, 16.0, 72.0, 24.0]]);
    assert_eq!(bounds_of(&sketched, Kind::Exit), [[0.0, 0.0, 4.0, 4.0]]);
    assert_eq!(
        listed(&sketched),
        [
            "resize object 4 `slab` to 64×8 px. X, Y: (0, 0) to (8, 16)",
            "remove object 5 `rock`. X, Y: (90, 0)",
            "add a shape: exit, 4×4 px, with its top left at (0, 0)"
        ]
    );

    let saved = drawn_at(&["."], [16, 16], [0, 0], things([8.0, 16.0, 64.0, 8.0]));
    let reloaded = sketched.with_file(saved.file.clone()).unwrap();
    assert_eq!(listed(&reloaded), listed(&sketched)[1..]);
}

#[test]
fn a_door_leads_to_where_its_target_is_moved() {
    let things = json!([
        thing([0.0, 32.0, 200.0, 8.0], json!({ "id": 1 })),
        thing([40.0, 16.0, 16.0, 16.0], json!({ "id": 2, "class": "door", "teleport": "far" })),
        thing([100.0, 16.0, 16.0, 16.0], json!({ "id": 3, "class": "trigger", "name": "far" })),
    ]);
    let level = drawn_at(&["."], [16, 16], [0, 0], things);
    let far = spot_named(&level, "far");
    let moved = level.file.map.bounds_of(far).unwrap().translated(Vec2::X * 50.0);
    let destination =
        |level: &Level| level.terrain.mechanisms().find_map(|(.., own)| own.teleport).unwrap().feet;
    let sketched = under(&level, level.with_object_placed(far, Some(moved)));
    assert_eq!(destination(&sketched) - destination(&level), Vec2::X * 50.0);
}

#[test]
fn a_recording_holds_its_sketch_and_refuses_a_wild_one() {
    let level = demo("meadow");
    let layer = level.ground_layer_at(Vec2::ZERO).unwrap();
    let mut sketched = under(
        &level,
        level.with_cells_moved(layer, CellRect::spanning(ivec2(5, 18), ivec2(7, 18)), -IVec2::Y),
    );
    sketched = under(&sketched, sketched.with_cells_painted(layer, [ivec2(9, 17)], Some(Brush::SlopeRising)));
    let text = Recording::new(&sketched, &take(&sketched, "", None, "60 right"), None).unwrap().to_text();
    assert_eq!(
        Recording::parse(&text).unwrap().level_on(level.file.clone()).unwrap().sketch,
        sketched.sketch
    );

    let wild = text.replacen("[9, 17]", "[2147483647, 17]", 1).replacen("[5, 17]", "[2000000000, 17]", 1);
    assert!(Recording::parse(&wild).unwrap_err().message.contains("out of range"));
}

#[test]
fn each_editors_things_have_its_own_words_and_their_lines() {
    let line_at = |level: &Level, spot: Spot| {
        let place = level.file.locate(spot).unwrap();
        let text = std::fs::read_to_string(std::path::Path::new("assets").join(place.file)).unwrap();
        text.lines().nth(place.line.unwrap() - 1).unwrap().to_owned()
    };
    let first_cell = |level: &Level| {
        let layer = level.ground_layer_at(Vec2::ZERO).unwrap();
        let (cell, packed) = level.file.map.layers[layer].tiles().unwrap().filled().next().unwrap();
        (Spot::Cell { layer, cell }, level.tile_in_words(level.file.map.resolve(packed).unwrap()))
    };
    let [tiled, ldtk, godot] = ["meadow", "caverns", "ridge"].map(demo);
    assert!(first_cell(&tiled).1.starts_with("tile "));
    assert!(first_cell(&ldtk).1.starts_with("IntGrid value 1, `"));
    assert!(first_cell(&godot).1.starts_with("atlas coords ("));
    assert!(line_at(&godot, first_cell(&godot).0).starts_with("[node name="));
    assert!(line_at(&godot, spot_named(&godot, "Player")).starts_with("[node name=\"Player\""));
    for level in [&tiled, &ldtk] {
        assert!(line_at(level, first_cell(level).0).contains(','));
    }
}

#[test]
fn a_cell_and_an_object_are_found_on_their_lines_in_xml_and_json() {
    let xml = "<map width=\"2\" height=\"2\" tilewidth=\"8\" tileheight=\"8\">\n<layer name=\"a\">\n<data encoding=\"csv\">\n0,0,\n0,1\n</data></layer>\n\
        <group><objectgroup name=\"a\">\n<object id=\"1\"/>\n<object id=\"2\"/></objectgroup></group></map>";
    let json = "{\"orientation\":\"orthogonal\",\"width\":2,\"height\":2,\"tilewidth\":8,\"tileheight\":8,\"layers\":[\n{\"id\":2,\"name\":\"a\",\n\"data\":[\n0,0,\n0,1]},\n\n\
        {\"layers\":[{\"name\":\"a\",\"objects\":[\n{\"id\":1},\n{\"id\":2}]}]}]}";
    for text in [xml, json] {
        let files = crate::testing::files(&[("a.tmx", text)]);
        let file = &crate::testing::level_among(&files, "a.tmx").unwrap().file;
        let spots = [
            Spot::Layer(0),
            Spot::Cell { layer: 0, cell: IVec2::ONE },
            Spot::Object { layer: 1, index: 1, shape: None },
        ];
        let lines =
            spots.map(|spot| (file.importer.locate)(&files, &file.address, &file.map, spot).unwrap().line);
        assert_eq!(lines, [2, 5, 9].map(Some), "{text}");
    }
}

fn scene_with(platform: &str, first_key: &str) -> Arc<Level> {
    let shape = "[sub_resource type=\"RectangleShape2D\" id=\"s\"]\nsize = Vector2(32, 8)";
    let prop = format!(
        r#"[gd_scene format=3]
{shape}
[node name="Prop" type="Node2D"]
[node name="Body" type="StaticBody2D" parent="."]
[node name="Shape" type="CollisionShape2D" parent="Body"]
shape = SubResource("s")
[node name="Area" type="Area2D" parent="."]
[node name="Shape" type="CollisionShape2D" parent="Area"]
shape = SubResource("s")"#
    );
    let scene = format!(
        r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://prop.tscn" id="1"]
{shape}
[sub_resource type="Animation" id="a"]
loop_mode = 2
tracks/0/type = "value"
tracks/0/path = NodePath("Lift:position")
tracks/0/keys = {{ "times": PackedFloat32Array(0, 1), "transitions": PackedFloat32Array(1, 1), "update": 0, "values": [Vector2({first_key}), Vector2(200, 0)] }}
[sub_resource type="AnimationLibrary" id="l"]
_data = {{ "go": SubResource("a") }}
[node name="Level" type="Node2D"]
[node name="Spikes" parent="." instance=ExtResource("1")]
[node name="Lift" type="AnimatableBody2D" parent="."]
position = Vector2({platform})
[node name="Shape" type="CollisionShape2D" parent="Lift"]
shape = SubResource("s")
[node name="Player" type="AnimationPlayer" parent="."]
libraries = {{ "": SubResource("l") }}
autoplay = "go""#
    );
    let files = crate::testing::files(&[
        ("project.godot", "config_version=5"),
        ("prop.tscn", &prop),
        ("a.tscn", &scene),
    ]);
    crate::testing::level_among(&files, "a.tscn").unwrap()
}

fn lowered(level: &Arc<Level>, name: &str) -> Arc<Level> {
    let spot = spot_named(level, name);
    under(
        level,
        level.with_object_placed(
            spot,
            level.file.map.bounds_of(spot).map(|bounds| bounds.translated(Vec2::Y * 32.0)),
        ),
    )
}

#[test]
fn an_instance_moves_as_one_and_is_listed_by_its_own_name() {
    let level = lowered(&scene_with("100, 0", "100, 0"), "Body");
    assert_eq!(level.file.map.bounds_of(spot_named(&level, "Area")).unwrap().center(), Vec2::Y * 32.0);
    let [entry] = &level.sketch_entries()[..] else { panic!("it is one change") };
    assert_eq!(entry.words, "move node `Spikes` by (0, 32)");
    assert!(level.sketch.without(entry).is_empty());
}

#[test]
fn an_animated_platform_is_done_only_once_its_keys_have_moved() {
    let level = lowered(&scene_with("100, 0", "100, 0"), "Lift");
    assert!(level.sketch_entries()[0].words.contains("by (0, 32), and with it the keys"));
    assert!(!level.sketch.less_what_is_in(&scene_with("100, 32", "100, 0")).is_empty());
    assert!(level.sketch.less_what_is_in(&scene_with("100, 32", "100, 32")).is_empty());
}
