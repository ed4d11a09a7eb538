extends "../yard.gd"
## Each thing that goes as in a new process of plain Godot leaves a block with its name.


class Ball:
	extends CharacterBody2D

	func _process(_delta: float) -> void:
		if Input.is_action_just_pressed("ui_accept"):
			velocity.y = -300.0

	func _physics_process(delta: float) -> void:
		rotation += 0.1
		velocity.x = Input.get_axis("ui_left", "ui_right") * 120.0
		velocity += get_gravity() * delta
		move_and_slide()


func _ready() -> void:
	Input.use_accumulated_input = false
	block("Floor", Rect2(-160, 192, 640, 32))
	add_player(Ball)
	player.get_child(0).shape = CircleShape2D.new()
	player.get_child(0).shape.radius = 7.0
	for save: String in ["res://save.txt", "user://.save"]:
		var was_there: bool = FileAccess.file_exists(save)
		FileAccess.open(save, FileAccess.WRITE).store_string("saved")
		if not was_there and FileAccess.get_file_as_string(save) == "saved":
			_mark("FreshProject" if save.begins_with("res") else "FreshSaves")
	var voices: AudioStreamPlayer = AudioStreamPlayer.new()
	voices.stream = AudioStreamPolyphonic.new()
	add_child(voices)
	voices.play()
	await get_tree().create_timer(0.1).timeout
	if voices.playing:
		_mark("EndlessSound")


func _mark(title: String) -> void:
	block(title, Rect2(400, 0, 8, 8))
