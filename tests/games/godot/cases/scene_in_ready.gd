extends "../yard.gd"


func _ready() -> void:
	super()
	player.set_physics_process(get_tree().current_scene == self)
