"""Where the editor keeps files of its own. LEVELEDITOR_CONFIG puts them all in one folder."""

import os
from pathlib import Path

from platformdirs import user_config_path, user_state_path


def config_folder() -> Path:
    return _override() or user_config_path("leveleditor", appauthor=False)


def state_folder(name: str) -> Path:
    """The folder may not exist yet."""
    return (_override() or user_state_path("leveleditor", appauthor=False)) / name


def _override() -> Path | None:
    chosen = os.environ.get("LEVELEDITOR_CONFIG")
    return Path(chosen).expanduser().absolute() if chosen else None
