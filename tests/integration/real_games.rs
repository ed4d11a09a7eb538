//! On the public games in `games`, beside the folder that `TILEPROBE_MAPS` names. They are not part of the project.

use crate::tileprobe;

fn beside_the_maps(path: &str) -> String {
    format!("{}/../{path}", std::env::var("TILEPROBE_MAPS").expect("TILEPROBE_MAPS names the folder of maps"))
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn the_independent_counts_come_out_with_no_configuration() {
    // Solid, one-way and ladder cells, and the feet at the spawn.
    let known = [
        ("godot/demo-platformer/game_singleplayer.tscn", [340, 1, 0], [90.0, 649.75]),
        ("godot/demo-kinematic/world.tscn", [288, 0, 0], [232.74, 230.59]),
        ("godot/brackeys/scenes/game.tscn", [192, 0, 0], [34.0, 37.0]),
        ("godot/heart/level_one.tscn", [129, 0, 0], [32.0, 112.0]),
        ("godot/scalable/Scenes/Levels/test_level_2.tscn", [227, 0, 0], [1015.0, 781.0]),
        ("godot/moddable/project.godot", [250, 46, 0], [156.0, 500.0]),
        ("godot/charcuterie/scenes/tutorial.tscn", [10784, 0, 0], [892.5, 672.0]),
        ("ldtk/samples/Typical_2D_platformer_example.ldtk", [2056, 0, 42], [184.0, 208.0]),
        ("ldtk/samples/WorldMap_GridVania_layout.ldtk#Entrance", [322, 0, 0], [296.0, 176.0]),
        ("ldtk/nuclear-blaze/world.ldtk#Level_5", [1238, 40, 33], [184.0, 16.0]),
        ("ldtk/gamebase/sampleWorld.ldtk", [1206, 0, 0], [312.0, 256.0]),
        ("ldtk/flame/world-simplified.ldtk", [42, 0, 0], [201.0, 318.0]),
    ];
    for (path, cells, feet) in known {
        let info = tileprobe(&["info", &beside_the_maps(&format!("games/{path}")), "--json"]).json();
        assert_eq!(["solid", "one_way", "ladder"].map(|kind| info["cells"][kind].clone()), cells, "{path}");
        for (axis, share) in [(0, 0.5), (1, 1.0)] {
            let found =
                info["spawn"][axis].as_f64().unwrap() + share * info["body_size"][axis].as_f64().unwrap();
            assert!((found - feet[axis]).abs() < 0.01, "{path}: {found}");
        }
    }
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn logs_of_real_games_match_or_raise_no_glitch() {
    let scenes = [
        ("brackeys", "brackeys/scenes/game.tscn"),
        ("heart", "heart/level_one.tscn"),
        ("demo-kinematic", "demo-kinematic/world.tscn"),
        ("demo-platformer", "demo-platformer/game_singleplayer.tscn"),
    ];
    for ((game, scene), number) in
        scenes.into_iter().flat_map(|scene| (1..=3).map(move |number| (scene, number)))
    {
        let log = beside_the_maps(&format!("vectors/godot-games/{game}-{number}.csv"));
        let compared =
            tileprobe(&["compare", &beside_the_maps(&format!("games/godot/{scene}")), &log, "--json"]);
        let report: serde_json::Value = serde_json::from_str(&compared.out).unwrap();
        let findings = report["findings"].as_array().unwrap();
        assert!(
            findings.iter().all(|finding| game != "brackeys" && finding["code"] == "divergence"),
            "{log}: {findings:?}"
        );
    }
}

/// The feet after each frame.
fn feet(run: &crate::Outcome, height: f64) -> Vec<f64> {
    run.column::<f64>("y").iter().map(|y| y + height).collect()
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn the_godot_demos_lift_is_where_its_logs_ride_it() {
    let scene = beside_the_maps("games/godot/demo-platformer/game_singleplayer.tscn");
    let rider = tileprobe(&["run", &scene, "--at", "-40,569.4", "--inputs", "400"]).succeeded();
    let ours = feet(&rider, 54.5);
    for (number, frames) in [(1, 280..=310), (3, 195..=230)] {
        let log = std::fs::read_to_string(beside_the_maps(&format!(
            "vectors/godot-games/demo-platformer-{number}.csv"
        )))
        .unwrap();
        let logged = feet(&crate::Outcome { status: 0, out: log, err: String::new() }, 54.5);
        for frame in frames {
            assert!(
                (ours[frame - 1] - logged[frame - 1]).abs() < 0.1,
                "log {number}, frame {frame}: {} and {}",
                ours[frame - 1],
                logged[frame - 1]
            );
        }
    }
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn a_route_rides_arcades_lift() {
    let map = beside_the_maps("maps/arcade/arcade/resources/assets/tiled_maps/map_with_ladders.json");
    // With so low a jump, nothing else leads up there.
    let route = tileprobe(&["reach", &map, "--to", "2284,850", "--set", "jump_speed=1800", "--json"]).json();
    let run =
        tileprobe(&["run", &map, "--set", "jump_speed=1800", "--inputs", route["inputs"].as_str().unwrap()]);
    let heights = feet(&run, 112.0);
    let carried_up = heights
        .array_windows()
        .zip(run.column::<f64>("vy"))
        .filter(|([a, b], vy)| *vy == 0.0 && (a - b - 2.0).abs() < 0.01);
    assert!(carried_up.count() > 20);
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn hawkthornes_platform_bouncer_and_doors_work() {
    let map = beside_the_maps("maps/hawkthorne/src/maps/test-level.tmx");
    let run = |at: &str, inputs: &str| tileprobe(&["run", &map, "--at", at, "--inputs", inputs]).succeeded();
    let carried: Vec<f64> = run("2270,216", "240").column("x");
    assert!((carried[239] - 2342.0).abs() < 0.5, "{}", carried[239]);
    assert!(run("2260,740", "30").column::<f64>("vy").contains(&-1100.0));
    assert_eq!(run("2115,192", "5; 1 up; 5").column::<f64>("x")[10], 48.0);
}
