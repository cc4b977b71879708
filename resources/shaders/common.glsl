// Put before every shader. Positions are offsets from the eye, which stay exact far from the origin.

layout(std140) uniform Frame {
    mat4 clip_from_world;
    mat4 world_from_clip;
    mat4 lifted_move;  // applied to objects that are being dragged
    vec4 view_right;
    vec4 view_up;
    vec4 view_forward;
    vec4 sky_color;
    vec4 horizon_color;
    vec2 viewport;     // device pixels
    float pixel_ratio;
    float seconds;
    float fog_start;
    float fog_density; // one over the distance in which it thickens; 0 for none
    float cut_height;
    float orthographic;
    float pixel_at_eye; // a device pixel covers pixel_at_eye + pixel_slope * depth metres
    float pixel_slope;
    float depth_step;   // in clip space, the least offset that the depth buffer tells apart
    float near;
    vec4 sun_direction;
    vec4 sun_color;
    vec4 indoor_light;
    vec4 open_sky_light;
    vec4 pawn;          // its feet, and its radius; 0 if there is none
    vec4 lighting[5];   // where the baked light lies, from core/kernels/light/tiles.py
};

// One texel an object: its offset along its path in xyz; in w, these flags, then four bits of rank a face.
uniform usampler2D states;
const uint HIDDEN = 1u, SELECTED = 2u, HOVERED = 4u, OVERLAPS = 8u, LIFTED = 16u, TOUCHED = 32u;
const vec3 SELECTION_COLOR = vec3(1.0, 0.55, 0.157), OVERLAP_COLOR = vec3(1.0, 0.9, 0.0), TOUCH_COLOR = vec3(1.0, 0.25, 0.25);
const vec4 OUT_OF_SIGHT = vec4(2.0, 2.0, 2.0, 1.0);

uvec4 state_of(uint slot) {
    return texelFetch(states, ivec2(slot % STATE_COLUMNS, slot / STATE_COLUMNS), 0);
}

vec3 placed(vec3 point, uvec4 state) {
    point += uintBitsToFloat(state.xyz);
    return (state.w & LIFTED) != 0u ? (lifted_move * vec4(point, 1.0)).xyz : point;
}

vec3 towards_eye(vec3 point) {
    return orthographic > 0.5 ? -view_forward.xyz : -normalize(point);
}

float pixel_size(vec3 point) {
    return pixel_at_eye + pixel_slope * dot(point, view_forward.xyz);
}

// `rise` is the sine of the angle above the horizon.
vec3 sky(float rise) {
    vec3 ground = horizon_color.rgb * vec3(0.2, 0.205, 0.225);
    float fade = 1.0 - min(abs(rise) * (rise > 0.0 ? 1.1 : 3.5), 1.0);
    return mix(rise > 0.0 ? sky_color.rgb : ground, horizon_color.rgb, fade * fade * fade);
}

float fog_at(float distance) {
    float thickness = clamp((distance - fog_start) * fog_density, 0.0, 1.0);
    return thickness * thickness * (3.0 - 2.0 * thickness);
}

// What follows is how surfaces look, for objects and specks alike.

float light_on(vec3 n) {
    // Each of the four compass directions gets its own shade, so corners read without shadows.
    return 0.76 + 0.24 * n.y + 0.17 * n.z - 0.06 * n.x;
}

#ifdef LIT
uniform sampler3D light_volume;
uniform sampler2DShadow shadow_map;
// In metres, as core/light_records.py has them.
const vec3 VOLUME_SIZE = vec3(64.0, 32.0, 64.0);
const float SHADOW_WIDTH = 96.0, SHADOW_DEPTH = 2048.0, MAX_DISTANCE = 0.75;

#ifdef UNBAKED
vec4 volume_at(vec3 point) {
    return vec4(open_sky_light.rgb, MAX_DISTANCE);
}

float sunlight_at(vec3 point) {
    return 1.0;
}
#else
// rgb: the light of the sky and of lamps; a: the distance to the nearest surface. Far from the focus it is open air.
vec4 volume_at(vec3 point) {
    vec3 away = abs(point - lighting[4].xyz);
    float share = clamp((lighting[3].w - 0.2 - max(max(away.x, away.z), away.y * lighting[4].w)) * 0.2, 0.0, 1.0);
    vec4 voxel = textureLod(light_volume, (point + lighting[3].xyz) / VOLUME_SIZE, 0.0);
    return mix(vec4(open_sky_light.rgb, MAX_DISTANCE), voxel * vec4(2.0, 2.0, 2.0, MAX_DISTANCE), share);
}

float sunlight_at(vec3 point) {
    vec3 seen = point * mat3(lighting[0].xyz, lighting[1].xyz, sun_direction.xyz);
    vec2 away = abs(seen.xy - lighting[2].xy), uv = (seen.xy + vec2(lighting[0].w, lighting[1].w)) / SHADOW_WIDTH;
    float share = clamp((lighting[2].w - 0.1 - max(away.x, away.y)) * 0.2, 0.0, 1.0);
    vec3 at = vec3(uv, 0.5 + (lighting[2].z - seen.z) / SHADOW_DEPTH);
#ifdef SOFT_SHADOWS
    vec3 a = vec3(0.036, 0.015, 0.0) / SHADOW_WIDTH, b = vec3(-a.y, a.x, 0.0);
    float sum = textureLod(shadow_map, at + a, 0.0) + textureLod(shadow_map, at - a, 0.0);
    return mix(1.0, (sum + textureLod(shadow_map, at + b, 0.0) + textureLod(shadow_map, at - b, 0.0)) / 4.0, share);
#else
    return mix(1.0, textureLod(shadow_map, at, 0.0), share);
#endif
}
#endif

// `n` faces the eye.
vec3 light_at(vec3 point, vec3 n) {
    // The surface itself is too far from this sample to count, so whatever is near it makes a corner.
    vec4 voxel = volume_at(point + 0.48 * n + 0.2 * towards_eye(point));
    float corner = 1.0 - min(voxel.a * 2.1, 1.0), clear = clamp(1.35 - 1.83 * corner, 0.0, 1.0);
    voxel.rgb *= clear * (2.0 - clear);
    float facing = dot(n, sun_direction.xyz);
    // The offset keeps a surface out of its own shadow. It would let the sun in under a thin wall, so a corner gets none.
    float sun = clamp(facing, 0.0, 1.0) * sunlight_at(point + n * (0.09 - 0.06 * facing * facing)) * min(3.0 * clear, 1.0);
    vec3 light = (indoor_light.rgb + voxel.rgb) * (0.35 + 0.65 * min(light_on(n), 1.0)) + sun_color.rgb * sun;
    vec3 from_feet = point - pawn.xyz;
    float under_pawn = clamp(2.0 - dot(from_feet.xz, from_feet.xz) / (pawn.w * pawn.w * 0.8 + 1e-9), 0.0, 1.0);
    // Strong light keeps its hue.
    light *= inversesqrt(max(max(light.r, light.g), max(light.b, 1.0)));
    return light * (1.0 - corner * (0.18 + 0.3 * corner)) * (1.0 - 0.4 * under_pawn * step(from_feet.y, 0.2) * max(n.y, 0.0));
}
#else
vec3 light_at(vec3 point, vec3 n) {
    return vec3(min(light_on(n), 1.0));
}
#endif

// The alpha of an object's second colour holds its pattern, and in its top bit whether it glows.
vec3 lit(vec3 point, vec3 n, float code) {
#if defined(BILLBOARD) && defined(LIT)
    vec3 light = mix(min(indoor_light.rgb + volume_at(point).rgb + sun_color.rgb, 1.0), vec3(1.0), 0.6);
#elif defined(BILLBOARD)
    vec3 light = vec3(1.0);
#else
    vec3 light = light_at(point, n);
#endif
#ifdef LIT
    if (code > 0.5) light = vec3(1.15);
#endif
    return light;
}

float rank_of(uvec4 state, uint face) {
    return float((state.w >> (8u + 4u * face)) & 15u);
}

// Of faces in one plane, each rank stands a fraction of a pixel nearer the eye.
float lift_of(float rank, float pixel) {
    return rank * (3e-4 + pixel / 24.0);
}

// A sheet seen edge on would vanish, so it is tipped until it is a pixel or three wide.
// From the line of sight in its own axes: how far its right edge, and its top, come towards the eye.
vec2 tipping(vec3 along, vec2 size, float pixel) {
    vec2 chords = size / max(abs(along.xy), 1e-6);
    float least = (orthographic > 0.5 ? 1.75 : 0.55) * pixel_ratio * pixel;
    vec2 far_end = chords.x < chords.y ? vec2(sign(along.x), 0.0) : vec2(0.0, sign(along.y));
    return far_end * max(least - abs(along.z) * min(chords.x, chords.y) / 2.0, 0.0);
}

// Edges fade on faces only a few pixels across, or a distant maze would be all edge.
float edge_strength(float across) {
    return clamp(0.08 * across - 0.1, 0.0, 1.0);
}

float edge_width(uint flags) {
    return (flags & SELECTED) != 0u ? 2.0 : (flags & HOVERED) != 0u ? 1.6 : 1.0;
}

vec3 edge_color(vec3 color, uint flags) {
#ifdef LIT
    vec3 plain = color * 0.62;
#else
    // A dark edge would not show on a dark wall.
    vec3 plain = max(color.r, max(color.g, color.b)) < 0.16 ? color + 0.2 : color * 0.55;
#endif
    return (flags & SELECTED) != 0u ? SELECTION_COLOR : (flags & HOVERED) != 0u ? vec3(1.0) : plain;
}

vec3 flagged(vec3 color, vec3 light, uint flags) {
    if ((flags & OVERLAPS) != 0u) color = mix(color, OVERLAP_COLOR * mix(light, vec3(1.0), 0.6), 0.9);
    if ((flags & TOUCHED) != 0u) color = mix(color, TOUCH_COLOR, 0.25);
    return (flags & HOVERED) != 0u ? color + 0.04 : color;
}
