extends RefCounted
## Tells what is in the player's physics space, and then what changes from frame to frame.

const TpHooks = preload("hooks.gd")
const TpShapes = preload("shapes.gd")
const TpTiles = preload("tiles.gd")

const MOST_SHAPES: int = 200000
## Of the things that are neither near the player nor lately changed, so many are looked at a frame.
const SLEEPERS_A_FRAME: int = 96
const SLEEPERS_A_GLANCE: int = 24
const FRAMES_BETWEEN_GLANCES: int = 6
const NEAR_PX: float = 256.0
const AWAKE_FRAMES: int = 60
const FRAMES_BETWEEN_SWEEPS: int = 30

var _tree: SceneTree
var _space: World2D
var _player: CollisionObject2D
var _is_following: bool = false
var _is_telling: bool = true
var _frame: int = 0
var _next_id: int = 0
var _last_rid: int = 0
var _shape_count: int = 0
var _detail: Dictionary = {}
var _added: Array = []
## By RID. Each is [id, node, is an area, placing, state, frame it is awake until].
var _of_nodes: Dictionary = {}
var _awake: Dictionary = {}
var _sleepers_due: Array = []
## By RID. Each is [id, owner, placing].
var _nodeless: Dictionary = {}
## By layer. Each is [fingerprint, placing, RIDs].
var _layers: Dictionary = {}
var _has_server_bodies: bool = false
var _reshaped: Dictionary = {}
var _crossings: Array = []


func _init(tree: SceneTree) -> void:
	_tree = tree
	tree.node_added.connect(_note)


func _note(node: Node) -> void:
	if _is_following and (node is CollisionObject2D or node is TileMapLayer):
		_added.append(node)


func stop() -> void:
	_is_following = false
	for table: Variant in [_added, _of_nodes, _awake, _sleepers_due, _nodeless, _layers, _reshaped]:
		table.clear()


## Gives what is wrong, if anything. A world that has been told before need not be told again.
func start(player: CollisionObject2D, detail: Dictionary, is_telling: bool) -> String:
	_is_following = true
	_frame = 0
	_next_id = 0
	_shape_count = 0
	_space = null
	_player = null
	_crossings = []
	_is_telling = is_telling
	follow(player, detail)
	_is_telling = true
	if _shape_count > MOST_SHAPES:
		return "the world has more than the limit of %d shapes" % MOST_SHAPES
	return ""


func follow(player: CollisionObject2D, detail: Dictionary) -> void:
	if not _is_following:
		return
	_frame += 1
	_detail = detail
	if player != null and not is_same(player, _player):
		_take_up(player)
	if _space == null:
		return
	if TpHooks.is_skimming and _frame % FRAMES_BETWEEN_GLANCES != 0:
		_follow_only_the_player()
	else:
		_look_at_everything()
	for crossing: Array in _crossings:
		_tell(crossing[0], crossing[1])
	_crossings.clear()


func _follow_only_the_player() -> void:
	var entry: Array = _of_nodes.get(_player.get_rid(), []) if _is_in_the_tree(_player) else []
	if not entry.is_empty() and entry[3] != _player.global_transform:
		entry[3] = _player.global_transform
		_tell("moved", [entry[0], TpShapes.numbers(entry[3])])


func _look_at_everything() -> void:
	var must_sweep: bool = _frame == 1 or (_has_server_bodies and _frame % FRAMES_BETWEEN_SWEEPS == 0)
	var added: Array = _added
	_added = []
	for node: Variant in added:
		if is_instance_valid(node) and node.is_inside_tree() and node.get_world_2d() == _space:
			must_sweep = _adopt(node) or must_sweep
	_look_at_the_nodes()
	if _look_at_the_layers() or must_sweep or TpHooks.contacts.any(_is_with_a_stranger):
		_sweep()
	_last_rid = rid_allocate_id()
	for contact: Array in TpHooks.contacts:
		_tell("contacts", _described_contact(contact[0], contact[1], contact[2], contact[3]))


func _tell(key: String, news: Variant) -> void:
	var list: Array = _detail.get_or_add(key, [])
	list.append(news)


## It may be in another space than the last, as in a SubViewport.
func _take_up(player: CollisionObject2D) -> void:
	_player = player
	if player.get_world_2d() != _space:
		_space = player.get_world_2d()
		for rid: RID in _of_nodes.keys():
			_forget(rid)
		_layers.clear()
		_added = _tree.root.find_children("*", "CollisionObject2D", true, false)
		_added += _tree.root.find_children("*", "TileMapLayer", true, false)
		_has_server_bodies = true
	for part: Node in [player] + player.find_children("*", "CollisionObject2D", true, false):
		var rid: RID = part.call("get_rid")
		if _of_nodes.has(rid):
			_of_nodes[rid][4] = []
			_awake[rid] = _of_nodes[rid]


## Returns whether it may have brought bodies that only a sweep finds.
func _adopt(node: Node2D) -> bool:
	var layer: TileMapLayer = node as TileMapLayer
	if layer != null:
		_layers[layer] = [TpTiles.fingerprint_of(layer), layer.global_transform, []]
		return true
	var rid: RID = node.call("get_rid")
	if not _of_nodes.has(rid):
		_of_nodes[rid] = [_new_id(), node, node is Area2D, Transform2D(), [], 0]
	_awake[rid] = _of_nodes[rid]
	if node is Area2D:
		node.set_meta(TpShapes.LAST_PATH, TpShapes.path_of(node))
	if not node.has_meta(&"_tileprobe"):
		node.set_meta(&"_tileprobe", true)
		node.tree_exiting.connect(_wake.bind(rid))
		if node is Area2D:
			for kind: String in ["body", "area"]:
				node.connect(kind + "_entered", _cross.bind(node, "entered"))
				node.connect(kind + "_exited", _cross.bind(node, "left"))
	return false


func _new_id() -> int:
	_next_id += 1
	return _next_id - 1


func _wake(rid: RID) -> void:
	if _of_nodes.has(rid):
		_awake[rid] = _of_nodes[rid]


func _is_of_the_player(node: Variant) -> bool:
	if not is_instance_valid(_player) or not is_instance_valid(node):
		return false
	return node == _player or _player.is_ancestor_of(node)


func _cross(other: Node, area: Area2D, way: String) -> void:
	var is_the_players: bool = _is_of_the_player(area)
	if is_the_players != _is_of_the_player(other) and (not is_the_players or other is Area2D):
		_crossings.append([way, TpShapes.path_of(other if is_the_players else area)])


func _forget(rid: RID) -> void:
	_tell("gone", _of_nodes[rid][0])
	_of_nodes.erase(rid)
	_awake.erase(rid)


func _look_at_the_nodes() -> void:
	if _sleepers_due.is_empty():
		_sleepers_due = _of_nodes.keys()
	var most: int = SLEEPERS_A_GLANCE if TpHooks.is_skimming else SLEEPERS_A_FRAME
	for _count: int in mini(most, _sleepers_due.size()):
		_wake(_sleepers_due.pop_back())
	for contact: Array in TpHooks.contacts:
		_wake(contact[0])
	var here: Vector2 = _player.global_position if _is_in_the_tree(_player) else Vector2.INF
	var rids: Array = _awake.keys()
	for rid: RID in rids:
		var entry: Array = _awake[rid]
		if not _is_in_the_tree(entry[1]):
			_forget(rid)
			continue
		if _has_changed(rid, entry) or here.distance_to(entry[3].origin) < NEAR_PX:
			entry[5] = _frame + AWAKE_FRAMES
		elif entry[5] < _frame:
			_awake.erase(rid)
	_reshaped.clear()


static func _is_in_the_tree(node: Variant) -> bool:
	return is_instance_valid(node) and node.is_inside_tree()


func _has_changed(rid: RID, entry: Array) -> bool:
	var node: CollisionObject2D = entry[1]
	var placing: Transform2D
	var state: Array = [node.collision_layer, node.collision_mask]
	if entry[2]:
		placing = PhysicsServer2D.area_get_transform(rid)
		state.append_array([PhysicsServer2D.area_get_space(rid), node.get("monitoring")])
	else:
		placing = PhysicsServer2D.body_get_state(rid, PhysicsServer2D.BODY_STATE_TRANSFORM)
		state.append_array([PhysicsServer2D.body_get_space(rid), PhysicsServer2D.body_get_mode(rid)])
	if is_same(node, _player):
		# The server hears of a move in `_process` only with the next step.
		placing = node.global_transform
		state.append(_ids_passed_through())
	for holder: int in node.get_shape_owners():
		if not node.is_shape_owner_disabled(holder) and node.shape_owner_get_shape_count(holder):
			var shape: Shape2D = node.shape_owner_get_shape(holder, 0)
			state.append_array([shape, node.shape_owner_get_transform(holder)])
			state.append(node.is_shape_owner_one_way_collision_enabled(holder))
			if not shape.changed.is_connected(_reshape):
				shape.changed.connect(_reshape.bind(shape.get_instance_id()))
			if _reshaped and _reshaped.has(shape.get_instance_id()):
				entry[4] = [null]
	# The solver may throw a rigid body to NaN, which JSON cannot say.
	if not placing.is_finite():
		placing = entry[3]
	var is_new: bool = entry[4].is_empty()
	var is_moved: bool = placing != entry[3]
	entry[3] = placing
	if state != entry[4]:
		entry[4] = state
		if _is_telling or is_same(node, _player):
			_tell("things", _described(rid, entry))
		return not is_new
	if is_moved:
		_tell("moved", [entry[0], TpShapes.numbers(placing)])
	return is_moved


func _reshape(shape_id: int) -> void:
	if _is_following and _reshaped.is_empty():
		_awake.merge(_of_nodes)
	_reshaped[shape_id] = true


func _ids_passed_through() -> Array:
	var ids: Array = []
	for other: Variant in _player.call("get_collision_exceptions"):
		if is_instance_valid(other) and _of_nodes.has(other.get_rid()):
			ids.append(_of_nodes[other.get_rid()][0])
	return ids


func _described(rid: RID, entry: Array) -> Dictionary:
	var node: CollisionObject2D = entry[1]
	var thing: Dictionary = _thing(entry[0], node, entry[3])
	thing["layer"] = node.collision_layer
	thing["mask"] = node.collision_mask if node.get("monitoring") != false else 0
	thing["role"] = _role_of(node)
	thing["tags"] = _tags_of(node)
	if is_same(node, _player):
		thing["passes"] = _ids_passed_through()
	var shapes: Array = []
	var is_in_the_space: bool = entry[4][2].is_valid()
	for holder: int in node.get_shape_owners() if is_in_the_space else PackedInt32Array():
		if node.is_shape_owner_disabled(holder):
			continue
		for index: int in node.shape_owner_get_shape_count(holder):
			var at: int = node.shape_owner_get_shape_index(holder, index)
			var shape: Dictionary = _shape_on(rid, at, entry[2])
			if not entry[2] and node.is_shape_owner_one_way_collision_enabled(holder):
				shape["one_way"] = true
			shapes.append(shape)
	_shape_count += shapes.size()
	thing["shapes"] = shapes
	return thing


static func _shape_on(rid: RID, at: int, is_an_area: bool) -> Dictionary:
	if is_an_area:
		return TpShapes.of(
			PhysicsServer2D.area_get_shape(rid, at), PhysicsServer2D.area_get_shape_transform(rid, at)
		)
	return TpShapes.of(
		PhysicsServer2D.body_get_shape(rid, at), PhysicsServer2D.body_get_shape_transform(rid, at)
	)


static func _thing(id: int, node: Variant, placing: Transform2D) -> Dictionary:
	var type: String = node.get_class() if is_instance_valid(node) else "PhysicsServer2D"
	return {"id": id, "node": TpShapes.path_of(node), "type": type, "at": TpShapes.numbers(placing)}


func _role_of(node: CollisionObject2D) -> String:
	if is_same(node, _player):
		return "player"
	if _is_of_the_player(node):
		return "player-part"
	if node is Area2D:
		return "area"
	if node is StaticBody2D or node.get("freeze") == true:
		return "ground"
	return "prop" if node is RigidBody2D and node.get_script() == null else "actor"


## The words that say what it is. An area is often known by the node that it is a part of.
func _tags_of(node: CollisionObject2D) -> Array:
	var tags: Array = []
	var parent: Node = node.get_parent()
	var is_a_part: bool = node.owner == parent and parent != _tree.current_scene
	for known: Node in [node, parent] if is_a_part else [node]:
		var script: Script = known.get_script()
		for path: String in [known.scene_file_path, script.resource_path if script else ""]:
			if path and not path.contains("::"):
				tags.append(path.get_file().get_basename())
		tags.append_array(known.get_groups().filter(func(group: String) -> bool: return group[0] != "_"))
	return tags


## Returns whether any has other bodies than it had.
func _look_at_the_layers() -> bool:
	# Every new body takes an id, so while none is taken no cell has been set.
	var may_have_grown: bool = rid_allocate_id() > _last_rid + 1
	var has_changed: bool = false
	for layer: Variant in _layers.keys():
		var known: Array = _layers[layer]
		if not _is_in_the_tree(layer):
			_layers.erase(layer)
			has_changed = has_changed or not known[2].is_empty()
			continue
		var is_whole: bool = known[2].all(layer.has_body_rid)
		if may_have_grown or not is_whole:
			var fingerprint: int = TpTiles.fingerprint_of(layer)
			has_changed = has_changed or fingerprint != known[0] or not is_whole
			known[0] = fingerprint
		# The server follows a kinematic layer one step late.
		var has_moved: bool = layer.global_transform != known[1]
		if is_whole and (has_moved or layer.use_kinematic_bodies):
			known[1] = layer.global_transform
			for rid: RID in known[2]:
				_follow_a_nodeless(rid)
	return has_changed


func _follow_a_nodeless(rid: RID) -> void:
	var entry: Array = _nodeless[rid]
	var placing: Transform2D = PhysicsServer2D.body_get_state(
		rid, PhysicsServer2D.BODY_STATE_TRANSFORM
	)
	if placing != entry[2]:
		entry[2] = placing
		_tell("moved", [entry[0], TpShapes.numbers(placing)])


func _is_with_a_stranger(contact: Array) -> bool:
	return not _of_nodes.has(contact[0]) and not _nodeless.has(contact[0])


func _sweep() -> void:
	var found: Dictionary = TpTiles.sweep(_space)
	for rid: RID in _nodeless.keys():
		if not found.has(rid):
			_tell("gone", _nodeless[rid][0])
			_nodeless.erase(rid)
	for layer: Variant in _layers:
		_layers[layer][2] = []
	_has_server_bodies = false
	# In the order in which they were made, so that each gets the same id in every run.
	var rids: Array = found.keys()
	rids.sort_custom(func(a: RID, b: RID) -> bool: return a.get_id() < b.get_id())
	for rid: RID in rids:
		var layer: TileMapLayer = TpTiles.layer_of(rid, found[rid])
		if _layers.has(layer):
			_layers[layer][2].append(rid)
		_has_server_bodies = _has_server_bodies or layer == null
		if _nodeless.has(rid):
			_follow_a_nodeless(rid)
		else:
			_add_a_nodeless(rid, found[rid])


func _add_a_nodeless(rid: RID, owner_node: Object) -> void:
	var placing: Transform2D = PhysicsServer2D.body_get_state(
		rid, PhysicsServer2D.BODY_STATE_TRANSFORM
	)
	_nodeless[rid] = [_new_id(), owner_node, placing]
	if not _is_telling:
		return
	var thing: Dictionary = _thing(_nodeless[rid][0], owner_node, placing)
	var is_free: bool = PhysicsServer2D.body_get_mode(rid) >= PhysicsServer2D.BODY_MODE_RIGID
	thing["role"] = "prop" if is_free else "ground"
	thing["layer"] = PhysicsServer2D.body_get_collision_layer(rid)
	thing["mask"] = PhysicsServer2D.body_get_collision_mask(rid)
	thing["shapes"] = TpTiles.shapes_of(rid, owner_node)
	_shape_count += PhysicsServer2D.body_get_shape_count(rid)
	_tell("things", thing)


func _described_contact(rid: RID, at: Vector2, normal: Vector2, depth: float) -> Dictionary:
	var entry: Array = _of_nodes.get(rid, _nodeless.get(rid, [null, null]))
	return {
		"thing": entry[0],
		"with": TpShapes.path_of(entry[1]),
		"at": [at.x, at.y],
		"normal": [normal.x, normal.y],
		"depth": depth,
	}
