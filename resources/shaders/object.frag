in vec3 v_point;
in vec4 v_color;
in vec2 v_edge;
flat in float v_edge_strength;
flat in float v_code;
flat in uint v_flags;
#ifdef ROUND
in float v_facing;
in vec3 v_normal;
#else
flat in vec3 v_normal;
flat in float v_plane_distance;
#endif
#ifdef TEXTURED
in vec2 v_uv;
uniform sampler2D image;
#endif
#if defined(PATTERN) || defined(WAVE)
in vec4 v_surface;
flat in int v_pattern;
#endif
#ifdef WAVE
in float v_height;
#endif
#ifdef BLENDED
flat in float v_side;
#endif

out vec4 pixel;

const float TAU = 6.2831853;

// 1 where a signed distance is negative, smoothed over a pixel.
float inside(float distance) {
    return clamp(0.5 - distance / max(fwidth(distance), 1e-6), 0.0, 1.0);
}

#ifdef PATTERN
const int STRIPES = 1, CHEQUER = 2, KEYHOLE = 3, GLOW = 4;

vec3 patterned(vec3 color, vec3 light) {
    vec2 size = v_surface.zw, at = (v_surface.xy - 0.5) * size;
    float stripes = inside(abs(fract((at.x + at.y) * 2.5) - 0.5) - 0.2);
    float chequer = inside(sin(at.x * TAU * 2.0) * sin(at.y * TAU * 2.0));
    vec2 margin = size * 0.5 - abs(at);
    vec2 lock = at / min(1.0, 0.9 * min(size.x, size.y));
    float slot = max(abs(lock.x) - 0.035 + lock.y * 0.2, abs(lock.y + 0.07) - 0.11);
    float keyhole = inside(min(length(lock - vec2(0.0, 0.07)) - 0.075, slot));
    float plate = inside(length(lock) - 0.26), frame = inside(min(margin.x, margin.y) - 0.09);
    if (v_pattern == STRIPES) return color * light * (1.0 - 0.6 * stripes);
    if (v_pattern == CHEQUER) return mix(color, vec3(1.0), 0.75 * chequer) * light;
    if (v_pattern == KEYHOLE) return mix(color, vec3(1.0), 0.45 * plate) * light * (1.0 - 0.35 * frame - 0.9 * keyhole);
    return color * mix(light, vec3(1.0), 0.7);
}
#endif

#ifdef WAVE
// A whole number of waves, so that the crest of a cylinder meets itself.
float ripple(float wavelength, float speed, float least) {
    return sin(TAU * v_surface.x * max(round(v_surface.z / wavelength), least) + seconds * speed);
}

vec4 wave(vec4 color) {
    float crest = 0.8 + 0.09 * ripple(2.3, 1.7, 1.0) + 0.06 * ripple(1.1, -2.9, 2.0) + 0.035 * ripple(0.47, 4.3, 5.0);
    float rise = v_height / crest, below = inside(rise - 1.0), foot = 1.0 - min(rise, 1.0);
    float glow = 0.1 + 0.8 * foot * sqrt(foot) + 0.2 * smoothstep(0.93, 1.0, rise);
    return vec4(mix(color.rgb, vec3(1.0), 0.35 * foot * foot * foot * foot), color.a * glow * below);
}
#endif

void main() {
    vec4 color = v_color;
    vec3 light = lit(v_point, gl_FrontFacing ? v_normal : -v_normal, v_code);
    float distance = length(v_point);
#ifdef PLANAR
    // A lamp at the eye, which reaches a few metres: without it, a wall close by is one flat colour.
    light *= 1.0 - 0.3 * (1.0 - min(v_plane_distance / distance, 1.0)) * clamp(1.2 - distance / 5.0, 0.0, 1.0);
#endif
#ifdef TEXTURED
    color *= texture(image, v_uv);
#endif
#if defined(WAVE)
    color = wave(color);
#elif defined(PATTERN)
    color.rgb = patterned(color.rgb, light);
#else
    color.rgb *= light;
#endif

    bool selected = (v_flags & SELECTED) != 0u, hovered = (v_flags & HOVERED) != 0u;
    vec2 per_pixel = max(fwidth(v_edge), 1e-9) * pixel_ratio;
    vec2 pixels = min(v_edge, 1.0 - v_edge) / per_pixel;
    vec2 lines = clamp((edge_width(v_flags) - pixels) * pixel_ratio + 0.5, 0.0, 1.0);
    if (!selected) lines *= v_edge_strength;
    float edge = max(lines.x, lines.y);
#if defined(ROUND) && !defined(RING)
    edge = max(edge, 1.0 - smoothstep(0.1, 0.33, abs(v_facing)));
#endif
#if defined(BILLBOARD) || defined(WAVE)
    if (!selected && !hovered) edge = 0.0;
#endif
#ifdef LIT
    // To a player, the line between two pieces of one wall would look like a secret door. The light shows the shapes.
    if (pawn.w > 0.0) edge = 0.0;
#endif
    vec3 rim = edge_color(color.rgb, v_flags);
    color.rgb = flagged(color.rgb, light, v_flags);
#if defined(ROUND) && !defined(RING)
    // It has no edges to light up.
    if (selected) color.rgb = mix(color.rgb, SELECTION_COLOR, 0.15 + 0.85 * (1.0 - smoothstep(0.3, 0.65, abs(v_facing))));
#endif
    color.rgb = mix(color.rgb, rim, edge);
#ifdef CUTOUT
    if (color.a < 0.5 && !((selected || hovered) && max(lines.x, lines.y) > 0.5)) discard;
    color.a = 1.0;
#endif
#ifdef BLENDED
    if (selected || hovered) color.a = max(color.a, max(lines.x, lines.y));
    if (color.a < 0.004 || v_side == (gl_FrontFacing ? -1.0 : 1.0)) discard;
#endif

#ifdef ONE_SIDED
    if (!gl_FrontFacing) discard;
#endif

    pixel = vec4(mix(color.rgb, sky(v_point.y / distance), fog_at(distance)), color.a);
}
