use super::{counts, object_layer, shaped};
use crate::physics::Kind;
use crate::testing::{csv_layer, level, marked, tmx};

const BOX: &str = r#"<object width="8" height="8"/>"#;

/// The counts of a 4×1 map.
fn counted(tiles: &str, layers: &[(&str, &str)]) -> Vec<usize> {
    counts(&level(&tmx(
        [4, 1],
        tiles,
        &layers.iter().map(|(name, cells)| csv_layer(name, cells)).collect::<String>(),
    )))
}

fn object_kinds(layer: &str, objects: &str) -> Vec<Option<Kind>> {
    let level = level(&tmx([4, 4], "", &object_layer(layer, objects)));
    level.rulings[0].objects.iter().map(|ruling| ruling.kinds.iter().next()).collect()
}

#[test]
fn tiles_are_marked_by_property_or_class_in_any_spelling() {
    let marks = [
        (0, &["solid", "Collides", "collidable", "COLLISION", "collider", "blocked"][..]),
        (1, &["unisolid", "oneway", "one_way", "One Way"]),
        (3, &["ladder"]),
        (4, &["hazard", "spike", "isSpike", "isLethal"]),
    ];
    let only = |kind: usize| (0..5).map(|at| usize::from(at == kind)).collect::<Vec<_>>();
    for (kind, name) in marks.iter().flat_map(|(kind, names)| names.iter().map(move |name| (*kind, name))) {
        for value in ["true", "True", "1", ""] {
            assert_eq!(
                counted(&marked(0, name, value), &[("main", "1,0,0,0")]),
                only(kind),
                "{name}={value}"
            );
        }
    }
    for (kind, class) in [(0, "solid"), (0, "Wall"), (1, "platform"), (1, "OneWayPlatform"), (4, "Hazard")] {
        assert_eq!(
            counted(&format!(r#"<tile id="0" class="{class}"/>"#), &[("main", "1,0,0,0")]),
            only(kind),
            "{class}"
        );
        assert_eq!(counted(&marked(0, "type", class), &[("main", "1,0,0,0")]), only(kind), "type={class}");
    }
}

#[test]
fn a_layer_is_solid_by_its_name() {
    for name in [
        "collision",
        "Collisions",
        "Platforms",
        "walls",
        "Ground",
        "terrain",
        "solid",
        "collision_layer",
        "GroundLayer 2",
    ] {
        assert_eq!(
            counted("", &[("art", "1,1,1,1"), (name, "1,2,0,0"), ("bg_walls", "1,1,1,0")])[0],
            2,
            "{name}"
        );
    }
    assert_eq!(
        counted(
            "",
            &[("ground", "1,0,0,0"), ("Ladders", "0,1,0,0"), ("lava", "0,0,1,1"), ("Coins", "0,1,1,0")]
        ),
        [1, 0, 0, 1, 2]
    );
}

#[test]
fn a_layer_is_solid_by_its_property_or_by_the_lack_of_nocollide() {
    let with = |name: &str, property: &str, cells: &str| {
        csv_layer(name, cells).replace(
            "<data",
            &format!(r#"<properties><property name="{property}" value="true"/></properties><data"#),
        )
    };
    assert_eq!(
        counts(&level(&tmx([2, 1], "", &(csv_layer("a", "1,1") + &with("b", "collidable", "0,1")))))[0],
        1
    );
    assert_eq!(
        counts(&level(&tmx([2, 1], "", &(with("a", "nocollide", "1,1") + &csv_layer("b", "0,1")))))[0],
        1
    );
}

#[test]
fn the_most_specific_evidence_wins() {
    assert_eq!(
        counted(&marked(0, "solid", "true"), &[("ground", "1,2,2,0")])[0],
        1,
        "only where it is marked"
    );
    assert_eq!(
        counted(&marked(1, "collides", "false"), &[("ground", "1,2,2,1")])[0],
        2,
        "an explicit false wins"
    );
    assert_eq!(
        counted(&marked(0, "solid", "true"), &[("Background", "1,1,1,1"), ("main", "1,0,0,0")])[0],
        1,
        "a backdrop is left out"
    );
    assert_eq!(
        counted(&(marked(1, "ladder", "true") + &marked(2, "spike", "true")), &[("ground", "1,2,3,0")]),
        [1, 0, 0, 1, 1]
    );
}

#[test]
fn names_mislead() {
    assert_eq!(counted("", &[("background", "1,1,0,0")])[0], 2, "the only layer is the ground");
    assert_eq!(
        counted(&marked(0, "solid", "true"), &[("background", "1,2,0,0"), ("clouds", "2,2,2,2")])[0],
        1
    );
    let hidden = csv_layer("collision", "1,0").replace("<layer ", r#"<layer visible="0" "#);
    assert_eq!(
        counts(&level(&tmx([2, 1], "", &(csv_layer("art", "1,1") + &hidden))))[0],
        1,
        "hidden says nothing"
    );
}

#[test]
fn a_shape_alone_is_solid_only_where_nothing_else_marks_the_ground() {
    assert_eq!(counted(&shaped(0, BOX), &[("tiles", "1,1,2,0")])[0], 2);
    assert_eq!(
        counted(&shaped(0, &BOX.replace("/>", r#" name="collision"/>"#)), &[("tiles", "1,1,2,0")])[0],
        2
    );
    assert_eq!(counted(&(shaped(0, BOX) + &marked(1, "solid", "true")), &[("tiles", "1,1,2,0")])[0], 1);
    assert_eq!(counted(&shaped(0, BOX), &[("Platforms", "2,2,0,0"), ("things", "0,1,1,1")])[0], 2);
}

#[test]
fn a_few_shapes_refine_the_only_layer_and_a_ramp_among_solid_tiles_is_a_slope() {
    let ramp = shaped(1, r#"<object><polygon points="0,16 16,0 16,16"/></object>"#);
    assert_eq!(counted(&ramp, &[("tiles", "1,1,1,2")]), [3, 0, 1, 0, 0]);
    assert_eq!(counted(&(ramp + &marked(0, "solid", "true")), &[("tiles", "1,1,3,2")]), [2, 0, 1, 0, 0]);
}

#[test]
fn the_only_layer_is_art_where_it_fills_the_map_beside_a_collision_layer() {
    let layers = csv_layer("Tile Layer 1", "1,1,1,1")
        + &object_layer("collision", r#"<object y="40" width="32" height="8"/>"#);
    assert_eq!(counts(&level(&tmx([2, 2], "", &layers)))[0], 0);
}

#[test]
fn a_tile_can_be_solid_and_a_hazard_and_is_counted_once_across_layers() {
    let both = r#"<tile id="0"><properties><property name="collides" value="true"/><property name="isSpike" value="true"/></properties></tile>"#;
    assert_eq!(counted(both, &[("a", "1,1,0,0"), ("b", "0,1,1,0")]), [3, 0, 0, 0, 3]);
}

#[test]
fn terrain_that_a_collision_layer_traces_is_only_art() {
    let traced: String =
        (0..3).map(|at| format!(r#"<object x="{}" width="16" height="16"/>"#, at * 16)).collect();
    let solid_cells = |objects: &str| {
        counts(&level(&tmx(
            [4, 1],
            "",
            &(csv_layer("ground", "1,1,1,1") + &object_layer("collisions", objects)),
        )))[0]
    };
    assert_eq!([solid_cells(&traced), solid_cells(r#"<object y="-40" width="8" height="8"/>"#)], [0, 4]);
}

#[test]
fn with_no_evidence_a_layer_is_guessed_and_the_guess_is_a_warning() {
    let level =
        level(&tmx([2, 2], "", &(csv_layer("Layer 1", "1,1,1,1") + &csv_layer("Layer 2", "1,1,0,0"))));
    assert_eq!((counts(&level)[0], level.diagnostics()[0].code), (2, "guessed-collision"));
}

#[test]
fn objects_are_classed_by_layer_class_and_name() {
    let named = |attributes: &str| format!(r#"<object {attributes} width="8" height="8"/>"#);
    let line = |points: &str| format!(r#"<object><polyline points="{points}"/></object>"#);
    let on_collision = [
        BOX.to_owned(),
        named(r#"type="platform""#),
        line("0,0 20,30"),
        line("0,0 10,30"),
        "<object/>".into(),
        named(r#"name="patrol path""#),
    ];
    assert_eq!(
        object_kinds("Collision", &on_collision.concat()),
        [Some(Kind::Solid), Some(Kind::OneWay), Some(Kind::OneWay), Some(Kind::Solid), None, None]
    );
    let elsewhere = [
        r#"class="Climbable""#,
        r#"name="KillZone""#,
        r#"name="gem""#,
        r#"type="exit""#,
        r#"name="skill shop""#,
        "",
    ]
    .map(named);
    assert_eq!(
        object_kinds("things", &elsewhere.concat()),
        [
            Some(Kind::Ladder),
            Some(Kind::Hazard),
            Some(Kind::Pickup),
            Some(Kind::Exit),
            Some(Kind::Trigger),
            None
        ]
    );
    let marked = r#"<object width="8" height="8"><properties><property name="bodyType" value="static"/></properties></object>"#;
    assert_eq!(object_kinds("things", marked), [Some(Kind::Solid)]);
}
