"""The least that can be done to show a level's rectangles: one buffer, one call, no light, no edges, no sky."""

import numpy as np
from OpenGL.GL.shaders import compileProgram, compileShader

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


class BareRenderer:
    """Stands in for `Renderer`."""

    left_out_outlines = False

    def __init__(self, objects):
        rectangles = [item for item in objects if item.shape == "rectangle"]
        centres, axes = frames(rectangles)
        corners = (
            np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2 * np.array([each.size for each in rectangles])[:, None]
        )
        vertices = np.zeros((len(rectangles), 4), [("position", "f4", 3), ("color", "u1", 4)])
        vertices["position"] = centres[:, None] + corners @ axes[:, :, :2].swapaxes(1, 2)
        vertices["color"] = [[list(rgba(item.color or "#808080"))] for item in rectangles]
        indices = (4 * np.arange(len(rectangles))[:, None] + [0, 1, 2, 0, 2, 3]).astype(np.uint32)
        self._count, self._array = indices.size, VertexArray()
        self._array.attach(Buffer(vertices))
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, Buffer(indices).name)
        shaders = compileShader(_VERTEX, GL.GL_VERTEX_SHADER), compileShader(_FRAGMENT, GL.GL_FRAGMENT_SHADER)
        self._program = compileProgram(*shaders)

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
