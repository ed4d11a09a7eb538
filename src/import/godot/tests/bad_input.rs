use proptest::prelude::*;

use super::*;
use crate::fuzzing;
use crate::import::damage::Damage;
use crate::testing::{seeded, told};

fn error_of(texts: &[(&str, &str)]) -> String {
    opened(texts).err().unwrap().to_string()
}

fn holder_of(path: &str, copies: usize) -> String {
    let nodes =
        (0..copies).map(|copy| format!("[node name=\"N{copy}\" parent=\".\" instance=ExtResource(\"1\")]\n"));
    scene(&external("1", path), &nodes.collect::<String>())
}

#[test]
fn other_kinds_of_file_are_named_for_what_they_are() {
    let cases = [
        ("a.tscn", "[gd_scene load_steps=2 format=2]\n", "Godot 3"),
        ("project.godot", "config_version=4\n", "Godot 3"),
        ("a.scn", "RSRC\0\0", "binary"),
        ("a.tscn", "RSCC\0\0", "binary"),
        ("a.tscn", "[gd_scene format=9]\n", "newer Godot"),
        ("a.tres", "[gd_resource type=\"TileSet\" format=3]\n[resource]\n", "not a scene"),
        ("a.tscn", "[gd_scene format=3]\n[node name=\"A\" type=\"Node3D\"]\n", "3D"),
        ("a.tscn", HEADER, "cut short"),
        ("a.tscn", "", "not a Godot scene"),
    ];
    for (name, text, cause) in cases {
        let error = error_of(&[(name, text)]);
        assert!(error.starts_with(name) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_cycle_is_spelt_out() {
    let error = error_of(&[("a.tscn", &holder_of("b.tscn", 1)), ("b.tscn", &holder_of("res://a.tscn", 1))]);
    assert_eq!(error, "b.tscn: line 5: the scene contains itself: a.tscn → b.tscn → a.tscn");
}

#[test]
fn scenes_that_multiply_stop_at_the_limit() {
    let names: Vec<String> = (0..12).map(|depth| format!("{depth}.tscn")).collect();
    let texts: Vec<String> =
        names[1..].iter().map(|next| holder_of(next, 10)).chain([scene("", "")]).collect();
    let files: Vec<(&str, &str)> =
        names.iter().zip(&texts).map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert!(error_of(&files).contains("more than 500000 nodes"));
}

#[test]
fn values_that_nest_without_end_are_refused() {
    let text = scene("", &format!("deep = {}", "[".repeat(100_000)));
    assert!(error_of(&[("a.tscn", &text)]).starts_with("a.tscn: line 4"));
}

#[test]
fn a_missing_scene_is_left_out_with_a_warning() {
    let level = opened(&[("a.tscn", &holder_of("gone.tscn", 1))]).unwrap();
    assert!(told(&level, "missing-file").unwrap().contains("`gone.tscn` is missing"));
}

const DAMAGED: [&str; 7] = [
    "levels/summit.tscn",
    "level.tscn",
    "terrain.tres",
    "player.tscn",
    "player.gd",
    "gem.tscn",
    "project.godot",
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_project_never_panics(name in prop::sample::select(&DAMAGED[..]), damage in Damage::any()) {
        fuzzing::exercise(&damage.done_to(&format!("ridge/{name}")), "ridge/levels/summit.tscn");
    }
}
