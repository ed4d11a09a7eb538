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
