// From the mesh.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec2 edge;
layout(location = 4) in vec4 span;
layout(location = 5) in float height;
layout(location = 6) in float face;
// From the object.
layout(location = 7) in vec3 centre;
layout(location = 8) in vec3 right;
layout(location = 9) in vec3 up;
layout(location = 10) in vec4 scale;  // w, if blended: draw only the faces turned to the eye (1), only the others (-1), or all
layout(location = 11) in vec4 color;
layout(location = 12) in vec4 foot;   // the colour at the bottom; a: the role's pattern
// Tiled: the object's place among the world's tiles, and metres a tile.
// Stretched: the corner of the part of the image shown, its width, and minus its height.
layout(location = 13) in vec4 tiling;
layout(location = 14) in uint slot;

uniform vec3 origin;

out vec3 v_point;
out vec4 v_color;
out vec2 v_edge;
flat out float v_edge_strength;
#ifdef ROUND
out vec3 v_normal;
#else
flat out vec3 v_normal;
#endif
flat out float v_code;
flat out uint v_flags;
#ifdef ROUND
out float v_facing;
#else
flat out float v_plane_distance;
#endif
#ifdef TEXTURED
out vec2 v_uv;
#endif
#if defined(PATTERN) || defined(WAVE)
out vec4 v_surface; // uv, and the metres that it spans
flat out int v_pattern;
#endif
#ifdef WAVE
out float v_height;
#endif
#ifdef BLENDED
flat out float v_side;
#endif

void main() {
    uvec4 state = state_of(slot);
    v_flags = state.w;
#ifdef BILLBOARD
    vec3 point = placed(origin + centre, state);
    point += view_right.xyz * position.x * scale.x + view_up.xyz * position.y * scale.y;
    vec3 n = -view_forward.xyz;
#else
    mat3 axes = mat3(right, up, cross(right, up));
    vec3 point = placed(origin + centre + axes * (position * scale.xyz), state);
    vec3 n = axes * normal;
    if ((state.w & LIFTED) != 0u) n = mat3(lifted_move) * n;
#endif
    v_point = point;
    v_normal = n;
    v_code = foot.a;
    v_color = vec4(mix(foot.rgb, color.rgb, height), color.a);
    v_edge = edge;

    float rank = rank_of(state, uint(face));
    float side = dot(n, orthographic > 0.5 ? -view_forward.xyz : -point) < 0.0 ? -1.0 : 1.0;
    float lift = lift_of(rank, pixel_size(point));
#ifdef SHEET
    vec3 sight = -towards_eye(placed(origin + centre, state));
    if ((state.w & LIFTED) != 0u) axes = mat3(lifted_move) * axes;
    lift += dot(2.0 * position.xy, tipping(sight * axes, scale.xy, pixel_size(point)));
#endif
#ifdef RING
    // A ring of wall would vanish from straight above.
    if (orthographic > 0.5 && abs(dot(view_forward.xyz, up)) > 0.999) lift = side * position.y * 7.0 * pixel_ratio * pixel_at_eye;
#endif
    gl_Position = clip_from_world * vec4(point + n * side * lift, 1.0);
    gl_Position.z -= rank * depth_step * gl_Position.w;
#ifndef GL_ES
    gl_ClipDistance[0] = cut_height - point.y;
#endif
    if ((state.w & HIDDEN) != 0u) gl_Position = OUT_OF_SIGHT;
#if defined(BLOCK) && !defined(BLENDED) && !defined(CUTOUT)
    // A box's far faces show only from inside it, or where the cut or the near plane opens it.
    if ((state.w & LIFTED) != 0u) axes = mat3(lifted_move) * axes;
    vec3 middle = placed(origin + centre, state), outside = abs(middle * axes) - scale.xyz / 2.0;
    bool is_closed = cut_height > 1e29 && max(outside.x, max(outside.y, outside.z)) > 3.0 * near;
    // From the middle, so that a face's corners cannot disagree.
    float away = orthographic > 0.5 ? dot(n, view_forward.xyz) : dot(n, middle) + dot(abs(normal), scale.xyz) / 2.0;
    if (is_closed && away > 0.01) gl_Position = OUT_OF_SIGHT;
#endif

#ifdef ROUND
    v_facing = dot(n, towards_eye(point));
#else
    v_plane_distance = abs(dot(n, point));
#endif
    vec2 metres = vec2(span.x * scale[int(span.y)], span.z * scale[int(span.w)]);
    float across = sqrt(metres.x * metres.y) / (pixel_at_eye + pixel_slope * length(origin + centre)) / pixel_ratio;
    v_edge_strength = edge_strength(across);
#ifdef TEXTURED
    v_uv = tiling.w > 0.0 ? uv * metres / tiling.w : tiling.xy + uv * vec2(tiling.z, -tiling.w);
#ifdef PLANAR
    // Tiles keep their place in the world, so the pieces of a cut wall still line up.
    if (tiling.w > 0.0) {
        vec3 tiles = position * scale.xyz / tiling.w + tiling.xyz;
        vec3 face_up = abs(normal.y) > 0.5 ? vec3(0.0, 0.0, -normal.y) : vec3(0.0, 1.0, 0.0);
        v_uv = vec2(dot(tiles, cross(face_up, normal)), dot(tiles, face_up));
    }
#endif
#endif
#if defined(PATTERN) || defined(WAVE)
    v_surface = vec4(uv, metres);
    v_pattern = int(foot.a * 255.0 + 0.5) & 127;
#endif
#ifdef WAVE
    v_height = height;
#endif
#ifdef BLENDED
    v_side = scale.w;
#endif
}
