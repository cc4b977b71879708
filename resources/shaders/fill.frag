in Vertex { vec3 point; vec4 color; float width; } vertex;
out vec4 pixel;

void main() {
    pixel = vertex.color;
#ifdef OVERLAY
    pixel.a *= step(vertex.point.y, cut_height) * (1.0 - fog_at(length(vertex.point)));
#endif
}
