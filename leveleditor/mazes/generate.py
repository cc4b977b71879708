"""Generates a maze as a level of ordinary objects."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from leveleditor.mazes.algorithms import StableRandom
from leveleditor.mazes.course import Course, lay_course
from leveleditor.mazes.grid import COLORS, YAWS, EdgeWalls, finish_in_cell, floor_rectangles, wall_rectangles
from leveleditor.mazes.maze import Maze
from leveleditor.mazes.options import MazeOptions
from leveleditor.mazes.stairs import steps
from leveleditor.model import presets
from leveleditor.model.groups import Group
from leveleditor.model.level import Level
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3


def generate(
    width: int,
    height: int,
    seed: int = 0,
    *,
    algorithm: str = "backtracker",
    loops: float = 0.0,
    storeys: int = 1,
    coins: int = 0,
    keys: int = 0,
    cell: float = 2.0,
    wall_height: float = 2.5,
) -> Level:
    """A maze of `width` by `height` cells. The same arguments give the same level; impossible ones, a `LevelError`.

    `loops` is the share of dead ends that are opened. Each of the `keys` opens a door on the way to the finish.
    """
    options = MazeOptions(width, height, seed, algorithm, loops, storeys, coins, keys, cell, wall_height)
    rng = StableRandom(options.seed)
    maze = Maze(options, rng)
    course = lay_course(maze, options, rng)
    floors = tuple(storey * options.wall_height for storey in range(options.storeys))
    groups = tuple(Group(id=f"stairs{number}", name=f"Stairs {number}") for number in range(1, options.storeys))
    objects = [*_game_objects(maze, course, options)]
    for storey, walls in enumerate(_walls(maze)):
        floor_color, wall_color = COLORS[storey % len(COLORS)]
        covered = np.ones((maze.height, maze.width), bool)
        if storey:
            covered.flat[list(maze.flights[storey - 1].well)] = False
        objects += floor_rectangles(covered, options.cell, floors[storey], floor_color)
        if storey < len(groups):
            objects += steps(maze.flights[storey], floors[storey], groups[storey].id, options)
        objects += wall_rectangles(walls, options.cell, options.wall_height, floors[storey], wall_color)
    name = f"Maze {maze.width}x{maze.height}, seed {options.seed}"
    return Level(name=name, storeys=floors, groups=groups, objects=tuple(objects))


def _walls(maze: Maze) -> list[EdgeWalls]:
    storeys = [EdgeWalls.everywhere(maze.width, maze.height) for _ in range(maze.storeys)]
    for place, links in maze.links.items():
        for other in links:
            if place < other and maze.storey_of(place) == maze.storey_of(other):
                storeys[maze.storey_of(place)].open_between(maze.cell_of(place), maze.cell_of(other))
    for storey, flight in enumerate(maze.flights):
        for walls, cells in ((storeys[storey], flight.cells[:-1]), (storeys[storey + 1], flight.cells[1:])):
            for first, second in pairwise(cells):
                walls.open_between(maze.cell_of(first), maze.cell_of(second))
    return storeys


def _game_objects(maze: Maze, course: Course, options: MazeOptions) -> Iterator[LevelObject]:
    def feet(place: int) -> Vec3:
        col, row = maze.cell_of(place)
        return (col + 0.5) * options.cell, maze.storey_of(place) * options.wall_height, (row + 0.5) * options.cell

    def heading(origin: int, target: int) -> int:
        dx, dz = np.sign(np.subtract(maze.cell_of(target), maze.cell_of(origin))).tolist()
        return YAWS[dx, dz]

    yield replace(presets.start(feet(course.route[0]), heading(*course.route[:2])), name="Start")
    yield finish_in_cell(feet(course.route[-1]), options.cell)
    for number, (place, (near, far)) in enumerate(zip(course.keys, course.doors, strict=True)):
        name = _key_name(number)
        yield replace(presets.key(feet(place), name), name=f"{name.capitalize()} key")
        x, y, z = ((first + second) / 2 for first, second in zip(feet(near), feet(far), strict=True))
        rotation, size = (0, heading(near, far) % 180, 0), (options.cell, options.wall_height)
        door = presets.door((x, y + options.wall_height / 2, z), rotation, size, name)
        yield replace(door, name=f"{name.capitalize()} door")
    for place in course.coins:
        yield replace(presets.coin(feet(place)), name="Coin")


def _key_name(number: int) -> str:
    lap, index = divmod(number, len(presets.KEY_COLORS))
    return list(presets.KEY_COLORS)[index] + (f" {lap + 1}" if lap else "")
