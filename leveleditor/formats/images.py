"""Finds and decodes images, for textures and for maze pictures alike. Only local files are read."""

import warnings
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np
from PIL import Image, ImageOps

from leveleditor.formats.disk import regular_file_size
from leveleditor.formats.limits import MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE
from leveleditor.formats.texture_paths import image_file
from leveleditor.locations import RESOURCES
from leveleditor.model.errors import LevelError
from leveleditor.model.presets import paint_of, tint_of
from leveleditor.model.roles import (
    BUILTIN,
)
from leveleditor.model.shapes import LevelObject

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif")
_DECODERS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF")
# In pixels a side. A larger image is reduced, to bound the GPU's memory.
_MAX_SIDE = 2048


@cache
def builtin_textures() -> dict[str, Path]:
    return {BUILTIN + file.stem: file for file in sorted((RESOURCES / "textures").glob("*.png"))}


def file_of(texture: str, folder: Path | None) -> Path | None:
    return builtin_textures().get(texture) or image_file(texture, folder)


def is_missing(texture: str, folder: Path | None) -> bool:
    return not regular_file_size(file_of(texture, folder))


def decode(file: Path | None, largest: int = _MAX_SIDE) -> Image.Image | None:
    """The image as RGBA, no larger than asked; None if it is missing, broken or too large."""
    if file is None or not 0 < regular_file_size(file) <= MAX_IMAGE_BYTES:
        return None
    try:
        with file.open("rb") as opened:
            image = decode_picture(opened, _DECODERS, largest)
    except (OSError, LevelError):
        return None
    image.thumbnail((largest, largest))
    return image


def placeholder_tint(texture: str) -> str:
    """By the file's name alone, so that it is the same wherever the level is saved."""
    return tint_of(texture.replace("\\", "/").rpartition("/")[2], saturation=0.3, value=0.9)


def overall_color(item: LevelObject, folder: Path | None) -> str:
    """One colour to stand for an object, in the plan and in lists."""
    if item.texture is None or item.texture in builtin_textures():
        return paint_of(item)
    return _average_color(item.texture, folder)


@lru_cache(maxsize=1024)
def _average_color(texture: str, folder: Path | None) -> str:
    image = decode(file_of(texture, folder), 32)
    return "#" + image.resize((1, 1)).tobytes()[:3].hex() if image else placeholder_tint(texture)


def forget_images() -> None:
    _average_color.cache_clear()


_TOO_MANY_PIXELS = f"the picture has more than {MAX_IMAGE_PIXELS:,} pixels, or {MAX_IMAGE_SIDE:,} a side; shrink it"


def decode_picture(file: BinaryIO, decoders: Sequence[str], enough: int | None = None) -> Image.Image:
    """Returns the picture upright and in RGBA. To save time, a JPEG may be shrunk towards `enough` pixels a side."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=tuple(decoders)) as image:
            if enough:
                image.draft("RGB", (enough, enough))
            if image.width * image.height <= MAX_IMAGE_PIXELS and max(image.size) <= MAX_IMAGE_SIDE:
                ImageOps.exif_transpose(image, in_place=True)
                return _in_eight_bits(image).convert("RGBA")
    except Image.DecompressionBombError:
        pass
    except Exception:  # Decoders raise many kinds of error on damaged files.
        raise LevelError(
            "the picture is damaged, or of a kind that leveleditor does not read; save it as PNG"
        ) from None
    raise LevelError(_TOO_MANY_PIXELS)


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion would clip deeper pixels to white."""
    if image.mode == "F":
        pixels = np.nan_to_num(np.asarray(image))
        return Image.fromarray((pixels * 255 if pixels.max() <= 1 else pixels).clip(0, 255).astype(np.uint8))
    if image.mode.startswith("I"):
        pixels = np.asarray(image)
        return Image.fromarray((pixels >> 8 if pixels.max() > 255 else pixels).astype(np.uint8))
    return image


# Up to this fraction of the visible pixels may be partly transparent, and still count as an antialiased edge.
_MAX_EDGE_FRACTION = 0.2


def transparency_of(image: Image.Image) -> Literal["none", "cutout", "translucent"]:
    """A cutout is drawn with an alpha test. A translucent image is blended, so it needs depth sorting."""
    counts = image.getchannel("A").histogram()
    # An alpha within 8 of either end counts as fully transparent or opaque.
    if sum(counts[9:247]) > _MAX_EDGE_FRACTION * sum(counts[9:]):
        return "translucent"
    return "cutout" if any(counts[:128]) else "none"
