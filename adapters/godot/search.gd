extends RefCounted
## Finds the body that is the player.

## A name or the end of a path. Without one, the likeliest body is taken.
var wanted: String = ""
## Once there has been a player, only its like can take its place.
var _known: String = ""
var _reads_input: Dictionary = {}


## The text of the scripts on this node and below it, and of those that they extend.
static func source_of(top: Node) -> String:
	var source: String = ""
	for node: Node in [top] + top.find_children("*", "", true, false):
		var script: Script = node.get_script()
		while script != null:
			source += script.source_code
			script = script.get_base_script()
	return source


func best_below(top: Node) -> PhysicsBody2D:
	var best: PhysicsBody2D = null
	var best_score: int = 0
	var bodies: Array[Node] = top.find_children("*", "CharacterBody2D", true, false)
	for body: PhysicsBody2D in bodies + top.find_children("*", "RigidBody2D", true, false):
		var score: int = 0 if body.is_queued_for_deletion() else _score_of(body)
		if score > best_score:
			best = body
			best_score = score
	return best


func settle_on(body: PhysicsBody2D) -> void:
	if _known.is_empty():
		_known = likeness_of(body)


static func likeness_of(body: Node) -> String:
	var script: Script = body.get_script()
	return script.resource_path if script else body.scene_file_path + str(body.name)


func _score_of(body: PhysicsBody2D) -> int:
	if not wanted.is_empty() and str(body.get_path()).ends_with("/" + wanted):
		return 100
	var likeness: String = likeness_of(body)
	if not _reads_input.has(likeness):
		var source: String = source_of(body)
		_reads_input[likeness] = source.contains("Input.") or source.contains(".is_action")
	var is_named: bool = (body.name + likeness.get_file()).containsn("player")
	is_named = is_named or body.is_in_group("player") or body.is_in_group("Player")
	# Enemies and platforms may be character bodies too, but only the player reads input.
	var score: int = 4 * int(_reads_input[likeness]) + 3 * int(is_named)
	if likeness != _known and (not wanted.is_empty() or (not _known.is_empty() and score < 7)):
		return 0
	score += 2 * int(not body.find_children("*", "Camera2D", true, false).is_empty())
	if score == 0 and likeness != _known:
		return 0
	return 2 * score + int(body.is_visible_in_tree()) + 20 * int(likeness == _known)
