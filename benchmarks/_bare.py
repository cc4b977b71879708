"""The least that can be done to show a level's rectangles: one buffer, one call, no light, no edges, no sky."""

from types import SimpleNamespace

import numpy as np

from leveleditor.geometry.volumes import frames
from leveleditor.render.gl import GL, Buffer, VertexArray
from leveleditor.render.looks import rgba

_VERTEX = """#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
uniform mat4 clip_from_world;
flat out vec4 v_color;
void main() { gl_Position = clip_from_world * vec4(position, 1.0); v_color = color; }
"""
_FRAGMENT = """#version 330 core
flat in vec4 v_color;
out vec4 pixel;
void main() { pixel = v_color; }
"""


def rectangle_mesh(objects):
    rectangles = [item for item in objects if item.shape == "rectangle"]
    (centres, axes), sizes = frames(rectangles), np.array([item.size for item in rectangles])
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2 * sizes[:, None]
    vertices = np.zeros((len(rectangles), 4), [("position", "f4", 3), ("color", "u1", 4)])
    vertices["position"] = centres[:, None] + corners @ axes[:, :, :2].swapaxes(1, 2)
    vertices["color"] = [[list(rgba(item.color or "#808080"))] for item in rectangles]
    return vertices, (4 * np.arange(len(rectangles))[:, None] + [0, 1, 2, 0, 2, 3]).astype(np.uint32)


class BareRenderer:
    """Stands in for `Renderer`."""

    left_out_outlines = False
    scene = SimpleNamespace(is_whole=True, is_edited=False)
    lighting = SimpleNamespace(is_whole=True, has_unseen_tiles=False)

    def __init__(self, objects):
        vertices, indices = rectangle_mesh(objects)
        self._count, self._array = indices.size, VertexArray()
        self._array.attach(Buffer(vertices))
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, Buffer(indices).name)
        self._program = GL.glCreateProgram()
        for stage, source in ((GL.GL_VERTEX_SHADER, _VERTEX), (GL.GL_FRAGMENT_SHADER, _FRAGMENT)):
            shader = GL.glCreateShader(stage)
            GL.glShaderSource(shader, source)
            GL.glCompileShader(shader)
            GL.glAttachShader(self._program, shader)
        GL.glLinkProgram(self._program)

    def draw(self, frame):
        from_eye = np.eye(4)
        from_eye[:3, 3] = -frame.view.eye
        GL.glUseProgram(self._program)
        location = GL.glGetUniformLocation(self._program, "clip_from_world")
        GL.glUniformMatrix4fv(location, 1, True, frame.view.clip_matrix() @ from_eye)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_BLEND)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        self._array.bind()
        GL.glDrawElements(GL.GL_TRIANGLES, self._count, GL.GL_UNSIGNED_INT, None)
