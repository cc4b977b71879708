// Thin lines and fills for the page. WebGL has neither the geometry stage nor the blocks that mark.vert needs.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;

uniform vec3 origin;

out vec3 v_point;
out vec4 v_color;

void main() {
    v_point = origin + position;
    v_color = color;
    gl_Position = clip_from_world * vec4(v_point + towards_eye(v_point) * abs(pixel_size(v_point)), 1.0);
}
