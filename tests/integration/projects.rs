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
