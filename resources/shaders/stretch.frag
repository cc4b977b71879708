in vec2 v_uv;
uniform sampler2D image;
out vec4 pixel;

void main() {
    pixel = texture(image, v_uv);
}
