extends "../yard.gd"


func _ready() -> void:
	var outline: CollisionPolygon2D = CollisionPolygon2D.new()
	outline.polygon = [
		Vector2(-64, 192), Vector2(64, 192), Vector2(264, 342), Vector2(480, 342), Vector2(480, 400),
		Vector2(-64, 400)
	]
	var hill: StaticBody2D = StaticBody2D.new()
	hill.name = "Hill"
	hill.add_child(outline)
	add_child(hill)
	add_player(Player)
	player.floor_snap_length = 8.0 if OS.has_environment("MENDED") else 1.0
