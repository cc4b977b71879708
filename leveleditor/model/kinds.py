"""What designers call things."""

from leveleditor.model.shapes import LevelObject


def kind_of(item: LevelObject) -> str:
    """What a designer would call an object."""
    if item.role not in ("solid", "decor"):
        return item.role
    if item.shape == "rectangle":
        return {0.0: "wall", 90.0: "floor"}.get(abs(item.rotation[0]), "slope")
    return "ring" if getattr(item, "open", False) else item.shape.replace("_", " ")
