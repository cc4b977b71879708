"""What of a level goes into exports."""

from msgspec.structs import replace

from leveleditor.model.level import Level


def exported_part(level: Level) -> Level:
    """The level without the layers that are not exported, and without the groups that lay wholly on them."""
    left_out = {layer.name for layer in level.layers if not layer.exported}
    if not left_out:
        return level
    objects = tuple(item for item in level.objects if item.layer not in left_out)
    emptied = {item.group for item in level.objects} - {item.group for item in objects}
    return replace(
        level,
        objects=objects,
        layers=[layer for layer in level.layers if layer.exported],
        groups=[group for group in level.groups if group.id not in emptied],
    )
