// A rimmed disc with a symbol on it. SYMBOL counts as `marks.SYMBOLS` does.
in Vertex { vec3 point; vec4 color; float width; } vertex;
out vec4 pixel;

const vec3 INK = vec3(0.08, 0.09, 0.1);

// How far outside the symbol's strokes a place is, in radii of the disc.
float from_symbol(vec2 place) {
#if SYMBOL == 1
    place = abs(place);
    return length(place - min(place.x + place.y, 0.62) * 0.5) - 0.12;
#elif SYMBOL == 2
    float line = clamp(round(place.y / 0.32), -1.0, 1.0) * 0.32;
    return length(vec2(max(abs(place.x) - 0.36, 0.0), place.y - line)) - 0.08;
#else
    return 1.0;
#endif
}

void main() {
    float radius = vertex.width * pixel_ratio * 0.5;
    vec2 place = (gl_PointCoord - 0.5) * (2.0 * radius + 2.0) / radius;
    float inside = (1.0 - length(place)) * radius;
    float colored = min(inside - 1.2 * pixel_ratio, from_symbol(place) * radius);
    pixel = vec4(mix(INK, vertex.color.rgb, clamp(colored + 0.5, 0.0, 1.0)), vertex.color.a * clamp(inside + 0.5, 0.0, 1.0));
}
