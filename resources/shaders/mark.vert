// For lines and fills alike.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 2) in float width; // logical pixels; negative for dashes
layout(location = 3) in uint slot;

uniform vec3 origin;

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
    gl_Position = clip_from_world * vec4(vertex.point, 1.0);
}
