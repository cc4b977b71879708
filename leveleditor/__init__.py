"""Build, load, save and play 3D maze levels. The names in `__all__` are the public API; every module is private."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leveleditor.analysis.checks.catalogue import check
    from leveleditor.analysis.checks.solving import solve
    from leveleditor.formats.files import load
    from leveleditor.formats.runs.api import load_runs, save_run
    from leveleditor.formats.writing import export, save
    from leveleditor.mazes.generate import generate
    from leveleditor.model.errors import LevelError, LevelWarning
    from leveleditor.model.level import Level
    from leveleditor.model.shapes import Box, Cylinder, Marker, Rectangle, Sphere, Sprite, Stairs, Torus, TorusKnot
    from leveleditor.play.simulation import simulate
    from leveleditor.play.stepping import Game

__version__ = "0.2.0"
__all__ = [
    "Box",
    "Cylinder",
    "Game",
    "Level",
    "LevelError",
    "LevelWarning",
    "Marker",
    "Rectangle",
    "Sphere",
    "Sprite",
    "Stairs",
    "Torus",
    "TorusKnot",
    "check",
    "export",
    "generate",
    "load",
    "load_runs",
    "save",
    "save_run",
    "simulate",
    "solve",
]

# Each is imported when it is first used, so that importing the package loads almost nothing. The rest are shapes.
_HOMES = {
    "check": "analysis.checks.catalogue",
    "solve": "analysis.checks.solving",
    "Game": "play.stepping",
    "load_runs": "formats.runs.api",
    "save_run": "formats.runs.api",
    "load": "formats.files",
    "export": "formats.writing",
    "save": "formats.writing",
    "generate": "mazes.generate",
    "LevelError": "model.errors",
    "LevelWarning": "model.errors",
    "Level": "model.level",
    "simulate": "play.simulation",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'model.shapes')}"), name)


def __dir__() -> list[str]:
    return list(__all__)
