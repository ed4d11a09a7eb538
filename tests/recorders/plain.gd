extends Node
## An autoload that presses keys in plain Godot, and prints where the player's shapes go.
##
## Its arguments are the player's name, steps such as `10; 30 Right Space`, and the spacing in
## pixels of the points at which the physics server is asked what would stop the player. A fourth
## is a scene to change to first.

signal frame_ended

const POINTS_A_SIDE: int = 120

var _arguments: PackedStringArray = OS.get_cmdline_user_args()
var _held: PackedStringArray = []


func _init() -> void:
	seed(0)


func _ready() -> void:
	_play.call_deferred()


func _play() -> void:
	if _arguments.size() > 3:
		get_tree().change_scene_to_file(_arguments[3])
	while _player() == null or get_tree().paused:
		await _frame()
	for step: String in _arguments[1].split(";"):
		var words: PackedStringArray = step.split(" ", false)
		_hold(words.slice(1))
		for _count: int in int(words[0]):
			await _frame()
			var corner: Variant = _corner_of(_player())
			print("corner ", JSON.stringify(corner, "", false, true))
	_ask_the_server(_player(), float(_arguments[2]))
	get_tree().quit()


func _frame() -> void:
	var timer: SceneTreeTimer = get_tree().create_timer(0.0, true, false, true)
	timer.timeout.connect(frame_ended.emit, CONNECT_DEFERRED)
	await frame_ended


func _player() -> CollisionObject2D:
	var found: Array[Node] = get_tree().root.find_children(_arguments[0], "PhysicsBody2D", true, false)
	return null if found.is_empty() else found[0]


func _hold(keys: PackedStringArray) -> void:
	for key: String in _held + keys:
		if _held.has(key) != keys.has(key):
			var stroke: InputEventKey = InputEventKey.new()
			stroke.keycode = OS.find_keycode_from_string(key)
			stroke.physical_keycode = stroke.keycode
			stroke.pressed = keys.has(key)
			Input.parse_input_event(stroke)
	_held = keys


static func _corner_of(body: CollisionObject2D) -> Variant:
	var corner: Vector2 = Vector2.INF
	for holder: int in body.get_shape_owners() if body else PackedInt32Array():
		if body.is_shape_owner_disabled(holder):
			continue
		var placing: Transform2D = body.global_transform * body.shape_owner_get_transform(holder)
		for index: int in body.shape_owner_get_shape_count(holder):
			var shape: Shape2D = body.shape_owner_get_shape(holder, index)
			var rect: Rect2 = shape.get_rect()
			if shape is SeparationRayShape2D:
				rect = Rect2(0.0, 0.0, 0.0, shape.length)
			corner = corner.min((placing * rect).position)
	return [corner.x, corner.y] if corner.is_finite() else null


func _ask_the_server(body: CollisionObject2D, spacing_px: float) -> void:
	var query: PhysicsPointQueryParameters2D = PhysicsPointQueryParameters2D.new()
	query.collision_mask = body.collision_mask
	query.exclude = [body.get_rid()]
	var space: PhysicsDirectSpaceState2D = body.get_world_2d().direct_space_state
	for index: int in POINTS_A_SIDE * POINTS_A_SIDE:
		var steps: Vector2 = Vector2(index % POINTS_A_SIDE, floorf(index / float(POINTS_A_SIDE)))
		var offset: Vector2 = (steps - Vector2.ONE * POINTS_A_SIDE / 2.0) * spacing_px
		query.position = body.global_position.round() + offset + Vector2(0.37, 0.41)
		var is_solid: bool = not space.intersect_point(query, 1).is_empty()
		print("point ", JSON.stringify([query.position.x, query.position.y, is_solid]))
