extends "../yard.gd"


class Listener:
	extends CharacterBody2D

	func _input(event: InputEvent) -> void:
		if event.is_action("ui_right") or event.is_action("ui_left"):
			velocity.x = Input.get_axis("ui_left", "ui_right") * 120.0

	func _process(_delta: float) -> void:
		if Input.is_action_just_pressed("ui_accept"):
			velocity.y = -300.0

	func _physics_process(delta: float) -> void:
		velocity += get_gravity() * delta
		move_and_slide()


func _ready() -> void:
	block("Floor", Rect2(-160, 192, 640, 32))
	add_player(Listener)
