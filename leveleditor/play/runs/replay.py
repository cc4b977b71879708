"""Plays a run's inputs again, on the level that it was played on or on a later one."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cache
from operator import attrgetter
from pathlib import PureWindowsPath
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import force_setattr

from leveleditor.geometry.arrays import Floats, Ints, as_vec3, norm
from leveleditor.geometry.start import Start
from leveleditor.model.fields import fields_of as declared_fields
from leveleditor.model.level import Level
from leveleditor.model.settings import Environment
from leveleditor.model.shapes import SHAPES, LevelObject, Marker, dimension_fields
from leveleditor.play.game import Game
from leveleditor.play.inputs import Controls, held_of, steps_of
from leveleditor.play.runs.recording import Log
from leveleditor.play.runs.run import PHYSICS_REVISION, PLATFORM, Divergence, Origin, Replay, Run, Score

# In metres. It is well over the trail's rounding, and under anything that a player would notice.
_DIVERGENCE_DISTANCE = 0.01
_TICKS_PER_BATCH = 2048


def origin_of(level: Level, time: str = "") -> Origin:
    return Origin(
        level=level.name, fingerprint=fingerprint(level), platform=PLATFORM, physics=PHYSICS_REVISION, time=time
    )


def record(level: Level, inputs: Iterable[Mapping[str, Any]]) -> Run:
    """Returns the run that these inputs make. The same level and inputs always give the same run."""
    return replace(replay(level, Run(held_of(inputs))).run, origin=origin_of(level))


def replay(level: Level, run: Run, game: Game | None = None) -> Replay:
    """Plays a run again. Many runs can share the cost of one `game`, which must be of this level and its own start."""
    if run.start is not None or game is None:
        game = Game(level, Start(run.start.position, run.start.yaw) if run.start else None)
    game.restart()
    player = _Replayer(game, run)
    player.play_all()
    rows = slice(game.ticks + 1)
    feet, log = player.feet[rows], player.log
    pitch = run.inputs["pitch"][player.inputs_at(np.arange(game.ticks + 1) - 1)] if len(run.inputs) else np.zeros(1)
    again = replace(run, trail=log.trail(), deaths=tuple(log.deaths), result=log.result())
    tables = feet, player.on_ground[rows], player.yaw[rows], pitch
    return Replay(again, *tables, player.scores, player.vanished, _first_divergence(run, feet))


def _first_divergence(run: Run, feet: Floats) -> Divergence | None:
    covered = run.trail.ticks <= run.input_ticks
    ticks, recorded = run.trail.ticks[covered], run.trail.feet[covered]
    # A replay that has ended stays where it ended.
    replayed = feet[np.minimum(ticks, len(feet) - 1)]
    for row in np.flatnonzero(norm(replayed - recorded) > _DIVERGENCE_DISTANCE)[:1]:
        return Divergence(int(ticks[row]), as_vec3(recorded[row]), as_vec3(replayed[row]))
    return None


class _Replayer:
    """Plays long stretches in the core, and bisects any in which something happens to find the exact tick."""

    def __init__(self, game: Game, run: Run) -> None:
        self._game, self._run = game, run
        self._ends, self._steps = np.cumsum(run.inputs["ticks"]), steps_of(run.inputs)
        rows = run.input_ticks + 1
        self.feet, self.on_ground, self.yaw = np.empty((rows, 3)), np.zeros(rows, bool), np.empty(rows)
        self.feet[0], self.on_ground[0], self.yaw[0] = game.feet, game.on_ground, game.yaw
        self.log = Log(game)
        self.scores = [Score(0, game.lives, game.coins, game.keys)]
        self.vanished: dict[str, int] = {}

    def inputs_at(self, ticks: Ints) -> Ints:
        """Returns the row of the input that is held after each of these ticks."""
        return np.searchsorted(self._ends, np.maximum(ticks, 0), side="right").clip(max=len(self._ends) - 1)

    def play_all(self) -> None:
        game, switches, end = self._game, self._run.no_clip, self._run.input_ticks
        count = _TICKS_PER_BATCH
        while game.ticks < end and game.outcome == "playing":
            passed = bisect_right(switches, game.ticks)
            most = min([end, *switches[passed : passed + 1]]) - game.ticks
            if passed % 2:
                self._fly(most)
            elif self._play(min(count, most)):
                count = min(2 * count, _TICKS_PER_BATCH)
            else:
                count = min(count, most) // 2

    def _play(self, count: int) -> bool:
        """Plays `count` ticks. If there are several and something happens in one, it undoes them and returns False."""
        game, first = self._game, self._game.ticks + 1
        rows, before, events, falls = slice(first, first + count), game.saved(), game.events, game.is_about_to_fall_out
        steps = self._steps[self.inputs_at(np.arange(first - 1, first - 1 + count))]
        steps["ticks"] = 1
        game.play(steps, self.feet[rows], self.on_ground[rows])
        if game.events != events:
            if count > 1:
                game.restore(before)
                return False
            self.scores.append(Score(game.ticks, game.lives, game.coins, game.keys, game.signals))
            self.vanished |= dict.fromkeys(game.gone - self.vanished.keys(), game.ticks)
        # An input with no yaw keeps the one before.
        given = np.concatenate([self.yaw[first - 1 : first], steps["yaw"]])
        self.yaw[rows] = given[np.maximum.accumulate(np.arange(count + 1) * ~np.isnan(given))[1:]]
        self.yaw[game.ticks] = game.yaw
        self.log.follow(self.feet[rows], self.on_ground[rows], falls)
        return True

    def _fly(self, most: int) -> None:
        """Plays no-clip for as long as the next input is held."""
        game, first = self._game, self._game.ticks + 1
        (row,) = self.inputs_at(np.array([game.ticks]))
        _, right, forward, yaw, pitch, jump, run = self._run.inputs[row].tolist()
        count = min(most, int(self._ends[row]) - game.ticks)
        rows = slice(first, first + count)
        self.feet[rows] = game.fly(
            Controls((right, forward), game.yaw if np.isnan(yaw) else yaw, pitch, jump, run), count
        )
        self.yaw[rows] = game.yaw
        self.log.follow(self.feet[rows], self.on_ground[rows], False)


# The fields are named one by one, so that adding one to the format does not make every run look out of date.
_HASHED_FIELDS = (
    *("role", "position", "rotation", "key", "collider", "motion", "fragile"),
    *("color", "opacity", "gradient", "texture_size", "texture_crop", "effect"),
)
_GETTERS = {kind: (name, attrgetter(*_HASHED_FIELDS, *dimension_fields(kind))) for name, kind in SHAPES.items()}
_mechanism_fields = attrgetter("coins", "signal", "action", "seconds", "target", "launch", "when", "message")
_NO_MECHANISM = _mechanism_fields(Marker())
# Hashing in batches lets other threads run, and avoids a second copy of a large level.
_OBJECTS_PER_BATCH = 2048


def _with_plain_motion(item: LevelObject) -> LevelObject:
    """With only those fields of its motion that version 1 has. The result is fit only for hashing."""
    plain = copy(item)
    force_setattr(plain, "motion", {name: getattr(item.motion, name) for name in ("path", "speed", "mode")})
    return plain


def _building_fields(item: LevelObject) -> tuple[object, ...]:
    return item.holes, item.back and (item.back.color, item.back.texture_size)


def fingerprint(level: Level) -> str:
    """Hashes everything that a player can see or touch. Names, layers and the folders of images are left out."""
    file_name = cache(lambda texture: texture and PureWindowsPath(texture).name)
    # The fields of light count only where they are set, so that a level of version 1 keeps its hash.
    environment = {
        name: value
        for name, field in declared_fields(Environment).items()
        if (value := getattr(level.environment, name)) != field.default or field.since == 1
    }
    digest = hashlib.sha256(msgspec.json.encode((level.pawn, level.rules, environment)))
    for begin in range(0, len(level.objects), _OBJECTS_PER_BATCH):
        rows = []
        for item in level.objects[begin : begin + _OBJECTS_PER_BATCH]:
            shape, fields_of = _GETTERS[type(item)]
            rows.append((shape, file_name(item.texture), fields_of(_with_plain_motion(item) if item.motion else item)))
            # These count only where they are set, so that a level of version 1 keeps its hash.
            if item.holes or item.back:
                rows.append(("building", item.back and file_name(item.back.texture), _building_fields(item)))
            if item.glow or item.text:
                rows.append(("light", None, (item.glow, item.text)))
            if (mechanism := _mechanism_fields(item)) != _NO_MECHANISM:
                rows.append(("mechanism", None, mechanism))
            if item.motion and (item.motion.pause or item.motion.phase):
                rows.append(("timing", None, (item.motion.pause, item.motion.phase)))
        # A whole number may be held as 1 or as 1.0.
        digest.update(msgspec.json.encode(rows).replace(b".0,", b","))
    return digest.hexdigest()[:16]
