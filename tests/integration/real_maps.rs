//! On the public maps in `TILEPROBE_MAPS`, which are not part of the project.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{text, tileprobe};

const SUNNYLAND: &str = "sunnyland/assets/maps/level1.tmj";
const OF_SHAPES: [&str; 6] = [
    "supermarioex/SuperMarioEx/data/sunnyland/mysunnyland.tmx",
    "supermarioex/SuperMarioEx/data/sunnyland/sunnyland_level1.tmx",
    "melonjs/packages/examples/public/assets/platformer/map/map1.tmx",
    "tiled-examples/examples/sticker-knight/map/sandbox.tmx",
    "tiled-examples/examples/sticker-knight/map/sandbox2.tmx",
    "bevy-ecs-tiled/assets/demo_platformer/demo.tmx",
];

fn map(path: &str) -> String {
    format!("{}/{path}", std::env::var("TILEPROBE_MAPS").expect("TILEPROBE_MAPS names the folder of maps"))
}

pub(crate) fn maps_in(folder: &Path) -> Vec<PathBuf> {
    let is_map = |path: &Path| match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => std::fs::read_to_string(path).is_ok_and(|text| text.contains("\"layers\"")),
        extension => matches!(extension, Some("tmx" | "tmj")),
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.flat_map(|path| if is_map(&path) { vec![path] } else { maps_in(&path) }).collect()
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn every_map_opens_and_where_it_has_ground_the_body_lands() {
    let maps = maps_in(Path::new(&map("")));
    assert!(maps.len() >= 60, "{}", maps.len());
    for path in maps {
        let info = tileprobe(&["info", text(&path), "--json"]).json();
        let has = |code: &str| {
            info["diagnostics"].as_array().unwrap().iter().any(|finding| finding["code"] == code)
        };
        // The one map whose spawn is in a solid is seen from above.
        if !has("not-orthogonal") && !has("no-collision") && !path.ends_with("orthogonal-outside.tmx") {
            let run =
                tileprobe(&["run", text(&path), "--inputs", "150", "--set", "respawn=false"]).succeeded();
            assert_eq!(run.column::<u8>("grounded").last(), Some(&1), "{}", path.display());
            assert!(run.column::<String>("glitch").iter().all(String::is_empty), "{}", path.display());
        }
    }
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn the_independently_counted_cells_come_out_with_no_configuration() {
    let known = [
        (SUNNYLAND, [341, 9, 12, 11, 18]),
        ("sunnyland/assets/maps/level2.tmj", [243, 34, 0, 0, 0]),
        ("arcade/arcade/resources/assets/tiled_maps/map.json", [93, 0, 0, 0, 0]),
        ("super-koalio/android/assets/level1.tmx", [574, 0, 0, 0, 0]),
        ("macroquad/examples/map.json", [170, 0, 0, 0, 0]),
        ("phaser-posts/examples/post-2/assets/tilemaps/platformer.json", [216, 0, 0, 0, 69]),
    ];
    for (path, expected) in known {
        let cells = &tileprobe(&["info", &map(path), "--json"]).json()["cells"];
        assert_eq!(
            ["solid", "one_way", "slope", "ladder", "hazard"].map(|kind| cells[kind].clone()),
            expected,
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn kinds_that_live_in_game_code_are_given_by_id_range() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("s.json");
    std::fs::write(&settings, r#"{"rules": [{"kind": "one_way", "tileset": "collisions", "ids": "26-77"}]}"#)
        .unwrap();
    let cells = &tileprobe(&[
        "info",
        &map("hawkthorne/src/maps/test-level.tmx"),
        "--json",
        "--settings",
        text(&settings),
    ])
    .json()["cells"];
    assert_eq!([&cells["solid"], &cells["one_way"]], [534, 88]);
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn levels_of_shapes_can_be_run_and_jumped_through() {
    for path in OF_SHAPES.map(map) {
        let height = tileprobe(&["info", &path, "--json"]).json()["body_size"][1].as_f64().unwrap() as f32;
        for solver in [&[][..], &["--set", "solver=box2d"]] {
            let arguments =
                [&["run", &path, "--inputs", "90; 15 jump; 60; 25 right; 25 left"], solver].concat();
            let run = tileprobe(&arguments).succeeded();
            let x = run.column::<f32>("x");
            let y = run.column::<f32>("y");
            assert!(
                run.column::<u8>("grounded")[89] == 1
                    && y[90..105].iter().any(|top| *top < y[89] - height / 2.0),
                "{path} jumps"
            );
            assert!(x[189] > x[164] + height / 2.0, "{path} runs");
            assert_eq!(tileprobe(&arguments).out, run.out);
        }
    }
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn a_walk_over_sunnylands_slopes_never_leaves_the_ground() {
    for preset in [&[][..], &["--preset", "robust"]] {
        let run = tileprobe(
            &[&["run", &map(SUNNYLAND), "--at", "400,141", "--inputs", "480 right"], preset].concat(),
        )
        .succeeded();
        assert!(run.column::<f32>("vx").iter().all(|vx| *vx == 100.0), "it never snags");
        assert!(run.column::<u8>("grounded").iter().all(|grounded| *grounded == 1), "it never hops");
        assert!(run.column::<String>("glitch").iter().all(String::is_empty));
    }
}

#[test]
#[ignore = "needs TILEPROBE_MAPS and tmxrasterizer"]
fn tile_layers_match_tmxrasterizer_pixel_for_pixel() {
    let folder = tempfile::tempdir().unwrap();
    let ours = folder.path().join("ours.png");
    let theirs = folder.path().join("theirs.png");
    let fixtures = [
        "rs-tiled/assets/tiled_csv.tmx",
        "rs-tiled/assets/tiled_flipped.tmx",
        "rs-tiled/assets/tiled_parallax.tmx",
        "rs-tiled/assets/tiled_group_layers.tmx",
        "rs-tiled/assets/tiled_base64_zlib_infinite.tmx",
        "rs-tiled/assets/ldk_tiled_export.tmx",
        "tiled-examples/examples/desert.tmx",
        "tiled-examples/examples/perspective_walls.tmx",
        "tiled-examples/examples/orthogonal-outside.tmx",
        "super-koalio/android/assets/level1.tmx",
        "macroquad/examples/map.json",
        "arcade/arcade/resources/assets/tiled_maps/map.json",
        "arcade/arcade/resources/assets/tiled_maps/map2_level_1.json",
        "phaser-posts/examples/post-2/assets/tilemaps/platformer.tmx",
        "phaser-posts/examples/post-5/assets/tilemaps/level.tmx",
        "melonjs/packages/examples/public/assets/platformer/map/map1.tmx",
        "supermarioex/SuperMarioEx/data/sunnyland/sunnyland_level1.tmx",
        SUNNYLAND,
    ];
    let mut mismatches = Vec::new();
    for path in fixtures.map(map) {
        let info = tileprobe(&["info", &path, "--json"]).json();
        let layers = info["layers"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|layer| layer["type"] == "tile" && layer["visible"] == true);
        let names: Vec<&str> = layers.map(|layer| layer["name"].as_str().unwrap()).collect();
        tileprobe(&["render", &path, "-o", text(&ours), "--layers", &names.join(",")]).succeeded();
        let mut reference = Command::new("tmxrasterizer");
        reference
            .env("QT_QPA_PLATFORM", "offscreen")
            .args(names.iter().flat_map(|name| ["--show-layer", name]));
        assert!(
            reference.arg(&path).arg(&theirs).output().expect("tmxrasterizer is installed").status.success()
        );

        // It widens its picture to hold every layer's offset, hidden or not, which here is only ever right and down.
        let [ours, theirs] = [&ours, &theirs].map(|path| image::open(path).unwrap().into_rgba8());
        // Qt undoes premultiplication with the processor's approximate reciprocal, so that step is left out.
        let premultiplied = |pixel: &image::Rgba<u8>| {
            [pixel[0], pixel[1], pixel[2], 255]
                .map(|part| (u32::from(part) * u32::from(pixel[3]) + 127) / 255)
        };
        let differs = |(x, y, pixel): &(u32, u32, &image::Rgba<u8>)| {
            theirs.get_pixel_checked(*x, *y).map(premultiplied) != Some(premultiplied(pixel))
        };
        assert!(ours.pixels().any(|pixel| pixel[3] > 0), "{path} is blank");
        let first = ours
            .enumerate_pixels()
            .find(differs)
            .map(|(x, y, pixel)| (x, y, *pixel, theirs.get_pixel_checked(x, y).copied()));
        mismatches.extend(first.map(|first| {
            format!("{path}: {} pixels, such as {first:?}", ours.enumerate_pixels().filter(differs).count())
        }));
    }
    assert_eq!(mismatches, [""; 0]);
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn the_hunt_finds_sunnylands_corner_clips_and_nothing_under_the_robust_preset() {
    let hunt = |preset: &str| tileprobe(&["hunt", &map(SUNNYLAND), "--preset", preset, "--trials", "2000"]);
    let classic = hunt("classic");
    assert!(classic.status == 1 && classic.out.contains("remedy: axis_order = x-then-y"), "{}", classic.out);
    let robust = hunt("robust").succeeded().out;
    assert!(robust.starts_with("Basis: ") && robust.lines().count() == 1, "{robust}");
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn no_tile_or_property_of_the_public_maps_is_called_a_mistake() {
    let out = tileprobe(&["check", &map("")]).out;
    assert!(out.contains("[collision-offset]"));
    let codes = ["[unmarked-tile]", "[misspelt-property]", "[mistyped-property]", "[oversized-art]"];
    assert_eq!(out.lines().find(|line| codes.iter().any(|code| line.contains(code))), None);
}
