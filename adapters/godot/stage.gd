extends RefCounted
## Begins the game as a new process would: new autoloads, a new level, and nothing left over.

const TpHooks = preload("hooks.gd")
const TpKeepsake = preload("keepsake.gd")

var _tree: SceneTree
var _keepsake: TpKeepsake = TpKeepsake.new()
## Scripts know an autoload by its node, so that is kept, and everything in it is made again.
var _autoloads: Array[Node] = []
var _is_the_first: bool = true
var _actions: Dictionary = {}
var _gravity: Array = []


## Call it before the tree is ready, so that the autoloads first run with the level.
func _init(tree: SceneTree) -> void:
	_tree = tree
	_autoloads = tree.root.get_children()
	for autoload: Node in _autoloads:
		tree.root.remove_child(autoload)
	for action: StringName in InputMap.get_actions():
		_actions[action] = InputMap.action_get_events(action)


func clear() -> void:
	var nodes: Array[Node] = _tree.root.get_children()
	nodes.reverse()
	for node: Node in nodes:
		if is_instance_valid(node) and node.get_parent() == _tree.root:
			_tree.root.remove_child(node)
			if not _autoloads.has(node):
				node.queue_free()
	for tween: Tween in _tree.get_processed_tweens():
		tween.kill()
	for reference: WeakRef in TpHooks.timers:
		var timer: SceneTreeTimer = reference.get_ref()
		if timer != null:
			_disconnect(timer.timeout.get_connections())
			timer.time_left = 0.0
	TpHooks.timers.clear()
	_tree.paused = false
	Engine.time_scale = 1.0


func restore() -> void:
	if not _is_the_first:
		_restore_the_engine()
		_keepsake.restore()


func set_up(scene: PackedScene) -> void:
	if not _is_the_first:
		for autoload: Node in _autoloads:
			_make_again(autoload)
	var level: Node = scene.instantiate()
	if _is_the_first:
		_keep_all_of(level)
	_is_the_first = false
	# Godot has the level in place before any `_ready`, and readies the autoloads first.
	level.tree_entered.connect(_add_the_autoloads_before.bind(level), CONNECT_ONE_SHOT)
	_tree.root.add_child(level)
	for index: int in _autoloads.size():
		_tree.root.move_child(_autoloads[index], index)


func _add_the_autoloads_before(level: Node) -> void:
	_tree.current_scene = level
	for autoload: Node in _autoloads:
		_tree.root.add_child(autoload)
		_tree.root.move_child(level, -1)


func _keep_all_of(level: Node) -> void:
	for top: Node in _autoloads + [level]:
		_keepsake.keep_below(top)
	for global: Dictionary in ProjectSettings.get_global_class_list():
		if ResourceLoader.has_cached(str(global["path"])):
			_keepsake.keep_the_script_at(str(global["path"]))
	for parameter: PhysicsServer2D.AreaParameter in [
		PhysicsServer2D.AREA_PARAM_GRAVITY, PhysicsServer2D.AREA_PARAM_GRAVITY_VECTOR
	]:
		_gravity.append([parameter, PhysicsServer2D.area_get_param(_space(), parameter)])


func _space() -> RID:
	return _tree.root.world_2d.space


func _restore_the_engine() -> void:
	# What a space remembers of earlier bodies changes the order in which it meets new ones.
	_tree.root.world_2d = World2D.new()
	_tree.root.canvas_transform = Transform2D.IDENTITY
	for kept: Array in _gravity:
		PhysicsServer2D.area_set_param(_space(), kept[0], kept[1])
	for action: StringName in InputMap.get_actions():
		if not _actions.has(action):
			InputMap.erase_action(action)
		elif Input.is_action_pressed(action):
			Input.action_release(action)
	# Only a private copy has this folder, so the player's real saves are never touched.
	if OS.get_user_data_dir().ends_with("tileprobe-sandbox"):
		_empty(OS.get_user_data_dir())


static func _empty(folder: String) -> void:
	var listing: DirAccess = DirAccess.open(folder)
	if listing == null:
		return
	listing.include_hidden = true
	for file: String in listing.get_files():
		DirAccess.remove_absolute(folder.path_join(file))
	for inner: String in listing.get_directories():
		_empty(folder.path_join(inner))
		DirAccess.remove_absolute(folder.path_join(inner))


func _make_again(autoload: Node) -> void:
	var script: Script = autoload.get_script()
	for child: Node in autoload.get_children():
		child.free()
	_disconnect(autoload.get_incoming_connections())
	for declared: Dictionary in autoload.get_signal_list():
		_disconnect(autoload.get_signal_connection_list(declared["name"]))
	autoload.set_script(null)
	autoload.set_script(script)
	autoload.request_ready()
	if autoload.scene_file_path.is_empty():
		return
	var scene: PackedScene = load(autoload.scene_file_path)
	var fresh: Node = scene.instantiate()
	for property: Dictionary in fresh.get_property_list():
		if property["usage"] & PROPERTY_USAGE_STORAGE and property["name"] != "script":
			autoload.set(property["name"], fresh.get(property["name"]))
	for incoming: Dictionary in fresh.get_incoming_connections():
		var source: Signal = incoming["signal"]
		var target: Callable = incoming["callable"]
		if incoming["flags"] & CONNECT_PERSIST and source.get_object() != fresh:
			var moved: Callable = Callable(autoload, target.get_method())
			moved = moved.bindv(target.get_bound_arguments())
			if _unbound_count_of(target) > 0:
				moved = moved.unbind(_unbound_count_of(target))
			source.disconnect(target)
			source.connect(moved, incoming["flags"])
	fresh.replace_by(autoload, true)
	fresh.free()


## It takes a `Variant`, since Godot 4.3 would not compile the newer call.
static func _unbound_count_of(target: Variant) -> int:
	if Engine.get_version_info()["hex"] >= 0x040400:
		return target.get_unbound_arguments_count()
	return -target.get_bound_arguments_count()


## Godot's own connections, which are to its native methods, stay.
static func _disconnect(connections: Array) -> void:
	for connection: Dictionary in connections:
		var source: Signal = connection["signal"]
		var target: Callable = connection["callable"]
		if not str(target).contains("::") or str(target).contains("("):
			source.disconnect(target)
		elif source.get_object() is SceneTreeTimer:
			source.disconnect(target)
