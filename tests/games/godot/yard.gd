extends Node2D
## A level that its script builds: a floor at y = 192, and a player whose box begins at (34, 178).

const Player = preload("player.gd")

var player: CharacterBody2D


func _ready() -> void:
	block("Floor", Rect2(-160, 192, 640, 32))
	add_player(Player)


func add_player(script: GDScript, place: Vector2 = Vector2(40, 185)) -> void:
	player = script.new()
	player.name = "Player"
	player.position = place
	player.add_child(box(Vector2(12, 14)))
	add_child(player)


func box(size: Vector2) -> CollisionShape2D:
	var holder: CollisionShape2D = CollisionShape2D.new()
	holder.shape = RectangleShape2D.new()
	holder.shape.size = size
	return holder


func block(title: String, rect: Rect2, body: CollisionObject2D = null) -> CollisionObject2D:
	body = body if body else StaticBody2D.new()
	body.name = title
	body.position = rect.get_center()
	body.add_child(box(rect.size))
	add_child(body)
	return body


func area(title: String, rect: Rect2, on_touch: Callable) -> void:
	block(title, rect, Area2D.new()).body_entered.connect(
		func(body: Node) -> void:
			if body == player:
				on_touch.call()
	)
