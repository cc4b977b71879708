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
