extends RefCounted
## What the scripts of tileprobe's private copy call, in place of the clock, the dice and the
## network. Moves and timers pass through unchanged, and are noted.

const TpControls = preload("controls.gd")
const TpMoves = preload("moves.gd")

## Games take a time of 0 for never.
const START_USEC: int = 1000000
const START_UNIX_S: float = 1700000000.0
## What a game writes to its own project goes among its saves, which a reset empties.
const WRITTEN_PROJECT: String = "user://tileprobe-project"

static var player: Node2D
## The player's in this frame: where each began, what it asked for, and where it ended.
static var slides: Array = []
static var contacts: Array = []
static var timers: Array[WeakRef] = []
## By the last event, since where the mouse really is could not be replayed.
static var mouse_in_the_window: Vector2 = Vector2.INF
static var has_quit: bool = false
## A search is playing, and has no use for contacts, casts or variables.
static var is_skimming: bool = false
static var is_offline: bool = OS.get_cmdline_user_args().has("offline")
static var _frames: int = 0
static var _clock_reads: int = 0
static var _dice: int = 0


static func begin_a_life() -> void:
	player = null
	TpMoves.follow(null)
	has_quit = false
	mouse_in_the_window = Vector2.INF
	_frames = 0
	_clock_reads = 0
	_dice = 0
	seed(0)


static func begin_a_frame() -> void:
	_frames += 1
	_clock_reads = 0
	slides = []
	contacts = []


static func move_and_slide(body: CharacterBody2D) -> bool:
	if not is_same(body, player):
		return body.move_and_slide()
	var from: Vector2 = body.global_position
	var asked: Vector2 = body.velocity * body.get_physics_process_delta_time()
	if is_skimming:
		var has_hit: bool = body.move_and_slide()
		_note_a_slide(from, asked)
		return has_hit
	var was_on_the_floor: bool = body.is_on_floor()
	var carry_before: Vector2 = body.get_platform_velocity()
	TpMoves.before()
	var has_collided: bool = body.move_and_slide()
	var carry: Vector2 = body.get_platform_velocity() if body.is_on_floor() else carry_before
	# A wall may have stopped the carry, and Godot does not say how far that got.
	var is_carried: bool = was_on_the_floor and not body.is_on_wall() and not body.is_on_ceiling()
	var carried: Vector2 = carry * body.get_physics_process_delta_time()
	TpMoves.after_a_slide(carried if is_carried else Vector2.ZERO)
	_note_a_slide(from, asked)
	note_the_contacts_of(body)
	return has_collided


static func move_and_collide(
	body: PhysicsBody2D,
	motion: Vector2,
	test_only: bool = false,
	safe_margin: float = 0.08,
	recovery_as_collision: bool = false
) -> KinematicCollision2D:
	var from: Vector2 = body.global_position
	TpMoves.before()
	var hit: KinematicCollision2D = body.move_and_collide(
		motion, test_only, safe_margin, recovery_as_collision
	)
	TpMoves.after("slide")
	if is_same(body, player) and not test_only:
		_note_a_slide(from, motion)
		if hit != null:
			_note_a_contact(hit)
	return hit


static func note_the_contacts_of(body: CharacterBody2D) -> void:
	for index: int in body.get_slide_collision_count():
		_note_a_contact(body.get_slide_collision(index))


static func _note_a_slide(from: Vector2, asked: Vector2) -> void:
	var to: Vector2 = player.global_position
	slides.append({"from": [from.x, from.y], "asked": [asked.x, asked.y], "to": [to.x, to.y]})


static func _note_a_contact(hit: KinematicCollision2D) -> void:
	contacts.append([hit.get_collider_rid(), hit.get_position(), hit.get_normal(), hit.get_depth()])


static func tween_property(
	tween: Tween, target: Object, property: NodePath, value: Variant, seconds: float
) -> PropertyTweener:
	TpMoves.note_a_tween(tween, target, property)
	return tween.tween_property(target, property, value, seconds)


static func create_timer(
	tree: SceneTree,
	seconds: float,
	process_always: bool = true,
	process_in_physics: bool = false,
	ignore_time_scale: bool = false
) -> SceneTreeTimer:
	var timer: SceneTreeTimer = tree.create_timer(
		seconds, process_always, process_in_physics, ignore_time_scale
	)
	timers.append(weakref(timer))
	return timer


static func quit(_tree: SceneTree, _status: int = 0) -> void:
	has_quit = true


## It creeps on within a frame, so that a loop which waits for it ends.
static func get_ticks_usec() -> int:
	_clock_reads += 1
	return START_USEC + int(_frames * 1e6 / Engine.physics_ticks_per_second) + _clock_reads


static func get_ticks_msec() -> int:
	return int(get_ticks_usec() / 1e3)


static func get_unix_time_from_system() -> float:
	return START_UNIX_S + get_ticks_usec() / 1e6


static func frames() -> int:
	return _frames


static func reseed(dice: Object = null) -> void:
	_dice += 1
	if dice == null:
		seed(_dice)
	elif dice is RandomNumberGenerator:
		dice.set("seed", _dice)
	else:
		dice.call("randomize")


static func new_dice() -> RandomNumberGenerator:
	var dice: RandomNumberGenerator = RandomNumberGenerator.new()
	reseed(dice)
	return dice


## How many frames a load takes would otherwise depend on the machine.
static func load_threaded_get_status(
	path: String, progress: Array = []
) -> ResourceLoader.ThreadLoadStatus:
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		OS.delay_msec(1)
	return ResourceLoader.load_threaded_get_status(path, progress)


static func is_on_screen(node: Object) -> bool:
	if node is VisibleOnScreenNotifier2D:
		return node.get_meta(&"_tileprobe_on_screen", false)
	return node.call("is_on_screen")


static func get_mouse_position(viewport: Viewport) -> Vector2:
	if not mouse_in_the_window.is_finite():
		return Vector2.ZERO
	return viewport.get_screen_transform().affine_inverse() * mouse_in_the_window


static func get_global_mouse_position(item: CanvasItem) -> Vector2:
	return item.get_canvas_transform().affine_inverse() * get_mouse_position(item.get_viewport())


static func get_local_mouse_position(item: CanvasItem) -> Vector2:
	return item.get_global_transform().affine_inverse() * get_global_mouse_position(item)


## A replay makes the game's own events again, so they must not be recorded.
static func parse_input_event(event: InputEvent) -> void:
	event.set_meta(TpControls.OURS, true)
	Input.parse_input_event(event)


## In place of a host, an address or a program. Godot fails at once on an empty one.
static func nowhere(wanted: Variant) -> Variant:
	return "" if is_offline and wanted is String else wanted


static func shell_open(_address: String, _flag: bool = true) -> Error:
	return ERR_UNAVAILABLE


static func open_a_file(path: String, mode: FileAccess.ModeFlags) -> FileAccess:
	if mode == FileAccess.READ or _path_to_write(path) == path:
		return FileAccess.open(_path_to_read(path), mode)
	DirAccess.make_dir_recursive_absolute(_path_to_write(path).get_base_dir())
	if mode == FileAccess.READ_WRITE and _path_to_read(path) == path and file_exists(path):
		DirAccess.copy_absolute(path, _path_to_write(path))
	return FileAccess.open(_path_to_write(path), mode)


static func file_exists(path: String) -> bool:
	return FileAccess.file_exists(_path_to_read(path))


static func get_file_as_string(path: String) -> String:
	return FileAccess.get_file_as_string(_path_to_read(path))


static func get_file_as_bytes(path: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(_path_to_read(path))


static func _path_to_write(path: String) -> String:
	var is_in_the_project: bool = path.begins_with("res://") or path.is_relative_path()
	return WRITTEN_PROJECT.path_join(path.trim_prefix("res://")) if is_in_the_project else path


static func _path_to_read(path: String) -> String:
	return _path_to_write(path) if FileAccess.file_exists(_path_to_write(path)) else path
