"""Tells one version of a level from another."""

import hashlib
from functools import cache
from operator import attrgetter
from pathlib import PureWindowsPath

import msgspec

from leveleditor.model.level import Level
from leveleditor.model.shapes import SHAPES, dimension_fields

# The fields are named one by one, so that adding one to the format does not make every run look out of date.
_HASHED_FIELDS = (
    *("role", "position", "rotation", "key", "collider", "motion", "fragile"),
    *("color", "opacity", "gradient", "texture_size", "texture_crop", "effect"),
)
_GETTERS = {kind: (name, attrgetter(*_HASHED_FIELDS, *dimension_fields(kind))) for name, kind in SHAPES.items()}
# Hashing in batches lets other threads run, and avoids a second copy of a large level.
_OBJECTS_PER_BATCH = 2048


def fingerprint(level: Level) -> str:
    """Hashes everything that a player can see or touch. Names, layers and the folders of images are left out."""
    file_name = cache(lambda texture: texture and PureWindowsPath(texture).name)
    digest = hashlib.sha256(msgspec.json.encode((level.pawn, level.rules, level.environment)))
    for begin in range(0, len(level.objects), _OBJECTS_PER_BATCH):
        rows = []
        for item in level.objects[begin : begin + _OBJECTS_PER_BATCH]:
            shape, fields_of = _GETTERS[type(item)]
            rows.append((shape, file_name(item.texture), fields_of(item)))
        # A whole number may be held as 1 or as 1.0.
        digest.update(msgspec.json.encode(rows).replace(b".0,", b","))
    return digest.hexdigest()[:16]
