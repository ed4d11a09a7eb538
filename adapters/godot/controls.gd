extends RefCounted
## The game's actions and keys, as `action:NAME` and `key:NAME`.

const OUR_KEYS: Array[String] = ["left", "right", "up", "down", "jump", "dash"]
## It marks an event that no person made.
const OURS: StringName = &"_tileprobe"

var _held: Array = []


## Each key that does something, with its actions, and each action that has no key.
static func listed(source: String) -> Array:
	var actions_by_control: Dictionary = {}
	for action: StringName in InputMap.get_actions():
		var is_named: bool = source.contains('"%s"' % action) or source.contains("'%s'" % action)
		var is_for_moving: bool = str(action).trim_prefix("ui_") in OUR_KEYS + ["accept", "select"]
		if action.begins_with("ui_") and not is_named and not is_for_moving:
			continue
		var controls: Array = _keys_of(action)
		for control: String in controls if controls else ["action:" + action]:
			var actions: Array = actions_by_control.get_or_add(control, [])
			actions.append(action)
	for constant: RegExMatch in RegEx.create_from_string("\\bKEY_(\\w+)").search_all(source):
		var code: Key = OS.find_keycode_from_string(constant.get_string(1))
		if code != KEY_NONE:
			actions_by_control.get_or_add("key:" + OS.get_keycode_string(code), [])
	var list: Array = []
	for control: String in actions_by_control:
		list.append({"name": control, "actions": actions_by_control[control]})
	return list


static func _keys_of(action: StringName) -> Array:
	var keys: Array = []
	for event: InputEvent in InputMap.action_get_events(action):
		var stroke: InputEventKey = event as InputEventKey
		if stroke == null:
			continue
		var code: Key = stroke.keycode if stroke.keycode else stroke.physical_keycode
		code = code if code else stroke.key_label
		# One that takes a modifier, or a certain side of the keyboard, is pressed as its action.
		if InputMap.event_is_action(_stroke_of(code), action):
			keys.append("key:" + OS.get_keycode_string(code))
	return keys


static func chosen_in(options: Dictionary) -> Dictionary:
	var chosen: Dictionary = {}
	for key: String in OUR_KEYS:
		if options.has(key):
			var wanted: String = options[key]
			chosen[key] = ("action:" if InputMap.has_action(wanted) else "key:") + wanted
	return chosen


static func _stroke_of(code: Key) -> InputEventKey:
	var stroke: InputEventKey = InputEventKey.new()
	stroke.keycode = code
	stroke.physical_keycode = code
	stroke.key_label = code
	return stroke


static func _event_of(control: String) -> InputEvent:
	var wanted: String = control.substr(control.find(":") + 1)
	if control.begins_with("key:"):
		var code: Key = OS.find_keycode_from_string(wanted)
		return _stroke_of(code) if code != KEY_NONE else null
	if not InputMap.has_action(wanted):
		return null
	var action: InputEventAction = InputEventAction.new()
	action.action = wanted
	return action


## Gives what is wrong with a name, if anything. The events are left for Godot to flush as it
## does a keyboard's, or `is_action_just_pressed` would never be true in `_process`.
func hold(controls: Array) -> String:
	Input.use_accumulated_input = true
	for control: String in _held + controls:
		if _held.has(control) == controls.has(control):
			continue
		var event: InputEvent = _event_of(control)
		if event == null and controls.has(control):
			return "%s is neither an input action nor a key" % control.get_slice(":", 1)
		if event != null:
			event.set("pressed", controls.has(control))
			event.set_meta(OURS, true)
			Input.parse_input_event(event)
	_held = controls
	return ""
