"""A walled hall, 8 m wide, from a start at the origin to z = -20, and things to put in it."""

import math

import numpy as np
from msgspec.structs import replace

from leveleditor import Box, Level, Marker, Sphere
from tests.play import oracle
from tests.play.scenes import floor, ramp, wall

_CORNERS = [(-4, 2), (4, 2), (4, -20), (-4, -20)]


def item(role, x, y, z, **more):
    return Sphere(role=role, position=(x, y + 0.9, z), radius=0.3, **more)


def box(position, size, **more):
    return Box(position=position, size=size, **more)


def hall(*objects, gap=0.0, start=(0, 0.01, 0), finish=(0, 0, -17), depth=0.0, **settings):
    """`gap` opens the floor from z = -6, and the walls go `depth` under it."""
    walls = [wall(_CORNERS[side - 1], _CORNERS[side], 8 + depth) for side in range(4)]
    walls = [replace(each, position=np.subtract(each.position, (0, depth, 0))) for each in walls]
    floors = [floor(z=-2, size=(8, 8), id="near"), floor(z=-13 - gap / 2, size=(8, 14 - gap), id="far")]
    ends = [Marker(id="start", position=start)] if start else []
    ends += [item("finish", *finish, id="finish")] if finish else []
    return Level(objects=[*floors, *walls, *ends, *objects], **settings)


def barrier(z, height=8.0, **more):
    return wall((-4, z), (4, z), height, **more)


def door(z, key, height=8.0, right=4, **more):
    return wall((-4, z), (right, z), height, role="door", key=key, **more)


def slit(width, x=1.37, z=-9):
    return [wall((-4, z), (x, z), 8, id="left"), wall((x + width, z), (4, z), 8, id="right")]


def plateau(height, **more):
    return box((0, height / 2, -16), (8, height, 8), **more)


def slope_to_plateau(degrees):
    turn = math.radians(degrees)
    slope = ramp(degrees, 3 / math.sin(turn), z=-12 + 3 / math.tan(turn))
    return [replace(slope, size=(8, slope.size[1])), plateau(3)]


def lava(length, z=-9, height=0.1):
    return box((0, height / 2, z), (8, height, length), role="hazard")


def mover(position, size, path, speed, mode="bounce", **more):
    return box(position, size, **{"role": "hazard", **more}, motion={"path": path, "speed": speed, "mode": mode})


def ledge_start(*objects, **settings):
    """The start is 3 m up, and cannot be climbed back to."""
    return hall(box((0, 1.5, -2), (8, 3, 8)), *objects, start=(0, 3.01, 0), **settings)


def placed(level, turn, shift):
    spin = oracle.turn((0, turn, 0))

    def moved(each):
        motion = each.motion and replace(each.motion, path=[spin @ point for point in each.motion.path])
        turned = np.add(each.rotation, (0, turn, 0))
        return replace(each, position=spin @ each.position + shift, rotation=turned, motion=motion)

    end = level.rules.kill_height
    rules = replace(level.rules, kill_height=None if end is None else end + shift[1])
    return replace(level, objects=[moved(each) for each in level.objects], rules=rules)
