"""Reads the cells and passages of a maze back from its objects, knowing nothing of how it was made."""

from collections import defaultdict
from itertools import product

import numpy as np

from leveleditor import simulate


class FloorPlan:
    """A place is (col, row, storey)."""

    def __init__(self, level, width, height, cell=2.0):
        self.level, self.cell = level, cell
        self.floors = list(level.storeys)
        solids = [item for item in level.objects if item.role == "solid"]
        sheets = [item for item in solids if item.shape == "rectangle"]
        floors = [item for item in sheets if item.rotation[0] == -90]
        self.walls = {edge for item in sheets if item.rotation[0] == 0 for edge in self._edges(item)}
        self.doors = {edge: door.key for door in self.having("door") for edge in self._edges(door)}
        flights = defaultdict(list)
        for step in (item for item in solids if item.shape == "box"):
            flights[step.group].append(step)
        built_on = {self.place_of(step) for steps in flights.values() for step in steps}
        self.places = {
            place
            for place in product(range(width), range(height), range(len(self.floors)))
            if place not in built_on and any(self._covers(floor, place) for floor in floors)
        }
        self.links = {place: set() for place in self.places}
        for place, (dx, dz) in product(self.places, [(1, 0), (-1, 0), (0, 1), (0, -1)]):
            other = (place[0] + dx, place[1] + dz, place[2])
            if other in self.places and frozenset([place, other]) not in self.walls:
                self.links[place].add(other)
        for steps in flights.values():
            lowest, highest = (np.array(self.place_of(pick(steps, key=lambda s: s.size[1]))) for pick in (min, max))
            ahead = np.sign(np.subtract(steps[-1].position, steps[0].position))[[0, 2]].astype(int)
            foot, head = tuple((lowest - [*ahead, 0]).tolist()), tuple((highest + np.array([*ahead, 1])).tolist())
            self.links[foot].add(head)
            self.links[head].add(foot)
        (self.start,), (self.finish,) = (map(self.place_of, self.having(role)) for role in ("start", "finish"))

    def having(self, role):
        return [item for item in self.level.objects if item.role == role]

    def place_of(self, item):
        x, y, z = item.position
        return int(x // self.cell), int(z // self.cell), sum(floor <= y for floor in self.floors) - 1

    def centre(self, place):
        return np.array([(place[0] + 0.5) * self.cell, self.floors[place[2]], (place[1] + 0.5) * self.cell])

    def _covers(self, floor, place):
        dx, dy, dz = np.abs(self.centre(place) - floor.position)
        return dy < 1e-6 and dx < floor.size[0] / 2 and dz < floor.size[1] / 2

    def _edges(self, wall):
        storey, count = self.place_of(wall)[2], round(wall.size[0] / self.cell)
        x, z = wall.position[0] / self.cell, wall.position[2] / self.cell
        for index in range(count):
            if wall.rotation[1] == 0:
                col, row = round(x - count / 2) + index, round(z)
                yield frozenset([(col, row - 1, storey), (col, row, storey)])
            else:
                col, row = round(x), round(z - count / 2) + index
                yield frozenset([(col - 1, row, storey), (col, row, storey)])

    def routes(self, origin, keys=None):
        """The shortest route to each place that can be reached with these keys; by default, with all."""
        routes, queue = {origin: [origin]}, [origin]
        for place in queue:
            for other in sorted(self.links[place] - routes.keys()):
                lock = self.doors.get(frozenset([place, other]))
                if lock is None or keys is None or lock in keys:
                    routes[other] = [*routes[place], other]
                    queue.append(other)
        return routes

    def walked(self, stops):
        """Walks the pawn from the start to each stop in turn, never jumping, and gives the run."""
        inputs, here = [], self.start
        run = simulate(self.level, inputs)
        for stop in stops:
            for place in self.routes(here)[stop][1:]:
                for _ in range(4):
                    dx, dy, dz = self.centre(place) - run.positions[-1]
                    if run.outcome != "playing" or np.linalg.norm([dx, dy, dz]) < 0.15:
                        break
                    ticks = round(np.hypot(dx, dz) / self.level.pawn.walk_speed * 100)
                    inputs += [{"ticks": ticks, "move": [0, 1], "yaw": np.degrees(np.arctan2(-dx, -dz))}, {"ticks": 15}]
                    run = simulate(self.level, inputs)
                else:
                    raise AssertionError(f"the pawn is stuck at {run.positions[-1]} on its way to {place}")
            here = stop
        return run
