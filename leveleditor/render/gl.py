"""Thin owners of OpenGL objects. Each must be released while its context is current."""

import ctypes
import os
from functools import cache
from typing import Any

import numpy as np
import OpenGL

# Asking for errors after every call halves the number of calls that a frame has time for.
OpenGL.ERROR_CHECKING = bool(os.environ.get("LEVELEDITOR_DEBUG"))
from OpenGL import GL  # noqa: E402
from OpenGL.error import GLError  # noqa: E402
from OpenGL.raw.GL.VERSION.GL_2_0 import glVertexAttribPointer  # noqa: E402
from OpenGL.raw.GL.VERSION.GL_3_0 import glVertexAttribIPointer  # noqa: E402

from leveleditor.locations import RESOURCES  # noqa: E402
from leveleditor.render.looks import STATE_COLUMNS  # noqa: E402

__all__ = ["GL"]

# A structured array: one vertex attribute a field.
Records = np.ndarray[Any, Any]

IMAGE_UNIT, STATE_UNIT, VOLUME_UNIT, SHADOW_UNIT = range(4)
SAMPLERS = ("image", "states", "light_volume", "shadow_map")
_STAGES = {"vert": GL.GL_VERTEX_SHADER, "geom": GL.GL_GEOMETRY_SHADER, "frag": GL.GL_FRAGMENT_SHADER}
_SOFTWARE = (b"llvmpipe", b"softpipe", b"swiftshader", b"software", b"basic render")


class GraphicsError(RuntimeError):
    """This machine cannot draw what is asked."""


def renderer_name() -> bytes:
    """Empty if PyOpenGL's library has no current context."""
    try:
        return GL.glGetString(GL.GL_RENDERER) or b""
    except GLError:
        return b""


def is_software() -> bool:
    return any(word in renderer_name().lower() for word in _SOFTWARE)


class Buffer:
    def __init__(self, data: Records | None = None) -> None:
        self.name = int(GL.glGenBuffers(1))
        if data is not None:
            self.upload(data, GL.GL_STATIC_DRAW)

    def upload(self, data: Records, usage: int = GL.GL_STREAM_DRAW) -> None:
        self.dtype = data.dtype
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self.name)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, data.nbytes, np.ascontiguousarray(data).ravel().view(np.uint8), usage)

    def release(self) -> None:
        GL.glDeleteBuffers(1, [self.name])


class VertexArray:
    def __init__(self) -> None:
        self.name = int(GL.glGenVertexArrays(1))

    def bind(self) -> None:
        GL.glBindVertexArray(self.name)

    def attach(
        self, buffer: Buffer, first_location: int = 0, *, per_instance: bool = False, first_row: int = 0
    ) -> None:
        """Feeds consecutive attribute locations from the buffer's fields."""
        self.bind()
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer.name)
        stride = buffer.dtype.itemsize
        for location, (field, offset, *_) in enumerate((buffer.dtype.fields or {}).values(), first_location):
            size, pointer = field.shape[0] if field.shape else 1, ctypes.c_void_p(offset + first_row * stride)
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribDivisor(location, int(per_instance))
            if field.base == np.uint32:
                glVertexAttribIPointer(location, size, GL.GL_UNSIGNED_INT, stride, pointer)
            else:
                kind = GL.GL_UNSIGNED_BYTE if field.base == np.uint8 else GL.GL_FLOAT
                glVertexAttribPointer(location, size, kind, field.base == np.uint8, stride, pointer)

    def release(self) -> None:
        GL.glDeleteVertexArrays(1, [self.name])


class Program:
    def __init__(self, files: tuple[str, ...], defines: tuple[str, ...]) -> None:
        self.name = GL.glCreateProgram()
        header = "".join(f"#define {word}\n" for word in (*defines, f"STATE_COLUMNS {STATE_COLUMNS}u"))
        for file in files:
            shader = GL.glCreateShader(_STAGES[file.rpartition(".")[2]])
            GL.glShaderSource(shader, f"#version 330 core\n{header}{_source('common.glsl')}#line 1\n{_source(file)}")
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                raise GraphicsError(f"the graphics driver refused {file}: {GL.glGetShaderInfoLog(shader)!r}")
            GL.glAttachShader(self.name, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self.name)
        if not GL.glGetProgramiv(self.name, GL.GL_LINK_STATUS):
            raise GraphicsError(f"the graphics driver refused {files}: {GL.glGetProgramInfoLog(self.name)!r}")
        GL.glUseProgram(self.name)
        GL.glUniformBlockBinding(self.name, GL.glGetUniformBlockIndex(self.name, "Frame"), 0)
        for unit, sampler in enumerate(SAMPLERS):
            GL.glUniform1i(self.location(sampler), unit)
        self.origin = self.location("origin")

    def location(self, uniform: str) -> int:
        return int(GL.glGetUniformLocation(self.name, uniform))


class Programs:
    """Compiles each combination of shaders and options when it is first used."""

    def __init__(self) -> None:
        self._programs: dict[tuple[tuple[str, ...], tuple[str, ...]], Program] = {}

    def use(self, files: tuple[str, ...], *defines: str) -> Program:
        if (files, defines) not in self._programs:
            self._programs[files, defines] = Program(files, defines)
        program = self._programs[files, defines]
        GL.glUseProgram(program.name)
        return program

    def release(self) -> None:
        GL.glUseProgram(0)
        for program in self._programs.values():
            GL.glDeleteProgram(program.name)
        self._programs.clear()


@cache
def _source(file: str) -> str:
    return (RESOURCES / "shaders" / file).read_text(encoding="utf-8")
