extends Node3D
## The rules of the game: what each role does when the player touches it.

signal ended(outcome: String)

const Piece := preload("res://piece.gd")
const Looks := preload("res://looks.gd")
const TOUCH_DISTANCE := 0.03
const MESSAGE_SECONDS := 4.0

var outcome := "playing"
var seconds := 0.0
var lives: int
var coins := 0
var keys := {}
## Each signal that is on has the time at which it goes off.
var signals := {}
var _rules: Dictionary
var _pieces := {}
var _changing: Array[Piece] = []
var _coin_total := 0
var _touched: Array[Piece] = []
var _is_arriving := false
var _respawn: Array
var _stood: Array
var _safe_until := -1.0
var _message := ["", 0.0]

@onready var player := $Player


func _ready() -> void:
	var settings: Dictionary
	for node in $Level.find_children("*", "Node3D"):
		var extras: Dictionary = node.get_meta("extras", {})
		if extras.has("pawn"):
			settings = extras
		elif extras.has("role"):
			var piece := Piece.new(node)
			_pieces[extras.id] = piece
			_coin_total += int(extras.role == "coin")
			Looks.dress(node, extras)
			if extras.has("when") or extras.has("motion"):
				_changing.append(piece)
				piece.follow(0, signals)
	Looks.surround(self, settings)
	_rules = settings.rules
	lives = _rules.lives
	var feet: Array = settings.start.position
	_respawn = [Vector3(feet[0], feet[1], feet[2]), settings.start.yaw]
	_stood = _respawn
	player.set_up(settings.pawn)
	player.callv("put_at", _respawn)


func _physics_process(delta: float) -> void:
	if outcome != "playing":
		if Input.is_physical_key_pressed(KEY_ENTER):
			get_tree().reload_current_scene()
		return
	seconds += delta
	for name_: String in signals.keys():
		if signals[name_] <= seconds:
			signals.erase(name_)
	for piece in _changing:
		piece.follow(seconds, signals)
	player.move(delta)
	var before := _touched
	var was_arriving := _is_arriving
	_touched = _find_touched()
	_is_arriving = false
	for piece in _touched:
		_touch(piece, piece not in before and not (was_arriving and piece.fields.role == "teleporter"))
	if player.position.y < _rules.kill_height or _is_crushed():
		_lose_a_life()
		player.callv("put_at", _respawn)
	elif player.is_on_floor() and seconds > _safe_until and not player.get_platform_velocity():
		_stood = [player.position, player.rotation_degrees.y]
	_show_status()


func _query(radius_change: float) -> PhysicsShapeQueryParameters3D:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = CapsuleShape3D.new()
	query.shape.radius = player.pawn.radius + radius_change
	query.shape.height = player.pawn.height + 2 * radius_change
	query.transform = player.body.global_transform
	query.exclude = [player.get_rid()]
	return query


func _find_touched() -> Array[Piece]:
	var query := _query(TOUCH_DISTANCE)
	query.collide_with_bodies = false
	query.collide_with_areas = true
	var found: Array[Piece] = []
	for hit in get_world_3d().direct_space_state.intersect_shape(query, 128):
		var piece: Piece = _pieces.get(hit.collider.get_parent().get_meta("extras", {}).get("id"))
		if piece and piece not in found:
			found.append(piece)
	return found


func _is_crushed() -> bool:
	return not get_world_3d().direct_space_state.intersect_shape(_query(-0.7 * player.pawn.radius), 1).is_empty()


func _touch(piece: Piece, is_new: bool) -> void:
	var fields := piece.fields
	if fields.has("message"):
		_message = [fields.message, seconds + MESSAGE_SECONDS]
	match fields.role:
		"coin":
			coins += 1
			_remove(piece)
		"key":
			keys[fields["keys"][0]] = true
			_remove(piece)
		"door" when _is_unlocked(fields):
			_remove(piece)
		"finish" when _is_unlocked(fields):
			_end("finished")
		"checkpoint" when is_new:
			_respawn = [piece.base(), piece.node.global_rotation_degrees.y] if fields.shape == "marker" else _stood
		"hazard" when fields.get("fragile", false):
			_lose_a_life()
			_remove(piece)
		"hazard" when seconds > _safe_until:
			_lose_a_life()
			player.callv("put_at", _respawn)
		"switch" when fields.action == "on":
			signals[fields["signal"]] = seconds + fields.get("seconds", INF)
		"switch" when fields.action == "off" or is_new:
			if not signals.erase(fields["signal"]) and fields.action == "toggle":
				signals[fields["signal"]] = INF
		"spring" when is_new or player.velocity.y <= 0:
			player.launch(fields.launch)
		"teleporter" when is_new and _pieces.has(fields.get("target")):
			var target: Piece = _pieces[fields.target]
			player.put_at(target.base(), target.node.global_rotation_degrees.y)
			_is_arriving = true


func _is_unlocked(fields: Dictionary) -> bool:
	var wanted: Variant = fields.get("coins", 0)
	return keys.has_all(fields.get("keys", [])) and coins >= (_coin_total if wanted is String else wanted)


func _remove(piece: Piece) -> void:
	piece.is_gone = true
	piece.follow(seconds, signals)


func _lose_a_life() -> void:
	if seconds > _safe_until:
		lives -= 1
		_safe_until = seconds + _rules.grace
	if lives == 0:
		_end("failed")


func _end(how: String) -> void:
	if outcome == "playing":
		outcome = how
		ended.emit(how)


func _show_status() -> void:
	var lines := ["%.1f s    Lives: %d" % [seconds, lives]]
	if _coin_total:
		lines[0] += "    Coins: %d / %d" % [coins, _coin_total]
	if keys:
		lines[0] += "    Keys: " + ", ".join(keys.keys())
	if seconds < _message[1]:
		lines.append(_message[0])
	if outcome != "playing":
		lines.append(("Finished!" if outcome == "finished" else "Game over.") + " Press Enter to play again.")
	$Status.text = "\n".join(lines)
