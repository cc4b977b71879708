"""Whether what is exported is what was proved."""

from collections.abc import Iterator

from msgspec.structs import replace

from leveleditor.analysis.naming import named
from leveleditor.analysis.problems import Problem, ids_of, replacing
from leveleditor.model.level import Level


def left_out_of_exports(level: Level) -> Iterator[Problem]:
    """Play has every layer, so a level may pass only by what its exports lack."""
    for layer in (layer for layer in level.layers if not layer.exported):
        objects = [
            item
            for item in level.objects
            if item.layer == layer.name and item.role != "decor" and "not-exported" not in item.ignore
        ]
        if objects:
            who = f"{named(objects[0], 'The')} counts" if len(objects) == 1 else f"{len(objects):,} objects count"
            message = f'{who} in play and in this proof, but exports leave the layer "{layer.title[:60]}" out.'
            solids = [replace(item, role="decor") for item in objects if item.role == "solid"]
            fix = replacing("Make that decor", *solids) if len(solids) == len(objects) else None
            yield Problem("not-exported", message, ids_of(objects), fix=fix)
