extends "../yard.gd"
## A crate comes down only once the camera has it in view.


func _ready() -> void:
	block("Floor", Rect2(-160, 192, 3200, 32))
	add_player(Player)
	player.add_child(Camera2D.new())
	var crate: Node2D = block("Crate", Rect2(800, 0, 32, 32), RigidBody2D.new())
	crate.add_child(VisibleOnScreenEnabler2D.new())
