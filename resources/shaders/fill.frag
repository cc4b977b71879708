in Vertex { vec3 point; vec4 color; float width; } vertex;
out vec4 pixel;

void main() {
    pixel = vertex.color;
}
