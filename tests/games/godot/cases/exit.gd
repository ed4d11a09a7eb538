extends "../yard.gd"


func _ready() -> void:
	super()
	area("Exit", Rect2(128, 160, 16, 32), _leave.call_deferred)


func _leave() -> void:
	get_tree().change_scene_to_file("res://level.tscn")
