extends "../yard.gd"
## No area is named for what it does. A lever, worked by an action, opens the door to the exit.

var _is_at_the_lever: bool = false


func _ready() -> void:
	super()
	InputMap.add_action("pull")
	block("Left", Rect2(-160, -100, 16, 292))
	block("Right", Rect2(464, -100, 16, 292))
	block("Door", Rect2(300, -100, 16, 292))
	block("Ledge", Rect2(120, 150, 60, 8))
	area("Coin", Rect2(220, 184, 16, 8), get_tree().reload_current_scene.call_deferred)
	area("Rock", Rect2(150, 110, 8, 8), func() -> void: $Rock.queue_free())
	area("Cloud", Rect2(0, 102, 8, 8), func() -> void: $Cloud.queue_free())
	area("Bush", Rect2(-120, 176, 16, 16), func() -> void: _is_at_the_lever = true)
	area("Lava", Rect2(430, 160, 16, 32), _leave.call_deferred)
	$Bush.body_exited.connect(func(_body: Node) -> void: _is_at_the_lever = false)


func _physics_process(_delta: float) -> void:
	if _is_at_the_lever and Input.is_action_pressed("pull") and has_node("Door"):
		$Door.queue_free()


func _leave() -> void:
	get_tree().change_scene_to_file("res://level.tscn")
