extends RefCounted
## Makes the user's sketch in its scene, each time that is loaded and before any of it is ready.

const COLOR: Color = Color(0.27, 1.0, 0.84, 0.6)
const CELLS_SAMPLED: int = 200

## What could not be done, if anything.
var fault: String = ""

var _scene: String
var _edits: Array
var _root: Node
## By node, where the files have it.
var _placings: Dictionary = {}


func _init(tree: SceneTree, sketch: Dictionary) -> void:
	_scene = ProjectSettings.localize_path(str(sketch["scene"]))
	_edits = sketch["edits"]
	# A parent goes first, since its children go along with it.
	var order: Array = range(_edits.size())
	order.sort_custom(func(a: int, b: int) -> bool: return [_depth(a), a] < [_depth(b), b])
	_edits = order.map(func(at: int) -> Dictionary: return _edits[at])
	tree.node_added.connect(_sketch_on)


func _depth(at: int) -> int:
	return str(_edits[at].get("node", "")).count("/")


func _sketch_on(root: Node) -> void:
	if root.scene_file_path != _scene or root.has_meta("tileprobe_sketched"):
		return
	root.set_meta("tileprobe_sketched", true)
	_root = root
	_placings.clear()
	var deeds: Array[Callable] = []
	var removals: Array[Callable] = []
	for edit: Dictionary in _edits:
		var node: Node = _node_at(edit["node"]) if edit.has("node") else root
		if node == null:
			fault = "the sketch changes %s, which is not there as the scene loads" % edit["node"]
		elif edit["edit"] == "cells":
			deeds.append(_paint.bind(node, edit, _tile_at(node, edit)))
		elif edit["edit"] == "place":
			for own: Node in [node] + node.get_children():
				_placings[own] = _placing_of(own)
			deeds.append(_place.bind(node, edit))
		elif edit["edit"] == "add":
			deeds.append(_add.bind(edit, _layers_like(edit["ground"])))
		else:
			removals.append(_remove.bind(weakref(node)))
	for deed: Callable in deeds + removals:
		deed.call()


## A layer of a TileMap is named as if it were a child.
func _node_at(path: String) -> Node:
	var node: Node = _root.get_node_or_null(path)
	if node == null and path == _root.name:
		return _root
	if node == null and path.contains("/"):
		return _node_at(path.get_base_dir()) as TileMap
	return node


## The arguments that come before a cell's: none, or the number of a TileMap's layer.
static func _layer_in(node: Node, path: String) -> Array:
	if not node is TileMap:
		return []
	for layer: int in node.call("get_layers_count"):
		if node.call("get_layer_name", layer) == path.get_file():
			return [layer]
	return [path.get_file().trim_prefix(node.name).to_int()]


static func _pair(numbers: Array) -> Vector2:
	return Vector2(numbers[0], numbers[1])


static func _tile_at(node: Node, edit: Dictionary) -> Array:
	if edit["like"] == null:
		return []
	var cell: Array = _layer_in(node, edit["node"]) + [Vector2i(_pair(edit["like"]))]
	return ["get_cell_source_id", "get_cell_atlas_coords", "get_cell_alternative_tile"].map(
		func(getter: String) -> Variant: return node.callv(getter, cell)
	)


static func _paint(node: Node, edit: Dictionary, tile: Array) -> void:
	for cell: Array in edit["cells"]:
		node.callv("set_cell", _layer_in(node, edit["node"]) + [Vector2i(_pair(cell))] + tile)


static func _remove(reference: WeakRef) -> void:
	var node: Node = reference.get_ref()
	if node != null:
		node.free()


## In the scene. Its nodes have yet to enter the tree, so they cannot say.
func _placing_of(node: Node) -> Transform2D:
	if not node is Node2D:
		return Transform2D.IDENTITY
	var own: Transform2D = node.get("transform")
	return own if node == _root or node.get("top_level") else _placing_of(node.get_parent()) * own


func _place(node: Node, edit: Dictionary) -> void:
	var from: Rect2 = Rect2(_pair(edit["from"][0]), Vector2.ZERO).expand(_pair(edit["from"][1]))
	var to: Rect2 = Rect2(_pair(edit["to"][0]), Vector2.ZERO).expand(_pair(edit["to"][1]))
	var stretch: Vector2 = Vector2.ONE
	for axis: int in 2:
		if from.size[axis] > 0.0 and absf(to.size[axis] - from.size[axis]) > 0.001:
			stretch[axis] = to.size[axis] / from.size[axis]
	var shift: Vector2 = to.position - from.position * stretch
	var fitting: Transform2D = Transform2D(0.0, stretch, 0.0, shift)
	var placing: Transform2D = _placings[node]
	var is_a_body: bool = node is CollisionObject2D and stretch != Vector2.ONE
	if not is_a_body and not edit["is_animated"]:
		_put(node, fitting * placing)
		return
	if not edit["is_animated"]:
		_put(node, Transform2D(placing.x, placing.y, fitting * placing.origin))
	for child: Node in node.get_children():
		_put(child, fitting * _placings[child])


## Godot's physics does not bear a stretched shape, so it is made anew where it can be.
func _put(node: Node, placing: Transform2D) -> void:
	if not node is Node2D:
		return
	var old: Transform2D = node.get("transform")
	var local: Transform2D = old * _placing_of(node).affine_inverse() * placing
	var stretch: Transform2D = old.affine_inverse() * local
	stretch.origin = Vector2.ZERO
	var is_kept: bool = stretch.is_equal_approx(Transform2D.IDENTITY) or _reshape(node, stretch)
	node.set("transform", Transform2D(old.x, old.y, local.origin) if is_kept else local)


static func _reshape(node: Node, stretch: Transform2D) -> bool:
	var holder: Object = node
	if node is CollisionShape2D and node.get("shape") != null:
		holder = node.get("shape").duplicate()
		node.set("shape", holder)
	if holder is RectangleShape2D and is_zero_approx(stretch.x.y) and is_zero_approx(stretch.y.x):
		holder.set("size", (stretch * holder.get("size")).abs())
		return true
	var members: Array = ["polygon", "points", "segments"].filter(
		func(member: String) -> bool: return holder.get(member) is PackedVector2Array
	)
	for member: String in ["a", "b"] if holder is SegmentShape2D else members:
		holder.set(member, stretch * holder.get(member))
	return holder is SegmentShape2D or not members.is_empty()


## Those of a body, or of the most of a layer's tiles. 0 for an area.
func _layers_like(path: Variant) -> int:
	var ground: Node = _node_at(path) if path else null
	if ground == null or ground is CollisionObject2D:
		return ground.get("collision_layer") if ground else int(path != null)
	var tile_set: TileSet = ground.get("tile_set")
	var layer: Array = _layer_in(ground, path)
	var votes: Array[int] = []
	votes.resize(tile_set.get_physics_layers_count())
	for cell: Vector2i in ground.callv("get_used_cells", layer).slice(0, CELLS_SAMPLED):
		var tile: TileData = ground.callv("get_cell_tile_data", layer + [cell])
		for physics: int in votes.size() if tile else 0:
			votes[physics] += signi(tile.get_collision_polygons_count(physics))
	return tile_set.get_physics_layer_collision_layer(votes.find(votes.max())) if votes else 1


func _add(edit: Dictionary, layers: int) -> void:
	var points: PackedVector2Array = PackedVector2Array(edit["points"].map(_pair))
	var holder: CollisionObject2D = StaticBody2D.new()
	if edit["ground"] == null:
		holder.free()
		holder = Area2D.new()
		holder.collision_mask = 0xFFFFFFFF
	holder.name = edit["name"]
	holder.collision_layer = layers
	holder.transform = _placing_of(_root).affine_inverse()
	var outline: CollisionPolygon2D = CollisionPolygon2D.new()
	outline.polygon = points
	outline.one_way_collision = edit["is_one_way"]
	var picture: Polygon2D = Polygon2D.new()
	picture.polygon = points
	picture.color = COLOR
	holder.add_child(outline)
	holder.add_child(picture)
	_root.add_child(holder, true)
