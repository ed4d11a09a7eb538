extends "../yard.gd"
## It heeds no key for a second, and moves nothing while it stands with none held.


class Sleeper:
	extends "../player.gd"

	func _physics_process(delta: float) -> void:
		if Input.is_anything_pressed() or not is_on_floor():
			super(delta)


func _ready() -> void:
	block("Floor", Rect2(-160, 192, 640, 32))
	add_player(Sleeper)
	player.set_physics_process(false)
	await get_tree().create_timer(1.0).timeout
	player.set_physics_process(true)
