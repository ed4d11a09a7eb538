extends RefCounted
## Follows the player through one life: its box, its casts, and what the game does to it.

const TpHooks = preload("hooks.gd")
const TpMoves = preload("moves.gd")
const TpSearch = preload("search.gd")
const TpShapes = preload("shapes.gd")
const TpVariables = preload("variables.gd")

const MOST_CONTACTS: int = 8

## Null while there is none.
var body: PhysicsBody2D
var tells_moves: bool = false
var _tree: SceneTree
var _search: TpSearch
var _variables: TpVariables
var _casts: Array[Node] = []
var _box: Rect2 = Rect2(0.0, 0.0, 16.0, 16.0)
var _row: Array = [0.0, 0.0, 0.0, 0.0, false]
var _body_id: int = 0
var _scene_id: int = 0
var _was_paused: bool = false
var _time_scale: float = 1.0
var _has_slid: bool = false


func _init(tree: SceneTree, search: TpSearch) -> void:
	_tree = tree
	_search = search


## Returns whether there is one.
func look_for_a_body() -> bool:
	if is_instance_valid(body) and body.is_inside_tree():
		return true
	body = _search.best_below(_tree.root)
	if body == null or not _update_the_box():
		body = null
	else:
		_adopt()
	return body != null


func _adopt() -> void:
	_search.settle_on(body)
	TpHooks.player = body
	TpMoves.follow(body if tells_moves else null)
	_variables = TpVariables.new(body)
	_casts = body.find_children("*", "RayCast2D", true, false)
	_casts += body.find_children("*", "ShapeCast2D", true, false)
	if body is RigidBody2D and body.get("max_contacts_reported") == 0:
		PhysicsServer2D.body_set_max_contacts_reported(body.get_rid(), MOST_CONTACTS)


func add(path: String, spawn: String) -> void:
	if not ResourceLoader.exists(path) or _tree.current_scene == null:
		return
	var scene: PackedScene = load(path)
	var added: Node = scene.instantiate()
	_tree.current_scene.add_child(added)
	var bodies: Array = [added] + added.find_children("*", "CharacterBody2D")
	body = bodies.filter(func(node: Node) -> bool: return node is PhysicsBody2D).pop_front()
	if body == null:
		return
	_adopt()
	var corner: PackedFloat64Array = spawn.split_floats(",", false)
	if corner.size() == 2:
		put_at(Vector2(corner[0], corner[1]))


func put_at(corner: Vector2) -> void:
	if body != null:
		_update_the_box()
		body.global_position += corner - _box.position
		body.set("velocity" if body is CharacterBody2D else "linear_velocity", Vector2.ZERO)


func description() -> Dictionary:
	if body == null:
		return {"size": [_box.size.x, _box.size.y]}
	_update_the_box()
	var classes: Array = []
	for shape: Array in TpShapes.enabled_on(body):
		classes.append(shape[0].get_class())
	var is_plain: bool = classes in [["RectangleShape2D"], ["CapsuleShape2D"], ["CircleShape2D"]]
	var settings: Dictionary = {}
	var character: CharacterBody2D = body as CharacterBody2D
	if character != null:
		settings["floor_max_angle"] = snappedf(rad_to_deg(character.floor_max_angle), 0.001)
		settings["floor_snap_length"] = character.floor_snap_length
		settings["safe_margin"] = character.safe_margin
	return {
		"size": [_box.size.x, _box.size.y],
		"round": classes != ["RectangleShape2D"],
		"irregular": not is_plain,
		"about": "the player is %s" % TpShapes.path_of(body),
		"settings": settings,
	}


## Gives the row of frame 0.
func begin(detail: Dictionary) -> Array:
	_body_id = body.get_instance_id() if body else 0
	_scene_id = _tree.current_scene.get_instance_id() if _tree.current_scene else 0
	_was_paused = _tree.paused
	_time_scale = Engine.time_scale
	TpHooks.slides = []
	TpHooks.contacts = []
	TpMoves.follow(body if tells_moves else null)
	return _look(detail)


## Gives the frame's row, which stays as it was while there is no player.
func follow(detail: Dictionary) -> Array:
	var moves: Array = TpMoves.take()
	if not moves.is_empty():
		detail["moves"] = moves
	look_for_a_body()
	var events: Array = _events()
	if not events.is_empty():
		detail["events"] = events
	if body == null:
		detail["idle"] = true
		return _row
	if body is RigidBody2D:
		_note_the_rigid_contacts()
	elif not TpHooks.slides.is_empty():
		_has_slid = true
		if not TpHooks.is_skimming:
			detail["slides"] = TpHooks.slides
	elif not _has_slid and not TpHooks.is_skimming:
		# With no hooks, as under C#, only the last move can be seen.
		TpHooks.note_the_contacts_of(body as CharacterBody2D)
	var is_left_alone: bool = _has_slid and TpHooks.slides.is_empty()
	if is_left_alone or not body.can_process() or body.get("freeze") == true:
		detail["idle"] = true
	return _look(detail)


func _look(detail: Dictionary) -> Array:
	if body == null:
		return _row
	if not _update_the_box():
		detail["idle"] = true
	var changes: Dictionary = {} if TpHooks.is_skimming else _variables.changes()
	if not changes.is_empty():
		detail["variables"] = changes
	if not _casts.is_empty() and not TpHooks.is_skimming:
		detail["casts"] = _casts_now()
	var character: CharacterBody2D = body as CharacterBody2D
	var velocity: Vector2 = body.get("velocity" if character else "linear_velocity")
	var is_grounded: bool = character.is_on_floor() if character else _stands_on_a_contact()
	var corner: Vector2 = _box.position
	_row = [corner.x, corner.y, velocity.x, velocity.y, is_grounded, _box.size.x, _box.size.y]
	return _row


## Returns whether it has a shape. Without one, it goes by those that are switched off.
func _update_the_box() -> bool:
	var shapes: Array = TpShapes.enabled_on(body)
	var box: Rect2 = Rect2()
	for shape: Array in shapes if shapes else TpShapes.enabled_on(body, false):
		var part: Rect2 = TpShapes.bounds_of(shape[0], body.global_transform * shape[1])
		box = box.merge(part) if box.size else part
	if box.has_area():
		_box = box
	return box.has_area() and not shapes.is_empty()


func _events() -> Array:
	var events: Array = []
	var scene: Node = _tree.current_scene
	if scene != null and scene.get_instance_id() != _scene_id:
		_scene_id = scene.get_instance_id()
		events.append({"event": "level", "name": scene.scene_file_path})
	var body_id: int = body.get_instance_id() if body else 0
	if body_id != _body_id:
		_body_id = body_id
		events.append({"event": "new-player" if body else "no-player"})
	if _tree.paused != _was_paused:
		_was_paused = _tree.paused
		events.append({"event": "pause" if _was_paused else "resume"})
	if Engine.time_scale != _time_scale:
		_time_scale = Engine.time_scale
		events.append({"event": "time-scale", "scale": _time_scale})
	if TpHooks.has_quit:
		events.append({"event": "quit"})
	return events


func _note_the_rigid_contacts() -> void:
	var state: PhysicsDirectBodyState2D = PhysicsServer2D.body_get_direct_state(body.get_rid())
	for index: int in state.get_contact_count() if state else 0:
		var at: Vector2 = state.get_contact_collider_position(index)
		var normal: Vector2 = state.get_contact_local_normal(index)
		var depth: float = (at - state.get_contact_local_position(index)).dot(normal)
		TpHooks.contacts.append([state.get_contact_collider(index), at, normal, maxf(depth, 0.0)])


static func _stands_on_a_contact() -> bool:
	return TpHooks.contacts.any(func(contact: Array) -> bool: return contact[2].y < -0.7)


func _casts_now() -> Array:
	var casts: Array = []
	for node: Variant in _casts:
		if not is_instance_valid(node) or not node.is_inside_tree():
			continue
		if not node.enabled and not node.is_colliding():
			continue
		var placing: Transform2D = node.global_transform
		var to: Vector2 = placing * node.target_position
		var cast: Dictionary = {"node": node.name, "at": TpShapes.numbers(placing), "to": [to.x, to.y]}
		var first: Array = []
		if node is ShapeCast2D and node.shape != null:
			cast["shape"] = TpShapes.of(node.shape.get_rid(), Transform2D.IDENTITY)
			first = [0]
		if node.is_colliding():
			var point: Vector2 = node.callv("get_collision_point", first)
			var normal: Vector2 = node.callv("get_collision_normal", first)
			var other: String = TpShapes.path_of(node.callv("get_collider", first))
			cast["hit"] = {"with": other, "at": [point.x, point.y], "normal": [normal.x, normal.y]}
		casts.append(cast)
	return casts
