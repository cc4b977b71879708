"""Tells one version of a level from another."""

import hashlib
from functools import cache
from operator import attrgetter
from pathlib import PureWindowsPath

import msgspec

from leveleditor.model.level import Level
from leveleditor.model.shapes import SHAPES, dimension_fields

# Named one by one, so that a field added to the format does not age every run.
_SEEN_OR_MET = (
    *("role", "position", "rotation", "key", "collider", "motion", "fragile"),
    *("color", "opacity", "gradient", "texture_size", "texture_crop", "effect"),
)
_GETTERS = {kind: (name, attrgetter(*_SEEN_OR_MET, *dimension_fields(kind))) for name, kind in SHAPES.items()}
# In batches, so that other threads get their turn and no large level is held twice.
_AT_ONCE = 2048


def fingerprint(level: Level) -> str:
    """Changes with all that a player can see or meet, and not with names, layers or the folders of images."""
    file_name = cache(lambda texture: texture and PureWindowsPath(texture).name)
    digest = hashlib.sha256(msgspec.json.encode((level.pawn, level.rules, level.environment)))
    for begin in range(0, len(level.objects), _AT_ONCE):
        rows = []
        for item in level.objects[begin : begin + _AT_ONCE]:
            shape, fields_of = _GETTERS[type(item)]
            rows.append((shape, file_name(item.texture), fields_of(item)))
        # A whole number may be held as 1 or as 1.0.
        digest.update(msgspec.json.encode(rows).replace(b".0,", b","))
    return digest.hexdigest()[:16]
