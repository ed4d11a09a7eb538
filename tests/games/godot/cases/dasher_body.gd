extends CharacterBody2D

const SPEED: float = 120.0
const JUMP_VELOCITY: float = -300.0
const DASH_PX: float = 22.0

@export var heaviness: float = 1.0

var state: String = "run"

@onready var _fall: float = ProjectSettings.get_setting("physics/2d/default_gravity") * heaviness


func _physics_process(delta: float) -> void:
	velocity.y += _fall * delta
	if Input.is_action_just_pressed("ui_accept") and is_on_floor():
		velocity.y = JUMP_VELOCITY
	velocity.x = Input.get_axis("ui_left", "ui_right") * SPEED
	move_and_slide()
	state = "run" if is_on_floor() else "fly"
	if Input.is_action_just_pressed("ui_down"):
		_dash()


func _dash() -> void:
	position.x += DASH_PX
