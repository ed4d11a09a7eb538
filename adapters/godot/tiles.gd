extends RefCounted
## Bodies that have no node of their own: those of tile maps, and those made on the server.

const TpShapes = preload("shapes.gd")

## A query gives no more shapes than this, whatever it is asked for.
const MOST_HITS: int = 2048
const EVERYWHERE: Rect2 = Rect2(-1048576, -1048576, 2097152, 2097152)
## A tile's polygon may reach this many cells beyond its own.
const REACH_CELLS: int = 2

static var _has_one_ways: Dictionary = {}


## The server cannot list its bodies. Gives each one's owner by its RID.
static func sweep(world: World2D) -> Dictionary:
	# New shapes answer no query until the next step, or until any RID is freed.
	PhysicsServer2D.free_rid(PhysicsServer2D.circle_shape_create())
	var found: Dictionary = {}
	var box: RectangleShape2D = RectangleShape2D.new()
	var query: PhysicsShapeQueryParameters2D = PhysicsShapeQueryParameters2D.new()
	query.shape = box
	var areas: Array[Rect2] = [EVERYWHERE]
	while not areas.is_empty():
		var area: Rect2 = areas.pop_back()
		box.size = area.size
		query.transform = Transform2D(0.0, area.get_center())
		var hits: Array[Dictionary] = world.direct_space_state.intersect_shape(query, MOST_HITS)
		# Areas take up room in the answer too, before they are left out of it.
		if hits.size() > MOST_HITS / 2.0 and area.size.x > 16.0:
			for corner: Vector2 in [Vector2.ZERO, Vector2.RIGHT, Vector2.DOWN, Vector2.ONE]:
				areas.append(Rect2(area.position + corner * area.size / 2.0, area.size / 2.0))
			continue
		for hit: Dictionary in hits:
			var collider: CollisionObject2D = hit["collider"] as CollisionObject2D
			if collider == null or collider.get_rid() != hit["rid"]:
				found[hit["rid"]] = hit["collider"]
	return found


## No signal tells of a cell that is set, so this is compared.
static func fingerprint_of(layer: TileMapLayer) -> int:
	if layer.tile_set == null or layer.tile_set.get_physics_layers_count() == 0:
		return 0
	return hash([layer.tile_map_data, layer.enabled, layer.collision_enabled])


static func shapes_of(rid: RID, owner_node: Object) -> Array:
	var shapes: Array = []
	var placing: Transform2D = PhysicsServer2D.body_get_state(
		rid, PhysicsServer2D.BODY_STATE_TRANSFORM
	)
	var layer: TileMapLayer = layer_of(rid, owner_node)
	var may_be_one_way: bool = layer != null and _has_a_one_way_tile(layer.tile_set)
	var votes: float = 0.0
	for index: int in PhysicsServer2D.body_get_shape_count(rid):
		var local: Transform2D = PhysicsServer2D.body_get_shape_transform(rid, index)
		var shape: RID = PhysicsServer2D.body_get_shape(rid, index)
		var described: Dictionary = TpShapes.of(shape, local)
		shapes.append(described)
		if may_be_one_way and described.has("polygon"):
			var points: PackedVector2Array = placing * local * PhysicsServer2D.shape_get_data(shape)
			var is_one_way: bool = _is_one_way_at(layer, _inside(points), rid)
			described["one_way"] = is_one_way
			votes += _area_of(points) * (1.0 if is_one_way else -1.0)
	# Where tiles are merged, a body is all one-way or all solid, and has slivers that mislead.
	if may_be_one_way and "physics_quadrant_size" in layer:
		for described: Dictionary in shapes:
			described["one_way"] = votes > 0.0
	return shapes


static func layer_of(rid: RID, owner_node: Object) -> TileMapLayer:
	if owner_node is TileMap:
		for child: Node in owner_node.call("get_children", true):
			if child is TileMapLayer and child.call("has_body_rid", rid):
				return child
	return owner_node as TileMapLayer


## Off the middle, which in a merged shape is often on the line between two cells.
static func _inside(points: PackedVector2Array) -> Vector2:
	var middle: Vector2 = Vector2.ZERO
	for point: Vector2 in points:
		middle += point / points.size()
	return middle.lerp(points[0], 0.013)


static func _area_of(points: PackedVector2Array) -> float:
	var area: float = 0.0
	for index: int in range(2, points.size()):
		area += (points[index - 1] - points[0]).cross(points[index] - points[0])
	return absf(area)


static func _has_a_one_way_tile(tile_set: TileSet) -> bool:
	if not _has_one_ways.has(tile_set):
		_has_one_ways[tile_set] = false
		for index: int in tile_set.get_source_count():
			var source: TileSetSource = tile_set.get_source(tile_set.get_source_id(index))
			for property: Dictionary in source.get_property_list():
				if str(property["name"]).ends_with("/one_way") and source.get(property["name"]):
					_has_one_ways[tile_set] = true
	return _has_one_ways[tile_set]


## The server has no getter for this, so the tile's own polygon under the point is asked.
static func _is_one_way_at(layer: TileMapLayer, point: Vector2, rid: RID) -> bool:
	var local: Vector2 = layer.to_local(point)
	var bits: int = PhysicsServer2D.body_get_collision_layer(rid)
	for reach: int in REACH_CELLS + 1:
		var answers: Array = []
		for x: int in range(-reach, reach + 1):
			for y: int in range(-reach, reach + 1):
				var cell: Vector2i = layer.local_to_map(local) + Vector2i(x, y)
				answers += _one_ways_under(layer, cell, local, bits)
		if not answers.is_empty():
			return not answers.has(false)
	return false


static func _one_ways_under(
	layer: TileMapLayer, cell: Vector2i, local: Vector2, bits: int
) -> Array:
	var tile: TileData = layer.get_cell_tile_data(cell)
	if tile == null:
		return []
	var flags: int = layer.get_cell_alternative_tile(cell)
	var point: Vector2 = local - layer.map_to_local(cell)
	point.x *= -1.0 if flags & TileSetAtlasSource.TRANSFORM_FLIP_H else 1.0
	point.y *= -1.0 if flags & TileSetAtlasSource.TRANSFORM_FLIP_V else 1.0
	if flags & TileSetAtlasSource.TRANSFORM_TRANSPOSE:
		point = Vector2(point.y, point.x)
	var answers: Array = []
	for physics: int in layer.tile_set.get_physics_layers_count():
		if layer.tile_set.get_physics_layer_collision_layer(physics) != bits:
			continue
		for index: int in tile.get_collision_polygons_count(physics):
			var polygon: PackedVector2Array = tile.get_collision_polygon_points(physics, index)
			if Geometry2D.is_point_in_polygon(point, polygon):
				answers.append(tile.is_collision_polygon_one_way(physics, index))
	return answers
