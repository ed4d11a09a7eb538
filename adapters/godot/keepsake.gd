extends RefCounted
## What scripts can change and no node owns: static variables, and resources that scenes share.

const MOST_KEPT: int = 20000

## By object, its values by name.
var _values: Dictionary = {}


## Call it before the node's scripts have run.
func keep_below(top: Node) -> void:
	for node: Node in [top] + top.find_children("*", "", true, false):
		if node is CollisionShape2D:
			_keep(node.get("shape"))
		if node.get_script() != null:
			_keep(node.get_script())
			for name: StringName in _names_in(node, PROPERTY_USAGE_STORAGE):
				_keep(node.get(name))


func restore() -> void:
	for object: Object in _values:
		var values: Dictionary = _values[object]
		for name: StringName in values:
			var is_changed: bool = hash(object.get(name)) != hash(values[name])
			if is_changed:
				object.set(name, _copy_of(values[name]))


func keep_the_script_at(path: String) -> void:
	_keep(load(path))


func _keep(value: Variant) -> void:
	if value is Array:
		for item: Variant in value:
			_keep(item)
	if typeof(value) != TYPE_OBJECT or not is_instance_valid(value) or not value is RefCounted:
		return
	var object: Object = value
	var has_a_state: bool = object is Shape2D or object is Script or object.get_script() != null
	if not has_a_state or _values.has(object) or _values.size() > MOST_KEPT:
		return
	var values: Dictionary = {}
	_values[object] = values
	for name: StringName in _names_in(object, 0):
		values[name] = _copy_of(object.get(name))
		_keep(object.get(name))
	var script: Script = object as Script
	if script != null:
		_keep(script.get_base_script())
		_keep(script.get_script_constant_map().values())


## A script's own properties are its static variables.
static func _names_in(object: Object, usage: int) -> Array[StringName]:
	var wanted: int = PROPERTY_USAGE_STORAGE if object is Shape2D else PROPERTY_USAGE_SCRIPT_VARIABLE
	var names: Array[StringName] = []
	for property: Dictionary in object.get_property_list():
		if property["usage"] & (wanted | usage) == wanted | usage:
			names.append(property["name"])
	return names


static func _copy_of(value: Variant) -> Variant:
	var is_a_container: bool = typeof(value) >= TYPE_DICTIONARY
	if not is_a_container:
		return value
	return value.duplicate(true) if typeof(value) <= TYPE_ARRAY else value.duplicate()
