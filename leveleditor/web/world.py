"""Prepares what the page plays: the core's memory, and what the player is told about each actor."""

from leveleditor.core.image import Contents, memory_image
from leveleditor.formats.pack import PackedLevel
from leveleditor.model.presets import key_color, paint_of, signal_color
from leveleditor.model.roles import LOCKED_ROLES
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import kind_of
from leveleditor.play.actors import Actors
from leveleditor.play.briefing import key_phrase
from leveleditor.play.runs.run import TRAIL_TICKS
from leveleditor.play.world import CompiledLevel
from leveleditor.web.packing import Json, layout_of, packed


def world_of(compiled: CompiledLevel, entry: PackedLevel, light: Contents) -> Json:
    image, actors = memory_image(compiled.world, *compiled.new_state(), light), compiled.actors
    row_of = {item.id: row for row, item in enumerate(actors.objects)}
    return {
        "size": image.size,
        "stack": image.stack,
        "tables": {
            name: {"address": table.address, "rows": table.rows, **layout_of(table.dtype)}
            for name, table in image.tables.items()
        },
        "contents": [{"address": address, **packed(rows)} for address, rows in image.contents],
        "eyeHeight": compiled.level.pawn.eye_height,
        "coinTotal": actors.coin_count,
        # Key n is bit n, and the signals follow.
        "keys": [{"name": name, "phrase": key_phrase(name), "color": key_color(name)} for name in actors.key_names],
        "signalColors": [signal_color(name) for name in actors.signal_names],
        "actors": [_described(item, actors) for item in actors.objects],
        "actorOf": {
            place: row_of[item.id]
            for place, item in enumerate(compiled.level.objects)
            if item.role in LOCKED_ROLES or item.is_door_or_gate
        },
        "ghost": entry.ghost[::TRAIL_TICKS].round(2).tolist() + entry.ghost[-1:].round(2).tolist(),
    }


def _described(item: LevelObject, actors: Actors) -> Json:
    found: Json = {"kind": kind_of(item) if item.role != "decor" else "", "color": paint_of(item)}
    if item.message:
        found["message"] = item.message
    if item.role in LOCKED_ROLES:
        found["keys"] = sorted({actors.key_bits[name] for name in item.key_names})
    return found
