extends RefCounted
## Plays the game with other numbers. From a reset, that is as if they were written in its files.

const TpSearch = preload("search.gd")

var _tree: SceneTree
## Each is a tunable as it was listed, with the `to` that it is given.
var _changes: Array = []
## By path. Each is the script, which must not be loaded anew, and its source as it was.
var _scripts: Dictionary = {}
## Each is an object, a property, and its value before it was set.
var _replaced: Array = []
var _gravity: Variant = ProjectSettings.get_setting("physics/2d/default_gravity")
var _packs: int = 0
var _initialisers: RegEx = RegEx.create_from_string(
	"(?m)^(?:@\\w+\\s+)*var\\s+(\\w+)[^=\\n]*=\\s*([^#\\n]+)"
)


func _init(tree: SceneTree) -> void:
	_tree = tree
	tree.node_added.connect(_set_those_of)


func has(changes: Array) -> bool:
	return changes == _changes


## Call it before the level is made.
func begin(changes: Array) -> void:
	if changes.is_empty() and _changes.is_empty():
		return
	_put_back()
	var touched: Array = _changes + changes
	_changes = changes
	_rewrite(touched)
	_set_the_gravity()


## In the middle of a run. A variable that was worked out from a number is worked out again.
func change(changes: Array, player: Node) -> void:
	var touched: Array = _changes + changes
	var nodes: Array = [player] + player.find_children("*", "", true, false) if player else []
	var names: Array = touched.map(func(own: Dictionary) -> String: return own["member"].get_file())
	var derived: Array = []
	for node: Node in nodes:
		derived += _derived_in(node, names)
	_put_back()
	_changes = changes
	_rewrite(touched)
	_set_the_gravity()
	for entry: Dictionary in touched:
		var holder: Object = _holder_of(entry, player) if player else null
		if holder != null and entry.has("literal") and not changes.has(entry):
			_give(holder, entry, entry["value"])
	if player != null:
		_set_those_of(player)
	for entry: Array in derived:
		entry[0].set(entry[1], entry[2].execute([ProjectSettings], entry[0], false, true))


func _put_back() -> void:
	for entry: Array in _replaced:
		if is_instance_valid(entry[0]):
			entry[0].set(entry[1], entry[2])
	_replaced.clear()


func _set_the_gravity() -> void:
	var gravity: Variant = _gravity
	for entry: Dictionary in _changes:
		if entry["kind"] == "setting":
			gravity = entry["to"]
	ProjectSettings.set_setting("physics/2d/default_gravity", gravity)
	var space: RID = _tree.root.world_2d.space
	PhysicsServer2D.area_set_param(space, PhysicsServer2D.AREA_PARAM_GRAVITY, gravity)


## It is called as each node enters the tree, and so before any `_ready`.
func _set_those_of(node: Node) -> void:
	if _changes.is_empty() or not node is PhysicsBody2D:
		return
	for entry: Dictionary in _changes:
		var holder: Object = _holder_of(entry, node)
		if holder != null and holder.get(entry["member"]) != entry["to"]:
			_replaced.append([holder, entry["member"], holder.get(entry["member"])])
			_give(holder, entry, entry["to"])


static func _give(holder: Object, entry: Dictionary, value: float) -> void:
	if entry["whole"]:
		holder.set(entry["member"], int(value))
	else:
		holder.set(entry["member"], value)


static func _holder_of(entry: Dictionary, body: Node) -> Object:
	if entry["kind"] in ["constant", "setting"] or TpSearch.likeness_of(body) != entry["player"]:
		return null
	var node: Node = body.get_node_or_null(entry["node"])
	return node.get(entry["resource"]) if node and entry["resource"] else node


## The variables that still hold what their initialisers give, where those use one of the names.
func _derived_in(node: Node, names: Array) -> Array:
	var derived: Array = []
	var script: Script = node.get_script()
	for found: RegExMatch in _initialisers.search_all(script.source_code) if script else []:
		var text: String = found.get_string(2).strip_edges()
		var expression: Expression = Expression.new()
		if not names.any(text.contains) or text.contains("rand"):
			continue
		if expression.parse(text, ["ProjectSettings"]) != OK:
			continue
		var value: Variant = expression.execute([ProjectSettings], node, false, true)
		var own: Variant = node.get(found.get_string(1))
		if (value is float or value is int) and (own is float or own is int) and own == value:
			derived.append([node, found.get_string(1), expression])
			names.append(found.get_string(1))
	return derived


func _rewrite(touched: Array) -> void:
	var readers: Array = []
	var rewritten: Array = []
	for entry: Dictionary in touched.filter(func(own: Dictionary) -> bool: return own.has("literal")):
		var path: String = "res://" + entry["script"]
		if not _scripts.has(path):
			var loaded: Script = load(path)
			_scripts[path] = [loaded, loaded.source_code]
		var script: Script = _scripts[path][0]
		var source: String = _with_its_changes(entry["script"], _scripts[path][1])
		if source != script.source_code:
			script.source_code = source
			rewritten.append(script)
		if rewritten.has(script):
			readers += entry["readers"].filter(func(own: String) -> bool: return not readers.has(own))
	if readers:
		_lay_over_their_files(rewritten)
	for script: Script in rewritten:
		script.reload(true)
	for reader: String in readers:
		if ResourceLoader.has_cached("res://" + reader):
			load("res://" + reader).call("reload", true)


func _with_its_changes(file: String, source: String) -> String:
	var lines: PackedStringArray = source.split("\n")
	var literals: Array = []
	for entry: Dictionary in _changes:
		if entry.has("literal") and entry["script"] == file:
			literals.append(entry["literal"])
	# From the right, in case two are on one line.
	literals.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a["from"] > b["from"])
	for literal: Dictionary in literals:
		var line: String = lines[literal["line"] - 1]
		var before: String = line.left(literal["from"])
		var after: String = line.substr(literal["to"])
		lines[literal["line"] - 1] = before + literal["text"] + after
	return "\n".join(lines)


## Godot reads another script's constants from its file. A pack changes that in this process.
func _lay_over_their_files(scripts: Array) -> void:
	_packs += 1
	var path: String = OS.get_data_dir().path_join("tuned-%d.zip" % _packs)
	var packer: ZIPPacker = ZIPPacker.new()
	packer.open(path)
	for script: Script in scripts:
		packer.start_file(script.resource_path.trim_prefix("res://"))
		packer.write_file(script.source_code.to_utf8_buffer())
		packer.close_file()
	packer.close()
	ProjectSettings.load_resource_pack(path)
