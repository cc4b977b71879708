"""How signals look, in play, in a replay and in the editor's preview, and how a locked finish looks in play."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.marks import Fill, Lines, fan
from leveleditor.editing.overlays import Overlay
from leveleditor.geometry.arrays import AXES, UP, Floats
from leveleditor.geometry.outlines import circle, outlines, polyline
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.presets import key_color, signal_color
from leveleditor.model.roles import ROLES
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import NOT, LevelObject
from leveleditor.model.wiring import is_present

# A timer's ring is drawn in this many pieces, and loses them one by one.
_PIECES = 32
# More objects than this get no outline, which keeps a flip within one frame.
_MAX_OUTLINED = 500
_LIT = "#ffffff"
# A locked finish stands behind this many bars, each this many metres thick.
_BARS, _BAR_THICKNESS = 11, 0.05


class Shown(NamedTuple):
    absent: frozenset[str] = frozenset()
    overlays: tuple[Overlay, ...] = ()


class SignalDisplay:
    """Gives the same values for as long as nothing changes, so that views keep what they have made of them."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._state: tuple[object, ...] = ()
        self._timer_state: tuple[object, ...] = ()
        self._shown, self._rings, self._switches = Shown(), tuple[Overlay, ...](), list[LevelObject]()
        document.changed.connect(lambda _: self._forget())

    def _forget(self) -> None:
        self._state = self._timer_state = ()

    def at(self, signals: frozenset[str], timers: Mapping[str, float], changed: frozenset[str] = frozenset()) -> Shown:
        """`timers` has the seconds that are left. What depends on a `changed` signal is marked, through walls too."""
        pawn = self._document.pawn
        if self._state != (signals, changed):
            self._state, self._timer_state = (signals, changed), ()
            objects = self._document.get(sorted(self._document.dynamic))
            self._switches = [item for item in objects if item.role == "switch" and is_present(item, signals)]
            absent = [item for item in objects if not is_present(item, signals)]
            flipped = [item for item in objects if item.when and changed.intersection(item.signal_names)]
            faint, bright = tuple(absent_outlines(absent, pawn)), tuple(changed_outlines(flipped, pawn))
            overlays = [Overlay(faint)] * bool(faint) + [Overlay(bright, through_walls=True)] * bool(bright)
            self._shown = Shown(frozenset(item.id for item in absent), tuple(overlays))
        lit = [(item, _pieces_left(item, timers)) for item in self._switches if item.signal in signals][:_MAX_OUTLINED]
        if self._timer_state != (state := tuple(pieces for _, pieces in lit)) or not self._timer_state:
            marks = tuple(mark for item, pieces in lit for mark in lamp(item, pawn, pieces))
            self._timer_state, self._rings = state, (Overlay(marks),) * bool(marks)
        return self._shown._replace(overlays=self._shown.overlays + self._rings)


def absent_outlines(objects: Sequence[LevelObject], pawn: Pawn) -> list[Lines]:
    return _outlines([item for item in objects if item.blocks], pawn, "70", 1.5, dashed=True)


def changed_outlines(objects: Sequence[LevelObject], pawn: Pawn) -> list[Lines]:
    return _outlines(objects, pawn, "", 3, dashed=False)


def _outlines(objects: Sequence[LevelObject], pawn: Pawn, alpha: str, width: float, dashed: bool) -> list[Lines]:
    still = [item for item in objects if not item.motion][:_MAX_OUTLINED]
    colors = (signal_color(item.when[0].removeprefix(NOT)) + alpha for item in still)
    return [
        Lines(outlines(volumes_of([item], pawn))[0], color, width, dashed)
        for item, color in zip(still, colors, strict=True)
    ]


def lamp(switch: LevelObject, pawn: Pawn, pieces: int = _PIECES) -> list[Fill | Lines]:
    """A lit disc on top of a switch whose signal is on, in a ring. The disc shows how much of its time is left."""
    if switch.motion:
        return []
    low, high = (corner[0] for corner in volumes_of([switch], pawn, colliders=False).owner_bounds())
    top, radius = np.where(UP > 0, high + 0.01, (low + high) / 2), min(max((high - low)[::2].min() / 2, 0.15), 0.6)

    def ring(share: float) -> Floats:
        return circle(top, AXES[0] * radius * share, AXES[2] * radius * share, _PIECES)

    disc = fan(np.vstack([top, ring(0.75)[: pieces + 1]]))
    return [Fill(disc, _LIT + "e0"), Lines(polyline(ring(1.15)), signal_color(switch.signal), 4)]


def bars(finish: LevelObject, pawn: Pawn) -> list[Fill]:
    """A cage for a finish that needs keys or coins, in their colours. From afar, it would otherwise seem open."""
    colors = [*map(key_color, finish.key_names), *[ROLES["coin"].color] * bool(finish.coins)]
    if finish.motion or not colors:
        return []
    low, high = (corner[0] for corner in volumes_of([finish], pawn, colliders=False).owner_bounds())
    radii, height = (high - low) / 2 + 2 * _BAR_THICKNESS, UP * (high - low)
    feet = circle((low + high - height) / 2, AXES[0] * radii, AXES[2] * radii, _BARS)[:_BARS]
    # A bar is two crossed strips, so that it shows from every side.
    sides = AXES[::2] * _BAR_THICKNESS / 2
    bar = np.concatenate([fan(np.array([-side, side, side + height, height - side])) for side in sides])
    return [Fill(bar + foot, color) for foot, color in zip(feet, cycle(colors))]


def _pieces_left(switch: LevelObject, timers: Mapping[str, float]) -> int:
    if not switch.seconds or switch.signal not in timers:
        return _PIECES
    return min(max(math.ceil(timers[switch.signal] / switch.seconds * _PIECES), 1), _PIECES)
