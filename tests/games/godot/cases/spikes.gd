extends "../yard.gd"
## A death freezes the player, and a timer then loads the level again.


func _ready() -> void:
	super()
	area("Spikes", Rect2(128, 184, 16, 8), _die)


func _die() -> void:
	player.set_physics_process(false)
	get_tree().create_timer(0.5).timeout.connect(get_tree().reload_current_scene)
