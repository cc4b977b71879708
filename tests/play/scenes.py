"""Helpers that build scenes and inputs."""

import math

import numpy as np
from msgspec.structs import replace

from leveleditor import Box, Level, Marker, Rectangle, Sphere, simulate
from tests.play import oracle

RADIUS = 0.3


def floor(y=0.0, x=0.0, z=0.0, size=(90, 90), **more):
    return Rectangle(position=(x, y, z), rotation=(-90, 0, 0), size=size, **more)


def wall(a, b, height=4.0, **more):
    """Upright, between two (x, z) points."""
    (ax, az), (bx, bz) = a, b
    yaw = math.degrees(math.atan2(az - bz, bx - ax))
    middle = (ax + bx) / 2, height / 2, (az + bz) / 2
    return Rectangle(position=middle, rotation=(0, yaw, 0), size=(math.dist(a, b), height), **more)


def barrier(z, **more):
    return wall((-40, z), (40, z), **more)


def block(height, z, depth=10.0, **more):
    """Stands on the floor across the way, its near face at `z`."""
    return Box(position=(0, height / 2, z - depth / 2), size=(80, height, depth), **more)


def ramp(degrees, length=14.0, z=-2.0, y=0.0, yaw=0.0):
    """Rises from the line (y, z) towards -Z; then it is all turned about the origin by `yaw`."""
    up, on = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    middle = oracle.turn((0, yaw, 0)) @ (0, y + up * length / 2, z - on * length / 2)
    return Rectangle(position=middle, rotation=(degrees - 90, yaw, 0), size=(70, length))


def token(role, z, x=0.0, y=0.9, radius=0.2, **more):
    return Sphere(role=role, position=(x, y, z), radius=radius, **more)


def level_of(*objects, start=(0, 0, 0), yaw=0.0, **settings):
    return Level(objects=[*objects, Marker(position=start, rotation=(0, yaw, 0))], **settings)


def wait(ticks, **more):
    return [{"ticks": ticks, **more}]


def walk(ticks, yaw=0.0, pace=1.0, **more):
    return [{"ticks": ticks, "move": [0, pace], "yaw": yaw, **more}]


def hop(times, yaw=0.0):
    return (walk(3, yaw, jump=True) + walk(4, yaw)) * times


def is_still(positions):
    return np.ptp(positions, axis=0).max() < 1e-4


def level_speeds(positions):
    return np.linalg.norm(np.diff(positions[:, ::2], axis=0), axis=1) * 100


def play_placed(turn, shift, objects, inputs, start=(0, 0, 0), **pawn):
    """Plays a scene turned and shifted, checks that the pawn kept out of it, and gives the run turned back."""
    spin = oracle.turn((0, turn, 0))
    placed = [
        replace(item, position=spin @ item.position + shift, rotation=np.add(item.rotation, (0, turn, 0)))
        for item in objects
    ]
    level = level_of(*placed, start=spin @ start + shift, yaw=turn, pawn=pawn)
    run = simulate(level, [{**held, "yaw": held.get("yaw", 0) + turn} for held in inputs])
    assert len(run.positions) == len(run.on_ground) == 1 + sum(held["ticks"] for held in inputs)
    places = np.unique(run.positions[1:], axis=0)
    places = places[:: 1 + len(places) * len(placed) // 3000]
    for item in placed:
        assert oracle.gaps(item, level.pawn, places).min() > -oracle.tolerance(item)
    return (run.positions - shift) @ spin, run.on_ground
