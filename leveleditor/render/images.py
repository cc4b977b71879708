"""Moved to `formats.images`."""

from leveleditor.formats.images import (
    IMAGE_SUFFIXES,
    builtin_textures,
    decode,
    file_of,
    forget_images,
    is_missing,
    overall_color,
    paint_of,
    placeholder_tint,
)

__all__ = [
    "IMAGE_SUFFIXES",
    "builtin_textures",
    "decode",
    "file_of",
    "forget_images",
    "is_missing",
    "overall_color",
    "paint_of",
    "placeholder_tint",
]
