extends "../yard.gd"


func _physics_process(_delta: float) -> void:
	if player.position.x > 60.0 and not has_meta("is_replaced"):
		set_meta("is_replaced", true)
		var place: Vector2 = player.position
		player.free()
		add_player(Player, place)
