"""Draws the printed plan of a level with its changes marked."""

from msgspec.structs import replace

from leveleditor.formats.exports import svg
from leveleditor.formats.exports.writer import Job, Pin
from leveleditor.model.level import Level, ordered_ids
from leveleditor.model.shapes import LevelObject
from leveleditor.versions.diff import KIND_COLORS, Difference

# More labels than this would hide the plan.
_MAX_PINS = 60
_UNCHANGED = "#c8c8c8"


def marked_plan(new: Level, found: Difference) -> bytes:
    """What has changed has its kind's colour, and the rest is grey. What was removed is drawn too."""

    def painted(item: LevelObject, color: str) -> LevelObject:
        return replace(item, color=color, texture=None, gradient=None)

    objects = {item.id: painted(item, _UNCHANGED) if item.role == "solid" else item for item in new.objects}
    spare_ids = ordered_ids(objects)
    for change in found.objects:
        item = change.new or replace(change.item, id=next(spare_ids))
        objects[item.id] = painted(item, KIND_COLORS[change.kind])
    pins = [Pin(each.item.position, KIND_COLORS[each.kind], each.kind) for each in found.objects[:_MAX_PINS]]
    pins += [
        Pin(each.old.position, KIND_COLORS["moved"], "was here")
        for each in found.objects[:_MAX_PINS]
        if each.old and each.new and each.old.position != each.new.position
    ]
    title = f"{new.name or 'Level'}: {found.summary}"
    return svg.write(Job(replace(new, name=title, objects=tuple(objects.values())), pins=pins))
