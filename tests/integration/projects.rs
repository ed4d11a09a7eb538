//! Every source of levels through every command, and whole folders in CI.

use std::path::Path;

use crate::{text, tileprobe};

const SOURCES: [&[&str]; 6] = [
    &["assets/demo/ridge/levels/summit.tscn"],
    &["assets/demo/ridge/project.godot"],
    &["assets/demo/caverns.ldtk"],
    &["assets/demo/caverns.ldtk", "--level", "Deep"],
    &["assets/demo/keep/keep.world"],
    &["assets/demo/keep/keep.world", "--level", "gate"],
];

#[test]
fn each_source_is_drawn_recorded_and_bundled() {
    let folder = tempfile::tempdir().unwrap();
    let [picture, recording, bundle] =
        ["a.png", "a.tileprobe", "a.tileprobe-bundle"].map(|name| folder.path().join(name));
    for source in SOURCES {
        tileprobe(&[&["render", "-o", text(&picture)], source].concat()).succeeded();
        let colors: std::collections::BTreeSet<_> =
            image::open(&picture).unwrap().into_rgba8().pixels().map(|pixel| pixel.0).collect();
        assert!(colors.len() > 15, "{source:?}");
        let run = tileprobe(
            &[&["run", "--inputs", "20; 30 right jump", "--save", text(&recording)], source].concat(),
        )
        .succeeded();
        assert_eq!(tileprobe(&["run", text(&recording)]).succeeded().out, run.out);
        tileprobe(&["bundle", text(&recording), "-o", text(&bundle)]).succeeded();
        assert_eq!(tileprobe(&["run", text(&bundle)]).succeeded().out, run.out, "{source:?}");
    }
}

#[test]
fn info_lists_the_levels_and_the_library_opens_them() {
    let info = tileprobe(&["info", "assets/demo/caverns.ldtk", "--json"]).json();
    assert_eq!(info["levels"], serde_json::json!(["Mouth", "Shaft", "Gallery", "Deep"]));
    let spawn_of = |level: tileprobe::Level| level.world().bodies()[0].position.to_array();
    assert_eq!(spawn_of(tileprobe::Level::open("assets/demo/caverns.ldtk").unwrap()), [66.0, 124.0]);
    assert_eq!(spawn_of(tileprobe::Level::open("assets/demo/keep/keep.world").unwrap()), [-286.0, 140.0]);
    assert_eq!(
        tileprobe::Level::open_named("assets/demo/ridge/project.godot", "summit")
            .unwrap()
            .settings()
            .run_speed,
        120.0
    );
}

#[test]
fn reach_crosses_the_rooms_of_a_world() {
    for world in ["demo:caverns", "demo:keep"] {
        tileprobe(&["reach", world, "--to", "exit", "--preset", "robust"]).succeeded();
    }
}

fn with_a_broken_level(folder: &Path) {
    std::fs::write(
        folder.join("b, <c>.tscn"),
        "[gd_scene format=3]\n\n[node name=\"A\" type=\"Node2D\"]\nposition = Vector2(1,\n",
    )
    .expect("the folder is writable");
    std::fs::write(folder.join("menu.tscn"), "[gd_scene format=3]\n[node name=\"Menu\" type=\"Control\"]\n")
        .expect("the folder is writable");
}

#[test]
fn check_covers_every_source_and_passes_over_scenes_that_are_no_level() {
    let junit = tileprobe(&["check", "assets/demo", "--format", "junit"]).succeeded().out;
    let names: Vec<&str> =
        junit.split("name=\"assets/demo/").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    let expected = "caverns.ldtk caverns.ldtk#Deep caverns.ldtk#Gallery caverns.ldtk#Mouth caverns.ldtk#Shaft keep/gate.tmj keep/keep.world \
                    keep/tower_0_0.tmj keep/tower_0_1.tmj meadow.tmj mill/mill.tmj ridge/levels/foothills.tscn ridge/levels/summit.tscn workshop.tmx";
    assert_eq!(names.join(" "), expected);
}

#[test]
fn findings_are_escaped_for_github_and_for_junit() {
    let folder = tempfile::tempdir().unwrap();
    with_a_broken_level(folder.path());
    let github = tileprobe(&["check", text(folder.path()), "--format", "github"]);
    assert_eq!((github.status, github.out.lines().count()), (1, 1));
    assert!(
        github.out.starts_with("::error file=")
            && github.out.contains("b%2C <c>.tscn,line=5,title=bad-syntax::"),
        "{}",
        github.out
    );
    let junit = tileprobe(&["check", text(folder.path()), "--format", "junit"]);
    assert_eq!(junit.status, 1);
    assert!(
        junit.out.contains("tests=\"1\" failures=\"1\"") && junit.out.contains("b, &lt;c&gt;.tscn"),
        "{}",
        junit.out
    );
}

#[test]
fn an_annotation_names_its_file_from_the_checkout() {
    let checkout = tempfile::tempdir().unwrap();
    let levels = checkout.path().join("game/levels");
    std::fs::create_dir_all(&levels).unwrap();
    with_a_broken_level(&levels);
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_tileprobe"))
        .args(["check", "levels", "--format", "github"])
        .current_dir(checkout.path().join("game"))
        .env("GITHUB_WORKSPACE", checkout.path())
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.starts_with("::error file=game/levels/b%2C <c>.tscn,"), "{printed}");
}

/// The names of what `check` looks at in the folder, and its status.
fn checked_in(folder: &Path) -> (Vec<String>, i32) {
    let junit = tileprobe(&["check", text(folder), "--format", "junit", "--fail-on", "warning"]);
    let before_a_name = format!("name=\"{}{}", text(folder), std::path::MAIN_SEPARATOR);
    let names = junit.out.split(&before_a_name).skip(1).filter_map(|rest| rest.split('"').next());
    (names.map(|name| name.replace('\\', "/")).collect(), junit.status)
}

#[test]
fn a_level_that_has_lost_its_ground_is_still_checked() {
    const ROOT: &str = "[node name=\"A\" type=\"Node2D\"]\n";
    const PLAYER: &str = "[node name=\"Player\" type=\"CharacterBody2D\" parent=\".\"]\n";
    const LOST: &str = "[node name=\"Ground\" parent=\".\" instance=ExtResource(\"gone\")]\n";
    const SPAWN: &str = "[node name=\"Spawn\" type=\"Marker2D\" parent=\".\"]\n";
    let cells: String = (0..30).map(|x| format!(", {x}, 0, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0")).collect();
    let tiles = format!(
        "[node name=\"G\" type=\"TileMapLayer\" parent=\".\"]\n\
         tile_map_data = PackedByteArray(0, 0{cells})\ntile_set = SubResource(\"art\")\n"
    );
    let cases = [
        ("ground-scene.tscn", [ROOT, LOST, PLAYER].concat(), true),
        ("ground-scene-and-no-player.tscn", [ROOT, LOST].concat(), true),
        ("base-scene.tscn", "[node name=\"A\" instance=ExtResource(\"gone\")]\n".to_owned(), true),
        ("physics.tscn", [ROOT, &tiles, PLAYER].concat(), true),
        ("physics-with-a-spawn.tscn", [ROOT, &tiles, SPAWN].concat(), true),
        ("level_3.tscn", [ROOT, &tiles].concat(), true),
        ("level_4.tscn", [ROOT, PLAYER].concat(), true),
        ("backdrop.tscn", [ROOT, &tiles].concat(), false),
        ("game.tscn", [ROOT, PLAYER].concat(), false),
        ("menu.tscn", ["[node name=\"A\" type=\"Control\"]\n", &tiles, PLAYER].concat(), false),
        ("player.tscn", ["[node name=\"Player\" type=\"CharacterBody2D\"]\n", LOST].concat(), false),
    ];
    for (name, nodes, is_a_level) in cases {
        let folder = tempfile::tempdir().unwrap();
        let heading = "[gd_scene format=3]\n\
                       [ext_resource type=\"PackedScene\" path=\"res://gone.tscn\" id=\"gone\"]\n\
                       [sub_resource type=\"TileSet\" id=\"art\"]\n";
        std::fs::write(folder.path().join("project.godot"), "config_version=5\n").unwrap();
        std::fs::write(folder.path().join(name), [heading, &nodes].concat()).unwrap();
        let expected = if is_a_level { (vec![name.to_owned()], 1) } else { (Vec::new(), 2) };
        assert_eq!(checked_in(folder.path()), expected, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn levels_behind_links_are_checked_once_and_a_dangling_link_fails() {
    let top = tempfile::tempdir().unwrap();
    let folder = top.path().join("game");
    for name in ["game/own", "shared", "beside"] {
        std::fs::create_dir_all(top.path().join(name)).unwrap();
        std::fs::copy("tests/games/level.tmj", top.path().join(name).join("level.tmj")).unwrap();
    }
    let link = |name: &str, target: &str| std::os::unix::fs::symlink(target, folder.join(name)).unwrap();
    link("alias", "own");
    link("alias.tmj", "own/level.tmj");
    link("linked", "../shared");
    link("linked-again", "../shared");
    link("own/circle", "..");
    link("up", "..");
    assert_eq!(checked_in(&folder).0, ["linked/level.tmj", "own/level.tmj"]);

    link("dlc", "../unmounted");
    let outcome = tileprobe(&["check", text(&folder)]);
    assert_eq!(outcome.status, 1);
    assert!(
        outcome.out.contains("dlc") && outcome.out.contains("cannot follow this link"),
        "{}",
        outcome.out
    );
}
