use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::diagnostic::Result;
use crate::fuzzing;
use crate::import::damage::Damage;
use crate::level::Level;
use crate::level::rules::{Role, Rule, Rulebook};
use crate::physics::Kind;
use crate::testing::{bounds_of, demo, end_of, files, level_among, play, seeded, told};

fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

fn layer(kind: &str, rest: Value) -> Value {
    with(
        json!({ "__identifier": kind, "__type": kind, "__cWid": 3, "__cHei": 1, "__gridSize": 16, "layerDefUid": 1, "__tilesetDefUid": 2 }),
        rest,
    )
}

fn values(cells: [u32; 3]) -> Value {
    layer("IntGrid", json!({ "intGridCsv": cells }))
}

fn level(name: &str, layers: &[Value], rest: Value) -> Value {
    with(json!({ "identifier": name, "pxWid": 48, "pxHei": 16, "layerInstances": layers }), rest)
}

/// The values are listed out of order, and tile 5 is tagged.
fn project(levels: &[Value], rest: Value) -> Value {
    let named = [(3, "ladder"), (1, "stone"), (2, "water")]
        .map(|(value, name)| json!({ "value": value, "identifier": name }));
    let tags =
        json!([{ "enumValueId": "Spikes", "tileIds": [5] }, { "enumValueId": "Solid", "tileIds": [6] }]);
    let tileset = json!({ "uid": 2, "identifier": "T", "relPath": "t.png", "pxWid": 64, "pxHei": 64, "tileGridSize": 16, "enumTags": tags });
    let defs = json!({ "layers": [{ "uid": 1, "intGridValues": named }], "tilesets": [tileset] });
    with(json!({ "defs": defs, "worldLayout": "Free", "levels": levels }), rest)
}

fn opened(project: &Value, address: &str) -> Result<Arc<Level>> {
    level_among(&files(&[("a.ldtk", &project.to_string())]), address)
}

fn of_layers(layers: &[Value]) -> Result<Arc<Level>> {
    opened(&project(&[level("One", layers, json!({}))], json!({})), "a.ldtk")
}

fn two_levels(second: Value, rest: Value) -> Value {
    project(
        &[level("One", &[values([1, 0, 0])], json!({})), level("Two", &[values([0, 1, 0])], second)],
        rest,
    )
}

#[test]
fn values_are_looked_up_by_number_and_ruled_by_name_or_number() {
    let level = of_layers(&[values([1, 2, 3])]).unwrap();
    assert_eq!(bounds_of(&level, Kind::Solid), [[0.0, 0.0, 16.0, 16.0]]);
    assert_eq!(bounds_of(&level, Kind::Ladder), [[32.0, 0.0, 48.0, 16.0]]);
    for value in ["2", "Water"] {
        let rules = vec![Rule { value: Some(value.to_owned()), ..Rule::new(Role::Hazard) }];
        let level = level.with_rulebook(Rulebook { rules, ..Rulebook::default() }).unwrap();
        assert_eq!(bounds_of(&level, Kind::Hazard), [[16.0, 0.0, 32.0, 16.0]]);
    }
}

#[test]
fn a_value_is_read_by_its_group_and_a_layer_called_foreground_can_be_the_ground() {
    let defined = [(1, "moss"), (2, "cactus"), (3, "fern")]
        .map(|(value, name)| json!({ "value": value, "identifier": name, "groupUid": value }));
    let groups = [(1, "Solid"), (2, "Hazards"), (3, "Decoration")]
        .map(|(uid, name)| json!({ "uid": uid, "identifier": name }));
    let defs = json!({ "layers": [{ "uid": 1, "intGridValues": defined, "intGridValuesGroups": groups }] });
    let grid = with(values([1, 2, 3]), json!({ "__identifier": "foreground" }));
    let level =
        opened(&project(&[level("One", &[grid], json!({}))], json!({ "defs": defs })), "a.ldtk").unwrap();
    assert_eq!(crate::level::tests::counts(&level), [1, 0, 0, 0, 1]);
}

#[test]
fn the_oldest_files_list_their_cells_one_by_one() {
    let level = of_layers(&[layer("IntGrid", json!({ "intGrid": [{ "coordId": 2, "v": 0 }] }))]).unwrap();
    assert_eq!(bounds_of(&level, Kind::Solid), [[32.0, 0.0, 48.0, 16.0]]);
}

#[test]
fn offsets_move_cells_tiles_and_entities_and_tags_mark_tiles() {
    let offset = json!({ "__pxTotalOffsetX": 3, "__pxTotalOffsetY": -20 });
    let tiles = json!([{ "px": [16, 0], "t": 5 }, { "px": [32, 0], "t": 6 }, { "px": [0, 0], "t": 7 }]);
    let coin =
        json!({ "__identifier": "Coin", "px": [20, 10], "__pivot": [0.5, 1], "width": 8, "height": 6 });
    let layers = [
        layer("Entities", json!({ "entityInstances": [coin] })),
        layer("Tiles", json!({ "gridTiles": tiles })),
        values([1, 0, 0]),
    ];
    let level = of_layers(&layers.map(|layer| with(layer, offset.clone()))).unwrap();
    assert_eq!(bounds_of(&level, Kind::Solid), [[3.0, -20.0, 19.0, -4.0], [35.0, -20.0, 51.0, -4.0]]);
    assert_eq!(bounds_of(&level, Kind::Hazard), [[19.0, -20.0, 35.0, -4.0]]);
    assert_eq!(bounds_of(&level, Kind::Pickup), [[19.0, -16.0, 27.0, -10.0]]);
}

#[test]
fn fields_become_properties_and_points_count_cells() {
    let fields = json!([{ "__identifier": "to", "__value": { "cx": 2, "cy": 1 } }, { "__identifier": "life", "__value": 3 }, { "__identifier": "none", "__value": null }]);
    let mob = json!({ "__identifier": "Mob", "px": [0, 0], "fieldInstances": fields });
    let level = of_layers(&[layer("Entities", json!({ "entityInstances": [mob] }))]).unwrap();
    let properties = &level.file.map.layers[0].objects()[0].properties;
    let written: Vec<_> = properties.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(written, ["life=3", "to={x: 40, y: 24}"]);
}

#[test]
fn each_layout_places_its_levels_and_a_named_level_is_in_its_own_coordinates() {
    let far = json!({ "worldX": 96, "worldY": -32 });
    for (layout, corner) in [
        ("Free", [112.0, -32.0]),
        ("GridVania", [112.0, -32.0]),
        ("LinearHorizontal", [64.0, 0.0]),
        ("LinearVertical", [16.0, 16.0]),
    ] {
        let project = two_levels(far.clone(), json!({ "worldLayout": layout }));
        assert_eq!(bounds_of(&opened(&project, "a.ldtk").unwrap(), Kind::Solid)[1][..2], corner, "{layout}");
        assert_eq!(
            bounds_of(&opened(&project, "a.ldtk#two").unwrap(), Kind::Solid),
            [[16.0, 0.0, 32.0, 16.0]]
        );
    }
}

#[test]
fn rooms_that_overlap_are_named_and_other_depths_are_moved_apart() {
    let at_depth =
        |depth: i32| opened(&two_levels(json!({ "worldDepth": depth }), json!({})), "a.ldtk").unwrap();
    for level in [at_depth(0), at_depth(1)] {
        let message = told(&level, "rooms-overlap").unwrap();
        assert!(message.contains("`One`") && message.contains("`Two`"), "{message}");
    }
    assert_eq!(bounds_of(&at_depth(0), Kind::Solid)[1][0], 16.0);
    assert!(bounds_of(&at_depth(1), Kind::Solid)[1][0] > 700.0);
}

#[test]
fn several_worlds_open_at_the_first_or_by_name() {
    let world = |name: &str, cells| json!({ "identifier": name, "worldLayout": "LinearVertical", "levels": [level("A", &[values(cells)], json!({})), level("B", &[], json!({}))] });
    let project = project(&[], json!({ "worlds": [world("Day", [1, 0, 0]), world("Night", [1, 1, 1])] }));
    let count = |address: &str| opened(&project, address).unwrap().cell_counts()[&Kind::Solid];
    assert_eq!(["a.ldtk", "a.ldtk#Night", "a.ldtk#A", "a.ldtk#Night/A"].map(count), [1, 3, 1, 3]);
    assert!(opened(&project, "a.ldtk#Nihgt").err().unwrap().message.contains("`Night`"));
}

#[test]
fn external_levels_are_found_from_the_project_and_a_missing_one_is_left_out() {
    let stub = |name: &str| {
        level(name, &[], json!({ "layerInstances": null, "externalRelPath": format!("a/{name}.ldtkl") }))
    };
    let project =
        project(&[stub("One"), stub("Two")], json!({ "worldLayout": "LinearHorizontal" })).to_string();
    let files = files(&[
        ("a.ldtk", &project),
        ("a/One.ldtkl", &level("One", &[values([1, 1, 0])], json!({})).to_string()),
    ]);
    let world = level_among(&files, "a.ldtk").unwrap();
    assert_eq!(world.cell_counts()[&Kind::Solid], 2);
    assert!(told(&world, "missing-file").unwrap().contains("a/Two.ldtkl"));
    assert!(level_among(&files, "a.ldtk#Two").is_err());
    assert!(level_among(&files, "a/One.ldtkl").err().unwrap().message.contains("open the .ldtk file"));
}

#[test]
fn short_data_and_huge_counts_name_the_layer() {
    let error = |changes: Value| of_layers(&[with(values([1, 1, 1]), changes)]).err().unwrap().to_string();
    assert_eq!(
        error(json!({ "__cWid": 4 })),
        "a.ldtk: level `One`, layer `IntGrid`: `intGridCsv` has 3 values, and 4×1 cells need 4"
    );
    assert!(
        error(json!({ "__cWid": 4_000_000_000_u32, "__cHei": 4_000_000_000_u32 })).contains("the limit is")
    );
    assert!(error(json!({ "__gridSize": 0 })).contains("`__gridSize` is 0"));
}

#[test]
fn the_body_walks_from_room_to_room() {
    let path = play(&demo("caverns"), "robust", [340.0, 124.0], "60 right");
    assert_eq!(end_of(&path).map(f32::round), [440.0, 124.0]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_project_never_panics(damage in Damage::any()) {
        fuzzing::exercise(&damage.done_to("caverns.ldtk"), "caverns.ldtk");
    }
}

#[test]
fn point_fields_are_paths_and_references_are_links_across_levels() {
    let entity = |class: &str, iid: &str, field: &str, value: Value| {
        let fields = json!([{ "__identifier": field, "__type": "", "__value": value }]);
        json!({ "__identifier": class, "iid": iid, "px": [16, 0], "__pivot": [0, 0], "width": 32, "height": 8, "fieldInstances": fields })
    };
    let room = |name: &str, x: i32, entities: Value| {
        level(
            name,
            &[layer("Entities", json!({ "entityInstances": entities })), values([1, 1, 1])],
            json!({ "worldX": x }),
        )
    };
    let first = json!([
        entity("MovingPlatform", "p", "points", json!([{ "cx": 4, "cy": 0 }])),
        entity("Teleport", "a", "destination", json!({ "entityIid": "b" }))
    ]);
    let project = project(
        &[room("A", 0, first), room("B", 480, json!([entity("Pad", "b", "note", json!(""))]))],
        json!({}),
    );
    assert_eq!(
        crate::testing::deeds_of(&opened(&project, "a.ldtk").unwrap()),
        ["solid: travels 96 px every 2 s", "trigger: leads to (512, 8)"]
    );
    assert!(told(&opened(&project, "a.ldtk#A").unwrap(), "link-leaves-level").is_some());
}
