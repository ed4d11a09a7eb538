extends "../yard.gd"
## A pit that is too deep to leave, and a hole that nothing is under. MENDED raises and shuts them.


func _ready() -> void:
	var is_mended: bool = OS.has_environment("MENDED")
	block("Left", Rect2(-76, -100, 16, 500))
	block("Floor", Rect2(-60, 192, 200, 200))
	block("Pit", Rect2(140, 222 if is_mended else 262, 32, 130))
	block("Bank", Rect2(172, 192, 120, 200))
	block("Far", Rect2(292 if is_mended else 324, 192, 120, 200))
	block("Right", Rect2(412, -100, 16, 500))
	add_player(Player)
