use std::sync::Arc;

use super::{external, level_of, opened, scene, square};
use crate::level::Level;
use crate::testing::{deeds_of, offsets_at, told};

/// A platform's body is a tick behind its animation.
const TICK: f64 = 1.0 / 60.0;

/// The animation `move`, of one track.
fn library(settings: &str, path: &str, keys: &str) -> String {
    format!(
        "[sub_resource type=\"Animation\" id=\"move\"]\n{settings}\ntracks/0/type = \"value\"\ntracks/0/path = NodePath(\"{path}\")\ntracks/0/keys = {{ {keys} }}\n\
  [sub_resource type=\"AnimationLibrary\" id=\"library\"]\n_data = {{ &\"move\": SubResource(\"move\") }}\n"
    )
}

fn keys(times: &str, transitions: &str, values: &str) -> String {
    format!(
        "\"times\": PackedFloat32Array({times}), \"transitions\": PackedFloat32Array({transitions}), \"update\": 0, \"values\": [{values}]"
    )
}

fn player(parent: &str, properties: &str) -> String {
    format!(
        "[node name=\"Player\" type=\"AnimationPlayer\" parent=\"{parent}\"]\nlibraries/ = SubResource(\"library\")\n{properties}\n"
    )
}

fn lift(settings: &str, transitions: &str, start: &str) -> Arc<Level> {
    let resources =
        library(settings, ".:position", &keys("0, 2", transitions, "Vector2(10, 0), Vector2(10, -100)"));
    level_of(
        &resources,
        &(square("Lift", "AnimatableBody2D", ".", "position = Vector2(10, 0)") + &player("Lift", start)),
    )
}

const AUTOPLAY: &str = "autoplay = \"move\"";
const CURVE: &str = "[sub_resource type=\"Curve2D\" id=\"curve\"]\n_data = { \"points\": PackedVector2Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 100, 0, 0, 0, 0, 0, 100, 100) }\n";

fn path(properties: &str) -> String {
    format!(
        "[node name=\"Path\" type=\"Path2D\" parent=\".\"]\ncurve = SubResource(\"curve\")\n{properties}\n[node name=\"Follow\" type=\"PathFollow2D\" parent=\"Path\"]\nrotates = false\n"
    )
}

#[test]
fn a_position_track_wraps_goes_back_stops_or_eases_as_godot_has_it() {
    let heights = |settings, transitions| {
        offsets_at(&lift(settings, transitions, AUTOPLAY), [0.5, 2.0, 2.5, 3.5].map(|time_s| time_s + TICK))
            .map(|[_, y]| y)
    };
    assert_eq!(heights("length = 3.0\nloop_mode = 1", "1, 1"), [-25.0, -100.0, -50.0, -25.0]);
    assert_eq!(heights("length = 2.0\nloop_mode = 2", "1, 1"), [-25.0, -100.0, -75.0, -25.0]);
    assert_eq!(heights("length = 2.0", "1, 1"), [-25.0, -100.0, -100.0, -100.0]);
    assert_eq!(heights("length = 2.0\nloop_mode = 2", "-2, 1"), [-12.5, -100.0, -87.5, -12.5]);
}

#[test]
fn an_animation_that_only_a_script_starts_is_a_guess_if_it_loops_and_unread_if_not() {
    assert!(
        told(&lift("length = 2.0\nloop_mode = 2", "1, 1", ""), "guessed-mechanism")
            .unwrap()
            .contains("`move`")
    );
    let once = lift("length = 2.0", "1, 1", "");
    assert!(told(&once, "unread-mechanism").unwrap().contains("`move`"));
    assert!(!once.terrain.has_mechanisms());
}

#[test]
fn a_path_follower_moves_a_body_through_a_remote_transform() {
    let resources = CURVE.to_owned()
        + &library("length = 2.0\nloop_mode = 2", "Follow:progress_ratio", &keys("0, 2", "1, 1", "0.0, 1.0"));
    let remote = "[node name=\"Remote\" type=\"RemoteTransform2D\" parent=\"Path/Follow\"]\nremote_path = NodePath(\"../../Lift\")\n";
    let level = level_of(
        &resources,
        &(path("") + remote + &square("Lift", "AnimatableBody2D", "Path", "") + &player("Path", AUTOPLAY)),
    );
    assert_eq!(
        offsets_at(&level, [0.5, 1.5, 3.5].map(|time_s| time_s + TICK)),
        [[50.0, 0.0], [100.0, 50.0], [50.0, 0.0]]
    );
}

#[test]
fn a_script_that_advances_a_follower_gives_its_speed_and_one_that_tweens_is_told() {
    let with = |nodes: String, script: &str| {
        opened(&[("a.tscn", &scene(&(external("s", "res://s.gd") + CURVE), &nodes)), ("s.gd", script)])
            .unwrap()
    };
    let riding = path("script = ExtResource(\"s\")")
        + &square("Lift", "AnimatableBody2D", "Path/Follow", "sync_to_physics = false");
    let level = with(
        riding,
        "@export var speed = 50.0\nfunc _process(delta):\n\t$Follow.progress += speed * delta\n",
    );
    assert_eq!(deeds_of(&level), ["solid: travels 200 px every 4 s"]);
    let level = with(
        square("Slab", "AnimatableBody2D", ".", "script = ExtResource(\"s\")"),
        "func _ready():\n\tcreate_tween().tween_property(self, \"position\", to, 2)\n",
    );
    assert!(told(&level, "unread-mechanism").unwrap().contains("the script `s` moves it"));
}

#[test]
fn a_body_that_turns_is_held_still_and_told() {
    let resources = library("length = 2.0\nloop_mode = 1", ".:rotation", &keys("0, 1", "1, 1", "0.0, 1.5"));
    let level =
        level_of(&resources, &(square("Wheel", "AnimatableBody2D", ".", "") + &player("Wheel", AUTOPLAY)));
    assert!(told(&level, "unread-mechanism").unwrap().contains("`rotation`"));
}

#[test]
fn conveyors_springs_and_teleports_are_read_from_nodes_and_scripts() {
    let nodes = square("Belt", "StaticBody2D", ".", "constant_linear_velocity = Vector2(80, 0)")
        + &square("Spring", "Area2D", ".", "script = ExtResource(\"s\")")
        + &square("Teleporter", "Area2D", ".", "destination = NodePath(\"../Far\")")
        + "[node name=\"Far\" type=\"Marker2D\" parent=\".\"]\nposition = Vector2(300, 40)\n";
    let script = "const LIFT = -650.0\nfunc _on_body_entered(body):\n\tbody.velocity.y = LIFT\n";
    let level =
        opened(&[("a.tscn", &scene(&external("s", "res://s.gd"), &nodes)), ("s.gd", script)]).unwrap();
    assert_eq!(
        deeds_of(&level),
        ["solid: conveys at 80 px/s", "trigger: springs at 650 px/s", "trigger: leads to (300, 40)"]
    );
}
