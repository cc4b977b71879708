"""Makes a game of a maze: start, finish, doors, loops, keys and coins."""

from dataclasses import dataclass
from itertools import pairwise

from leveleditor.mazes.algorithms import Passage, StableRandom
from leveleditor.mazes.maze import Maze
from leveleditor.mazes.options import MazeOptions
from leveleditor.model.errors import LevelError

# For each place, the number of doors between it and the start.
Zones = dict[int, int]


@dataclass(frozen=True)
class Course:
    """`route` is a shortest way from the start to the finish. Key n lies before door n, and opens it."""

    route: list[int]
    doors: list[Passage]
    keys: list[int]
    coins: list[int]


def lay_course(maze: Maze, options: MazeOptions, rng: StableRandom) -> Course:
    """Adds the loops to the maze, too: only once the doors are known can they be kept from passing one."""
    route = _long_route(maze, max(maze.links), dict.fromkeys(maze.links, 0))
    doors = _doors(maze, route, options.keys)
    zones = _zones(maze, route[0], doors)
    if options.loops:
        _open_dead_ends(maze, zones, options.loops, rng)
        route = _long_route(maze, route[-1], zones)
    # The flood ends at each zone's place that is farthest off the route.
    remotest = {zones[place]: place for place in maze.flood(route)} if doors else {}
    keys = [remotest[zone] for zone in range(len(doors))]
    return Course(route, doors, keys, _coins(maze, {route[0], route[-1], *keys}, options.coins, rng))


def _long_route(maze: Maze, origin: int, zones: Zones) -> list[int]:
    """From the first zone of the ground floor to the last zone of the top storey."""
    last = (maze.storeys - 1, max(zones.values()))
    start = next(place for place in reversed(maze.flood([origin])) if (maze.storey_of(place), zones[place]) == (0, 0))
    came_from = maze.flood([start])
    route = [next(place for place in reversed(came_from) if (maze.storey_of(place), zones[place]) == last)]
    while route[-1] != start:
        route.append(came_from[route[-1]])
    return route[::-1]


def _doors(maze: Maze, route: list[int], count: int) -> list[Passage]:
    # Not the first passage, which would leave the first key no cell but the start's.
    sites = [(near, far) for near, far in pairwise(route[1:]) if maze.storey_of(near) == maze.storey_of(far)]
    if count > len(sites):
        raise LevelError(
            f"this maze's route has room for {len(sites)} doors, not {count}; use fewer keys or a larger maze"
        )
    return [sites[(number + 1) * (len(sites) + 1) // (count + 1) - 1] for number in range(count)]


def _zones(maze: Maze, start: int, doors: list[Passage]) -> Zones:
    zones, past_a_door = {start: 0}, {far for _, far in doors}
    for place, previous in maze.flood([start]).items():
        zones[place] = zones[previous] + (place in past_a_door)
    return zones


def _open_dead_ends(maze: Maze, zones: Zones, share: float, rng: StableRandom) -> None:
    dead_ends = rng.shuffled(place for place, links in maze.links.items() if len(links) == 1)
    wanted = max(1, round(share * len(dead_ends)))
    for place in dead_ends:
        ways = [other for other in maze.behind_walls(place) if zones[other] == zones[place]]
        if wanted > 0 and ways and len(maze.links[place]) == 1:
            other = rng.pick(ways)
            wanted -= 1 + (len(maze.links[other]) == 1)
            maze.link(place, other)


def _coins(maze: Maze, taken: set[int], count: int, rng: StableRandom) -> list[int]:
    """Dead ends come first, to reward exploring."""
    free = [place for place in maze.links if place not in taken]
    if count > len(free):
        raise LevelError(f"this maze has room for {len(free)} coins, not {count}; use fewer coins or a larger maze")
    return sorted(sorted(rng.shuffled(free), key=lambda place: len(maze.links[place]) > 1)[:count]) if count else []
