use std::sync::Arc;

use serde_json::{Value, json};

use super::lint;
use crate::diagnostic::{Basis, Severity};
use crate::files::Memory;
use crate::finding::Finding;
use crate::import::LevelAddress;
use crate::level::rules::Rulebook;
use crate::level::{Level, MapFile};
use crate::map::Artwork;
use crate::testing::{demo, drawn_at, overrides};

const PLAYER: &str = r#"{ "name": "player", "x": 16, "y": 0, "width": 12, "height": 14 }"#;

fn with_notes(level: &Level, settings: &str) -> Vec<Finding> {
    lint(level, &Artwork::decode(&level.file.map), &overrides(settings), &Default::default()).unwrap()
}

fn findings(level: &Level, settings: &str) -> Vec<Finding> {
    let mut findings = with_notes(level, settings);
    findings.retain(|finding| finding.diagnostic.severity > Severity::Note);
    assert!(
        findings.iter().all(|finding| finding.remedy.is_some() && finding.diagnostic.place.is_some()),
        "{findings:?}"
    );
    findings
}

/// Each warning's code and position.
fn found(level: &Level, settings: &str) -> Vec<(&'static str, [f32; 2])> {
    findings(level, settings)
        .iter()
        .map(|finding| (finding.diagnostic.code, finding.diagnostic.at.unwrap_or_default().to_array()))
        .collect()
}

/// Seven tiles: `#` solid, `=` its unmarked mirror image, `o` another unmarked block, `,` a tuft, `!` solid and blank,
/// `~` unmarked and coloured like `#`, and `T`, solid and three cells tall. `edit` may change the map before it is read.
fn painted(rows: &[&str], edit: impl FnOnce(&mut Value)) -> Arc<Level> {
    let pixel = |x: u32, y: u32| match (x / 16, (x % 16) as u8) {
        (0, x) => [x * 16, 90, 20, 255],
        (1, x) => [(15 - x) * 16, 90, 20, 255],
        (2, _) => [20, 20, 200, 255],
        (3, _) if y > 13 => [20, 200, 20, 255],
        (5, _) => [125, 95, 25, 255],
        _ => [0; 4],
    };
    let png = |image: image::RgbaImage| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    let solid =
        |id: u32| json!({ "id": id, "properties": [{ "name": "solid", "type": "bool", "value": true }] });
    let data: Vec<usize> =
        rows.concat().chars().map(|mark| "#=o,!~T".find(mark).map_or(0, |at| at + 1)).collect();
    let mut map = json!({
        "orientation": "orthogonal", "width": rows[0].len(), "height": rows.len(), "tilewidth": 16, "tileheight": 16,
        "tilesets": [
            { "firstgid": 1, "name": "t", "image": "t.png", "tilewidth": 16, "tileheight": 16, "tiles": [solid(0), solid(4)] },
            { "firstgid": 7, "name": "tall", "image": "tall.png", "tilewidth": 16, "tileheight": 48, "tiles": [solid(0)] },
        ],
        "layers": [{ "name": "main", "data": data }, { "name": "things", "objects": [serde_json::from_str::<Value>(PLAYER).unwrap()] }],
    });
    edit(&mut map);
    let files = Memory::default()
        .with("map", map.to_string().into_bytes())
        .with("t.png", png(image::RgbaImage::from_fn(96, 16, |x, y| image::Rgba(pixel(x, y)))))
        .with("tall.png", crate::testing::png(16, 48));
    Arc::new(
        Level::new(Arc::new(MapFile::load(&files, LevelAddress::of("map")).unwrap()), Rulebook::default())
            .unwrap(),
    )
}

fn plain(rows: &[&str]) -> Arc<Level> {
    painted(rows, |_| {})
}

#[test]
fn a_block_in_a_floor_is_unmarked_and_a_pit_or_a_tuft_is_not() {
    let level = plain(&["............", "............", "###o##.##,##"]);
    assert_eq!(found(&level, "robust"), [("unmarked-tile", [56.0, 40.0])]);
    let mut config = Rulebook::default();
    config.add(findings(&level, "robust").remove(0).rule.unwrap());
    assert_eq!(found(&Level::new(level.file.clone(), config).unwrap(), "robust"), [], "its rule mends it");
}

#[test]
fn a_long_run_is_unmarked_only_if_it_has_the_floors_colours() {
    assert_eq!(found(&plain(&["............", "............", "###oooooo###"]), "robust"), []);
    assert_eq!(
        found(&plain(&["............", "............", "###~~~~~~..."]), "robust"),
        [("unmarked-tile", [56.0, 40.0])]
    );
}

#[test]
fn the_twin_of_a_solid_tile_is_unmarked_where_the_body_can_touch_it() {
    assert_eq!(
        found(&plain(&["......", "....=.", "......", "######", "#====#", "######"]), "robust"),
        [("unmarked-tile", [72.0, 24.0])]
    );
}

#[test]
fn a_floor_tile_on_the_wrong_layer_is_unmarked() {
    let level = painted(&[".......", ".......", "ooo.ooo"], |map| {
        map["tilesets"] =
            json!([{ "firstgid": 1, "name": "t", "image": "t.png", "tilewidth": 16, "tileheight": 16 }]);
        map["layers"][0]["name"] = "collision".into();
        let stray: Vec<u8> = (0..21).map(|at| if at == 17 { 3 } else { 0 }).collect();
        map["layers"].as_array_mut().unwrap().push(json!({ "name": "decor", "data": stray }));
    });
    assert_eq!(found(&level, "robust"), [("unmarked-tile", [56.0, 40.0])]);
}

#[test]
fn a_wall_with_no_art_is_found_unless_it_bounds_the_map() {
    assert_eq!(
        found(&plain(&["!......", "!......", "!...!..", "#######"]), "robust"),
        [("invisible-wall", [72.0, 40.0])]
    );
}

#[test]
fn art_far_larger_than_its_collider_is_found() {
    assert_eq!(
        found(&plain(&["......", "......", "......", "....T.", "######"]), "robust"),
        [("oversized-art", [72.0, 40.0])]
    );
}

#[test]
fn slips_in_properties_are_named() {
    let with = |name: &str, value: Value| {
        let level = painted(&["....", "....", "####"], |map| {
            map["tilesets"][0]["tiles"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "id": 2, "properties": [{ "name": name, "value": value }] }));
        });
        findings(&level, "robust")
            .into_iter()
            .map(|finding| finding.diagnostic.message)
            .collect::<Vec<_>>()
            .join("|")
    };
    assert_eq!(
        with("soild", json!(true)),
        "the property `soild` means nothing, and is one slip from `solid`"
    );
    assert_eq!(
        with("solid", json!("flase")),
        "`solid` is `flase`, which is neither true nor false, and is taken as true"
    );
    assert!(
        with("solid", json!("true")).starts_with("`solid` is the string `true` here and a bool elsewhere")
    );
    assert_eq!(["sound", "locked", "ladder2"].map(|name| with(name, json!(true))), ["", "", ""]);
}

#[test]
fn a_spawn_in_a_wall_or_over_a_pit_is_an_error() {
    let errors = |rows: &[&str]| {
        findings(&plain(rows), "robust")
            .iter()
            .map(|finding| (finding.diagnostic.code, finding.diagnostic.severity))
            .collect::<Vec<_>>()
    };
    assert_eq!(errors(&["....", "....", "#..#"]), [("spawn-over-pit", Severity::Error)]);
    let buried = painted(&["####"; 6], |map| map["layers"][1]["objects"][0]["y"] = 64.into());
    assert_eq!(found(&buried, "robust"), [("spawn-in-solid", [16.0, 64.0])]);
}

#[test]
fn a_passage_that_nearly_takes_the_body_is_found_once() {
    let level = plain(&["..........", "....###...", "....###...", "..........", "##########"]);
    assert_eq!(
        found(&level, "robust body_height=20").iter().map(|(code, at)| (*code, at[1])).collect::<Vec<_>>(),
        [("narrow-gap", 56.0)]
    );
    assert_eq!([found(&level, "robust body_height=16"), found(&level, "robust body_height=40")], [[], []]);
}

#[test]
fn a_hidden_offset_or_sliding_collision_layer_is_found() {
    for (key, value, code) in [
        ("visible", json!(false), "hidden-collision"),
        ("offsetx", json!(3), "collision-offset"),
        ("parallaxx", json!(0.5), "collision-parallax"),
    ] {
        let level = painted(&["....", "....", "####"], |map| map["layers"][0][key] = value);
        assert_eq!(found(&level, "robust").iter().map(|(code, _)| *code).collect::<Vec<_>>(), [code]);
    }
}

#[test]
fn an_object_that_leaves_a_lip_or_a_crack_is_the_one_blamed() {
    let beside = |x: f32, y: f32| {
        let objects = json!([{ "id": 1, "x": 0, "y": 32, "width": 64, "height": 16 }, { "id": 2, "x": x, "y": y, "width": 64, "height": 16 }]);
        let findings = findings(&drawn_at(&["."], [16, 16], [0, 0], objects), "robust");
        findings
            .into_iter()
            .map(|finding| format!("{}: {}", finding.diagnostic.place.unwrap(), finding.diagnostic.message))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        beside(64.0, 31.0),
        [
            "layer `collision`, object 2: its top misses its neighbour's by 1 px, which leaves a lip that stops a run"
        ]
    );
    assert_eq!(
        beside(66.0, 32.0),
        [
            "layer `collision`, object 2: it stops 2 px short of its neighbour, which leaves a crack in the floor"
        ]
    );
    assert!(
        [(64.0, 32.0), (60.0, 32.0), (64.0, 24.0), (80.0, 32.0)]
            .into_iter()
            .all(|(x, y)| beside(x, y).is_empty())
    );
}

#[test]
fn settings_that_the_level_cannot_bear_are_found_on_their_boundary() {
    let codes = |level: &Level, settings: &str| {
        found(level, settings).into_iter().map(|(code, _)| code).collect::<Vec<_>>()
    };
    let ledge = plain(&["......", "....##", "......", "......", "......", "######", "######"]);
    assert_eq!(
        [
            codes(&ledge, "max_speed=320 dt_cap=0.05"),
            codes(&ledge, "max_speed=321 dt_cap=0.05"),
            codes(&ledge, "sweep=true")
        ],
        [&[][..], &["too-fast"], &[]]
    );
    assert_eq!(
        [codes(&ledge, "sweep=true body_height=16"), codes(&ledge, "sweep=true body_height=17")],
        [&[][..], &["body-too-large"]]
    );
    assert_eq!(codes(&ledge, "sweep=true rate=10"), ["frames-skipped"]);
    let far = |cell: i32| drawn_at(&["....", "####"], [16, 16], [cell, 0], json!([]));
    assert_eq!(
        [
            codes(&far(2040), "sweep=true tolerance=0.001"),
            codes(&far(2050), "sweep=true tolerance=0.001"),
            codes(&far(2050), "robust")
        ],
        [&[][..], &["tolerance-lost"], &[]]
    );
}

#[test]
fn the_demos_are_clean_under_the_robust_preset() {
    assert_eq!([found(&demo("meadow"), "robust"), found(&demo("workshop"), "robust")], [[], []]);
}

#[test]
fn a_finding_that_rests_on_an_unset_setting_is_a_note_that_names_it() {
    let ledge = plain(&["......", "....##", "......", "......", "......", "######", "######"]);
    let too_fast = |settings| {
        let found =
            with_notes(&ledge, settings).into_iter().find(|finding| finding.diagnostic.code == "too-fast");
        let Finding { diagnostic, basis, .. } = found.unwrap();
        (diagnostic.severity, basis.unwrap())
    };
    let a_guess = |assumption: &str| (Severity::Note, Basis::Guess(vec![assumption.to_owned()]));
    assert_eq!(
        with_notes(&ledge, "").iter().filter(|finding| finding.is_a_guess()).count(),
        0,
        "our own numbers"
    );
    assert_eq!(too_fast("max_speed=950"), a_guess("your game's dt_cap is not set"));
    let too_long = (Severity::Warning, Basis::Settings);
    assert_eq!(too_fast("max_speed=970"), too_long, "even an ordinary frame is too long");
}

#[test]
fn a_hole_is_too_narrow_an_exact_fit_or_wide_enough() {
    let level = plain(&["........", "........", "####.###", "........", "########"]);
    let codes = |settings: &str| -> Vec<_> {
        found(&level, &format!("robust {settings}")).into_iter().map(|(code, _)| code).collect()
    };
    assert_eq!(codes("body_width=17"), ["narrow-gap"]);
    assert_eq!(codes("body_width=16"), ["exact-fit"]);
    assert_eq!(codes("body_width=15 run_speed=120"), ["exact-fit"]);
    assert_eq!(codes("body_width=15 run_speed=50"), [""; 0]);
}

#[test]
fn a_flag_on_a_tileset_is_pointed_at() {
    let flag = json!([{ "name": "Colider", "type": "bool", "value": true }]);
    let level = painted(&["....", "....", "####"], |map| map["tilesets"][0]["properties"] = flag);
    let told: Vec<_> = findings(&level, "robust")
        .into_iter()
        .map(|finding| (finding.diagnostic.code, finding.diagnostic.place))
        .collect();
    assert_eq!(told, [("misplaced-flag", Some("tileset `t`".to_owned()))]);
}

#[test]
fn a_jump_beyond_the_speed_limit_of_box2d_is_told() {
    let level = plain(&["....", "....", "####"]);
    let codes = |scale: u32| {
        found(&level, &format!("solver=box2d jump_speed=600 max_speed=1000 pixels_per_metre={scale}"))
    };
    assert_eq!([codes(1), codes(2)], [vec![("box2d-speed-limit", [0.0; 2])], vec![]]);
}
