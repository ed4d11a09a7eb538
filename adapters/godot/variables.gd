extends RefCounted
## The variables of the player's scripts, and which of them have changed.

const MOST_WATCHED: int = 256
const LONGEST_TEXT: int = 80

## Each is a node, a variable, what it is called here, its last value, and its enum if any.
var _watched: Array = []


func _init(player: Node) -> void:
	for node: Node in [player] + player.find_children("*", "", true, false):
		var script: Script = node.get_script()
		if script == null or node is Control:
			continue
		var prefix: String = "" if node == player else "%s." % node.name
		for property: Dictionary in script.get_script_property_list():
			var name: StringName = property["name"]
			# A getter is the game's code, which we must not run more often than the game does.
			var has_a_getter: bool = node.has_method("@%s_getter" % name)
			var is_a_variable: bool = property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE
			if is_a_variable and not has_a_getter and _watched.size() < MOST_WATCHED:
				_watch(node, name, prefix, _enum_of(property, script))


func _watch(node: Node, name: StringName, prefix: String, names: Dictionary) -> void:
	var value: Variant = node.get(name)
	if typeof(value) >= TYPE_RID and typeof(value) != TYPE_OBJECT:
		return
	# Most that hold a node only point at a part, and are told once they change.
	var is_a_part: bool = typeof(value) == TYPE_OBJECT and not name.containsn("state")
	_watched.append([node, name, prefix + name, value if is_a_part else NAN, names])


static func _enum_of(property: Dictionary, script: Script) -> Dictionary:
	var declared: String = str(property["class_name"]).get_extension()
	var stem: String = str(property["name"]).get_slice("_", str(property["name"]).count("_"))
	while script != null:
		var constants: Dictionary = script.get_script_constant_map()
		for name: String in constants:
			var is_its_own: bool = name == declared or (stem == "state" and name.containsn(stem))
			if is_its_own and constants[name] is Dictionary:
				return constants[name]
		script = script.get_base_script()
	return {}


func changes() -> Dictionary:
	var changed: Dictionary = {}
	for entry: Array in _watched:
		if not is_instance_valid(entry[0]):
			continue
		var value: Variant = entry[0].get(entry[1])
		if not is_same(value, entry[3]):
			entry[3] = value
			changed[entry[2]] = _plain(value, entry[4])
	return changed


static func _plain(value: Variant, names: Dictionary) -> Variant:
	match typeof(value):
		TYPE_INT:
			return value if names.find_key(value) == null else str(names.find_key(value))
		TYPE_NIL, TYPE_BOOL:
			return value
		TYPE_FLOAT:
			return value if is_finite(value) else str(value)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return [value.x, value.y] if is_finite(value.length()) else str(value)
		TYPE_OBJECT:
			return _name_of(value) if is_instance_valid(value) else null
	return str(value).left(LONGEST_TEXT)


static func _name_of(object: Object) -> String:
	if object is Node and not str(object.get("name")).begins_with("@"):
		return object.get("name")
	var script: Script = object.get_script()
	return script.resource_path.get_file().get_basename() if script else object.get_class()
