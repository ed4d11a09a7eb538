extends "../yard.gd"
## Of the bodies that the scene has, the script takes the pillar away and moves the others.


func _ready() -> void:
	super()
	$Pillar.free()
	$Enemy.position.x += 48.0
	$Crate.position.x += 48.0
