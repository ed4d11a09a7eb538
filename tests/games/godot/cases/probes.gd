extends "../yard.gd"


class Feeler:
	extends "../player.gd"
	enum State { RESTING, RUNNING }
	var state: State = State.RESTING

	func _physics_process(delta: float) -> void:
		super(delta)
		state = State.RUNNING if velocity.x else State.RESTING


func _ready() -> void:
	block("Floor", Rect2(-160, 192, 640, 32))
	block("Wall", Rect2(96, 96, 16, 96))
	area("Coin", Rect2(64, 176, 8, 16), func() -> void: pass)
	add_player(Feeler)
	var ray: RayCast2D = RayCast2D.new()
	ray.name = "Ahead"
	ray.target_position = Vector2(20, 0)
	player.add_child(ray)
