extends "../yard.gd"
## The floor is built ahead of the player, and erased behind it.

var _tiles: TileMapLayer = TileMapLayer.new()


func _ready() -> void:
	var source: TileSetAtlasSource = TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
	source.create_tile(Vector2i.ZERO)
	_tiles.tile_set = TileSet.new()
	_tiles.tile_set.add_physics_layer()
	_tiles.tile_set.add_source(source, 0)
	var tile: TileData = source.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	var corners: Array = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	tile.set_collision_polygon_points(0, 0, corners)
	for column: int in 6:
		_tiles.set_cell(Vector2i(column, 12), 0, Vector2i.ZERO)
	add_child(_tiles)
	add_player(Player)


func _physics_process(_delta: float) -> void:
	var column: int = _tiles.local_to_map(player.position).x
	if column > 2:
		_tiles.set_cell(Vector2i(column + 3, 12), 0, Vector2i.ZERO)
		_tiles.erase_cell(Vector2i(column - 3, 12))
