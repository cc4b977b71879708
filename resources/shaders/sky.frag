in vec3 v_direction;
out vec4 pixel;

void main() {
    pixel = vec4(sky(normalize(v_direction).y), 1.0);
}
