"""Writes the sample levels into sample_levels."""

import math
import random
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

import leveleditor
from leveleditor import Box, Cylinder, Level, Rectangle, Sphere, Sprite, Torus, TorusKnot
from leveleditor.model import presets

FOLDER = Path(__file__).resolve().parents[1] / "sample_levels"


def tiled(name, metres=2):
    return {"texture": f"builtin:{name}", "texture_size": metres}


def floor(x, z, width, depth, y=0, **look):
    return Rectangle(position=(x, y, z), rotation=(-90, 0, 0), size=(width, depth), **look)


def walls(*corners, height=2.5, base=0, **look):
    return [
        Rectangle(
            position=((x0 + x1) / 2, base + height / 2, (z0 + z1) / 2),
            rotation=(0, math.degrees(math.atan2(z0 - z1, x1 - x0)), 0),
            size=(math.hypot(x1 - x0, z1 - z0), height),
            **look,
        )
        for (x0, z0), (x1, z1) in pairwise(corners)
    ]


def courtyard():
    """A small maze round a fountain, with a key and its door."""
    sand, brick, hedge = (
        {"color": "#dcc9a3"},
        {"color": "#c9795a", **tiled("brick")},
        {"color": "#5fa35a", **tiled("hedge")},
    )
    inner = [
        [(-6, 10), (-6, 6), (-2, 6)],
        [(2, 10), (2, 8)],
        [(2, 6), (8, 6), (8, 2)],
        [(6, 8), (6, 6)],
        [(-8, 8), (-8, 2), (-6, 2)],
        [(-10, 0), (-6, 0), (-6, -4)],
        [(-8, -2), (-8, -8), (-4, -8)],
        [(-6, -6), (-2, -6), (-2, -10)],
        [(6, 4), (6, -2), (8, -2), (8, 0)],
        [(10, -4), (6, -4), (6, -6), (4, -6)],
        [(2, -6), (0, -6), (0, -10)],
        [(8, -6), (8, -8), (2, -8)],
    ]
    hedges = [
        [(-1, 4), (-4, 4), (-4, 1)],
        [(1, 4), (4, 4), (4, 1)],
        [(-1, -4), (-4, -4), (-4, -1)],
        [(1, -4), (4, -4), (4, -1)],
    ]
    return Level(
        name="Courtyard",
        objects=[
            replace(presets.start((0, 0, 9)), name="Start"),
            replace(presets.finish((9, 0, -5)), name="Finish"),
            presets.key((-3, 0, -7), "blue"),
            presets.door((3, 1.25, -6), (0, 0, 0), (2, 2.5), "blue"),
            *(presets.coin((x, 0, z)) for x, z in ((-9, 9), (-7, 3), (7, 7), (7, -1), (-9, -9), (1, -9), (-1, -9))),
            floor(0, 0, 20, 20, color="#7d8590", name="Ground"),
            floor(0, 0, 8, 8, color="#d8d2c4", name="Paving", **tiled("tiles", 4)),
            Cylinder(name="Fountain", position=(0, 0.25, 0), radius=1.6, height=0.5, sides=8, color="#a9b4c2"),
            Sphere(name="Globe", position=(0, 1.2, 0), radius=0.7, color="#58b7e8"),
            Box(
                name="Crate",
                position=(-5, 0.45, 9),
                rotation=(0, 15, 0),
                size=(0.9, 0.9, 0.9),
                color="#c08c52",
                **tiled("planks", 1),
            ),
            *walls((-10, -10), (10, -10), (10, 10), (-10, 10), (-10, -10), **brick),
            *(wall for chain in inner for wall in walls(*chain, **sand)),
            *(wall for chain in hedges for wall in walls(*chain, height=1.3, **hedge)),
        ],
    )


def gallery():
    """Every shape, surface and role, along one hall."""
    stone = {"color": "#b9b2a6", **tiled("stone", 3)}
    hazard = {"role": "hazard", "color": presets.ROLE_COLORS["hazard"]}
    panes = (("#e5484d", -1), ("#30b565", 0), ("#3e7bfa", 1))
    return Level(
        name="Gallery",
        environment={"sky": "#2f4f8f", "horizon": "#f0c9a8"},
        layers=[{"name": "Exhibits"}],
        objects=[
            presets.start((0, 0, 12)),
            presets.checkpoint((0, 0, -3)),
            floor(0, -2, 16, 32, color="#8f98a6", **tiled("tiles", 4)),
            *walls((-8, 14), (8, 14), (8, -18), (-8, -18), (-8, 14), height=3, **stone),
            *(
                replace(item, layer="Exhibits")
                for item in (
                    Torus(name="Arch", position=(0, 1.75, 7), radius=1.6, tube=0.15, color="#f2c230"),
                    TorusKnot(
                        name="Knot", position=(-5, 2.2, 7), radius=0.8, tube=0.16, color="#a35ce0", gradient="#2cc5d8"
                    ),
                    Box(
                        name="Plinth",
                        position=(-5, 0.4, 7),
                        size=(1.6, 0.8, 1.6),
                        color="#aeb8c4",
                        **tiled("metal", 1.6),
                    ),
                    Sphere(
                        name="Ball",
                        position=(5, 1, 7),
                        radius=1,
                        color="#f06fb5",
                        texture="builtin:checker",
                        texture_size=math.pi / 4,
                    ),
                    Cylinder(
                        name="Pen",
                        position=(-5, 0.4, 1),
                        radius=2,
                        height=0.8,
                        sides=6,
                        open=True,
                        color="#c08c52",
                        **tiled("planks"),
                    ),
                    Cylinder(
                        name="Column", position=(6, 1.5, 3), radius=0.5, height=3, color="#ffffff", gradient="#3e7bfa"
                    ),
                    TorusKnot(
                        name="Knot with a collider",
                        position=(3, 1, 11),
                        radius=0.5,
                        tube=0.1,
                        p=3,
                        q=4,
                        color="#f5862c",
                        collider={"size": (1.7, 2, 0.8)},
                    ),
                    Sprite(
                        name="Banner", role="decor", position=(0, 4.2, -13), size=(1.5, 1.5), texture="builtin:finish"
                    ),
                    *(
                        Rectangle(
                            name="Glass",
                            position=(3.5 + 0.6 * place, 1, 0.6 * place),
                            size=(2, 2),
                            color=color,
                            opacity=0.45,
                        )
                        for color, place in panes
                    ),
                )
            ),
            presets.key((-5, 0, 1), "red"),
            replace(presets.key((-6, 0, -10), "green"), motion={"path": [(12, 0, 0)], "speed": 1.5}),
            *(presets.coin((0, 0, z)) for z in (9, 7, 5)),
            replace(presets.coin((-2, 0, 0)), motion={"path": [(2, 0, 2), (4, 0, 0), (2, 0, -2)], "mode": "loop"}),
            Box(name="Embers", position=(0, 0.05, -5.5), size=(16, 0.1, 1), **hazard),
            Sphere(
                name="Sweeper", position=(-7, 0.6, -8), radius=0.6, motion={"path": [(14, 0, 0)], "speed": 4}, **hazard
            ),
            Rectangle(name="Veil", role="decor", position=(0, 1.2, -2), size=(16, 2.4), effect="wave", color="#38b6ff"),
            *walls((-8, -13), (-1, -13), height=3, **stone),
            *walls((1, -13), (8, -13), height=3, **stone),
            presets.door((0, 1.5, -13), (0, 0, 0), (2, 3), "red"),
            replace(presets.finish((0, 0, -16)), radius=1.2, key=("red", "green")),
        ],
    )


def stone_run():
    """A corridor to run down while stones fly the other way."""
    dice = random.Random(7)
    length, half_width = 60, 4

    def stone(number):
        radius = 0.25 + 0.3 * dice.random()
        x, y = (2 * dice.random() - 1) * (half_width - radius), radius + 1.6 * dice.random()
        # Paths and speeds of every length keep the field from falling into step.
        z = -length - 2 + 0.7 * number
        motion = {"path": [(0, 0, -z - 3)], "speed": round(5 + 5 * dice.random(), 1), "mode": "restart"}
        position = (round(x, 2), round(y, 2), z)
        look = {"color": "#c2694f", **tiled("stone", 1.5)}
        return Sphere(
            name="Stone", role="hazard", fragile=True, position=position, radius=round(radius, 2), motion=motion, **look
        )

    corners = (-half_width, 4), (half_width, 4), (half_width, -length - 4), (-half_width, -length - 4), (-half_width, 4)
    return Level(
        name="Stone Run",
        rules={"lives": 5},
        environment={"sky": "#1c1638", "horizon": "#8a5a78", "fog": 70},
        objects=[
            presets.start((0, 0, 2)),
            presets.checkpoint((0, 0, -length / 2)),
            floor(0, -length / 2, 2 * half_width, length + 8, color="#7a7590", **tiled("tiles", 4)),
            *walls(*corners, height=4, color="#9d8fb8", gradient="#3d3556"),
            *(presets.coin((round(2.5 * math.sin(z / 6), 2), 0, z)) for z in range(-6, -length, -6)),
            *map(stone, range(28)),
            Rectangle(
                role="finish", position=(0, 1.5, -length), size=(2 * half_width, 3), effect="wave", color="#35e07a"
            ),
        ],
    )


def tower():
    return replace(leveleditor.generate(8, 8, seed=4, storeys=2, coins=10, keys=2, loops=0.15), name="Tower")


if __name__ == "__main__":
    for build in (courtyard, gallery, stone_run, tower):
        leveleditor.save(build(), FOLDER / f"{build.__name__}.json")
