extends "../yard.gd"
## A lift carries the player, then a tween moves it, and then an animation.

var _frames: int = 0
var _lift: CollisionObject2D


func _ready() -> void:
	super()
	_lift = block("Lift", Rect2(16, 170, 48, 4), AnimatableBody2D.new())
	player.position.y = 162


func _physics_process(_delta: float) -> void:
	_frames += 1
	if _frames < 20:
		_lift.position.x += 0.5
	elif _frames == 30:
		create_tween().tween_property(player, "position:x", 60.0, 0.1)
	elif _frames == 50:
		_animate()


func _animate() -> void:
	var animation: Animation = Animation.new()
	animation.length = 0.2
	animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), "Player:position")
	animation.track_insert_key(0, 0.0, Vector2(60, 150))
	animation.track_insert_key(0, 0.2, Vector2(120, 150))
	var library: AnimationLibrary = AnimationLibrary.new()
	library.add_animation("fly", animation)
	var animator: AnimationPlayer = AnimationPlayer.new()
	animator.name = "Cutscene"
	animator.add_animation_library("", library)
	add_child(animator)
	animator.play("fly")
