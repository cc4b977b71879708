"""Decodes image files, for textures and for maze pictures alike."""

import warnings
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps

from leveleditor.formats.limits import MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE
from leveleditor.model.errors import LevelError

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
