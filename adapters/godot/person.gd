extends Node
## The game in its own window: what its player does, and frames that come at the pace of a clock.

signal between_frames

const TpControls = preload("controls.gd")
const TpEvents = preload("events.gd")
const TpFeeder = preload("feeder.gd")
const TpHeadless = preload("headless.gd")

const WISHES: Dictionary = {KEY_F8: "mark", KEY_F9: "pause", KEY_F10: "step"}
## A game that falls further behind than this goes on in slow motion.
const LONGEST_LAG_USEC: int = 100000
const MOST_FRAMES_UNDRAWN: int = 5

var _feeder: TpFeeder
var _input_heard: Array = []
var _wishes: Array = []
var _size: Vector2i = TpHeadless.size_of_the_window()
var _has_taken_over: bool = false
var _is_between_frames: bool = false
var _knock: InputEventAction = InputEventAction.new()
var _due_usec: int = 0
var _frames_undrawn: int = 0


func _init(root: Window, feeder: TpFeeder) -> void:
	name = "tileprobe"
	process_mode = PROCESS_MODE_ALWAYS
	_feeder = feeder
	root.window_input.connect(_hear)
	RenderingServer.frame_post_draw.connect(_sleep_until_due)
	# Nothing is drawn while earlier frames are caught up on.
	RenderingServer.render_loop_enabled = false
	# As the last of all nodes, it is the first to be given each event.
	root.add_child.call_deferred(self, false, INTERNAL_MODE_BACK)


func _input(event: InputEvent) -> void:
	if event == _knock:
		get_viewport().set_input_as_handled()


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		_wishes.append("close")
	elif what in TpFeeder.FOCUS_NOTES and _has_taken_over:
		_input_heard.append({"event": JSON.stringify(["Focus", what])})
		if what == NOTIFICATION_WM_WINDOW_FOCUS_OUT:
			# Godot lets go of every key now, with no event that could be recorded.
			_feeder.release_everything()


func _hear(event: InputEvent) -> void:
	if event == _knock:
		_is_between_frames = true
		between_frames.emit()
		return
	var text: String = TpEvents.text_of(event)
	if text.is_empty() or event.has_meta(TpControls.OURS) or not _has_taken_over:
		return
	_note_the_size()
	var heard: Dictionary = {"event": text, "control": TpEvents.control_of(event)}
	if not heard["control"].is_empty() and TpEvents.is_down(event):
		heard["actions"] = InputMap.get_actions().filter(event.is_action_pressed.bind(true))
	_input_heard.append(heard)
	if event is InputEventKey and event.is_pressed() and WISHES.has(event.get("keycode")):
		var wish: String = WISHES[event.get("keycode")]
		if wish == "step" or not event.is_echo():
			_wishes.append(wish)


func _note_the_size() -> void:
	if get_window().size != _size:
		_size = get_window().size
		_input_heard.append({"event": JSON.stringify(["Size", _size.x, _size.y])})


## Returns whether the person has only now been given the game.
func take_over() -> bool:
	if _has_taken_over:
		return false
	_has_taken_over = true
	_feeder.release_everything()
	AudioServer.playback_speed_scale = 1.0
	return true


func tell(reply: Dictionary) -> void:
	_note_the_size()
	reply["input"] = _input_heard
	reply["wishes"] = _wishes
	_input_heard = []
	_wishes = []


## Call it as a frame has ended. That one is drawn if there is time, and the next waits its turn.
func let_a_frame_begin() -> void:
	_is_between_frames = false
	_sleep_until_due()
	var now_usec: int = Time.get_ticks_usec()
	_due_usec += int(1e6 / Engine.physics_ticks_per_second)
	if now_usec > _due_usec + LONGEST_LAG_USEC:
		_due_usec = now_usec
	var is_drawn: bool = now_usec <= _due_usec or _frames_undrawn >= MOST_FRAMES_UNDRAWN
	_frames_undrawn = 0 if is_drawn else _frames_undrawn + 1
	RenderingServer.render_loop_enabled = is_drawn


func _sleep_until_due() -> void:
	OS.delay_usec(maxi(_due_usec - Time.get_ticks_usec(), 0))


## Takes the window's events and runs no frame. That is done where Godot would take them before the
## next frame, which an event of our own leads to, so that the game cannot tell.
func stand_still() -> void:
	if not _is_between_frames:
		RenderingServer.render_loop_enabled = true
		Input.parse_input_event(_knock)
	if not _is_between_frames:
		await between_frames
	DisplayServer.process_events()
	_due_usec = 0
