extends SceneTree
## Lets tileprobe play a Godot 4 game, which needs no edit. MIT licence.
##
## `tileprobe hunt level.tscn --godot godot` runs this on a private copy of the project.
## To change what it does, save it in the project as tileprobe.gd, and give
##   --game 'godot --headless --path . --fixed-fps 60 --script tileprobe.gd -- OPTIONS'
## The fixed FPS must be the physics rate, so that each frame is one tick. The options are:
##   player=NODE            the player's name or path, or a scene to add as the player
##   spare-player=SCENE     added only if the level has no player
##   spawn=X,Y              where a player that was added starts
##   jump=NAME              an input action or a key; also left, right, up, down and dash

## For each key, the words that its action may have in its name, the likeliest first.
const ACTION_WORDS: Dictionary = {
	"left": ["left"],
	"right": ["right"],
	"jump": ["jump", "ui_accept", "ui_select", "up"],
	"dash": ["dash"],
	"up": ["up", "climb"],
	"down": ["down", "crouch", "drop"],
}
## A level may begin paused for a countdown, or add its player late.
const LONGEST_WAIT_S: float = 10.0

var _options: Dictionary = {}
var _actions: Dictionary = {}
var _held: Array = []
var _scene: PackedScene
var _level: Node
var _player: PhysicsBody2D
var _has_ended: bool = false


func _initialize() -> void:
	Engine.print_to_stdout = true
	for argument: String in OS.get_cmdline_user_args():
		_options[argument.get_slice("=", 0)] = argument.substr(argument.find("=") + 1)
	_serve.call_deferred()


func _serve() -> void:
	# Autoloads are not ready before this.
	await _end_of_frame()
	var line: String = OS.read_string_from_stdin().strip_edges()
	while not line.is_empty():
		var request: Dictionary = JSON.parse_string(line)
		var reply: Dictionary = {"error": "unknown request"}
		if request["do"] == "hello":
			reply = await _hello(str(request["level"]))
		elif request["do"] == "reset":
			reply = await _reset(request["at"])
		elif request["do"] == "step":
			reply = await _step(request)
		print("\ntileprobe ", JSON.stringify(reply, "", false, true))
		line = OS.read_string_from_stdin().strip_edges()
	quit()


## A timer that ignores pause and time scale fires once all else in the frame is done.
func _end_of_frame() -> void:
	await create_timer(0.0, true, false, true).timeout


func _hello(path: String) -> Dictionary:
	_scene = load(ProjectSettings.localize_path(path)) as PackedScene
	if _scene == null:
		return {"error": "cannot load %s; has the project been imported?" % path}
	var reply: Dictionary = await _reset(null)
	if reply.has("error"):
		return reply
	_choose_actions()
	var about: String = "the player is %s" % _level.get_path_to(_player)
	for key: String in _actions:
		if not InputMap.has_action(str(_actions[key])) and _keycode_of(key) == KEY_NONE:
			return {"error": "%s is neither an input action nor a key" % _actions[key]}
		about += ", %s is %s" % [key, _actions[key]]
	var size: Vector2 = _box().size
	return {
		"protocol": 1,
		"size": [size.x, size.y],
		"rate": Engine.physics_ticks_per_second,
		"round": not _is_one_of([&"RectangleShape2D"]),
		"irregular": not _is_one_of([&"RectangleShape2D", &"CapsuleShape2D", &"CircleShape2D"]),
		"about": about,
		"broken_scripts": _broken_scripts(),
	}


## Godot leaves such a script on its node, and never runs it.
func _broken_scripts() -> Array:
	var paths: Dictionary = {}
	for node: Node in root.find_children("*", "", true, false):
		var script: Script = node.get_script()
		if script != null and not script.can_instantiate():
			paths[script.resource_path] = true
	return paths.keys()


func _reset(at: Variant) -> Dictionary:
	_press([])
	for old: Variant in [_level, current_scene]:
		if is_instance_valid(old):
			var node: Node = old
			node.queue_free()
	paused = false
	Engine.time_scale = 1.0
	await _end_of_frame()
	seed(0)
	_level = _scene.instantiate()
	root.add_child(_level)
	current_scene = _level
	_player = _find_player()
	for _frame: int in int(LONGEST_WAIT_S * Engine.physics_ticks_per_second):
		if _player != null and not paused:
			break
		await _end_of_frame()
		_player = _find_player()
	if _player == null:
		_player = _add_player(str(_options.get("spare-player", "")))
		_options["player"] = _options.get("spare-player", "")
	if _player == null or not _box().has_area():
		return {"error": "no player with a collision shape was found; name it with --godot-player"}
	if at is Array:
		var corner: Array = at
		_move_player_to(str(corner[0]).to_float(), str(corner[1]).to_float())
	_has_ended = false
	return {"at": [_box().position.x, _box().position.y]}


func _move_player_to(x: float, y: float) -> void:
	_player.global_position += Vector2(x, y) - _box().position
	_player.set("velocity", Vector2.ZERO)


func _step(request: Dictionary) -> Dictionary:
	var frames: Array = []
	var keys: Array = request["keys"]
	_press(keys)
	while frames.size() < request["frames"] and not _has_ended:
		await _end_of_frame()
		# Death has no one signal: games slow time, pause, drop the shape or change the scene.
		var is_gone: bool = not is_instance_valid(_player) or not _player.is_inside_tree()
		var box: Rect2 = Rect2() if is_gone else _box()
		_has_ended = not box.has_area() or paused or Engine.time_scale != 1.0
		if not _has_ended:
			frames.append(_row_of(box))
	return {"frames": frames, "ended": _has_ended}


func _row_of(box: Rect2) -> Array:
	var character: CharacterBody2D = _player as CharacterBody2D
	var velocity: Vector2 = _player.get("velocity" if character else "linear_velocity")
	var is_grounded: bool = character != null and character.is_on_floor()
	var corner: Vector2 = box.position
	return [corner.x, corner.y, velocity.x, velocity.y, is_grounded, box.size.x, box.size.y]


## Parsed events reach both event handlers and is_action_just_pressed in the coming tick.
func _press(keys: Array) -> void:
	for key: String in _actions:
		if keys.has(key) == _held.has(key):
			continue
		if InputMap.has_action(str(_actions[key])):
			var action: InputEventAction = InputEventAction.new()
			action.action = str(_actions[key])
			action.pressed = keys.has(key)
			Input.parse_input_event(action)
		else:
			var stroke: InputEventKey = InputEventKey.new()
			stroke.keycode = _keycode_of(key)
			stroke.physical_keycode = stroke.keycode
			stroke.pressed = keys.has(key)
			Input.parse_input_event(stroke)
	Input.flush_buffered_events()
	_held = keys


func _keycode_of(key: String) -> Key:
	return OS.find_keycode_from_string(str(_actions[key]))


## Actions that the player's scripts name come first, then the project's own, then Godot's.
func _choose_actions() -> void:
	var source: String = _source_of(_player)
	var named: Array = []
	var own: Array = []
	var second_players: Array = []
	for action: String in InputMap.get_actions():
		if source.contains('"%s"' % action) or source.contains("'%s'" % action):
			named.append(action)
		elif action.contains("2"):
			second_players.append(action)
		elif not action.begins_with("ui_"):
			own.append(action)
	for key: String in ACTION_WORDS:
		if _options.has(key):
			_actions[key] = _options[key]
	for candidates: Array in [named, own, second_players, ["ui_left", "ui_right", "ui_accept"]]:
		for key: String in ACTION_WORDS:
			for word: String in ACTION_WORDS[key]:
				for action: String in candidates:
					var words: PackedStringArray = action.to_snake_case().split("_")
					var fits: bool = action == word or words.has(word)
					if fits and not _actions.has(key) and not _actions.values().has(action):
						_actions[key] = action


## The text of the scripts on this node and below it, and of those that they extend.
func _source_of(node: Node) -> String:
	var source: String = ""
	var script: Script = node.get_script()
	while script != null:
		source += script.source_code
		script = script.get_base_script()
	for child: Node in node.get_children():
		source += _source_of(child)
	return source


func _find_player() -> PhysicsBody2D:
	var wanted: String = _options.get("player", "")
	if wanted.ends_with("scn"):
		return _player if is_instance_valid(_player) else _add_player(wanted)
	var best: PhysicsBody2D = null
	var best_score: int = 0
	for body: PhysicsBody2D in root.find_children("*", "PhysicsBody2D", true, false):
		if body is StaticBody2D:
			continue
		var score: int = int(str(body.get_path()).ends_with("/" + wanted))
		if wanted.is_empty():
			# Enemies and platforms may be character bodies too, but only the player reads input.
			score += 4 * int(_source_of(body).contains("Input."))
			score += 3 * int(body.name.containsn("player") or body.is_in_group("player"))
			score += int(not body.find_children("*", "Camera2D", true, false).is_empty())
		if score > best_score:
			best = body
			best_score = score
	return best


func _add_player(path: String) -> PhysicsBody2D:
	if not ResourceLoader.exists(path):
		return null
	var scene: PackedScene = load(path)
	var added: Node = scene.instantiate()
	_level.add_child(added)
	var bodies: Array = [added] + added.find_children("*", "CharacterBody2D")
	_player = bodies.filter(func(node: Node) -> bool: return node is PhysicsBody2D).pop_front()
	var spawn: PackedFloat64Array = str(_options.get("spawn", "")).split_floats(",", false)
	if _player != null and spawn.size() == 2:
		_move_player_to(spawn[0], spawn[1])
	return _player


## Around the player's shapes that are switched on, in the world.
func _box() -> Rect2:
	var box: Rect2 = Rect2()
	for holder: int in _player.get_shape_owners():
		var placing: Transform2D = _player.global_transform * _player.shape_owner_get_transform(holder)
		for shape: Shape2D in _shapes_of(holder):
			var part: Rect2 = placing * _rect_of(shape)
			box = box.merge(part) if box.size else part
	return box


## A body stands on the tip of a ray, whose own rectangle has a margin for drawing.
func _rect_of(shape: Shape2D) -> Rect2:
	var ray: SeparationRayShape2D = shape as SeparationRayShape2D
	return Rect2(0.0, 0.0, 0.0, ray.length) if ray else shape.get_rect()


func _shapes_of(holder: int) -> Array[Shape2D]:
	var shapes: Array[Shape2D] = []
	for index: int in _player.shape_owner_get_shape_count(holder):
		if not _player.is_shape_owner_disabled(holder):
			shapes.append(_player.shape_owner_get_shape(holder, index))
	return shapes


## Whether the player has just one shape, of one of these classes.
func _is_one_of(classes: Array[StringName]) -> bool:
	var shapes: Array[Shape2D] = []
	for holder: int in _player.get_shape_owners():
		shapes += _shapes_of(holder)
	return shapes.size() == 1 and classes.any(shapes[0].is_class)
