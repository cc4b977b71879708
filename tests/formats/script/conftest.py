import re

import pytest

from leveleditor.formats.base import ReadOptions
from leveleditor.formats.files import open_level


@pytest.fixture
def read(tmp_path):
    """Reads a script in which `ROW(5)` stands for a wall at x = 5 m, and gives what came of it."""

    def read(script, name="map.js", encoding="utf-8", **options):
        path = tmp_path / name
        script = re.sub(r"ROW\((\d+)\)", r'[\g<1>00, 0, 0, 0, 0, 0, 200, 200, "pink"]', script)
        path.write_bytes(script.encode(encoding))
        return Result(open_level(path, ReadOptions(**options)), f"{path.parent}")

    return read


class Result:
    def __init__(self, opened, folder):
        self.level = opened.level
        self.warnings = [message[len(folder) + 1 :] for message in opened.warnings]

    def having(self, role):
        return [item for item in self.level.objects if item.role == role]

    def xs(self, role="solid"):
        return [item.position[0] for item in self.having(role)]
