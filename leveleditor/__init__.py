"""Build, load, save and play 3D maze levels. The names in `__all__` are the public API; every module is private."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leveleditor.analysis.checks.catalogue import check
    from leveleditor.analysis.route.finder import solve
    from leveleditor.formats.files import load
    from leveleditor.formats.writing import export, save
    from leveleditor.mazes.generate import generate
    from leveleditor.model.errors import LevelError, LevelWarning
    from leveleditor.model.level import Level
    from leveleditor.model.shapes import Box, Cylinder, Marker, Rectangle, Sphere, Sprite, Torus, TorusKnot
    from leveleditor.play.simulation import simulate

__all__ = [
    "Box",
    "Cylinder",
    "Level",
    "LevelError",
    "LevelWarning",
    "Marker",
    "Rectangle",
    "Sphere",
    "Sprite",
    "Torus",
    "TorusKnot",
    "check",
    "export",
    "generate",
    "load",
    "save",
    "simulate",
    "solve",
]

_HOMES = {
    "analysis.checks.catalogue": ("check",),
    "analysis.route.finder": ("solve",),
    "formats.files": ("load",),
    "formats.writing": ("export", "save"),
    "mazes.generate": ("generate",),
    "model.errors": ("LevelError", "LevelWarning"),
    "model.level": ("Level",),
    "model.shapes": ("Box", "Cylinder", "Marker", "Rectangle", "Sphere", "Sprite", "Torus", "TorusKnot"),
    "play.simulation": ("simulate",),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
