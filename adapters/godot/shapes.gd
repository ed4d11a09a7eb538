extends RefCounted
## The physics server's shapes, as the protocol has them.

const LAST_PATH: StringName = &"_tileprobe_path"

static var _serial_numbers: RegEx = RegEx.create_from_string("(@\\w+)@\\d+")


static func numbers(placing: Transform2D) -> Array:
	var origin: Vector2 = placing.origin
	return [placing.x.x, placing.x.y, placing.y.x, placing.y.y, origin.x, origin.y]


## Without the number that Godot gives an unnamed node, which differs from run to run.
static func path_of(object: Variant) -> String:
	if not is_instance_valid(object) or not object is Node:
		return ""
	var node: Node = object
	if not node.is_inside_tree():
		# An exit takes its whole scene out of the tree before we hear that it has fired.
		return node.get_meta(LAST_PATH, str(node.name))
	var path: String = str(node.get_path())
	path = path.trim_prefix("/root/")
	return _serial_numbers.sub(path, "$1", true) if path.contains("@") else path


## Each shape that is switched on, or else off, with its place on the body.
static func enabled_on(body: CollisionObject2D, is_enabled: bool = true) -> Array:
	var shapes: Array = []
	for holder: int in body.get_shape_owners():
		if body.is_shape_owner_disabled(holder) == is_enabled:
			continue
		var placing: Transform2D = body.shape_owner_get_transform(holder)
		for index: int in body.shape_owner_get_shape_count(holder):
			shapes.append([body.shape_owner_get_shape(holder, index), placing])
	return shapes


static func bounds_of(shape: Shape2D, placing: Transform2D) -> Rect2:
	var is_round: bool = shape is CircleShape2D or shape is CapsuleShape2D
	if placing.x.y == 0.0 and placing.y.x == 0.0:
		return placing * rect_of(shape)
	if shape is ConvexPolygonShape2D and not shape.points.is_empty():
		var points: PackedVector2Array = placing * shape.points
		var bounds: Rect2 = Rect2(points[0], Vector2.ZERO)
		for point: Vector2 in points:
			bounds = bounds.expand(point)
		return bounds
	if not is_round:
		return placing * rect_of(shape)
	var radius: float = shape.get("radius")
	var spine: Rect2 = placing * rect_of(shape).grow(-radius)
	var wide: float = radius * Vector2(placing.x.x, placing.y.x).length()
	var high: float = radius * Vector2(placing.x.y, placing.y.y).length()
	return spine.grow_individual(wide, high, wide, high)


## A body stands on the tip of a ray, whose own rectangle has a margin for drawing.
static func rect_of(shape: Shape2D) -> Rect2:
	var ray: SeparationRayShape2D = shape as SeparationRayShape2D
	return Rect2(0.0, 0.0, 0.0, ray.length) if ray else shape.get_rect()


static func of(shape: RID, placing: Transform2D) -> Dictionary:
	var data: Variant = PhysicsServer2D.shape_get_data(shape)
	var form: Dictionary = {}
	match PhysicsServer2D.shape_get_type(shape):
		PhysicsServer2D.SHAPE_WORLD_BOUNDARY:
			form["half_plane"] = [data[0].x, data[0].y, data[1]]
		PhysicsServer2D.SHAPE_SEPARATION_RAY:
			form["ray"] = data["length"]
		PhysicsServer2D.SHAPE_SEGMENT:
			# It keeps its two ends as a rectangle's position and size.
			form["segments"] = _flat([data.position, data.size])
		PhysicsServer2D.SHAPE_CIRCLE:
			form["circle"] = data
		PhysicsServer2D.SHAPE_RECTANGLE:
			form["rect"] = [2.0 * data.x, 2.0 * data.y]
		PhysicsServer2D.SHAPE_CAPSULE:
			# It is set as a radius and a height, and some versions give it back the other way round.
			form["capsule"] = [2.0 * minf(data.x, data.y), maxf(data.x, data.y)]
		PhysicsServer2D.SHAPE_CONVEX_POLYGON:
			form["polygon"] = _flat(data)
		_:
			form["segments"] = _flat(data) if data is PackedVector2Array else []
	if placing != Transform2D.IDENTITY:
		form["at"] = numbers(placing)
	return form


static func _flat(points: PackedVector2Array) -> Array:
	var flat: Array = []
	for point: Vector2 in points:
		flat.append([point.x, point.y])
	return flat
