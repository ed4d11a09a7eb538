extends "../yard.gd"


func _ready() -> void:
	super()
	block("Slab", Rect2(96, 191, 64, 8))
	block("Step", Rect2(-64, 184, 32, 8))
