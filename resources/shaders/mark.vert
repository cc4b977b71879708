// For lines, fills and dots alike.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 2) in float width; // logical pixels; negative for dashes
layout(location = 3) in uint slot;

uniform vec3 origin;
#ifdef OVERLAY
uniform float strength;
#endif

out Vertex { vec3 point; vec4 color; float width; } vertex;

void main() {
    uvec4 state = state_of(slot);
    vertex.point = placed(origin + position, state);
    vertex.color = color;
    vertex.width = (state.w & HIDDEN) != 0u ? 0.0 : width;
#ifdef BY_STATE
    if ((state.w & SELECTED) != 0u) vertex.color.rgb = SELECTION_COLOR;
    if ((state.w & TOUCHED) != 0u) vertex.color = vec4(TOUCH_COLOR, 1.0);
    if ((state.w & OVERLAPS) != 0u) vertex.color.rgb = OVERLAP_COLOR;
    if ((state.w & (TOUCHED | OVERLAPS)) != 0u) vertex.width *= 1.5;
#endif
    vec3 drawn = vertex.point;
#ifdef OVERLAY
    vertex.color.a *= strength;
#endif
#ifdef FILLS
    // Towards the eye, so that the floor that it lies on does not cut into it.
    drawn += towards_eye(drawn) * pixel_ratio * abs(pixel_size(drawn));
#endif
#ifdef DOTS
    gl_PointSize = width * pixel_ratio + 2.0;
    drawn += towards_eye(drawn) * gl_PointSize * abs(pixel_size(drawn));
    // Walls beyond the fog may be culled, so they must not dim it.
    if (fog_density > 0.0) drawn *= min(0.9 * (fog_start + 1.0 / fog_density) / length(drawn), 1.0);
    if (vertex.point.y > cut_height) vertex.color.a = 0.0;
#endif
    gl_Position = clip_from_world * vec4(drawn, 1.0);
}
