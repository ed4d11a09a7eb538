//! Each mistake of a Godot set-up, broken and mended. In real Godot, the player wins only the mended level.

use base64::prelude::*;
use serde_json::Value;

use crate::{text, tileprobe};

const PLAYER: &str = r#"extends CharacterBody2D
const SPEED = 180.0
const JUMP_VELOCITY = -300.0
var frames_in_the_air := 0
var won := false
func _physics_process(delta: float) -> void:
	velocity += get_gravity() * delta
	if is_on_floor() and Input.is_action_just_pressed("ui_accept"):
		velocity.y = JUMP_VELOCITY
	velocity.x = Input.get_axis("ui_left", "ui_right") * SPEED
	move_and_slide()
	frames_in_the_air += int(not is_on_floor())
"#;
const EXIT: &str = r#"extends Area2D
func _on_body_entered(body: Node2D) -> void:
	if body is CharacterBody2D:
		body.won = body.frames_in_the_air < 12
"#;
const ANIMATION: &str = r#"[sub_resource type="Animation" id="ride"]
length = 2.0
tracks/0/type = "value"
tracks/0/path = NodePath("Mover:position")
tracks/0/keys = {"times": PackedFloat32Array(0, 0.2, 2), "transitions": PackedFloat32Array(1, 1, 1), "update": 0, "values": [Vector2(0, 0), Vector2(0, 0), Vector2(220, 0)]}
[sub_resource type="AnimationLibrary" id="library"]
_data = {"ride": SubResource("ride")}
"#;
const ANIMATOR: &str = r#"[node name="Animator" type="AnimationPlayer" parent="."]
callback_mode_process = 0
libraries = {"": SubResource("library")}
autoplay = "ride"
"#;

/// Where it has `{a|b}`, the broken level has `a` and the mended one `b`.
#[derive(Default)]
struct Mistake {
    code: &'static str,
    resources: String,
    /// The player begins at x = 20 with its feet at y = 100, and the exit is at x = 200.
    ground: String,
    of_the_player: &'static str,
    of_the_exit: &'static str,
    /// Otherwise it runs right.
    is_carried: bool,
}

fn body(name: &str, kind: &str, parent: &str, properties: &str, outline: &str) -> String {
    format!(
        "[node name=\"{name}\" type=\"{kind}\" parent=\"{parent}\"]\n{properties}\n\
         [node name=\"Outline\" type=\"CollisionPolygon2D\" parent=\"{parent}/{name}\"]\npolygon = PackedVector2Array({outline})\n"
    )
}

fn floor(properties: &str) -> String {
    body("Floor", "StaticBody2D", ".", properties, "0, 100, 300, 100, 300, 120, 0, 120")
}

fn tiles_with_a_lip() -> Mistake {
    let cell = |x: u8| [x, 0, 5, 0, 0, 0, u8::from(x >= 5), 0, 0, 0, 0, 0];
    let data = BASE64_STANDARD.encode([0, 0].into_iter().chain((0..14).flat_map(cell)).collect::<Vec<u8>>());
    let resources = r#"[sub_resource type="PlaceholderTexture2D" id="picture"]
size = Vector2(40, 20)
[sub_resource type="TileSetAtlasSource" id="atlas"]
texture = SubResource("picture")
texture_region_size = Vector2i(20, 20)
0:0/0 = 0
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-10, {-9.5|-10}, 10, {-9.5|-10}, 10, 10, -10, 10)
1:0/0 = 0
1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-10, -10, 10, -10, 10, 10, -10, 10)
[sub_resource type="TileSet" id="tiles"]
tile_size = Vector2i(20, 20)
physics_layer_0/collision_layer = 1
sources/0 = SubResource("atlas")
"#;
    let ground = format!(
        "[node name=\"Tiles\" type=\"TileMapLayer\" parent=\".\"]\ntile_map_data = PackedByteArray(\"{data}\")\ntile_set = SubResource(\"tiles\")\n"
    );
    Mistake { code: "tile-lip", resources: resources.to_owned(), ground, ..Mistake::default() }
}

fn mistakes() -> Vec<Mistake> {
    let with = |code, ground: String| Mistake { code, ground, ..Mistake::default() };
    let lift = |code, ground: String| Mistake {
        resources: ANIMATION.to_owned(),
        is_carried: true,
        ..with(code, ground + ANIMATOR)
    };
    let deck = "0, 100, 40, 100, 40, 110, 0, 110";
    let shaped_floor = |properties: &str| {
        format!("[node name=\"Floor\" type=\"StaticBody2D\" parent=\".\"]\n{properties}\n")
    };
    let long_box = "[sub_resource type=\"RectangleShape2D\" id=\"long\"]\nsize = Vector2(600, 20)\n";
    let shape_under = |parent: &str, shape: &str| {
        format!(
            "[node name=\"Shape\" type=\"CollisionShape2D\" parent=\"{parent}\"]\nposition = Vector2(0, 110)\n{shape}\n"
        )
    };
    let long = "shape = SubResource(\"long\")";
    let bowl = "60, 60, 64, 60, 64, 70, 240, 70, 240, 100, 244, 100, 244, 50, 60, 50";
    vec![
        Mistake {
            of_the_player: "collision_mask = {1|3}",
            ..with("mask-misses-ground", floor("collision_layer = 2"))
        },
        Mistake {
            of_the_player: "collision_layer = 2",
            of_the_exit: "collision_mask = {1|3}",
            ..with("mask-misses-player", floor(""))
        },
        Mistake { of_the_exit: "monitoring = {false|true}", ..with("dead-signal", floor("")) },
        Mistake {
            resources: long_box.to_owned(),
            ..with("no-shape", shaped_floor("") + &shape_under("Floor", &format!("{{|{long}}}")))
        },
        Mistake {
            resources: long_box.to_owned(),
            ..with(
                "stray-shape",
                shaped_floor("")
                    + "[node name=\"Art\" type=\"Node2D\" parent=\"Floor\"]\n"
                    + &shape_under("Floor{/Art|}", long),
            )
        },
        with(
            "broken-polygon",
            body(
                "Floor",
                "StaticBody2D",
                ".",
                "",
                "0, 100, 300, 100, 300, 130, {140, 130, 160, 142, 160, 122, 140, 142, |}0, 130",
            ),
        ),
        Mistake {
            resources: format!(
                "[sub_resource type=\"ConvexPolygonShape2D\" id=\"arch\"]\npoints = PackedVector2Array({bowl})\n"
            ),
            ..with(
                "concave-points",
                floor("")
                    + &format!(
                        "[node name=\"Arch\" type=\"StaticBody2D\" parent=\".\"]\n[node name=\"Shape\" type=\"{{CollisionShape2D|CollisionPolygon2D}}\" parent=\"Arch\"]\n{{shape = SubResource(\"arch\")|polygon = PackedVector2Array({bowl})}}\n"
                    ),
            )
        },
        lift("static-lift", body("Mover", "{StaticBody2D|AnimatableBody2D}", ".", "", deck)),
        lift(
            "lift-leaves-collision",
            "[node name=\"Mover\" type=\"Node2D\" parent=\".\"]\n".to_owned()
                + &body("Lift", "AnimatableBody2D", "Mover", "sync_to_physics = {true|false}", deck),
        ),
        Mistake {
            of_the_player: "floor_snap_length = {1.0|6.0}",
            ..with(
                "short-snap",
                body(
                    "Hill",
                    "StaticBody2D",
                    ".",
                    "",
                    "0, 100, 40, 100, 160, 180, 300, 180, 300, 200, 0, 200",
                ),
            )
        },
        tiles_with_a_lip(),
    ]
}

impl Mistake {
    fn scene(&self) -> String {
        let Self { resources, ground, of_the_player, of_the_exit, .. } = self;
        format!(
            r#"[gd_scene format=3]
[ext_resource type="Script" path="res://player.gd" id="player"]
[ext_resource type="Script" path="res://exit.gd" id="exit"]
{resources}[sub_resource type="RectangleShape2D" id="box"]
size = Vector2(12, 20)
[sub_resource type="RectangleShape2D" id="tall"]
size = Vector2(10, 110)
[node name="Level" type="Node2D"]
{ground}[node name="Exit" type="Area2D" parent="."]
position = Vector2(200, 130)
script = ExtResource("exit")
{of_the_exit}
[node name="Shape" type="CollisionShape2D" parent="Exit"]
shape = SubResource("tall")
[node name="Player" type="CharacterBody2D" parent="."]
position = Vector2(20, 89.9)
script = ExtResource("player")
{of_the_player}
[node name="Shape" type="CollisionShape2D" parent="Player"]
shape = SubResource("box")
[connection signal="body_entered" from="Exit" to="Exit" method="_on_body_entered"]
"#
        )
    }

    fn project(&self, is_mended: bool) -> tempfile::TempDir {
        let choice = regex::Regex::new(r"\{([^{}|\n]*)\|([^{}|\n]*)\}").expect("it is a pattern");
        let scene = self.scene();
        let scene = choice.replace_all(&scene, if is_mended { "$2" } else { "$1" });
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        for (name, contents) in [
            ("project.godot", "config_version=5\n"),
            ("level.tscn", &scene),
            ("player.gd", PLAYER),
            ("exit.gd", EXIT),
        ] {
            std::fs::write(folder.path().join(name), contents).expect("it is written");
        }
        folder
    }
}

#[test]
fn each_is_named_with_its_place_until_it_is_mended() {
    for mistake in mistakes() {
        let findings_in = |is_mended| {
            let project = mistake.project(is_mended);
            let checked = tileprobe(&["check", text(project.path()), "--json"]);
            let report: Value =
                serde_json::from_str(&checked.out).unwrap_or_else(|_| panic!("{}", checked.err));
            report["findings"].as_array().expect("it is a list").clone()
        };
        let broken = findings_in(false);
        let own = broken.iter().find(|finding| finding["code"] == mistake.code);
        assert!(
            own.is_some_and(|own| own["place"].is_string() && own["at"].is_array()),
            "{}: {broken:?}",
            mistake.code
        );
        let grave =
            Vec::from_iter(findings_in(true).into_iter().filter(|finding| finding["severity"] != "note"));
        assert!(grave.is_empty(), "{}: {grave:?}", mistake.code);
    }
}

mod godot {
    use super::*;
    use crate::godot::godot;

    #[test]
    #[ignore = "needs TILEPROBE_GODOT"]
    fn the_player_wins_only_where_it_is_mended() {
        for mistake in mistakes() {
            let wins = |is_mended| {
                let project = mistake.project(is_mended);
                let level = project.path().join("level.tscn");
                let inputs = if mistake.is_carried { "130" } else { "5; 80 right" };
                let run = tileprobe(&[
                    "run",
                    text(&level),
                    "--godot",
                    &godot(),
                    "--inputs",
                    inputs,
                    "--watch",
                    "won",
                ]);
                let has_no_ground = run.err.contains("nothing stops the player in the running game");
                assert!(has_no_ground || !run.out.is_empty(), "{}: {}", mistake.code, run.err);
                !has_no_ground && run.column::<bool>("won").contains(&true)
            };
            assert_eq!([wins(false), wins(true)], [false, true], "{}", mistake.code);
        }
    }
}
