"""Prints what each format costs for a level of 100,000 textured walls."""

import time

from leveleditor import Level, Marker, Rectangle
from leveleditor.formats.exports.catalogue import WRITERS
from leveleditor.formats.writing import encoded

WALLS, COLUMNS = 100_000, 316


def main() -> None:
    walls = [
        Rectangle(
            position=(index % COLUMNS * 2, 1.25, index // COLUMNS * 2),
            rotation=(0, 90 * (index % 3 == 1), 0),
            size=(2, 2.5),
            texture="builtin:brick",
            texture_size=1.5,
        )
        for index in range(WALLS)
    ]
    level = Level(objects=[*walls, Marker()])
    print("format  seconds  megabytes")
    for name in WRITERS:
        began = time.process_time()
        size = len(encoded(level, name))
        print(f"{name:6} {time.process_time() - began:8.1f} {size / 1e6:10.0f}")


if __name__ == "__main__":
    main()
