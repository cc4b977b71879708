"""A level in which everything can happen, and a player who does it all."""

import random

from leveleditor import Box, Sphere
from leveleditor.model import presets
from leveleditor.play.game import Game
from leveleditor.play.inputs import Controls
from leveleditor.play.runs.recording import Recording
from tests.levels import wall, yard

TO_THE_FINISH = [{"ticks": 400, "move": [0, 1]}]


def corridor(*objects, **settings):
    """Straight ahead: a coin at z = 3, and the finish at z = -3."""
    return yard(presets.coin((0, 0, 3)), presets.finish((0, 0, -3)), *objects, **settings)


def playground():
    stone = Sphere(role="hazard", position=(-6, 0.5, 2), radius=0.5, motion={"path": [(12, 0, 0)], "speed": 5})
    step, thorn = Box(position=(3, 0.15, 0), size=(3, 0.3, 3)), Sphere(role="hazard", fragile=True, radius=1)
    coins = [presets.coin((x, 0, 4)) for x in range(-3, 4)]
    return yard(wall(z=-3, yaw=20), stone, step, thorn, *coins, rules={"lives": 1000, "kill_height": -2})


def wander(game: Game, ticks, seed=1, start=None, flies=False, each_tick=lambda recording: None):
    """Plays with a mouse that never rests. Gives the recording, and the feet at every tick."""
    dice, recording, feet = random.Random(seed), Recording(game, start), [game.feet]
    move, yaw, pitch, jump, run = (0.0, 1.0), 0.0, 0.0, False, False
    for _ in range(ticks):
        if dice.random() < 0.02:
            move, jump, run = (dice.choice((-1.0, 0.0, 1.0)), 1.0), dice.random() < 0.3, dice.random() < 0.5
            recording.no_clip = flies and dice.random() < 0.2
        yaw, pitch = yaw + dice.gauss(0, 3), min(max(pitch + dice.gauss(0, 1), -60), 60)
        recording.step(Controls(move, yaw, pitch, jump, run))
        feet.append(game.feet)
        each_tick(recording)
    return recording, feet
