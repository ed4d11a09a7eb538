extends RefCounted
## Lists the numbers that the player moves by, each with where it may be written.

const TpSearch = preload("search.gd")

const GRAVITY: String = "physics/2d/default_gravity"
const OF_A_CHARACTER: Array[String] = ["floor_snap_length", "floor_max_angle", "safe_margin"]
const OF_A_RIGID_BODY: Array[String] = ["gravity_scale", "linear_damp", "mass"]
const MOST_LISTED: int = 400

var all: Array = []
var _player: Node
var _seen_resources: Array = []


func _init(player: Node) -> void:
	_player = player
	for node: Node in [player] + player.find_children("*", "", true, false):
		if node.get_script() != null and not (node is Control or node is Camera2D):
			var holder: Dictionary = {"node": str(player.get_path_to(node)), "scenes": _scenes_of(node)}
			_add_those_of(node, "" if node == player else "%s." % node.name, holder)
	for member: String in OF_A_CHARACTER if player is CharacterBody2D else OF_A_RIGID_BODY:
		var holder: Dictionary = {"node": ".", "scenes": _scenes_of(player)}
		_add(member, member, "property", player.get(member), holder)
	var source: String = TpSearch.source_of(player)
	if player is RigidBody2D or source.contains("get_gravity()") or source.contains(GRAVITY):
		_add("default_gravity", GRAVITY, "setting", float(ProjectSettings.get_setting(GRAVITY)), {})


func _add(name: String, member: String, kind: String, value: Variant, holder: Dictionary) -> void:
	var is_a_number: bool = typeof(value) == TYPE_INT or (value is float and is_finite(value))
	if is_a_number and all.size() < MOST_LISTED:
		var entry: Dictionary = {"name": name, "member": member, "kind": kind, "value": value}
		entry["whole"] = typeof(value) == TYPE_INT
		entry["player"] = TpSearch.likeness_of(_player)
		all.append(entry.merged(holder))


func _add_those_of(object: Object, prefix: String, holder: Dictionary) -> void:
	var script: Script = object.get_script()
	while script != null:
		var own: Dictionary = holder.merged({"script": script.resource_path.trim_prefix("res://")})
		var constants: Dictionary = script.get_script_constant_map()
		for member: String in constants:
			_add(prefix + member, member, "constant", constants[member], own)
			_add_a_resource(constants[member], member, object, prefix, holder)
		for property: Dictionary in script.get_script_property_list():
			var member: String = property["name"]
			var is_a_variable: bool = property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE
			var is_a_choice: bool = property["hint"] in [PROPERTY_HINT_ENUM, PROPERTY_HINT_FLAGS]
			# A getter is the game's code, which we must not run more often than the game does.
			if is_a_variable and not is_a_choice and not object.has_method("@%s_getter" % member):
				var kind: String = "export" if property["usage"] & PROPERTY_USAGE_EDITOR else "variable"
				_add(prefix + member, member, kind, object.get(member), own)
				_add_a_resource(object.get(member), member, object, prefix, holder)
		script = script.get_base_script()


func _add_a_resource(
	value: Variant, member: String, owner_of_it: Object, prefix: String, holder: Dictionary
) -> void:
	if typeof(value) != TYPE_OBJECT or not is_instance_valid(value) or not owner_of_it is Node:
		return
	var resource: Resource = value as Resource
	if resource == null or resource.get_script() == null or _seen_resources.has(resource):
		return
	_seen_resources.append(resource)
	var path: String = resource.resource_path.trim_prefix("res://")
	var within: Dictionary = {"node": holder["node"], "resource": member, "stored": path}
	_add_those_of(resource, "%s%s." % [prefix, member], within)


## Each scene that may give this node a value, with the node's path in it. The outermost wins.
static func _scenes_of(node: Node) -> Array:
	var scenes: Array = []
	var top: Node = node
	while top != null:
		if not top.scene_file_path.is_empty():
			scenes.push_front([top.scene_file_path.trim_prefix("res://"), str(top.get_path_to(node))])
		top = top.owner
	return scenes
