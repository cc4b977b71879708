"""A script on disk, with the level that was read from it and the edits made to that."""

import re

from msgspec.structs import replace

from leveleditor.formats.base import ReadOptions
from leveleditor.formats.files import open_level
from leveleditor.formats.script.update import update_script
from leveleditor.model.shapes import Rectangle

PINK = "#ffc0cb"


def with_rows(script):
    """`ROW(5)` stands for a pink wall at x = 5 m."""
    return re.sub(r"ROW\((\d+)\)", r'[\g<1>00, 0, 0, 0, 0, 0, 200, 200, "pink"]', script)


class Game:
    def __init__(self, path, script, encoding="utf-8", **options):
        self.path, self.encoding, self.options = path, encoding, ReadOptions(**options)
        self.write(script)
        self.level = self.reread()

    def write(self, script):
        self.path.write_bytes(with_rows(script).encode(self.encoding))

    def reread(self):
        return open_level(self.path, self.options).level

    def holds(self, script):
        assert self.path.read_bytes().decode(self.encoding) == with_rows(script)
        return self.path.read_bytes() == with_rows(script).encode(self.encoding)

    def at(self, x):
        return next(item for item in self.level.objects if item.position[0] == x)

    def change(self, x, **fields):
        old = self.at(x)
        return self.delete(x).put(replace(old, **fields))

    def move(self, x, to):
        return self.change(x, position=(to, *self.at(x).position[1:]))

    def delete(self, *xs):
        gone = [self.at(x) for x in xs]
        self.level = replace(self.level, objects=[item for item in self.level.objects if item not in gone])
        return self

    def put(self, *objects):
        self.level = replace(self.level, objects=(*self.level.objects, *objects))
        return self

    def add(self, x, **fields):
        return self.put(Rectangle(**{"id": f"new{x}", "position": (x, 0, 0), "size": (2, 2), "color": PINK, **fields}))

    def update(self):
        report = update_script(self.level, self.path)
        self.level = replace(self.level, source=report.new_source)
        return report
