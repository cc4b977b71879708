extends CharacterBody3D
## A first-person character with the level's measures. Godot's own physics moves it, so a jump that the editor
## has proved with little to spare may go differently here.

const SECONDS_TO_SPEED := 0.1
## A jump still counts this long after an edge.
const COYOTE_SECONDS := 0.15
## In radii: in the air, the round foot catches a ledge this far above it.
const LEDGE_CATCH := 0.5
const RADIANS_PER_PIXEL := 0.0025

## Turn this off to set `wish` and `wants_jump` from a script.
var reads_input := true
## The horizontal velocity that is asked for.
var wish := Vector3.ZERO
var wants_jump := false
var pawn: Dictionary
var body := CollisionShape3D.new()
var camera := Camera3D.new()
var _walk := Vector3.ZERO
## That of the last ground. It lasts through a jump.
var _ground_velocity := Vector3.ZERO
var _seconds_in_air := INF


func set_up(measures: Dictionary) -> void:
	pawn = measures
	body.shape = CapsuleShape3D.new()
	body.shape.radius = pawn.radius
	body.shape.height = pawn.height
	body.position.y = pawn.height / 2
	add_child(body)
	camera.position.y = pawn.eye_height
	camera.fov = 64
	add_child(camera)
	floor_max_angle = deg_to_rad(pawn.max_slope + 1)
	floor_snap_length = pawn.step_height
	floor_constant_speed = true
	platform_on_leave = PLATFORM_ON_LEAVE_DO_NOTHING


func put_at(feet: Vector3, yaw: float) -> void:
	# A little above the floor, which has some thickness here.
	position = feet + Vector3.UP * 0.01
	rotation_degrees.y = yaw
	velocity = Vector3.ZERO
	_walk = Vector3.ZERO
	_ground_velocity = Vector3.ZERO


func launch(height: float) -> void:
	velocity.y = sqrt(2 * pawn.gravity * height)
	_seconds_in_air = INF


func move(delta: float) -> void:
	if reads_input:
		var keys := Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S)).limit_length()
		wish = basis * keys * (pawn.run_speed if Input.is_physical_key_pressed(KEY_SHIFT) else pawn.walk_speed)
	_seconds_in_air += delta
	if is_on_floor() and velocity.y <= 0:
		_seconds_in_air = 0
		_ground_velocity = get_platform_velocity()
	if wants_jump and _seconds_in_air < COYOTE_SECONDS:
		launch(pawn.jump_height)
		velocity.y += maxf(_ground_velocity.y, 0)
	wants_jump = false
	_walk = _walk.move_toward(wish, 2 * maxf(pawn.run_speed, pawn.walk_speed) * delta / SECONDS_TO_SPEED)
	# On the ground, Godot carries the body by itself.
	var sideways := _walk if is_on_floor() else _walk + _ground_velocity
	if is_on_floor():
		# The level's speeds are horizontal, on slopes too.
		sideways *= Vector2(1, sideways.normalized().dot(get_floor_normal()) / get_floor_normal().y).length()
	velocity = Vector3(sideways.x, velocity.y - pawn.gravity * delta / 2, sideways.z)
	_step_up(_walk * delta, pawn.step_height if _seconds_in_air == 0 else LEDGE_CATCH * pawn.radius)
	move_and_slide()
	velocity.y -= pawn.gravity * delta / 2


## Lifts the body onto a low edge that has no ramp, such as that of a lift.
func _step_up(stride: Vector3, most: float) -> void:
	var hit := KinematicCollision3D.new()
	if not test_move(transform, stride, hit, safe_margin, false, 4):
		return
	var rise: Vector3 = Vector3.UP * most
	for index in hit.get_collision_count():
		var ahead: Vector3 = (hit.get_normal(index) * Vector3(-1, 0, -1)).normalized() * pawn.radius / 2
		if hit.get_angle(index) <= floor_max_angle or ahead.dot(stride) <= 0 or test_move(transform, rise):
			continue
		var landing := KinematicCollision3D.new()
		if test_move(transform.translated(rise), ahead) or not test_move(transform.translated(rise + ahead), -rise, landing):
			continue
		if landing.get_angle() <= floor_max_angle and landing.get_position().y - position.y <= most + 0.01:
			position += rise + ahead + landing.get_travel()
			return


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-event.relative.x * RADIANS_PER_PIXEL)
		camera.rotation.x = clampf(camera.rotation.x - event.relative.y * RADIANS_PER_PIXEL, -1.55, 1.55)
	elif event is InputEventKey and event.pressed and not event.echo:
		wants_jump = wants_jump or event.physical_keycode == KEY_SPACE
		if event.physical_keycode == KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
