"""The facts that a route can depend on, as bits of one integer, and what each edge of a nav graph does to them.

A fact is a key that is held, a signal that is on, or a coin that has been taken.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import reduce
from itertools import takewhile
from operator import itemgetter, or_
from typing import NamedTuple

import numpy as np

from leveleditor.analysis.graph.nav_graph import Keys, NavGraph
from leveleditor.analysis.graph.static_world import Condition, Lock
from leveleditor.core.records import NONE, READ
from leveleditor.geometry.arrays import Ints
from leveleditor.model.shapes import NOT, LevelObject

# An edge's script lists its events in order: (True, a term that must hold) or (False, an actor that it touches).
Script = tuple[tuple[bool, int], ...]


class Test(NamedTuple):
    """It holds if all the facts `on` do, none of those `off` does, and enough coins are taken."""

    on: int = 0
    off: int = 0
    coins: int = 0


class Effect(NamedTuple):
    """What playing an edge leaves."""

    facts: int
    # Each signal whose timer it starts, with the seconds; or with 0, if it stops that signal's timer.
    timers: tuple[tuple[int, float], ...] = ()
    checkpoint: int = NONE
    finishes: bool = False
    # The switches that it acts on.
    switches: tuple[int, ...] = ()


def bits_in(facts: int) -> Iterator[int]:
    while facts:
        yield (lowest := facts & -facts)
        facts ^= lowest


def _split(script: Script) -> tuple[int, int, Script]:
    """Returns the terms before the first touch, as a mask of bits and their values, and the rest of the script."""
    terms = [term for _, term in takewhile(itemgetter(0), script)]
    return (
        sum(1 << max(term, ~term) for term in terms),
        sum(1 << term for term in terms if term >= 0),
        script[len(terms) :],
    )


class Facts:
    """`keys` and `signals` map names to bits, and `coins` actors. Facts that nothing depends on are left out.

    The `monotone` facts are never lost and never hurt. The `passable` ones among them may be gained unnoticed.
    A touch of an actor in `without` does nothing.
    """

    def __init__(self, graph: NavGraph, *, with_checkpoints: bool = False, without: Container[int] = ()) -> None:
        self._graph, actors, table = graph, graph.actors, graph.survey.compiled.actors.table
        used = graph.survey.compiled.actors.used_signals
        self.most_coins = int(table["coins"].max(initial=0))
        numbers = (1 << number for number in range(len(graph.all_keys) + len(used) + len(actors)))
        self.keys = dict(zip(sorted(graph.all_keys), numbers, strict=False))
        self.signals = dict(zip(sorted(used), numbers, strict=False))
        self.coins = dict(zip((row for row, _ in graph.with_role("coin") if self.most_coins), numbers, strict=False))
        self.coin_mask, self.signal_mask = sum(self.coins.values()), sum(self.signals.values())
        self.tests = {bit: self._test_of(variable) for variable, bit in graph.variables.items()}
        self._is_lock = {bit: isinstance(variable, Lock) for variable, bit in graph.variables.items()}
        switches = {row: item for row, item in graph.with_role("switch") if item.signal in used}
        self.timed = sum({self.signals[item.signal] for item in switches.values() if item.seconds})
        self.passable = sum(self.keys.values()) | self.coin_mask
        for bit in graph.floor_bits.intersection(self.tests):  # A door that is stood on is missed once it opens.
            self.passable &= ~(self.tests[bit].on | self.coin_mask * bool(self.tests[bit].coins))
        self.monotone = self.passable | self._latches(switches.values())

        rows = [
            *switches,
            *self.coins,
            *(row for row, _ in graph.with_role("finish", *["checkpoint"] * with_checkpoints)),
        ]
        rows += [row for row, item in graph.with_role("key") if item.key_names[0] in self.keys]
        self._presence = {row: self._test_of(Condition(frozenset(actors[row].when))) for row in rows}
        self._finish_locks = {
            row: self._test_of(Lock(frozenset(item.key_names), int(table["coins"][row])))
            for row, item in graph.with_role("finish")
        }
        scripts, self.edges = self._scripts([row for row in rows if row not in without])
        self._split = list(map(_split, scripts))

    def _test_of(self, variable: Lock | Condition) -> Test:
        if isinstance(variable, Lock):
            return Test(sum(self.keys[name] for name in variable.keys), 0, variable.coins)
        on, off = ({term for term in variable.terms if term.startswith(NOT) == is_off} for is_off in (False, True))
        return Test(sum(self.signals[name] for name in on), sum(self.signals[term.removeprefix(NOT)] for term in off))

    def _latches(self, switches: Iterable[LevelObject]) -> int:
        """Returns the signals that only ever come on, and then only take obstacles away or bring things to pick up."""
        found = self.signal_mask
        for item in switches:
            found &= ~(self.signals[item.signal] * (item.action != "on" or bool(item.seconds)))
        for item in (each for each in self._graph.actors if each.when):
            test = self._test_of(condition := Condition(frozenset(item.when)))
            if item.role in ("key", "coin", "finish", "checkpoint"):
                found &= ~test.off
            elif (item.blocks or item.role == "hazard") and self._graph.variables[
                condition
            ] not in self._graph.floor_bits:
                found &= ~test.on
            elif item.role != "decor":
                found &= ~(test.on | test.off)
        return found

    def _scripts(self, actors: list[int]) -> tuple[list[Script], list[Ints]]:
        """Returns each distinct script, and the edges that have it. A script is known by its number in these lists."""
        graph = self._graph
        touches = graph.touches
        # An edge that a shut door has held back also serves when that is open, since the pawn can stop anywhere.
        idle = [~bit for bit, is_lock in self._is_lock.items() if is_lock and bit not in graph.floor_bits]
        is_term = touches["kind"] == READ
        matters = np.where(is_term, ~np.isin(touches["subject"], idle), np.isin(touches["subject"], actors))
        for actor, edges in graph.missed.items():
            matters &= is_term | (touches["subject"] != actor) | ~np.isin(touches["edge"], edges)
        events: defaultdict[int, list[tuple[bool, int]]] = defaultdict(list)
        for edge, subject, kind in touches[matters].tolist():
            events[edge].append((kind == READ, subject))
        by_script: defaultdict[Script, list[int]] = defaultdict(list)
        for edge, script in events.items():
            by_script[tuple(script)].append(edge)
        graph.budget.spend(2 * int(matters.sum()), "Planning a route")
        return list(by_script), [np.array(edges) for edges in by_script.values()]

    def passes(self, test: Test, facts: int) -> bool:
        on, off, coins = test
        return facts & on == on and not facts & off and (not coins or (facts & self.coin_mask).bit_count() >= coins)

    def holds(self, term: int, facts: int) -> bool:
        bit = max(term, ~term)
        return (self.passes(self.tests[bit], facts) == self._is_lock[bit]) == (term >= 0)

    def effects(self, facts: int) -> tuple[list[int], list[tuple[int, Effect]]]:
        """Returns the numbers of the scripts that cannot be played, and the effects of those that touch anything."""
        bits = sum(1 << bit for bit in self.tests if self.holds(bit, facts))
        impossible, effects = [], []
        for number, (mask, wanted, rest) in enumerate(self._split):
            if bits & mask != wanted:
                impossible.append(number)
            elif rest and (effect := self._effect_of(rest, facts)):
                effects.append((number, effect))
            elif rest:
                impossible.append(number)
        return impossible, effects

    def _effect_of(self, script: Script, facts: int) -> Effect | None:
        effect = Effect(facts)
        for is_term, subject in script:
            if is_term and not self.holds(subject, effect.facts):
                return None
            if not is_term and self.passes(self._presence[subject], effect.facts):
                effect = self._touched(effect, subject)
                if effect.finishes:
                    break
        return effect

    def _touched(self, effect: Effect, row: int) -> Effect:
        item, facts = self._graph.actors[row], effect.facts
        if item.role == "finish":
            return effect._replace(finishes=self.passes(self._finish_locks[row], facts))
        if item.role == "checkpoint":
            return effect._replace(checkpoint=row)
        if item.role == "key":
            return effect._replace(facts=facts | self.keys[item.key_names[0]])
        if item.role == "coin":
            is_wanted = (facts & self.coin_mask).bit_count() < self.most_coins
            return effect._replace(facts=facts | self.coins[row] * is_wanted)
        bit = self.signals[item.signal]
        after = {"on": facts | bit, "off": facts & ~bit, "toggle": facts ^ bit}[item.action]
        timers = (*effect.timers, (bit, item.seconds or 0.0)) if bit & self.timed else effect.timers
        return Effect(after, timers, effect.checkpoint, False, (*effect.switches, row))

    def hiding(self, actors: Iterable[int]) -> int:
        """Returns the signals that must be off for these actors to be there."""
        return reduce(or_, (self._presence[row].off for row in actors if row in self._presence), 0)

    def keys_in(self, facts: int) -> Keys:
        return frozenset(name for name, bit in self.keys.items() if facts & bit)

    def signals_in(self, facts: int) -> frozenset[str]:
        return frozenset(name for name, bit in self.signals.items() if facts & bit)

    def game_bits(self) -> dict[int, int]:
        """Returns the number of each fact's bit in a real game."""
        actors = self._graph.survey.compiled.actors
        found = {bit: actors.key_bits[name] for name, bit in self.keys.items()}
        found |= {bit: actors.signal_bits[name] for name, bit in self.signals.items()}
        return found | {bit: int(actors.table["gone_bit"][row]) for row, bit in self.coins.items()}
