"""Measures how far a player may be off at each jump and timer of a route, by playing it again with errors."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from leveleditor.analysis.findings import EASY_MARGIN, Margin
from leveleditor.analysis.graph.budget import UNLIMITED_TICKS, Budget
from leveleditor.analysis.route.bot import Bot, Snapshot
from leveleditor.core.records import NONE, TICK, Records
from leveleditor.core.survey_records import LAUNCHED
from leveleditor.geometry.arrays import UP, Floats, as_vec3, norm, unit
from leveleditor.play.world import CompiledLevel

# In ticks: the most that a jump is tried early or late, and the errors among which one that works is first sought.
_MAX_ERROR = round(EASY_MARGIN / TICK)
_FIRST_ERRORS = (0, -4, -8, 4, -14)
# In ticks at top speed. The longest run-up for which there is room is taken.
_RUN_UPS = (35, 16, 7, 0)
# In ticks. Where something moves, a player may also set off this much later or sooner than the route does.
_DELAYS = (0, 25, -25, 60)
# A jump is tried off its line in steps of this many metres, up to this many steps.
_SIDE_STEP, _MAX_SIDE_STEPS = 0.1, 10
# In ticks: how often the timers are looked at, and how long after its end one can still make a difference.
_TIMER_STEP, _AFTER_LAPSE = 4, 30
# In metres. A pawn that is this near to the route has kept to it.
_ON_ROUTE = 0.05


def margins_of(compiled: CompiledLevel, log: Records) -> tuple[Margin, ...]:
    """`log` has an `INPUT` for each tick of a route. The work goes with its length, so it needs no budget."""
    has_timers = bool(compiled.actors.table["timer_ticks"].any())
    if not (has_timers or log["jump"].any()):
        return ()
    bot = Bot(compiled, Budget(UNLIMITED_TICKS))
    found = [*_jump_margins(bot, log), *(_timer_margins(bot, log) if has_timers else ())]
    return tuple(sorted(found, key=lambda each: each.seconds))


def _farthest(works: Callable[[int], bool], good: int, limit: int) -> int:
    """Returns the last number that works, from one that does towards a limit, by binary search."""
    if good == limit or works(limit):
        return limit
    while abs(limit - good) > 1:
        middle = (good + limit) // 2
        good, limit = (middle, limit) if works(middle) else (good, middle)
    return good


def _window(works: Callable[[int], bool]) -> tuple[int, int] | None:
    """Returns the first and the last error of timing, in ticks, with which a jump works."""
    if (good := next(filter(works, _FIRST_ERRORS), None)) is None:
        return None
    last = _farthest(works, good, good + _MAX_ERROR // 2)
    return _farthest(works, good, last - _MAX_ERROR), last


def _jump_margins(bot: Bot, log: Records) -> Iterator[Margin]:
    start, feet, on_ground = bot.at(), np.zeros((len(log), 3)), np.zeros(len(log), bool)
    bot.compiled.simulator.play(start.states.copy(), start.bits.copy(), log.copy(), feet, on_ground)
    presses = np.flatnonzero(log["jump"][1:] & ~log["jump"][:-1] & on_ground[:-1] & ~on_ground[1:]) + 1
    landings = np.append(np.flatnonzero(on_ground), len(log) - 1)
    for before, tick in pairwise([0, *presses.tolist()]):
        first, end = max(tick - _MAX_ERROR, before + (before > 0)), int(landings[np.searchsorted(landings, tick)]) + 1
        start = bot.play_inputs(start, log[start.ticks : first])
        yield _Jump(bot, start, log[first:end], tick - first, feet[tick - 1 : end]).margin()


class _Jump:
    """`inputs` lead from the snapshot `start` to the landing, and the one numbered `press` jumps."""

    def __init__(self, bot: Bot, start: Snapshot, inputs: Records, press: int, flight: Floats) -> None:
        self._bot, self._start, self._inputs, self._press = bot, start, inputs, press
        self._pawn = pawn = bot.compiled.level.pawn
        self._stride = max(pawn.walk_speed, pawn.run_speed, 1e-9) * TICK
        self._takeoff = bot.play_inputs(start, inputs[:press])
        self._landed = bot.play_inputs(self._takeoff, inputs[press:])
        self._is_launched = _launch_count(self._landed) != _launch_count(self._takeoff)
        if self._is_launched:
            # The jump is for a spring or a teleporter, and ends where that acts.
            count = _farthest(
                lambda count: (
                    _launch_count(bot.play_inputs(self._takeoff, inputs[press:][:count]))
                    == _launch_count(self._takeoff)
                ),
                0,
                len(inputs) - press,
            )
            flight = flight[: count + 1]
        self._flight = flight
        self._frame = NONE if self._is_launched or self._landed.is_finished else int(self._landed.states["carrier"][0])
        self._end = flight[-1] if self._frame == NONE else bot.feet_in(self._landed, self._frame)
        # A bent jump heads first for the point of its flight that is farthest from the straight line.
        line = np.linspace(flight[0], flight[-1], len(flight))[:, ::2]
        apart = norm(flight[:, None, ::2] - line).min(axis=1)
        self._bend = flight[apart.argmax()] if apart.max() > pawn.radius and self._frame == NONE else None
        self._heading = unit(((flight[-1] if self._bend is None else self._bend) - flight[0]) * (1 - UP))

    def margin(self) -> Margin:
        """Takes the best of several players: one who runs up and steers, and one who copies the route's inputs."""
        delays = _DELAYS if self._bot.compiled.actors.table["cycle"].any() else _DELAYS[:1]
        first, last = _window(partial(self._steers, self._run_up(0, 0))) or (0, -1)
        best_delay = 0
        for delay in (*delays[1:], None):
            if last - first < _MAX_ERROR // 2:
                found = _window(self._copies if delay is None else partial(self._steers, self._run_up(delay, 0)))
                if found and found[1] - found[0] > last - first:
                    (first, last), best_delay = found, delay or 0
        left, right = (
            _farthest(lambda steps: self._steers(self._run_up(best_delay, steps), (first + last) // 2), 0, limit)
            for limit in (-_MAX_SIDE_STEPS, _MAX_SIDE_STEPS)
        )
        ticks = min(max(last - first + 1, 1), _MAX_ERROR)
        late = min(max(last, 0), ticks)
        seconds, before, after = (round(each * TICK, 2) for each in (ticks, ticks - late, late))
        start, end = (as_vec3(self._flight[row].round(3)) for row in (0, -1))
        return Margin("jump", seconds, before, after, round((right - left) * _SIDE_STEP / 2, 2), start, end)

    def _run_up(self, delay: int, side_steps: int) -> tuple[Snapshot, int, Floats] | None:
        """Returns the pawn at the start of a run-up, the tick at which it passes the take-off, and its way aside."""
        bot, frame = self._bot, int(self._takeoff.states["carrier"][0])
        still, aside = self._takeoff.altered(velocity=0), np.cross(self._heading, UP) * side_steps * _SIDE_STEP
        takeoff = bot.feet_in(still, frame) + aside
        for length in _RUN_UPS:
            there = bot.go(still, takeoff - self._heading * length * self._stride, frame)
            own = bot.feet_in(there, frame)
            is_beside = abs(np.cross(self._heading, own - takeoff)[1]) < _SIDE_STEP / 2
            if there.is_alive and is_beside and not (there.left_ground or there.is_finished):
                # Getting to top speed loses a few ticks.
                ticks = round(float(norm((own - takeoff)[::2])) / self._stride) + 3 * (length > 0)
                begun = Snapshot(there.states, still.bits).altered(ticks=max(still.ticks - ticks + delay, 1))
                return begun.altered(feet=own + begun.feet - bot.feet_in(begun, frame)), ticks, aside
        return None

    def _steers(self, run_up: tuple[Snapshot, int, Floats] | None, error: int) -> bool:
        if run_up is None:
            return False
        begun, ticks, aside = run_up
        # Aiming for the near edge would brake, and aiming beyond it may overshoot. A player does what suits.
        beyond = unit((self._flight[-1] - (self._flight[0] if self._bend is None else self._bend)) * (1 - UP))
        for reach in (2 * self._pawn.radius, 0):
            aim = self._end + aside + beyond * reach - UP * self._pawn.height * self._is_launched
            via = aim if self._bend is None else self._bend + aside
            if self._has_made_it(self._bot.play(begun, (via, aim, ticks + error, self._frame, 0, NONE))):
                return True
        return False

    def _copies(self, error: int) -> bool:
        if not 0 <= self._press + error < len(self._inputs):
            return False
        inputs = self._inputs.copy()
        inputs["jump"] = np.arange(len(inputs)) == self._press + error
        after = self._bot.play_inputs(self._start, inputs)
        return self._has_made_it(after if self._is_launched else self._bot.go(after, after.feet))

    def _has_made_it(self, after: Snapshot) -> bool:
        """Checks that the pawn has what the jump was for, and can walk to where the route lands."""
        bot, landed = self._bot, self._landed
        if after.is_finished or landed.is_finished or not after.is_alive:
            return after.is_finished
        if self._is_launched:
            return after.end == LAUNCHED or _launch_count(after) == _launch_count(landed)
        there = bot.go(after, self._end, self._frame)
        is_there = bot.arrived_at(there, self._end, self._frame) is not None and not there.left_ground
        return is_there and _has_keys_of(bot, there, landed) and there.flips >= landed.flips


def _launch_count(snapshot: Snapshot) -> int:
    """Counts the times that a spring or a teleporter has moved the pawn."""
    return int(snapshot.states["launches"][0] + snapshot.states["teleports"][0])


def _has_keys_of(bot: Bot, snapshot: Snapshot, other: Snapshot) -> bool:
    return all(snapshot.has_bit(bit) or not other.has_bit(bit) for bit in bot.compiled.actors.key_bits.values())


def _timer_margins(bot: Bot, log: Records) -> Iterator[Margin]:
    """Finds each timer once the pawn has left its switch, which is when its end no longer changes."""
    actors, snapshot, before, measured = bot.compiled.actors, bot.at(), dict[str, int](), set[tuple[str, int]]()
    for tick in range(0, len(log), _TIMER_STEP):
        earlier, snapshot = snapshot, bot.play_inputs(snapshot, log[tick : tick + _TIMER_STEP])
        lapses = actors.lapses_in(snapshot.bits)
        for signal, lapse in sorted((lapses.items() & before.items()) - measured):
            measured.add((signal, lapse))
            # By now, the pawn may be through a gate that stands close to its switch.
            if (spare := _ticks_to_spare(bot, log, earlier, signal, lapse)) is not None:
                switches = [item for item in actors.objects if item.seconds and item.signal == signal]
                switch = min(switches, key=lambda item: float(norm(snapshot.feet - item.position)))
                seconds = round(spare * TICK, 2)
                yield Margin("timer", seconds, 0.0, seconds, None, switch.position, object_id=switch.id)
        before = lapses


def _ticks_to_spare(bot: Bot, log: Records, snapshot: Snapshot, signal: str, lapse: int) -> int | None:
    """Returns how much sooner a timer could end with no change to the run, or None if it makes no difference."""
    inputs, most = log[snapshot.ticks : lapse + _AFTER_LAPSE], lapse - snapshot.ticks - 1
    wanted = bot.play_inputs(snapshot, inputs)

    def works(sooner: int) -> bool:
        hurried = snapshot.altered(next_lapse=snapshot.ticks + 1)
        bot.compiled.actors.set_lapse(hurried.bits, signal, lapse - sooner)
        after = bot.play_inputs(hurried, inputs)
        return (
            after.end == wanted.end
            and float(norm(after.feet - wanted.feet)) < _ON_ROUTE
            and _has_keys_of(bot, after, wanted)
        )

    return None if (spare := _farthest(works, 0, most)) == most else spare
