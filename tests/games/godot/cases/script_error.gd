extends "../yard.gd"

var _rooms: Array = []


func _physics_process(_delta: float) -> void:
	if player.position.x < 0.0 and Input.is_action_pressed("ui_left"):
		print(_rooms[0])
	if Input.is_key_pressed(KEY_F12 + 1):
		Node.new().get_tree().create_timer(1.0)
