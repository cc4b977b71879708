"""Meshes and textures on the GPU, shared by all who use them and freed when none does."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from leveleditor.formats import images
from leveleditor.formats.images import transparency_of
from leveleditor.geometry.meshes import QUAD, MeshKey, mesh_for
from leveleditor.render.gl import GL, Buffer, VertexArray
from leveleditor.render.looks import texture_pixels
from leveleditor.render.signs import sign_in

# Drawing two triangles an instance is slow, so rectangles come this many to a mesh.
QUADS_PER_MESH = 1024
QUAD_RUN: MeshKey = ("quad run",)


class GpuMesh:
    def __init__(self, key: MeshKey) -> None:
        mesh = mesh_for(QUAD if key == QUAD_RUN else key)
        copies = np.arange(QUADS_PER_MESH if key == QUAD_RUN else 1)
        self.vertices = Buffer(np.tile(mesh.vertices, len(copies)))
        self.indices = Buffer((mesh.triangles.ravel() + copies[:, None] * len(mesh.vertices)).astype(np.uint32))
        self.index_count = mesh.triangles.size

    def attach_to(self, array: VertexArray) -> None:
        array.attach(self.vertices)
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self.indices.name)

    def release(self) -> None:
        self.vertices.release()
        self.indices.release()


@dataclass(frozen=True)
class Texture:
    name: int
    # Clear in places, with hard edges, which needs no sorting; or seen through by degrees, which does.
    is_cutout: bool
    is_translucent: bool


# Draws text, as large as fits, into a greyscale image of a size.
Lettering = Callable[[str, tuple[int, int]], Image.Image]


class Assets:
    def __init__(self, lettering: Lettering) -> None:
        self._lettering = lettering
        self.folder: Path | None = None
        self._meshes: dict[MeshKey, GpuMesh] = {}
        self._textures: dict[str, Texture | None] = {}

    def mesh(self, key: MeshKey) -> GpuMesh:
        if key not in self._meshes:
            self._meshes[key] = GpuMesh(key)
        return self._meshes[key]

    def texture(self, name: str) -> Texture | None:
        """None if the image is missing or broken."""
        if name not in self._textures:
            image = self._sign(*sign) if (sign := sign_in(name)) else images.decode(images.file_of(name, self.folder))
            self._textures[name] = _uploaded(image) if image else None
        return self._textures[name]

    def _sign(self, text: str, size: tuple[int, int]) -> Image.Image:
        image = Image.new("RGBA", size, "white")
        image.putalpha(self._lettering(text, size))
        return image

    def keep_only(self, meshes: Collection[MeshKey], textures: Collection[str]) -> None:
        for key in self._meshes.keys() - meshes:
            self._meshes.pop(key).release()
        for name in self._textures.keys() - textures:
            if texture := self._textures.pop(name):
                GL.glDeleteTextures(1, [texture.name])


def _uploaded(image: Image.Image) -> Texture:
    pixels = texture_pixels(image)[::-1]
    name = int(GL.glGenTextures(1))
    GL.glBindTexture(GL.GL_TEXTURE_2D, name)
    # A software renderer would first compile a shader for glGenerateMipmap, which holds up the first frame.
    bands = Image.fromarray(pixels).split()  # apart, or Pillow would weigh the colours by the alpha
    for level in range(max(image.size).bit_length()):
        size = max(image.width >> level, 1), max(image.height >> level, 1)
        bands = tuple(band.resize(size, Image.Resampling.BOX) for band in bands)
        data = Image.merge("RGBA", bands).tobytes()
        GL.glTexImage2D(GL.GL_TEXTURE_2D, level, GL.GL_RGBA8, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, data)
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_LINEAR)
    transparency = transparency_of(image)
    return Texture(name, transparency == "cutout", transparency == "translucent")
