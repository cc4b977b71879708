"""Where the shipped files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def _shipped(name: str) -> Path:
    # A wheel has the folder inside the package; a checkout has it beside the package.
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


RESOURCES = _shipped("resources")
TEMPLATES = RESOURCES / "templates"
SAMPLE_LEVELS = _shipped("sample_levels")
FIRST_SAMPLE = SAMPLE_LEVELS / "courtyard.json"
GAME = SAMPLE_LEVELS / "dawn_to_dark"
MANUAL = _shipped("docs")
