extends "../yard.gd"
## So many blocks as the environment says, under the floor.


func _ready() -> void:
	super()
	var shape: RectangleShape2D = RectangleShape2D.new()
	shape.size = Vector2(4, 4)
	for row: int in int(OS.get_environment("BLOCKS")) / 100.0:
		var body: StaticBody2D = StaticBody2D.new()
		for column: int in 100:
			var holder: int = body.create_shape_owner(body)
			body.shape_owner_add_shape(holder, shape)
			body.shape_owner_set_transform(holder, Transform2D(0.0, Vector2(8 * column, 0)))
		body.position.y = 256 + 8 * row
		add_child(body)
