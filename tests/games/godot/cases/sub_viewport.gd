extends Node


func _ready() -> void:
	var viewport: SubViewport = SubViewport.new()
	viewport.world_2d = World2D.new()
	add_child(viewport)
	viewport.add_child(preload("../yard.gd").new())
