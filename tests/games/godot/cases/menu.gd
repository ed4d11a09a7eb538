extends Node


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and event.keycode == KEY_ENTER:
		get_tree().change_scene_to_file("res://level.tscn")
