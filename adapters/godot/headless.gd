extends RefCounted
## What a game gets from its screen and its speakers, which Godot lacks when it runs headless.

const TpHooks = preload("hooks.gd")

const ON_SCREEN: StringName = &"_tileprobe_on_screen"
const ENABLED_MODES: Array = [
	Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED
]

var _notifiers: Array = []
## By player: its playback, and how long that has left.
var _sounds: Dictionary = {}


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_note)
	var size: Vector2i = Vector2i.ZERO
	for axis: int in 2:
		var side: String = ["width", "height"][axis]
		size[axis] = ProjectSettings.get_setting("display/window/size/window_%s_override" % side)
		if size[axis] <= 0:
			size[axis] = ProjectSettings.get_setting("display/window/size/viewport_" + side)
	tree.root.set_size.call_deferred(size)
	# Sounds run on the wall clock, so they are all but stopped, and ended here on the game's.
	AudioServer.playback_speed_scale = 1e-6


func _note(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D:
		node.set_meta(ON_SCREEN, false)
		if not _notifiers.has(node):
			_notifiers.append(node)
	elif node is AudioStreamPlayer or node is AudioStreamPlayer2D:
		_sounds[node] = [null, 0.0]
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


func _update(notifier: VisibleOnScreenNotifier2D) -> void:
	if not notifier.is_inside_tree():
		return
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
	var playing: Array = _sounds[sound]
	var playback: Variant = null
	if sound.call("has_stream_playback"):
		playback = sound.call("get_stream_playback")
	if playing[1] <= 0.0 or playback != playing[0]:
		playing[0] = playback
		playing[1] = stream.get_length() / sound.get("pitch_scale")
	playing[1] -= 1.0 / Engine.physics_ticks_per_second
	if playing[1] <= 0.0:
		sound.call("stop")
		sound.emit_signal(&"finished")
