extends "../yard.gd"


class Heavy:
	extends "../player.gd"
	var frames_of_lag: int = 0

	func _physics_process(delta: float) -> void:
		if frames_of_lag > 0:
			frames_of_lag -= 1
			return
		var is_falling: bool = velocity.y > 200.0
		super(delta)
		if is_falling and is_on_floor():
			frames_of_lag = 12


func _ready() -> void:
	block("Floor", Rect2(-160, 192, 640, 32))
	add_player(Heavy)
