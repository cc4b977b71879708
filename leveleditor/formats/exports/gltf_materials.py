"""Surfaces as glTF materials, with their images inside the file."""

import io
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from leveleditor.formats.exports.copies import image_bytes
from leveleditor.formats.exports.gltf_file import Entry, GltfFile, plain_name
from leveleditor.formats.exports.gltf_patterns import pattern_image
from leveleditor.formats.exports.surfaces import WHITE, tints_of
from leveleditor.formats.exports.writer import Job
from leveleditor.formats.images import decode, file_of, placeholder_tint, transparency_of
from leveleditor.geometry.arrays import Floats
from leveleditor.model import progress
from leveleditor.model.presets import glow_color
from leveleditor.model.roles import (
    BUILTIN,
)
from leveleditor.model.shapes import LevelObject

# OpenGL's numbers for filters and wrapping, which glTF uses as they are.
_LINEAR, _MIPMAPPED, _CLAMP, _REPEAT = 9729, 9987, 33071, 10497
_ALPHA_MODES = {"none": "OPAQUE", "cutout": "MASK", "translucent": "BLEND"}
# The kinds of image that every glTF reader takes.
_PORTABLE = {"PNG": ("RGB", "RGBA", "P", "L", "LA", "1"), "JPEG": ("RGB", "L")}
# In pixels: the largest texture that engines reliably load.
_MAX_SIDE = 8192


def linear(color: str) -> Floats:
    """glTF's colours are amounts of light, where #rrggbb is sRGB."""
    shares = np.array(list(bytes.fromhex(color[1:]))) / 255
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4).round(6)


@dataclass(frozen=True)
class Surface:
    """A material's index, and what the mesh must bring to it."""

    material: int
    is_textured: bool
    # The colours at the top and at the bottom, if the vertices carry them.
    fade: tuple[str, str] | None
    thins_upward: bool


class Materials:
    def __init__(self, file: GltfFile, job: Job) -> None:
        self._file, self._job = file, job
        self._image = cache(self._embedded)
        self._surfaces: dict[tuple[object, ...], Surface] = {}

    def surface(self, item: LevelObject, is_one_side: bool) -> Surface:
        """`is_one_side` is for the front or the back of an object that has a look for each."""
        two_sided = not is_one_side if item.is_sheet else None
        key = tints_of(item), item.opacity, item.texture, bool(item.texture_size), item.effect, two_sided, item.glow
        if key not in self._surfaces:
            self._surfaces[key] = self._surface(item, two_sided)
        return self._surfaces[key]

    def _surface(self, item: LevelObject, two_sided: bool | None) -> Surface:
        (top, bottom), image = tints_of(item), self._image(item.texture) if item.texture else None
        if item.texture and not image:
            top = bottom = placeholder_tint(item.texture)
        fades = top != bottom or bool(item.effect)
        color = WHITE if fades else top
        paint: Entry = {"baseColorFactor": [*linear(color).tolist(), item.opacity], "metallicFactor": 0}
        if image:
            paint["baseColorTexture"] = {"index": self._texture(image[0], _REPEAT if item.texture_size else _CLAMP)}
        mode = "BLEND" if item.opacity < 1 or item.effect else image[1] if image else "OPAQUE"
        words = _image_name(item.texture or ""), top * (top != WHITE or not image), item.effect
        material: Entry = {
            "name": plain_name(" ".join(filter(None, words))),
            "pbrMetallicRoughness": paint,
            "alphaMode": mode,
            "doubleSided": mode != "OPAQUE" if two_sided is None else two_sided,
        }
        if item.glow:
            material["emissiveFactor"] = linear(glow_color(item)).tolist()
            material |= {"emissiveTexture": paint["baseColorTexture"]} if image else {}
        index = self._file.shared("materials", repr(material), lambda: material)
        return Surface(index, bool(image), (top, bottom) if fades else None, bool(item.effect))

    def _texture(self, image: int, wrap: int) -> int:
        sampler = {"magFilter": _LINEAR, "minFilter": _MIPMAPPED, "wrapS": wrap, "wrapT": wrap}
        texture = {"source": image, "sampler": self._file.shared("samplers", wrap, lambda: sampler)}
        return self._file.shared("textures", (image, wrap), lambda: texture)

    def _embedded(self, texture: str) -> tuple[int, str] | None:
        """The image's index and its alpha mode."""
        progress.report("Packing images")
        file = file_of(texture, self._job.level.folder)
        image = pattern_image(texture.removeprefix(BUILTIN)) if file is None else decode(file, _MAX_SIDE)
        if image is None:
            self._job.warn(f'the image "{texture[:200]}" cannot be read, so a tint stands in for it; fix the path')
            return None
        data, kind = _portable(file, image)
        entry = {"name": _image_name(texture), "mimeType": f"image/{kind.lower()}"}
        index = self._file.shared("images", data, lambda: entry | {"bufferView": self._file.view(data)})
        return index, _ALPHA_MODES[transparency_of(image)]


def _image_name(texture: str) -> str:
    return Path(texture.removeprefix(BUILTIN).replace("\\", "/")).stem[:60]


def _portable(file: Path | None, image: Image.Image) -> tuple[bytes, str]:
    """The file itself if engines show it as the editor does, or else its picture as a PNG."""
    if file and (data := image_bytes(file)):
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as original:
            kind, is_upright = original.format or "", original.getexif().get(ExifTags.Base.Orientation, 1) == 1
            if original.mode in _PORTABLE.get(kind, ()) and is_upright and original.size == image.size:
                return data, kind
    png = io.BytesIO()
    Image.frombytes("RGBA", image.size, image.tobytes()).save(png, "PNG")  # a new image has no metadata to carry over
    return png.getvalue(), "PNG"
