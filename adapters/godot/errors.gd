extends RefCounted
## The errors that the game's scripts raise.

const SCRIPT_ERROR: int = 2
const MOST_AT_ONCE: int = 8
## It is text, since a Godot that has no Logger could not compile it.
const LOGGER: Array[String] = [
	"extends Logger",
	"var tell: Callable",
	"func _log_error(function: String, file: String, line: int, code: String, cause: String,",
	"\t\t_notify: bool, type: int, traces: Array[ScriptBacktrace]) -> void:",
	"\ttell.call(function, file, line, cause if cause else code, type, traces)",
]

var _raised: Array = []
var _uncompiled: Array = []
var _logger: Object
var _lock: Mutex = Mutex.new()


func _init() -> void:
	if not ClassDB.class_exists(&"Logger"):
		return
	var script: GDScript = GDScript.new()
	script.source_code = "\n".join(LOGGER)
	script.reload()
	_logger = script.new()
	_logger.set("tell", _note)
	OS.call("add_logger", _logger)


func limits() -> Array:
	if _logger:
		return []
	return ["Godot before 4.5 tells neither the errors that scripts raise nor the lines that move."]


func _note(
	function: String, file: String, line: int, message: String, type: int, traces: Array
) -> void:
	var error: Dictionary = {"file": file, "line": line, "message": message}
	var is_pushed: bool = function == "push_error" and not traces.is_empty()
	if (is_pushed and traces[0].call("is_empty")) or (not is_pushed and type != SCRIPT_ERROR):
		return
	# What goes wrong in a call that stands in for the game's own is put down to the game's line.
	var depth: int = 0 if is_pushed else -1
	if file.ends_with("tileprobe_adapter.gd") and not traces.is_empty():
		depth = 1 if traces[0].call("get_frame_count") > 1 else -1
	if depth >= 0:
		error["file"] = traces[0].call("get_frame_file", depth)
		error["line"] = traces[0].call("get_frame_line", depth)
	error["file"] = str(error["file"]).trim_prefix("res://")
	var list: Array = _raised
	if function == "GDScript::reload":
		error["uncompiled"] = true
		list = _uncompiled
	_lock.lock()
	if list.size() < MOST_AT_ONCE and not list.has(error):
		list.append(error)
	_lock.unlock()


func take() -> Array:
	_lock.lock()
	var all: Array = _uncompiled + _raised
	_uncompiled.clear()
	_raised.clear()
	_lock.unlock()
	return all


## Those of a level that is being torn down are our doing.
func forget_those_of_a_run() -> void:
	_lock.lock()
	_raised.clear()
	_lock.unlock()


func first_in_words() -> String:
	var all: Array = take()
	return "" if all.is_empty() else ". {file}:{line} says: {message}".format(all[0])


## Godot leaves such a script on its node, and never runs it.
func uncompiled_below(top: Node) -> Array:
	var errors: Array = []
	for node: Node in [] if _logger else top.find_children("*", "", true, false):
		var script: Script = node.get_script()
		if script != null and not script.can_instantiate():
			var file: String = script.resource_path.trim_prefix("res://")
			errors.append({"file": file, "message": "it does not compile", "uncompiled": true})
	return errors
