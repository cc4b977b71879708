"""A tick of the pawn against one of Rapier's character controller, in the same maze with the same inputs.

    python benchmarks/pawn_tick.py        (needs the `bench` extra)

Only play is timed: building either world, and loading the core, are not.
"""

import math
import sys
import time
from dataclasses import dataclass

import numpy as np
import rapier3d

from leveleditor import Box, Level, Marker
from leveleditor.core.records import INPUT
from leveleditor.play.game import Game
from leveleditor.play.inputs import TICK, Controls

WALLS = 10_000
TICKS = 100_000
TARGET = 25
CELLS, CELL, WALL_HEIGHT, WALL_THICKNESS = 120, 2.0, 2.5, 0.2
TICKS_AN_INPUT = 50
ROUNDS = 3
# Rapier's character keeps this gap to what it touches, and needs this much tread to step onto.
RAPIER_OFFSET, RAPIER_TREAD = 0.01, 0.1


@dataclass(frozen=True)
class Timing:
    seconds: float
    metres: float


def maze(rng: np.random.Generator) -> Level:
    """Four outer walls, and the rest on random edges of the cells."""
    side = CELLS * CELL
    places = [(0, side / 2, side), (0, -side / 2, side), (90, side / 2, side), (90, -side / 2, side)]
    walls = [wall(yaw, across, 0, length) for yaw, across, length in places]
    edges = [(yaw, line, cell) for yaw in (0, 90) for line in range(1, CELLS) for cell in range(CELLS)]
    for index in rng.choice(len(edges), WALLS - len(walls), replace=False):
        yaw, line, cell = edges[index]
        walls.append(wall(yaw, line * CELL - side / 2, (cell + 0.5) * CELL - side / 2, CELL))
    floor = Box(position=(0, -0.5, 0), size=(side, 1, side))
    return Level(objects=[floor, *walls, Marker(position=(CELL / 2, 0.02, CELL / 2))])


def wall(yaw: float, across: float, along: float, length: float) -> Box:
    if yaw == 0:
        return Box(position=(along, WALL_HEIGHT / 2, across), size=(length, WALL_HEIGHT, WALL_THICKNESS))
    return Box(position=(across, WALL_HEIGHT / 2, along), size=(WALL_THICKNESS, WALL_HEIGHT, length))


def wander(rng: np.random.Generator) -> list[Controls]:
    """Always on the move, running half the time, with a jump now and then."""
    yaws = np.cumsum(rng.uniform(-90, 90, TICKS // TICKS_AN_INPUT)).tolist()
    return [Controls((0, 1), yaw, jump=rng.random() < 0.1, run=rng.random() < 0.5) for yaw in yaws]


def travelled(feet: np.ndarray) -> float:
    return float(np.linalg.norm(np.diff(feet[:, ::2], axis=0), axis=1).sum())


def time_batch(game: Game, script: list[Controls]) -> Timing:
    """Plays as `simulate` does."""
    game.restart()
    feet, on_ground = np.empty((TICKS, 3)), np.empty(TICKS, bool)
    began = time.perf_counter()
    inputs = np.array([(TICKS_AN_INPUT, *held.row()[1:]) for held in script], INPUT)
    played = game.play(inputs, feet, on_ground)
    seconds = time.perf_counter() - began
    assert played == TICKS
    return Timing(seconds, travelled(feet))


def time_single_steps(game: Game, script: list[Controls]) -> Timing:
    """Plays as the window does, with one call from Python a tick."""
    game.restart()
    feet = []
    began = time.perf_counter()
    for held in script:
        for _ in range(TICKS_AN_INPUT):
            game.step(held)
            feet.append(game.feet)
    return Timing(time.perf_counter() - began, travelled(np.array(feet)))


def time_rapier(level: Level, script: list[Controls]) -> Timing:
    """Only the time inside `move_shape` counts. The world is never stepped, since nothing in it moves."""
    pawn, world = level.pawn, rapier3d.PhysicsWorld()
    for item in level.objects:
        if isinstance(item, Box):
            world.add_collider(rapier3d.Collider.cuboid(*(np.array(item.size) / 2)).translation(item.position))
        else:
            x, y, z = item.position
    world.update_query_pipeline()
    absolute = rapier3d.CharacterLength.absolute
    controller = rapier3d.KinematicCharacterController(
        offset=absolute(RAPIER_OFFSET),
        autostep=rapier3d.CharacterAutostep(absolute(pawn.step_height), absolute(RAPIER_TREAD), False),
        snap_to_ground=absolute(pawn.step_height),
        max_slope_climb_angle=math.radians(pawn.max_slope),
        min_slope_slide_angle=math.radians(pawn.max_slope),
    )
    body = rapier3d.SharedShape.capsule_y(pawn.height / 2 - pawn.radius, pawn.radius)
    scene = TICK, world.rigid_bodies, world.colliders, world.query_pipeline, body
    seconds, climb, grounded, jump_held, feet = 0.0, 0.0, False, False, []
    for held in script:
        stride = (pawn.run_speed if held.run else pawn.walk_speed) * TICK
        dx, dz = -math.sin(math.radians(held.yaw)) * stride, -math.cos(math.radians(held.yaw)) * stride
        if held.jump and grounded and not jump_held:
            climb = math.sqrt(2 * pawn.gravity * pawn.jump_height)
        jump_held = held.jump
        for _ in range(TICKS_AN_INPUT):
            climb -= pawn.gravity * TICK
            place, wanted = rapier3d.Isometry3.from_translation(x, y + pawn.height / 2, z), (dx, climb * TICK, dz)
            began = time.perf_counter()
            moved = controller.move_shape(*scene, place, wanted)
            seconds += time.perf_counter() - began
            shift, grounded = moved.translation, moved.grounded
            x, y, z = x + shift.x, y + shift.y, z + shift.z
            if grounded:
                climb = max(climb, 0.0)
            feet.append((x, y, z))
    assert y > -RAPIER_OFFSET, "Rapier's character fell out of the maze, so its time means nothing"
    return Timing(seconds, travelled(np.array(feet)))


def main() -> int:
    rng = np.random.default_rng(1)
    level, script = maze(rng), wander(rng)
    game = Game(level)
    rounds = [
        (time_batch(game, script), time_single_steps(game, script), time_rapier(level, script)) for _ in range(ROUNDS)
    ]
    ours, single, rapier = (min(timings, key=lambda timing: timing.seconds) for timings in zip(*rounds, strict=True))
    print(f"{WALLS:,} walls, the mean of {TICKS:,} ticks, the best of {ROUNDS} rounds")
    for name, timing in (("pawn", ours), ("pawn, a Python call a tick", single), ("rapier3d", rapier)):
        print(f"{name:28}{timing.seconds / TICKS * 1e6:8.2f} µs a tick{timing.metres:8.0f} m travelled")
    ratio = rapier.seconds / ours.seconds
    print(f"ratio {ratio:.1f}, target {TARGET}")
    return int(ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())
