"""The table of a level's actors, and the layout of the bits that record what has become of them."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from leveleditor.core import records
from leveleditor.core.records import ACTOR, NONE, STOP, TICKS_PER_SECOND, Bits
from leveleditor.geometry.arrays import stacked
from leveleditor.geometry.motion import Motions
from leveleditor.geometry.start import arrival_points
from leveleditor.model.roles import ROLES
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import NOT, LevelObject, Marker, Motion
from leveleditor.model.wiring import TARGET_ROLES, coins_needed

# The kernels know a role by the constant of its name in capitals.
ROLE_CODES = {name: code for name in ROLES if (code := getattr(records, name.upper(), None)) is not None}
_ACTIONS = {"on": records.ON, "off": records.OFF, "toggle": records.TOGGLE}
# These act when a touch begins, so each has a word for when it was last touched.
_REMEMBERING_ROLES = (records.SWITCH, records.TELEPORTER, records.SPRING)
_WORD = np.dtype("<u4")


def is_actor(item: LevelObject) -> bool:
    return ROLES[item.role].acts or bool(item.message) or (item.blocks and not item.is_fixed_solid)


class Actors:
    """`table`, `stops` and `terms` are for the kernels. The bits are `key_names`, `signal_names` and `vanishing`."""

    def __init__(self, objects: Sequence[LevelObject], pawn: Pawn) -> None:
        self.objects = objects
        self.table = table = np.zeros(len(objects), ACTOR)
        table["position"] = stacked([item.position for item in objects], 3)
        table["yaw"] = [item.rotation[1] for item in objects]
        table["role"] = [ROLE_CODES.get(item.role, records.INERT) for item in objects]
        table["marker"] = [type(item) is Marker for item in objects]
        table["has_message"] = [bool(item.message) for item in objects]
        for field in ("gone_bit", "word", "signal", "target", "frame"):
            table[field] = NONE
        self.coin_count = int((table["role"] == records.COIN).sum())
        self._number_bits()
        self._add_mechanisms(pawn)
        self._add_motions()

    def _number_bits(self) -> None:
        objects, table = self.objects, self.table
        self.key_names = sorted({name for item in objects for name in item.key_names})
        self.signal_names = sorted(
            {name for item in objects if item.when or item.role == "switch" for name in item.signal_names}
        )
        # These are the signals that some object depends on.
        self.used_signals = {term.removeprefix(NOT) for item in objects for term in item.when}
        self.key_bits = {name: bit for bit, name in enumerate(self.key_names)}
        self.signal_bits = {name: bit for bit, name in enumerate(self.signal_names, len(self.key_names))}
        terms = [[*map(self._term, item.when), *map(self.key_bits.get, item.key_names)] for item in objects]
        self.terms = np.fromiter(chain.from_iterable(terms), np.int32)
        table["end_key"] = np.cumsum(counts := list(map(len, terms)))
        table["first_when"] = table["end_key"] - counts
        table["first_key"] = table["first_when"] + [len(item.when) for item in objects]

        rows = [row for row, item in enumerate(objects) if _can_vanish(item)]
        first = len(self.key_names) + len(self.signal_names)
        self.vanishing = [objects[row].id for row in rows]
        table["gone_bit"][rows] = first + np.arange(len(rows))
        self.first_word = math.ceil((first + len(rows)) / 8)
        remembering = np.flatnonzero(np.isin(table["role"], _REMEMBERING_ROLES))
        table["word"][remembering] = len(self.signal_names) + np.arange(len(remembering))
        self.byte_count = self.first_word + _WORD.itemsize * (len(self.signal_names) + len(remembering))

    def _term(self, term: str) -> int:
        bit = self.signal_bits[term.removeprefix(NOT)]
        return ~bit if term.startswith(NOT) else bit

    def _add_mechanisms(self, pawn: Pawn) -> None:
        objects, table = self.objects, self.table
        targets = {item.id: row for row, item in enumerate(objects) if item.role in TARGET_ROLES}
        table["position"][list(targets.values())] = arrival_points([objects[row] for row in targets.values()], pawn)
        for row, item in enumerate(objects):
            if item.coins is not None:
                table["coins"][row] = coins_needed(item, self.coin_count)
            if item.role == "switch":
                table["signal"][row] = self.signal_bits[item.signal] - len(self.key_names)
                table["action"][row] = _ACTIONS[item.action]
                table["timer_ticks"][row] = round((item.seconds or 0) * TICKS_PER_SECOND)
            elif item.role == "teleporter" and item.target != item.id:
                table["target"][row] = targets.get(item.target, NONE)
            elif item.role == "spring":
                table["launch_speed"][row] = math.sqrt(2 * pawn.gravity * item.launch)

    def _add_motions(self) -> None:
        objects, table = self.objects, self.table
        self.motions = motions = Motions([item.motion for item in objects])
        table["first_stop"], table["end_stop"] = motions.first_stop, motions.end_stop
        table["speed"], table["cycle"], table["start"] = motions.speed, motions.cycle, motions.start
        self.stops = np.zeros(len(motions.offsets), STOP)
        self.stops["offset"], self.stops["travelled"] = motions.offsets, motions.travelled
        frames: dict[Motion | None, int] = {}
        for row in np.flatnonzero(motions.cycle).tolist():
            if objects[row].blocks or table["role"][row] in _REMEMBERING_ROLES:
                table["frame"][row] = frames.setdefault(objects[row].motion, row)

    def names_in(self, bits: Bits) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
        """Returns the keys that are held, the signals that are on, and the ids of what has vanished."""
        flags = iter(np.unpackbits(bits[: self.first_word], bitorder="little").tolist())
        keys, signals, gone = (
            frozenset(name for name, is_set in zip(names, flags, strict=False) if is_set)
            for names in (self.key_names, self.signal_names, self.vanishing)
        )
        return keys, signals, gone

    def set_lapse(self, bits: Bits, signal: str, tick: int) -> None:
        first = self.first_word + _WORD.itemsize * self.signal_names.index(signal)
        bits[first : first + _WORD.itemsize] = np.array([tick], _WORD).view(np.uint8)

    def lapses_in(self, bits: Bits) -> dict[str, int]:
        """Returns the tick at which each running timer ends."""
        words = np.frombuffer(bits.tobytes(), _WORD, len(self.signal_names), self.first_word).tolist()
        return {name: tick for name, tick in zip(self.signal_names, words, strict=True) if tick}


def _can_vanish(item: LevelObject) -> bool:
    spec = ROLES[item.role]
    return spec.vanishes or (spec.may_be_fragile and item.fragile)
