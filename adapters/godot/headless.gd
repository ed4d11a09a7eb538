extends RefCounted
## What a game gets from its screen and its speakers, which Godot lacks when it runs headless.
##
## In a window they would come by the wall clock, so there too they are made here.

const TpHooks = preload("hooks.gd")

const ON_SCREEN: StringName = &"_tileprobe_on_screen"
const ENABLED_MODES: Array = [
	Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED
]
## A sound that falls silent this near to its end has not been stopped.
const NEARLY_OVER_MSEC: int = 80

var _has_a_window: bool = DisplayServer.get_name() != "headless"
var _notifiers: Array = []
## By player: its playback, how long that has left, and when it would end by the wall clock.
var _sounds: Dictionary = {}


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_note)
	if not _has_a_window:
		tree.root.set_size.call_deferred(size_of_the_window())
	# Sounds run on the wall clock, so they are all but stopped, and ended here on the game's.
	AudioServer.playback_speed_scale = 1e-6


static func size_of_the_window() -> Vector2i:
	var size: Vector2i = Vector2i.ZERO
	for axis: int in 2:
		var side: String = ["width", "height"][axis]
		size[axis] = ProjectSettings.get_setting("display/window/size/window_%s_override" % side)
		if size[axis] <= 0:
			size[axis] = ProjectSettings.get_setting("display/window/size/viewport_" + side)
	return size


func _note(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D:
		node.set_meta(ON_SCREEN, false)
		_hide_from_the_renderer(node)
		if not _notifiers.has(node):
			_notifiers.append(node)
	elif node is AudioStreamPlayer or node is AudioStreamPlayer2D:
		_sounds[node] = [null, 0.0, 0]
	elif TpHooks.is_offline and node is HTTPRequest:
		# No connection can be made to the broadcast address, so nothing leaves the machine.
		node.call("set_http_proxy", "255.255.255.255", 1)
		node.call("set_https_proxy", "255.255.255.255", 1)


func finish_the_frame() -> void:
	RenderingServer.frame_pre_draw.emit()
	for notifier: Variant in _notifiers.duplicate():
		if is_instance_valid(notifier):
			_update(notifier)
		else:
			_notifiers.erase(notifier)
	RenderingServer.frame_post_draw.emit()
	for sound: Variant in _sounds.keys():
		if not is_instance_valid(sound):
			_sounds.erase(sound)
		elif sound.playing:
			_play_on(sound)
		elif _has_a_window and _sounds[sound][1] > 0.0:
			_play_on_in_silence(sound)


func _hide_from_the_renderer(notifier: CanvasItem) -> void:
	if _has_a_window:
		var item: RID = notifier.get_canvas_item()
		RenderingServer.canvas_item_set_visibility_notifier(item, false, Rect2(), Callable(), Callable())


func _update(notifier: VisibleOnScreenNotifier2D) -> void:
	if not notifier.is_inside_tree():
		return
	_hide_from_the_renderer(notifier)
	var on_the_canvas: Rect2 = notifier.get_global_transform_with_canvas() * notifier.rect
	var is_seen: bool = on_the_canvas.intersects(notifier.get_viewport_rect(), true)
	is_seen = is_seen and notifier.is_visible_in_tree()
	if is_seen == notifier.get_meta(ON_SCREEN):
		return
	notifier.set_meta(ON_SCREEN, is_seen)
	notifier.emit_signal(&"screen_entered" if is_seen else &"screen_exited")
	var enabler: VisibleOnScreenEnabler2D = notifier as VisibleOnScreenEnabler2D
	var target: Node = enabler.get_node_or_null(enabler.enable_node_path) if enabler else null
	if target != null:
		var enabled: Node.ProcessMode = ENABLED_MODES[enabler.enable_mode]
		target.process_mode = enabled if is_seen else Node.PROCESS_MODE_DISABLED


func _play_on(sound: Node) -> void:
	var stream: AudioStream = sound.get("stream")
	if stream == null or stream.get("loop") or stream.get("loop_mode"):
		return
	# A polyphonic stream or a generator has no length, and no end.
	if stream.get_length() <= 0.0:
		return
	var playing: Array = _sounds[sound]
	var playback: Variant = null
	if sound.call("has_stream_playback"):
		playback = sound.call("get_stream_playback")
	if playing[1] <= 0.0 or playback != playing[0]:
		playing[0] = playback
		# Rounded, since the speakers may have crept on.
		var begun_at_s: float = snappedf(sound.call("get_playback_position"), 0.01)
		playing[1] = (stream.get_length() - begun_at_s) / sound.get("pitch_scale")
		playing[2] = Time.get_ticks_msec() + int(playing[1] * 1000.0)
		sound.set_block_signals(_has_a_window)
	_count_down(sound)


## The speakers are ahead of a game that is slow, or has stood still.
func _play_on_in_silence(sound: Node) -> void:
	if sound.get("stream_paused"):
		return
	if Time.get_ticks_msec() < _sounds[sound][2] - NEARLY_OVER_MSEC:
		_sounds[sound][1] = 0.0
	else:
		_count_down(sound)


func _count_down(sound: Node) -> void:
	_sounds[sound][1] -= 1.0 / Engine.physics_ticks_per_second
	if _sounds[sound][1] <= 0.0:
		sound.call("stop")
		sound.set_block_signals(false)
		sound.emit_signal(&"finished")
