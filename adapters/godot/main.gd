extends SceneTree
## Lets tileprobe play a Godot 4 game, which needs no edit. MIT licence.
##
## `tileprobe hunt level.tscn --godot godot` runs this on a private copy of the project.
## To change what it does, save it in the project as tileprobe.gd, and give
##   --game 'godot --headless --path . --fixed-fps 60 --script tileprobe.gd -- OPTIONS'
## The fixed FPS must be the physics rate, so that each frame is one tick. The options are:
##   player=NODE            the player's name or path, or a scene to add as the player
##   spare-player=SCENE     added only if the level has no player
##   spawn=X,Y              where a player that was added starts
##   offline                the game's HTTP requests fail
##   jump=NAME              an input action or a key; also left, right, up, down and dash

signal settled

const TpControls = preload("controls.gd")
const TpErrors = preload("errors.gd")
const TpFeeder = preload("feeder.gd")
const TpHeadless = preload("headless.gd")
const TpHooks = preload("hooks.gd")
const TpMoves = preload("moves.gd")
const TpPerson = preload("person.gd")
const TpPlayer = preload("player.gd")
const TpSearch = preload("search.gd")
const TpSketcher = preload("sketcher.gd")
const TpStage = preload("stage.gd")
const TpTunables = preload("tunables.gd")
const TpTuner = preload("tuner.gd")
const TpWorld = preload("world.gd")

## A level may begin paused for a countdown, or add its player late.
const LONGEST_WAIT_S: float = 10.0
const ABILITIES: Array[String] = [
	"world",
	"contacts",
	"events",
	"variables",
	"keys",
	"start",
	"moves",
	"tune",
	"play",
	"sketch",
	"skim",
]

var _options: Dictionary = {}
var _errors: TpErrors = TpErrors.new()
var _controls: TpControls = TpControls.new()
var _search: TpSearch = TpSearch.new()
var _stage: TpStage
var _headless: TpHeadless
var _world: TpWorld
var _player: TpPlayer
var _feeder: TpFeeder
var _tuner: TpTuner
## Null unless the game has a window.
var _person: TpPerson
## Null unless there is a sketch.
var _sketcher: TpSketcher
var _level: PackedScene
## Each step is a count of frames and the keys held.
var _opening: Array = []
var _player_to_add: String = ""
var _is_untouched: bool = false
## A run then begins where the game does, though that be a menu with no player.
var _is_by_hand: bool = false
var _has_told_the_tunables: bool = false
var _has_begun_a_frame: bool = false


func _initialize() -> void:
	Engine.print_to_stdout = true
	for argument: String in OS.get_cmdline_user_args():
		_options[argument.get_slice("=", 0)] = argument.substr(argument.find("=") + 1)
	var wanted: String = _options.get("player", "")
	if wanted.ends_with("scn"):
		_player_to_add = wanted
	else:
		_search.wanted = wanted
	_stage = TpStage.new(self)
	_headless = TpHeadless.new(self)
	_world = TpWorld.new(self)
	_feeder = TpFeeder.new(root)
	_tuner = TpTuner.new(self)
	if DisplayServer.get_name() != "headless":
		_person = TpPerson.new(root, _feeder)
	node_added.connect(_note)
	_serve.call_deferred()


func _note(node: Node) -> void:
	var mixer: AnimationMixer = node as AnimationMixer
	if mixer != null and not mixer.mixer_applied.is_connected(TpMoves.after_an_animation):
		mixer.mixer_applied.connect(TpMoves.after_an_animation.bind(mixer))


func _serve() -> void:
	await _end_of_frame()
	var request: Dictionary = _next_request()
	while not request.is_empty():
		var reply: Dictionary = {"error": "unknown request"}
		if request["do"] == "hello":
			reply = await _hello(request)
		elif request["do"] == "reset":
			reply = await _reset(request)
		elif request["do"] == "step":
			reply = await _step(request)
		elif request["do"] in ["play", "wait"] and _person != null:
			reply = await _let_the_person_play(request)
		if _sketcher != null and not _sketcher.fault.is_empty():
			reply = {"error": _sketcher.fault}
		if not _has_told_the_tunables and _player and _player.body and _tuner.has([]):
			_has_told_the_tunables = true
			reply["tunables"] = TpTunables.new(_player.body).all
		print("\ntileprobe ", JSON.stringify(reply, "", false, true))
		request = _next_request()
	quit()


## Empty once the input has ended. Godot reads a long line in pieces.
func _next_request() -> Dictionary:
	var json: JSON = JSON.new()
	var text: String = ""
	while not text.strip_edges().ends_with("}") or json.parse(text) != OK:
		var piece: String = OS.read_string_from_stdin()
		if piece.is_empty():
			return {}
		text += piece
	return json.data


## A call that a timer defers comes after the frame's tweens and frees.
func _end_of_frame() -> void:
	create_timer(0.0, true, false, true).timeout.connect(settled.emit, CONNECT_DEFERRED)
	await settled


## Deferred calls defer others, as when a level adds a tile map that then builds its bodies.
func _deferred_calls() -> void:
	for _depth: int in 4:
		settled.emit.call_deferred()
		await settled


func _begin_a_frame() -> void:
	if not _has_begun_a_frame:
		_has_begun_a_frame = true
		TpHooks.begin_a_frame()


func _frame() -> void:
	_begin_a_frame()
	await _end_of_frame()
	_has_begun_a_frame = false
	_headless.finish_the_frame()


func _hello(request: Dictionary) -> Dictionary:
	var path: String = ProjectSettings.localize_path(str(request["level"]))
	_level = load(path) as PackedScene
	if _level == null:
		return {"error": "cannot load %s; has the project been imported?" % path}
	if request.has("sketch"):
		_sketcher = TpSketcher.new(self, request["sketch"])
	_opening = request.get("start", [])
	_is_by_hand = request.get("by_hand", false)
	var fault: String = await _begin({})
	if not fault.is_empty() and _player_to_add.is_empty() and _options.has("spare-player"):
		_player_to_add = _options["spare-player"]
		fault = await _begin({})
	if not fault.is_empty():
		return {"error": fault + _errors.first_in_words()}
	var greeting: Dictionary = _player.description()
	greeting["protocol"] = 1
	greeting["rate"] = Engine.physics_ticks_per_second
	greeting["can"] = ABILITIES
	greeting["level"] = current_scene.scene_file_path if current_scene else path
	var source: String = TpSearch.source_of(_player.body if _player.body else root)
	greeting["controls"] = TpControls.listed(source)
	greeting["keys"] = TpControls.chosen_in(_options)
	greeting["errors"] = _errors.take() + _errors.uncompiled_below(root)
	greeting["limits"] = _errors.limits()
	return greeting


## Gives what went wrong, if anything.
func _begin(changes: Dictionary) -> String:
	_controls.hold([])
	_feeder.release_everything()
	_world.stop()
	_stage.clear()
	await _end_of_frame()
	# A change of scene may have been on its way.
	_stage.clear()
	await _end_of_frame()
	_errors.forget_those_of_a_run()
	TpHooks.begin_a_life()
	_stage.restore()
	_tuner.begin(changes.get("tune", []))
	_stage.set_up(_level)
	_player = TpPlayer.new(self, _search)
	await _deferred_calls()
	for step: Dictionary in _opening:
		_feeder.feed(step)
		var unknown: String = _controls.hold(step["keys"])
		if not unknown.is_empty():
			return unknown
		for _count: int in int(step["frames"]):
			await _frame()
	_controls.hold([])
	_feeder.release_everything()
	if not _player_to_add.is_empty():
		_player.add(_player_to_add, _options.get("spawn", ""))
	var frames_waited: int = 0
	while not _player.look_for_a_body() or paused:
		if _is_by_hand or frames_waited >= LONGEST_WAIT_S * Engine.physics_ticks_per_second:
			break
		frames_waited += 1
		await _frame()
	_is_untouched = true
	if _player.body == null and not _is_by_hand:
		return (
			"no player was found; name it or get past a menu, "
			+ "with --player, --start or the window's Play my own game"
		)
	return ""


func _reset(request: Dictionary) -> Dictionary:
	var is_ready: bool = _is_untouched and _tuner.has(request.get("tune", []))
	var fault: String = "" if is_ready else await _begin(request)
	if not fault.is_empty():
		return {"error": fault}
	_is_untouched = false
	for _count: int in int(request.get("wait", 0)):
		await _frame()
	_player.look_for_a_body()
	if request["at"] is Array:
		var corner: Array = request["at"]
		_player.put_at(Vector2(str(corner[0]).to_float(), str(corner[1]).to_float()))
	_errors.take()
	var detail: Dictionary = {}
	_player.tells_moves = request.get("moves", false)
	var row: Array = _player.begin(detail)
	if request.has("detail"):
		fault = _world.start(_player.body, detail, request["detail"] == "all")
	return {"at": row.slice(0, 2), "detail": detail} if fault.is_empty() else {"error": fault}


func _step(request: Dictionary) -> Dictionary:
	_retune(request)
	_feeder.feed(request)
	var unknown: String = _controls.hold(request["keys"])
	if not unknown.is_empty():
		return {"error": unknown}
	TpHooks.is_skimming = request.get("skim", false)
	var reply: Dictionary = await _told_frames(request["frames"])
	TpHooks.is_skimming = false
	return reply


func _retune(request: Dictionary) -> void:
	if request.has("tune"):
		_tuner.change(request["tune"], _player.body if is_instance_valid(_player.body) else null)


func _let_the_person_play(request: Dictionary) -> Dictionary:
	var reply: Dictionary = {"frames": []}
	if _person.take_over():
		_controls.hold([])
	if request["do"] == "wait":
		_begin_a_frame()
		await _person.stand_still()
	else:
		_retune(request)
		_person.let_a_frame_begin()
		reply = await _told_frames(1)
	_person.tell(reply)
	return reply


func _told_frames(count: int) -> Dictionary:
	var rows: Array = []
	var details: Array = []
	while rows.size() < count and not TpHooks.has_quit:
		await _frame()
		var detail: Dictionary = {}
		rows.append(_player.follow(detail))
		_world.follow(_player.body, detail)
		var errors: Array = _errors.take()
		if not errors.is_empty():
			detail["errors"] = errors
		details.append(detail)
	return {"frames": rows, "details": details, "ended": rows.size() < count}
