"""Tells a route as a list of steps, from the events of playing it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from leveleditor.analysis.findings import Step, named
from leveleditor.core.records import BOARDED, TICK
from leveleditor.geometry.arrays import Floats, as_vec3
from leveleditor.geometry.motion import Motions
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.level import Level
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import counted

_VERBS = {"key": "Take", "door": "Open", "switch": "Press", "teleporter": "Go through", "spring": "Bounce on"}


def steps_of(level: Level, events: Sequence[tuple[int, int, LevelObject]], positions: Floats) -> tuple[Step, ...]:
    """Coins are mentioned only if something counts them, and the same thing is not mentioned twice in a row."""
    roles = {*_VERBS, *(["coin"] if any(item.coins for item in level.objects) else [])}
    has_ride = any(kind == BOARDED for _, kind, _ in events)
    movers = [item for item in level.objects if item.motion and item.blocks] if has_ride else []
    told = [
        (tick, True, _ridden(movers, level.pawn, item, tick, positions[tick - 1]))
        if kind == BOARDED
        else (tick, False, item)
        for tick, kind, item in events
        if kind == BOARDED or item.role in roles
    ]
    steps: list[Step] = []
    # This runs after each edit, so a route that presses nothing does not search a large level.
    wired = level.objects if any(item.role == "switch" for _, _, item in told) else ()
    users = defaultdict[str, list[LevelObject]](list)
    for item in wired:
        for name in item.signal_names if item.when else ():
            users[name].append(item)
    timed = {item.signal for item in wired if item.seconds}
    signals: dict[str, str] = {}  # "on" or "off", for those with no timer
    for _, group in groupby(told, _subject):
        (tick, rides, item), *rest = group
        if item.role == "switch" and item.signal not in users:
            continue
        now = ""
        if item.role == "switch" and item.signal not in timed:
            before = signals.get(item.signal, "off")
            now = signals[item.signal] = {"on": "off", "off": "on"}[before] if item.action == "toggle" else item.action
            if now == before:
                continue  # The route only crosses a switch whose work is done.
        if item.role == "coin":
            text = f"Collect {counted(len(rest) + 1, 'coin')}"
        else:
            text = f"{'Ride' if rides else _VERBS[item.role]} {named(item)}" + _purpose(
                item, now, users.get(item.signal, [])
            )
        steps.append(Step(text, round(tick * TICK, 2), as_vec3(positions[tick - 1].round(3)), item.id))
    end = len(positions) - 1
    return (*steps, Step("Reach the finish", round(end * TICK, 2), as_vec3(positions[end].round(3))))


def _ridden(movers: list[LevelObject], pawn: Pawn, first: LevelObject, tick: int, feet: Floats) -> LevelObject:
    """The game tells only the first of the solids that move alike. This returns the one under the pawn."""
    alike = [item for item in movers if item.motion == first.motion] or [first]
    volumes = volumes_of(alike, pawn)
    distances = volumes.distances(feet - Motions([first.motion]).offsets_at(tick * TICK))
    return alike[volumes.owner[distances.argmin()]]


def _subject(event: tuple[int, bool, LevelObject]) -> object:
    tick, _, item = event
    return "coin" if item.role == "coin" else (item.id, tick if item.action == "toggle" else None)


def _purpose(item: LevelObject, now: str, users: list[LevelObject]) -> str:
    if item.seconds:
        worked = [each for each in users if each.role != "decor"]
        return f", which gives {item.seconds:g} s" + (f" for {named(worked[0])}" if len(worked) == 1 else "")
    if item.action == "toggle" and now:
        return f", to turn it {now}"
    return ", to turn it off" if item.action == "off" else ""
