use super::*;
use crate::physics::settings::{Setting, Solver};
use crate::testing::told;

fn with_script(name: &str, script: &str, properties: &str) -> Arc<Level> {
    let player =
        square("Player", "CharacterBody2D", ".", &format!("script = ExtResource(\"script\")\n{properties}"));
    let project =
        "config_version=5\n[physics]\ncommon/physics_ticks_per_second=120\n2d/default_gravity=1500\n";
    let text = scene(&external("script", &format!("res://{name}")), &player);
    opened(&[("a.tscn", &text), (name, script), ("project.godot", project)]).unwrap()
}

fn cited(level: &Level, key: &str) -> String {
    level.citation_of(Setting::named(key).unwrap()).map(ToString::to_string).unwrap_or_default()
}

#[test]
fn numbers_come_from_the_project_the_script_and_the_scene_with_their_lines() {
    let script = "extends CharacterBody2D\n# const SPEED = 1\nconst SPEED = 13 * 10.0 # px\n@export var jump_velocity := -300.0\n\
                  func _physics_process(delta):\n\tif Input.is_action_just_released(\"jump\"):\n\t\tvelocity.y *= 0.5\n";
    let level = with_script("p.gd", script, "jump_velocity = -410.0");
    let settings = level.defaults;
    assert_eq!((settings.solver, settings.gravity, settings.rate), (Solver::Godot, 1500.0, 120.0));
    assert_eq!((settings.run_speed, settings.jump_speed, settings.jump_cut), (130.0, 410.0, 0.5));
    assert_eq!(cited(&level, "gravity"), "project.godot, line 4: `default_gravity`");
    assert_eq!(cited(&level, "run_speed"), "p.gd, line 3: `SPEED`");
    assert_eq!(cited(&level, "jump_speed"), "a.tscn, line 7: `jump_velocity`");
}

#[test]
fn c_sharp_is_read_too() {
    let script = "public partial class P : CharacterBody2D\n{\n\tpublic const float Speed = 90.0f;\n\t[Export] public float JumpVelocity { get; set; } = -200f;\n}";
    let settings = with_script("P.cs", script, "").defaults;
    assert_eq!((settings.run_speed, settings.jump_speed), (90.0, 200.0));
}

#[test]
fn a_number_is_per_tick_only_where_the_code_leaves_time_out() {
    let acceleration = |usage: &str| {
        let script =
            format!("const SPEED = 100\nconst ACCEL = 60\nfunc f(delta):\n\tvelocity.x += {usage}\n");
        with_script("p.gd", &script, "").defaults.ground_acceleration
    };
    assert_eq!(["ACCEL * delta", "ACCEL * step", "ACCEL"].map(acceleration), [60.0, 60.0, 7200.0]);
}

#[test]
fn what_only_running_the_script_would_show_is_said_to_be_unknown() {
    let level = with_script("p.gd", "var speed = OS.execute(\"x\", [])\nfunc wall_jump():\n\tpass\n", "");
    let notes: Vec<_> = level.diagnostics.iter().filter(|note| note.code == "unread-movement").collect();
    assert!(
        notes[0].message.contains("a wall jump") && notes[1].message.contains("run_speed and jump_speed"),
        "{notes:?}"
    );
    assert_eq!(cited(&level, "run_speed"), "");
    let is_told = |wall_jump_speed: f32| {
        let settings = crate::physics::Settings { wall_jump_speed, ..level.defaults };
        level.all_diagnostics(&settings).iter().any(|note| note.message.contains("a wall jump"))
    };
    assert!(is_told(0.0) && !is_told(200.0));
}

#[test]
fn a_level_without_the_player_takes_the_projects_at_its_marker() {
    let nodes = square("Floor", "StaticBody2D", ".", "collision_layer = 4")
        + "[node name=\"PlayerSpawn\" type=\"Marker2D\" parent=\".\"]\nposition = Vector2(5, -40)\n";
    let text = scene("", &nodes);
    let player = piece("", "Player", "CharacterBody2D", "collision_mask = 4\nscale = Vector2(1, 2)");
    let level = opened(&[("a.tscn", &text), ("actors/player.tscn", &player)]).unwrap();
    assert_eq!(level.player(&level.defaults, None).bounds().corners()[0].to_array(), [-5.0, -60.0]);
    assert_eq!(level.defaults.body_size().to_array(), [20.0, 40.0]);
    assert!(told(&level, "no-player").is_none());
    assert!(told(&opened(&[("a.tscn", &text)]).unwrap(), "no-player").is_some());
}

#[test]
fn a_project_lists_only_its_levels_with_the_main_scene_first() {
    let files = crate::import::damage::demo_files();
    let listed = crate::import::levels_in(&files, "ridge/project.godot".as_ref()).unwrap();
    let names: Vec<_> = listed.iter().map(|level| level.name.as_str()).collect();
    assert_eq!(names, ["levels/foothills.tscn", "levels/summit.tscn"]);
    assert_eq!(level_among(&files, "ridge/project.godot#Summit").unwrap().file.name(), "summit.tscn");
}
