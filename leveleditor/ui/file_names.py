"""Messages begin with the path of their file. In the window, its name is enough."""

import os
from collections.abc import Iterable
from pathlib import Path


def without_folder(lines: Iterable[str], file: Path) -> list[str]:
    return [line.removeprefix(f"{file.parent}{os.sep}") for line in lines]
