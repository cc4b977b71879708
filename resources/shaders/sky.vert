out vec3 v_direction;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(corner, 1.0, 1.0);
    v_direction = orthographic > 0.5 ? vec3(0.0, -1.0, 0.0) : (world_from_clip * vec4(corner, 0.0, 1.0)).xyz;
}
