extends RefCounted
## Gives the game again what a person once did.

const TpControls = preload("controls.gd")
const TpEvents = preload("events.gd")
const TpHooks = preload("hooks.gd")

const LONGEST_SIDE_PX: int = 16384
const FOCUS_NOTES: Array[int] = [
	Node.NOTIFICATION_APPLICATION_FOCUS_IN,
	Node.NOTIFICATION_APPLICATION_FOCUS_OUT,
	Node.NOTIFICATION_WM_WINDOW_FOCUS_IN,
	Node.NOTIFICATION_WM_WINDOW_FOCUS_OUT,
]

var _root: Window
## By control, the event that holds it down.
var _down: Dictionary = {}


func _init(root: Window) -> void:
	_root = root
	root.window_input.connect(_note)


func _note(event: InputEvent) -> void:
	if event is InputEventMouse:
		TpHooks.mouse_in_the_window = event.get("position")
	var control: String = TpEvents.control_of(event)
	if control.is_empty() or event.has_meta(TpControls.OURS):
		return
	if TpEvents.is_down(event):
		_down[control] = event
	else:
		_down.erase(control)


## Godot hands these on before the next frame, as it does a person's own.
func feed(step: Dictionary) -> void:
	Input.use_accumulated_input = true
	for text: String in step.get("events", []):
		var values: Variant = JSON.parse_string(text)
		if values is Array and not values.is_empty():
			_act_out(values)
	for control: String in step.get("release", []):
		if _down.has(control):
			Input.parse_input_event(TpEvents.release_of(_down[control]))


func release_everything() -> void:
	feed({"release": _down.keys()})


func _act_out(values: Array) -> void:
	match values:
		["Size", var width, var height]:
			_root.size = Vector2i(width, height).clampi(1, LONGEST_SIDE_PX)
		["Focus", var note] when int(note) in FOCUS_NOTES:
			_root.propagate_notification(int(note))
		_:
			var event: InputEvent = TpEvents.event_of(values)
			if event != null:
				Input.parse_input_event(event)
