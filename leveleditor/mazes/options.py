"""What a maze is asked to be, checked before anything is carved."""

from dataclasses import dataclass
from numbers import Integral

from leveleditor.mazes.algorithms import ALGORITHMS
from leveleditor.model import values
from leveleditor.model.errors import LevelError

# On all storeys together, which keeps a maze within the limit on objects.
MAX_CELLS = 1_000_000
# The least and the greatest value of each number.
COUNT_LIMITS = {"width": (1, 1000), "height": (1, 1000), "storeys": (1, 50), "coins": (0, MAX_CELLS), "keys": (0, 100)}
MEASURE_LIMITS = {"loops": (0.0, 1.0), "cell": (1.0, 100.0), "wall_height": (0.1, 100.0)}
# Clears the default pawn's head on the first step, and is more than it can jump.
MIN_FULL_WALL = 2.2


@dataclass
class MazeOptions:
    width: int
    height: int
    seed: int
    algorithm: str
    loops: float
    storeys: int
    coins: int
    keys: int
    cell: float
    wall_height: float

    def __post_init__(self) -> None:
        for field, (fewest, most) in COUNT_LIMITS.items():
            setattr(self, field, values.whole(getattr(self, field), field, fewest, most))
        for field, (low, high) in MEASURE_LIMITS.items():
            setattr(self, field, values.number(getattr(self, field), field, low, high))
        values.one_of(self.algorithm, "algorithm", ALGORITHMS)
        if isinstance(self.seed, bool) or not isinstance(self.seed, Integral):
            raise LevelError(f"seed must be a whole number, not {self.seed!r}")
        self.seed = int(self.seed)
        if self.width * self.height < 2:
            raise LevelError("a maze needs at least two cells, for the start and the finish; make it larger")
        if self.width * self.height * self.storeys > MAX_CELLS:
            raise LevelError(f"a maze has at most {MAX_CELLS:,} cells in all; make it smaller, or use fewer storeys")
        if self.wall_height < MIN_FULL_WALL and (self.storeys > 1 or self.keys):
            why = "to stand up under a floor" if self.storeys > 1 else "so that no door can be jumped"
            raise LevelError(f"wall_height must be at least {MIN_FULL_WALL} {why}, not {self.wall_height:g}")
