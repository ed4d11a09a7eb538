extends CharacterBody2D

const SPEED: float = 130.0
const JUMP_VELOCITY: float = -340.0
const DROP_TICKS: int = 8

var _has_the_bug: bool = OS.has_environment("PLANTED_BUG")
var _drop_ticks_left: int = 0


func _physics_process(delta: float) -> void:
	if not is_on_floor():
		velocity += get_gravity() * delta
	if Input.is_action_just_pressed("ui_accept") and is_on_floor():
		if _has_the_bug and Input.is_action_pressed("ui_down"):
			# The bug: a drop that is meant for one-way platforms switches off solid ground too.
			_drop_ticks_left = DROP_TICKS
		else:
			velocity.y = JUMP_VELOCITY
	set_collision_mask_value(1, _drop_ticks_left <= 0)
	_drop_ticks_left -= 1
	velocity.x = Input.get_axis("ui_left", "ui_right") * SPEED
	move_and_slide()
