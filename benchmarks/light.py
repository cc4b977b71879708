"""First-person frames of the samples, in the window of `leveleditor play`. A frame is the mean of one full turn.

Level files on the command line are measured in place of the samples.
"""

import sys

from _harness import Table, in_turns, played

import leveleditor
from leveleditor.locations import SAMPLE_LEVELS

# The automatic quality and the baked light settle in this many turns.
SETTLING_TURNS = 2


def compared(first, second):
    with first as one, second as other:
        in_turns(one, other, repeats=SETTLING_TURNS - 1)
        return in_turns(one, other, repeats=2)


def main():
    table = Table()
    empty = leveleditor.Level(objects=[leveleditor.Rectangle(rotation=(-90, 0, 0), size=(2, 2))])
    for file in [each for each in sys.argv[1:] if each != "--cpu"] or sorted(SAMPLE_LEVELS.rglob("*.json")):
        level = leveleditor.load(file)
        ours, bare = compared(played(level), played(empty))
        table.row(f"{level.name}: a frame at the automatic quality", ours, "one of an empty level", bare, 1.5)
        lit, plain = compared(played(level, "high"), played(level, "high", light=False))
        table.row(f"{level.name}: a frame at full quality", lit, "one in plain light", plain, 1.4)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
