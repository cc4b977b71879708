// A rectangle, or a box's face, a few pixels long, as one point: a quarter of the vertices, and half the primitives.
// It is placed and shaded as in object.vert and object.frag, but once for all its pixels.
layout(location = 7) in vec3 centre;
layout(location = 8) in vec3 right;
layout(location = 9) in vec3 up;
layout(location = 10) in vec4 scale; // w: 1 if its edge is also its volume's outline
layout(location = 11) in vec4 color;
layout(location = 12) in vec4 foot;
layout(location = 13) in vec4 tiling;
layout(location = 14) in uint slot;

uniform vec3 origin;
#ifdef TEXTURED
uniform sampler2D image;
#endif

flat out vec4 v_middle; // in pixels; then the change of depth from there to the right edge, and to the top
flat out vec4 v_place;  // a matrix from pixels to its own plane, where its edges are at 1 and -1
flat out vec4 v_color;  // a: the strength of its edge
flat out vec4 v_edge;   // a: the width
#ifdef CUT
flat out vec3 v_room;   // under the cut at its middle, and the change to its edges
#endif

const vec3 VOLUME_COLOR = vec3(0.18, 0.9, 0.84);

// How far a step from the middle goes: in pixels, and in depth.
vec3 stepped(vec3 offset, vec4 middle) {
    vec4 clip = clip_from_world * vec4(offset, 0.0);
    return (clip.xyz - middle.xyz * clip.w) * middle.w * vec3(viewport, 1.0) * 0.5;
}

void main() {
    uvec4 state = state_of(slot);
    vec3 point = placed(origin + centre, state), x = right, y = up;
    if ((state.w & LIFTED) != 0u) {
        x = mat3(lifted_move) * x;
        y = mat3(lifted_move) * y;
    }
    vec3 sight = -towards_eye(point), n = cross(x, y), size = scale.xyz;
    float pixel = pixel_size(point), distance = length(point);
#ifdef SHEET
    if (dot(n, sight) > 0.0) n = -n;
    float rank = rank_of(state, 4u);
    vec2 tipped = tipping(sight * mat3(x, y, n), size.xy, pixel);
#else
    // The first three instances are the faces turned to the eye. A cut shows the others too.
    int axis = gl_InstanceID % 3;
    mat3 axes = axis == 0 ? mat3(y, n, x) : axis == 1 ? mat3(n, x, y) : mat3(x, y, n);
    size = axis == 0 ? size.yzx : axis == 1 ? size.zxy : size;
    x = axes[0];
    y = axes[1];
    n = dot(axes[2], sight) > 0.0 ? -axes[2] : axes[2];
    vec3 outward = gl_InstanceID < 3 ? n : -n;
    point += outward * size.z * 0.5;
    float rank = rank_of(state, uint(2 * axis) + uint(dot(outward, axes[2]) < 0.0));
    vec2 tipped = vec2(0.0);
#endif
    x = x * size.x * 0.5 + n * tipped.x;
    y = y * size.y * 0.5 + n * tipped.y;

    vec4 middle = clip_from_world * vec4(point + n * lift_of(rank, pixel), 1.0);
    middle = vec4(middle.xyz, 1.0) / middle.w;
    vec3 a = stepped(x, middle), b = stepped(y, middle);
    vec2 reach = abs(a.xy) + abs(b.xy);
    v_middle = vec4((middle.xy + 1.0) * viewport * 0.5, a.z, b.z);
    v_place = vec4(b.y, -b.x, -a.y, a.x) / (a.x * b.y - a.y * b.x);
    // A point whose middle is outside the view would not be drawn at all.
    vec2 inside = clamp(middle.xy, -1.0 + 1.0 / viewport, 1.0 - 1.0 / viewport);
    bool is_unseen = any(greaterThan((abs(middle.xy) - 1.0) * viewport * 0.5, reach)) || fog_at(distance) == 1.0;
    gl_PointSize = max(2.0 * max(reach.x, reach.y) + (inside == middle.xy ? 0.02 : 1.0), 1.0);
    gl_Position = is_unseen || (state.w & HIDDEN) != 0u ? OUT_OF_SIGHT : vec4(inside, middle.z - rank * depth_step, 1.0);

    vec3 light = lit(point, n, foot.a);
    float across = sqrt(size.x * size.y) / (pixel_at_eye + pixel_slope * distance) / pixel_ratio;
    v_color = (color + foot) / 2.0;
#ifdef TEXTURED
    vec4 shown = tiling.w > 0.0 ? vec4(tiling.xy, size.xy / tiling.w) : vec4(tiling.xy + vec2(0.5, -0.5) * tiling.zw, tiling.z, -tiling.w);
    v_color *= textureGrad(image, shown.xy, vec2(shown.z, 0.0), vec2(0.0, shown.w));
#endif
    v_color = vec4(v_color.rgb * light, (state.w & SELECTED) != 0u ? 1.0 : edge_strength(across));
    v_edge = vec4(edge_color(v_color.rgb, state.w), edge_width(state.w));
#ifdef VOLUMES
    if (scale.w > 0.0 && (state.w & SELECTED) == 0u) {
        v_edge.rgb = (state.w & OVERLAPS) != 0u ? OVERLAP_COLOR : VOLUME_COLOR;
        v_color.a = min(0.25 + 0.05 * across, 0.8);
    }
#endif
    v_color.rgb = flagged(v_color.rgb, light, state.w);
    v_color.rgb = mix(v_color.rgb, sky(point.y / distance), fog_at(distance));
    v_edge.rgb = mix(v_edge.rgb, sky(point.y / distance), fog_at(distance));
#ifdef CUT
    v_room = vec3(cut_height - point.y, -x.y, -y.y);
#endif
}
