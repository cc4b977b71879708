// Core OpenGL draws lines one pixel wide only, so each segment becomes a strip.
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

in Vertex { vec3 point; vec4 color; float width; } vertex[];

out vec3 v_point;
flat out vec4 v_color;
flat out float v_width;
noperspective out vec2 v_place; // along the line in periods of its dashes, and across it in pixels

// How far a line on a surface is drawn in front of it, in pixels at its depth.
const float LIFT = 4.0;

vec4 clip_of(vec3 point) {
    return clip_from_world * vec4(point + towards_eye(point) * LIFT * pixel_ratio * abs(pixel_size(point)), 1.0);
}

// Shortens the segment to the side of a plane on which the two given distances are positive.
void trim(inout vec2 kept, float first, float second) {
    if (first < 0.0 && second < 0.0) kept = vec2(1.0, 0.0);
    else if (first < 0.0) kept.x = max(kept.x, first / (first - second));
    else if (second < 0.0) kept.y = min(kept.y, first / (first - second));
}

const float DASH_PERIOD = 11.0; // logical pixels

void main() {
    vec3 start = vertex[0].point, end = vertex[1].point;
    vec4 a = gl_in[0].gl_Position, b = gl_in[1].gl_Position;
    vec2 kept = vec2(0.0, 1.0);
    trim(kept, 0.98 * a.w + a.z, 0.98 * b.w + b.z);
    trim(kept, 1.1 * a.w - a.x, 1.1 * b.w - b.x);
    trim(kept, 1.1 * a.w + a.x, 1.1 * b.w + b.x);
    trim(kept, 1.1 * a.w - a.y, 1.1 * b.w - b.y);
    trim(kept, 1.1 * a.w + a.y, 1.1 * b.w + b.y);
#if defined(BY_STATE) || defined(OVERLAY)
    trim(kept, cut_height - start.y, cut_height - end.y);
#endif
    if (vertex[0].width == 0.0 || kept.x >= kept.y) return;

    vec3 points[2] = vec3[](mix(start, end, kept.x), mix(start, end, kept.y));
    vec4 clips[2] = vec4[](clip_of(points[0]), clip_of(points[1]));
    vec2 run = (clips[1].xy / clips[1].w - clips[0].xy / clips[0].w) * viewport * 0.5;
    float length_in_pixels = max(length(run), 1e-6), reach = abs(vertex[0].width) * pixel_ratio * 0.5 + 0.5;
    vec2 across = vec2(-run.y, run.x) / length_in_pixels * 2.0 / viewport;
    for (int corner = 0; corner < 4; corner++) {
        int which = corner / 2;
        float side = corner % 2 == 0 ? reach : -reach;
        v_point = points[which];
        v_color = vertex[0].color;
        v_width = vertex[0].width;
        // From the middle, so that neighbours who share an edge agree on its dashes. A short segment is one dash
        // and its gap, or a curve would look solid.
        v_place = vec2((float(which) - 0.5) * max(length_in_pixels / (DASH_PERIOD * pixel_ratio), 1.0), side);
        gl_Position = clips[which] + vec4(across * side * clips[which].w, 0.0, 0.0);
        EmitVertex();
    }
}
