extends "../yard.gd"
## A bar turns out of the way, a step rises, a wall is switched off, and an enemy walks.

var _enemy: CharacterBody2D


func _ready() -> void:
	super()
	var bar: Node2D = block("Bar", Rect2(100, 112, 8, 80), AnimatableBody2D.new())
	var step: Node2D = block("Step", Rect2(200, 192, 64, 32), AnimatableBody2D.new())
	var wall: CollisionObject2D = block("Wall", Rect2(150, 96, 16, 96))
	_enemy = block("Enemy", Rect2(-100, 176, 16, 16), CharacterBody2D.new())
	var tween: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(bar, "rotation", PI / 2.0, 0.3)
	tween.tween_callback(wall.get_child(0).set_disabled.bind(true))
	tween.tween_property(step, "position:y", 150.0, 1.5).set_delay(0.8)


func _physics_process(_delta: float) -> void:
	_enemy.velocity.x = 20.0
	_enemy.move_and_slide()
