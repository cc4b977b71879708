"""A level with every shape and role, and a long run through it, both made without a maths library."""

import hashlib
from random import Random

from leveleditor import Box, Cylinder, Level, Marker, Rectangle, Sphere, Sprite, Torus, TorusKnot, simulate, solve
from leveleditor.geometry.start import start_of
from leveleditor.play.game import Game
from leveleditor.play.inputs import Controls
from leveleditor.play.world import CompiledLevel
from tests.levels import floor, wall


def course():
    """It has no start, so the search for a floor is part of it."""
    dice = Random(15)

    def placed(height=1.0):
        position = dice.uniform(-7, 7), dice.uniform(0, height), dice.uniform(-7, 7)
        return {"position": position, "rotation": [dice.uniform(-180, 180) for _ in range(3)]}

    objects = [floor(), wall("north", z=-8, length=16), wall("east", x=8, length=16, yaw=90)]
    for number in range(4):
        patrol = {"path": [(3, 0, 1), (0, 1, -4)], "speed": 2.3, "mode": ("bounce", "loop", "restart")[number % 3]}
        objects += [
            Rectangle(size=(3, 2), **placed()),
            Box(size=(2, 0.6, 1), **placed()),
            Sphere(radius=0.7, **placed()),
            Cylinder(radius=0.8, height=2, sides=5 + number, open=number == 3, **placed()),
            Torus(radius=1, tube=0.2, **placed()),
            TorusKnot(radius=0.8, tube=0.1, **placed()),
            Sphere(radius=2, collider={"size": (1, 1, 1), "offset": (0.3, 0.1, -0.7)}, **placed()),
            Sprite(role="coin", size=(0.5, 0.5), **placed()),
            Box(role="hazard", size=(0.4, 0.3, 0.2), motion=patrol, fragile=number == 0, **placed()),
            Marker(role="checkpoint", **placed(0)),
            Box(role=("key", "door")[number % 2], size=(1, 1, 1), **placed()),
        ]
    return Level(objects=objects, rules={"lives": 1000, "kill_height": -3})


def wander(count):
    dice = Random(16)
    return [
        {
            "ticks": 5 + int(dice.random() * 60),
            "move": [dice.uniform(-1, 1), dice.uniform(-1, 1)],
            "yaw": dice.uniform(-720, 720),
            "jump": dice.random() < 0.3,
            "run": dice.random() < 0.5,
        }
        for _ in range(count)
    ]


def _digest(*arrays):
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]


def digests():
    """Of the world's arrays, of every tick of a long run, of a state after flying, and of a proof."""
    level = course()
    run, game = simulate(level, wander(5000)), Game(level)
    assert len(run.positions) > 150_000 and run.coins and run.keys and run.lives < 1000
    for tick in range(3000):
        (game.fly if tick % 500 < 20 else game.step)(Controls((0.3, 1), tick * 0.37, 20, tick % 90 == 0))
    finish = Box(role="finish", position=(-7, 1, 7), size=(1, 1, 1))
    proof = solve(Level(objects=[*level.objects, finish], rules=level.rules))
    assert proof
    return {
        "world": _digest(*CompiledLevel(level, start_of(level.objects, level.pawn)).world),
        "run": _digest(run.positions, run.on_ground),
        "state": _digest(*game.saved()),
        "proof": _digest(proof.positions),
    }
