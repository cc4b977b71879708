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
    // A dark edge would not show on a dark wall.
    vec3 plain = max(color.r, max(color.g, color.b)) < 0.16 ? color + 0.2 : color * 0.55;
    return (flags & SELECTED) != 0u ? SELECTION_COLOR : (flags & HOVERED) != 0u ? vec3(1.0) : plain;
}

vec3 flagged(vec3 color, float light, uint flags) {
    if ((flags & OVERLAPS) != 0u) color = mix(color, OVERLAP_COLOR * mix(light, 1.0, 0.6), 0.9);
    if ((flags & TOUCHED) != 0u) color = mix(color, TOUCH_COLOR, 0.25);
    return (flags & HOVERED) != 0u ? color + 0.04 : color;
}
