in vec3 v_point;
in vec4 v_color;
out vec4 pixel;

void main() {
    pixel = vec4(v_color.rgb, v_color.a * (1.0 - fog_at(length(v_point))));
}
