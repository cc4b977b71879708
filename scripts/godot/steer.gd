extends SceneTree
## Steers the exported character along route.json, which has the proved feet and the jump key of each tick.

## How hard it is pulled back to the route, in 1/s, and how far behind it may fall before the route waits.
const PULL := 12.0
const MOST_LAG := 0.5
const SPARE_TICKS := 1500

var route: Array = JSON.parse_string(FileAccess.get_file_as_string("res://route.json"))
var game: Node = load("res://main.tscn").instantiate()
var tick := 0
var spent := 0


func _initialize() -> void:
	root.add_child(game)


func _physics_process(delta: float) -> bool:
	var player: CharacterBody3D = game.player
	player.reads_input = false
	spent += 1
	if game.outcome != "playing" or game.lives < game._rules.lives or spent > route.size() + SPARE_TICKS:
		var outcome: String = "lost a life" if game.lives < game._rules.lives else game.outcome
		print("RESULT ", JSON.stringify({outcome = outcome, tick = tick, at = player.position}))
		return true
	var last := route.size() - 1
	var stride := _feet(mini(tick + 1, last)) - _feet(mini(tick, last - 1))
	var lag := _feet(tick) - player.position
	# A teleport is no stride, and the character may take it a little sooner or later than the route does.
	for ahead in range(tick + 1, mini(tick + 30, last)):
		if _feet(ahead).distance_to(_feet(ahead - 1)) > 1 and _feet(ahead).distance_to(player.position) < 0.5:
			tick = ahead
			return false
	var is_teleport := stride.length() > 1
	if is_teleport:
		stride = _feet(tick) - _feet(tick - 1)
	if is_teleport or tick == last:
		lag += stride * 5
	var wish: Vector3 = (stride / delta - player._ground_velocity + lag * PULL) * Vector3(1, 0, 1)
	player.wish = wish.limit_length(player.pawn.run_speed)
	if Vector2(lag.x, lag.z).length() < MOST_LAG and not is_teleport and tick < last:
		tick += 1
		player.wants_jump = route[tick][3] and not route[tick - 1][3]
	return false


func _feet(at: int) -> Vector3:
	return Vector3(route[at][0], route[at][1], route[at][2])
