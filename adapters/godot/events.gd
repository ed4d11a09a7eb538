extends RefCounted
## What a person does with the keys, the mouse, a pad or the window, as text and back.
##
## A recording may come from anyone, so the text can make only these events, with these properties.

const MODIFIERS: Array[String] = ["shift_pressed", "ctrl_pressed", "alt_pressed", "meta_pressed"]
const PROPERTIES: Dictionary = {
	"Key": ["pressed", "keycode", "physical_keycode", "key_label", "unicode", "echo", "location"],
	"MouseButton":
	["pressed", "button_index", "position", "button_mask", "factor", "double_click", "canceled"],
	"MouseMotion": ["position", "relative", "velocity", "button_mask"],
	"JoypadButton": ["pressed", "button_index", "pressure"],
	"JoypadMotion": ["axis", "axis_value"],
	"ScreenTouch": ["pressed", "index", "position", "canceled", "double_tap"],
	"ScreenDrag": ["index", "position", "relative", "velocity"],
	"PanGesture": ["position", "delta"],
	"MagnifyGesture": ["position", "factor"],
}
const COPIES: Dictionary = {
	"global_position": "position", "screen_relative": "relative", "screen_velocity": "velocity"
}


## Empty for an event that no person makes.
static func text_of(event: InputEvent) -> String:
	var kind: String = event.get_class().trim_prefix("InputEvent")
	if not PROPERTIES.has(kind) or event.device == InputEvent.DEVICE_ID_EMULATION:
		return ""
	var values: Array = [kind]
	for property: String in _properties_of(event, kind):
		var value: Variant = event.get(property)
		if value is Vector2:
			values.append([value.x, value.y])
		else:
			values.append(int(value) if value is bool else value)
	return JSON.stringify(values, "", false, true)


## Null unless the values are those of an event.
static func event_of(values: Array) -> InputEvent:
	if values.is_empty() or not PROPERTIES.has(values[0]):
		return null
	var event: InputEvent = ClassDB.instantiate("InputEvent" + values[0])
	var properties: Array = _properties_of(event, values[0])
	for index: int in mini(properties.size(), values.size() - 1):
		var value: Variant = values[index + 1]
		if value is Array and value.size() == 2:
			value = Vector2(value[0], value[1])
		event.set(properties[index], type_convert(value, typeof(event.get(properties[index]))))
	for copy: String in COPIES:
		if copy in event:
			event.set(copy, event.get(COPIES[copy]))
	return event


static func _properties_of(event: InputEvent, kind: String) -> Array:
	return ["device"] + PROPERTIES[kind] + (MODIFIERS if event is InputEventWithModifiers else [])


## The key, the button or the axis that it is of. Empty for one that holds nothing down.
static func control_of(event: InputEvent) -> String:
	if event is InputEventKey:
		var code: Key = event.get("keycode") if event.get("keycode") else event.get("physical_keycode")
		return "key:" + OS.get_keycode_string(code)
	if event is InputEventMouseButton:
		return "mouse:%d" % event.get("button_index")
	if event is InputEventJoypadButton:
		return "pad%d:%d" % [event.device, event.get("button_index")]
	if event is InputEventJoypadMotion:
		return "pad%d:axis%d" % [event.device, event.get("axis")]
	return ""


static func is_down(event: InputEvent) -> bool:
	return event.get("axis_value") != 0.0 if event is InputEventJoypadMotion else event.is_pressed()


static func release_of(event: InputEvent) -> InputEvent:
	var release: InputEvent = event.duplicate()
	release.set("axis_value" if event is InputEventJoypadMotion else "pressed", 0)
	release.set("echo", false)
	return release
