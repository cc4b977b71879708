"""A random player explores random levels with mechanisms. Wherever it gets to, the route finder must get to."""

import math
import random

import pytest
from msgspec.structs import replace

from leveleditor import Level, Marker, simulate, solve
from leveleditor.play.game import Game
from leveleditor.play.simulation import played_through
from tests.analysis.halls import box, item
from tests.analysis.test_mechanisms import pad

SWITCHES = [{}, {"action": "toggle"}, {"seconds": 5}]


def archipelago(rng):
    """Returns a level of a few islands with mechanisms on and between them, and the islands' middles."""
    islands = [(0, 0, 0)]
    for _ in range(3):
        (x, y, z), angle, distance = rng.choice(islands), rng.uniform(0, math.tau), rng.uniform(7, 12)
        islands.append((x + distance * math.cos(angle), y + rng.choice([0, 2, 4, -3]), z + distance * math.sin(angle)))
    objects = [Marker(position=(0, 0.01, 0)), *(box((x, y - 0.5, z), (4, 1, 4)) for x, y, z in islands)]

    def spot(island):
        return island[0] + rng.choice([-1.4, 1.4]), island[2] + rng.uniform(-1.4, 1.4), island[1]

    objects.append(pad("switch", *spot(islands[0]), signal="a", **rng.choice(SWITCHES)))
    for number, end in enumerate(islands[1:], 1):
        start, when = rng.choice(islands[:number]), rng.choice([[], ["a"], ["!a"]])
        kind, (x, z, y) = rng.choice(["spring", "teleporter", "ferry"]), spot(start)
        if kind == "spring":
            objects.append(pad("spring", x, z, y, launch=rng.uniform(4, 8), when=when))
        elif kind == "teleporter":
            objects.append(Marker(id=f"to {number}", role="arrival", position=end))
            objects.append(pad("teleporter", x, z, y, target=f"to {number}", when=when))
        else:
            motion = {"path": [(end[0] - x, end[1] - y, end[2] - z)], "speed": 4, "pause": 1}
            objects.append(box((x, y, z), (2, 0.2, 2), motion=motion))
    return Level(objects=objects, rules={"kill_height": -20}), islands


def explore(level, islands, rng):
    """Restarts from the cells that it has been to. Returns where it last stood on a new island, and the inputs."""
    game, last = Game(level), None
    cells, seen = [(game.saved(), [])], set()
    for _ in range(500):
        saved, inputs = rng.choice(cells[-12:] if rng.random() < 0.5 else cells)
        game.restore(saved)
        held = {"ticks": rng.choice([15, 40, 80]), "move": [0, rng.choice([0, 1, 1])], "yaw": rng.uniform(-180, 180)}
        held |= {"jump": rng.random() < 0.3, "run": rng.random() < 0.5}
        played_through(game, [held])
        cell = *(game.feet // 1.5).tolist(), game.signals, game.on_ground
        if game.lives == level.rules.lives and game.feet[1] > -8 and cell not in seen:
            cells.append((game.saved(), [*inputs, held]))
            island = min(islands, key=lambda middle: math.dist(middle, game.feet))
            if game.on_ground and abs(game.feet[1] - island[1]) < 0.01 and island not in seen:
                last, seen = (game.feet, cells[-1][1]), {*seen, island}
            seen.add(cell)
    return last


@pytest.mark.parametrize("seed", range(8))
def test_the_route_finder_gets_wherever_a_random_player_does(seed):
    rng = random.Random(seed)
    level, islands = archipelago(rng)
    feet, inputs = explore(level, islands, rng)
    level = replace(level, objects=[*level.objects, item("finish", *feet)])
    assert simulate(level, inputs).outcome == "finished"
    assert solve(level).verdict == "solved"
