extends "../yard.gd"
## No name and no place says what its keys do.


class Spieler:
	extends CharacterBody2D

	func _physics_process(delta: float) -> void:
		velocity += get_gravity() * delta
		velocity.x = Input.get_axis("zurueck", "vor") * 100.0
		if Input.is_action_just_pressed("huepfen") and is_on_floor():
			velocity.y = -250.0
		if Input.is_action_just_pressed("tuer"):
			get_parent().get_node("Gate").collision_layer = 0
		move_and_slide()


func _ready() -> void:
	var keys: Dictionary = {"vor": KEY_U, "zurueck": KEY_I, "huepfen": KEY_O, "tuer": KEY_NONE}
	for action: String in keys:
		InputMap.add_action(action)
		var stroke: InputEventKey = InputEventKey.new()
		stroke.keycode = keys[action]
		if keys[action]:
			InputMap.action_add_event(action, stroke)
	block("Floor", Rect2(-160, 192, 640, 32))
	block("Gate", Rect2(96, 0, 16, 192))
	add_player(Spieler)
