flat in vec4 v_middle;
flat in vec4 v_place;
flat in vec4 v_color;
flat in vec4 v_edge;
#ifdef CUT
flat in vec3 v_room;
#endif

out vec4 pixel;

void main() {
    vec2 place = (gl_FragCoord.xy - v_middle.xy) * mat2(v_place.xy, v_place.zw);
    vec2 pixels = (1.0 - abs(place)) / (abs(v_place.xz) + abs(v_place.yw));
    float inside = min(pixels.x, pixels.y);
    if (!(inside > 0.0)) discard;
#ifdef CUT
    if (dot(v_room, vec3(1.0, place)) < 0.0) discard;
#endif
    gl_FragDepth = gl_FragCoord.z + dot(place, v_middle.zw);
    pixel = vec4(mix(v_color.rgb, v_edge.rgb, v_color.a * clamp(v_edge.a * pixel_ratio - inside + 0.5, 0.0, 1.0)), 1.0);
}
