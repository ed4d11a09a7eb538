extends RefCounted
## Each change of the player's position or velocity within a frame, with what made it.
##
## The private copy calls `before` and `after` round each statement that could make one. So a change
## that `before` finds is of no such statement, and is never put down to the next.

const TpShapes = preload("shapes.gd")

const MOST_A_FRAME: int = 64
const MOST_CALLERS: int = 4
const PLACING_WORDS: Array[String] = ["position", "transform"]

## Null while no moves are wanted.
static var _body: Node2D
static var _velocity_name: StringName
static var _at: Vector2
static var _within_its_parent: Vector2
static var _velocity: Vector2
static var _moves: Array = []
## Each is a tween, its target, its property and the lines that made it.
static var _tweens: Array = []


static func follow(body: Node2D) -> void:
	_body = body
	_moves = []
	if body != null:
		_velocity_name = &"velocity" if body is CharacterBody2D else &"linear_velocity"
		_at = body.global_position
		_within_its_parent = body.position
		_velocity = body.get(_velocity_name)


static func take() -> Array:
	before()
	if _tweens:
		_tweens = _tweens.filter(_is_still_running)
	var moves: Array = _moves
	_moves = []
	return moves


static func _is_still_running(entry: Array) -> bool:
	return entry[0].is_valid() and is_instance_valid(entry[1])


static func _has_changed() -> bool:
	if not is_instance_valid(_body) or OS.get_thread_caller_id() != OS.get_main_thread_id():
		return false
	return _body.global_position != _at or _body.get(_velocity_name) != _velocity


static func before() -> void:
	if not _has_changed():
		return
	var tween: Array = _tween_that_did_it()
	if tween:
		_note({"by": "tween", "node": TpShapes.path_of(tween[1]), "lines": tween[3]})
	elif _body.position == _within_its_parent and _body.global_position != _at:
		_note({"by": "parent", "node": TpShapes.path_of(_body.get_parent())})
	else:
		_note({"by": "physics" if _body is RigidBody2D else "unknown"})


static func after(by: String = "line") -> void:
	if _has_changed():
		_note({"by": by, "lines": _callers()})


## `move_and_slide` first takes the body along with the ground that it stood on.
static func after_a_slide(carried: Vector2) -> void:
	if _body != null and carried != Vector2.ZERO:
		var ground: KinematicCollision2D = KinematicCollision2D.new()
		var down: Vector2 = -2.0 * _body.get("up_direction")
		var is_found: bool = _body.call("test_move", _body.global_transform, down, ground, 0.08, true)
		var node: String = TpShapes.path_of(ground.get_collider()) if is_found else ""
		_moves.append({"by": "platform", "node": node, "position": _pair(_at, _at + carried)})
		_at += carried
	after("slide")


static func after_an_animation(mixer: AnimationMixer) -> void:
	if _has_changed() and _animates_the_player(mixer):
		_note({"by": "animation", "node": TpShapes.path_of(mixer)})


static func note_a_tween(tween: Tween, target: Object, property: NodePath) -> void:
	if _body != null and _could_move_the_player(target, str(property)):
		_tweens.append([tween, target, str(property), _callers()])


static func _could_move_the_player(target: Object, property: String) -> bool:
	var node: Node = target as Node
	if node == null or not is_instance_valid(_body):
		return false
	if node != _body:
		return node.is_ancestor_of(_body)
	return property.contains("velocity") or PLACING_WORDS.any(property.contains)


static func _tween_that_did_it() -> Array:
	var has_moved: bool = _body.global_position != _at
	for entry: Array in _tweens:
		if is_instance_valid(entry[1]) and has_moved != entry[2].contains("velocity"):
			return entry
	return []


static func _animates_the_player(mixer: AnimationMixer) -> bool:
	var top: Node = mixer.get_node_or_null(mixer.root_node)
	var player: AnimationPlayer = mixer as AnimationPlayer
	var names: Array = [player.assigned_animation] if player else Array(mixer.get_animation_list())
	for name: StringName in names.filter(mixer.has_animation) if top else []:
		var animation: Animation = mixer.get_animation(name)
		for track: int in animation.get_track_count():
			var path: NodePath = animation.track_get_path(track)
			var target: Node = top.get_node_or_null(NodePath(path.get_concatenated_names()))
			if _could_move_the_player(target, path.get_concatenated_subnames()):
				return true
	return false


## The game's own lines that are being run, the innermost first.
static func _callers() -> Array:
	var stack: Array = get_stack()
	var lines: Array = []
	for caller: Dictionary in stack:
		if caller["source"] != stack[0]["source"] and lines.size() < MOST_CALLERS:
			lines.append({"file": caller["source"].trim_prefix("res://"), "line": caller["line"]})
	return lines


static func _note(move: Dictionary) -> void:
	var at: Vector2 = _body.global_position
	var velocity: Vector2 = _body.get(_velocity_name)
	if at != _at:
		move["position"] = _pair(_at, at)
	if velocity != _velocity:
		move["velocity"] = _pair(_velocity, velocity)
	var is_finite: bool = (at + _at + velocity + _velocity).is_finite()
	if is_finite and _moves.size() < MOST_A_FRAME:
		_moves.append(move)
	_at = at
	_within_its_parent = _body.position
	_velocity = velocity


static func _pair(from: Vector2, to: Vector2) -> Array:
	return [[from.x, from.y], [to.x, to.y]]
