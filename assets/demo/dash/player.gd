extends CharacterBody2D

const SPEED = 120.0
const JUMP_VELOCITY = -340.0
const DASH_DISTANCE = 22.0

var facing: float = 1.0


func _ready() -> void:
	var hint: Label = Label.new()
	hint.text = " Arrows run, Space jumps, X dashes. Try a dash at a wall."
	var overlay: CanvasLayer = CanvasLayer.new()
	overlay.add_child(hint)
	add_child(overlay)


func _physics_process(delta: float) -> void:
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_action_just_pressed("ui_accept"):
		velocity.y = JUMP_VELOCITY
	velocity.x = Input.get_axis("ui_left", "ui_right") * SPEED
	if velocity.x != 0.0:
		facing = signf(velocity.x)
	move_and_slide()
	if Input.is_action_just_pressed("dash"):
		dash()


func dash() -> void:
	# The bug: this ignores walls. `move_and_collide(Vector2(facing * DASH_DISTANCE, 0.0))` mends it.
	position.x += facing * DASH_DISTANCE
