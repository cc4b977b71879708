import pytest

from leveleditor.formats.base import ReadOptions
from leveleditor.formats.files import open_level
from tests.formats.script.games import Game, with_rows


@pytest.fixture
def read(tmp_path):
    """Reads a script in which `ROW(5)` stands for a wall at x = 5 m, and gives what came of it."""

    def read(script, name="map.js", encoding="utf-8", **options):
        path = tmp_path / name
        path.write_bytes(with_rows(script).encode(encoding))
        return Result(open_level(path, ReadOptions(**options)), f"{path.parent}")

    return read


@pytest.fixture
def game(tmp_path):
    return lambda script, name="game.js", **options: Game(tmp_path / name, script, **options)


class Result:
    def __init__(self, opened, folder):
        self.level = opened.level
        self.warnings = [message[len(folder) + 1 :] for message in opened.warnings]

    def having(self, role):
        return [item for item in self.level.objects if item.role == role]

    def xs(self, role="solid"):
        return [item.position[0] for item in self.having(role)]
