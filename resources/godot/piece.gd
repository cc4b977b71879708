extends RefCounted
## One object of the level, with the fields that the editor gave it.

var node: Node3D
var fields: Dictionary
var is_gone := false
var _is_there := true
## A solid that moves hangs under its body. Anything else moves by itself.
var _moved: Node3D
var _home: Vector3


func _init(own_node: Node3D) -> void:
	node = own_node
	fields = node.get_meta("extras")
	_moved = node.get_parent() if fields.has("motion") and fields.blocks else node
	_home = _moved.position


func follow(seconds: float, signals: Dictionary) -> void:
	var keyframes: Array = fields.get("keyframes", [])
	if keyframes:
		_moved.position = _home + _offset_at(keyframes, fposmod(seconds, keyframes[-1][0]))
	var is_there := not is_gone
	for term: String in fields.get("when", []):
		is_there = is_there and signals.has(term.trim_prefix("!")) != term.begins_with("!")
	if is_there != _is_there:
		_is_there = is_there
		_moved.visible = is_there
		for shape: CollisionShape3D in _moved.find_children("*", "CollisionShape3D"):
			shape.disabled = not is_there


## Returns where a teleporter or a checkpoint puts the feet.
func base() -> Vector3:
	if node is MeshInstance3D:
		var bounds: AABB = node.global_transform * node.get_aabb()
		return Vector3(node.global_position.x, bounds.position.y, node.global_position.z)
	return node.global_position


## Each keyframe is a time and an offset.
func _offset_at(keyframes: Array, seconds: float) -> Vector3:
	var next := 1
	while next < keyframes.size() - 1 and keyframes[next][0] < seconds:
		next += 1
	var from: Array = keyframes[next - 1]
	var to: Array = keyframes[next]
	return Vector3(from[1], from[2], from[3]).lerp(Vector3(to[1], to[2], to[3]), inverse_lerp(from[0], to[0], seconds))
