extends RefCounted
## Adds what glTF cannot hold: the sky, the fog, shadows, signs, sprites that face the camera, and the music.

const SUN_ENERGY := 0.6


static func surround(game: Node3D, settings: Dictionary) -> void:
	var given: Dictionary = settings.environment
	var sky := ProceduralSkyMaterial.new()
	sky.sky_top_color = Color(given.sky)
	sky.sky_horizon_color = Color(given.horizon)
	sky.ground_horizon_color = sky.sky_horizon_color
	var environment := Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = sky
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(given.ambient)
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	environment.fog_enabled = given.fog > 0
	environment.fog_mode = Environment.FOG_MODE_DEPTH
	environment.fog_density = 1
	environment.fog_depth_begin = 0.15 * given.fog
	environment.fog_depth_end = given.fog
	environment.fog_light_color = sky.sky_horizon_color
	environment.fog_sky_affect = 0
	var world := WorldEnvironment.new()
	world.environment = environment
	game.add_child(world)
	for light: Light3D in game.find_children("*", "Light3D", true, false):
		light.shadow_enabled = true
		if light is DirectionalLight3D:
			light.light_energy = SUN_ENERGY
	var music: String = "res://music." + settings.music.get_extension().to_lower()
	if ResourceLoader.exists(music):
		var speaker := AudioStreamPlayer.new()
		speaker.stream = load(music)
		speaker.finished.connect(speaker.play)
		game.add_child(speaker)
		speaker.play()


static func dress(node: Node3D, fields: Dictionary) -> void:
	if fields.shape == "sprite":
		node.get_active_material(0).billboard_mode = BaseMaterial3D.BILLBOARD_ENABLED
	if fields.has("glow"):
		# It would otherwise shut its own light in.
		node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		for light: OmniLight3D in node.find_children("*", "OmniLight3D"):
			light.light_energy = 1.5 * fields.glow.strength
			light.omni_attenuation = 0.5
	if fields.has("text"):
		for side in [1, -1]:
			node.add_child(_label(fields, side))


static func _label(fields: Dictionary, side: int) -> Label3D:
	var label := Label3D.new()
	var room := Vector2(fields["size"][0], fields["size"][1]) * 0.88
	var lines: int = fields.text.count("\n") + 1
	var line_height := minf(room.y / lines, 1.15 * sqrt(room.x * room.y / fields.text.length()))
	label.text = fields.text
	label.font_size = 64
	label.pixel_size = line_height / 88
	label.width = room.x / label.pixel_size
	label.autowrap_mode = TextServer.AUTOWRAP_WORD
	label.double_sided = false
	label.position.z = 0.01 * side
	label.rotation.y = 0 if side > 0 else PI
	return label
