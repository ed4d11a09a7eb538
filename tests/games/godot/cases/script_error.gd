extends "../yard.gd"

var _rooms: Array = []


func _physics_process(_delta: float) -> void:
	if player.position.x < 0.0 and Input.is_action_pressed("ui_left"):
		print(_rooms[0])
