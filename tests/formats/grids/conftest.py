import numpy as np
import pytest

from leveleditor import Box, load


class Drawing:
    """A loaded grid level, drawn again from its objects alone: one letter a cell."""

    def __init__(self, level, cell=2.0):
        self.level, self.cell = level, cell
        (floor,) = [item for item in level.objects if item.name == "Floor"]
        layers = np.zeros([round(side / cell) for side in floor.size[::-1]], int)
        for box in (item for item in level.objects if isinstance(item, Box)):
            (x, _, z), (width, _, depth) = np.divide(box.position, cell), np.divide(box.size, cell)
            layers[round(z - depth / 2) : round(z + depth / 2), round(x - width / 2) : round(x + width / 2)] += 1
        assert layers.max() <= 1, "walls overlap"
        self.solid = layers == 1
        letters = np.where(self.solid, "#", ".")
        for role, letter in (("finish", "G"), ("start", "S")):
            for col, row in self.cells(role):
                letters[row, col] = letter
        self.rows = ["".join(row) for row in letters]

    def cells(self, role):
        places = [item.position for item in self.level.objects if item.role == role]
        return [(int(x // self.cell), int(z // self.cell)) for x, _, z in places]


@pytest.fixture
def drawn():
    return lambda path, **options: Drawing(load(path, **options), options.get("cell", 2.0))


@pytest.fixture
def written(tmp_path):
    def write(text, name="maze.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write
