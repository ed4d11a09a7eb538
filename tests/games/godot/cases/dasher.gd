extends "../yard.gd"
## A dash that writes the position, and so can end inside the wall.


func _ready() -> void:
	block("Floor", Rect2(-160, 192, 640, 32))
	block("Wall", Rect2(96, 96, 64, 96))
	block("Coin", Rect2(56, 180, 4, 4), Area2D.new())
	add_player(preload("dasher_body.gd"))
