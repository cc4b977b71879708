"""The commands for levels in git: `diff` and `merge`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leveleditor.cli.output import STDOUT
from leveleditor.cli.reading import PATH, ReadingCommand, read_file, reading_options
from leveleditor.cli.results import budget_option, exit_status, json_option, print_json, printable, warn, with_progress
from leveleditor.formats.atomic import require_destination, write_atomically
from leveleditor.formats.base import ReadOptions, gc_paused
from leveleditor.formats.disk import is_file, regular_file_size
from leveleditor.formats.exports.catalogue import LEVEL_WRITER, WRITERS
from leveleditor.formats.files import open_level
from leveleditor.formats.writing import require_replaceable
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.words import counted

if TYPE_CHECKING:
    from leveleditor.versions.diff import Difference, ObjectChange

# Of each kind of change. `--json` has them all.
_MAX_LINES = 200
# With more conflicts than this, the two sides may be different levels.
_MANY_CONFLICTS = 3


def _is_null_device(path: Path) -> bool:
    return str(path) in (os.devnull, "/dev/null")


def _version(path: Path, options: ReadOptions, warnings: list[str]) -> Level:
    """git gives the null device for a file that one side lacks."""
    if _is_null_device(path):
        return Level()
    opened = read_file(path, options)
    warnings += opened.warnings
    return opened.level


@click.command(cls=ReadingCommand, short_help="Say what has changed, and what that does to play.")
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@json_option
@click.option("--plan", metavar="OUT.svg", type=PATH, help="Draw a plan with the changes marked.")
@click.option("--no-route", is_flag=True, help="Do not play the levels.")
@budget_option
@reading_options
def diff(
    old: Path, new: Path, as_json: bool, plan: Path | None, no_route: bool, budget: int, options: ReadOptions
) -> None:
    """List what was added, removed, moved and changed from OLD to NEW, and what that does to the route."""
    from leveleditor.versions.diff import KIND_COLORS, difference

    if plan:
        if plan.suffix.lower() != ".svg":
            raise click.UsageError("--plan draws an SVG; give it a name such as changes.svg")
        require_destination(plan)
        require_replaceable(plan, WRITERS["svg"])
    warnings: list[str] = []
    with gc_paused():
        levels = [_version(path, options, warnings) for path in (old, new)]
        found = difference(*levels)
    play = (
        None
        if no_route or not found or _is_null_device(new)
        else with_progress(str(new), lambda: _play(levels, budget))
    )
    if plan:
        from leveleditor.versions.plan import marked_plan

        write_atomically(plan, marked_plan(levels[1], found))
    if as_json:
        files = {"ok": True, "old": str(old), "new": str(new), "warnings": warnings, "differs": bool(found)}
        objects: dict[str, Any] = {kind: list(map(_entry, found.of_kind(kind))) for kind in KIND_COLORS}
        print_json({**files, **objects, "settings": [each._asdict() for each in found.settings], "play": play})
        return
    if any(map(_is_null_device, (old, new))):
        verb, level = ("added", levels[1]) if _is_null_device(old) else ("removed", levels[0])
        click.echo(f"{verb} the level, with its {counted(len(level.objects), 'object')}")
    else:
        _print_changes(found)
    if play:
        click.echo(printable(f"Play: {'; '.join(play['effects'])}"))


def _print_changes(found: "Difference") -> None:
    from leveleditor.versions.diff import KIND_COLORS

    for kind in KIND_COLORS:
        some = found.of_kind(kind)
        for change in some[:_MAX_LINES]:
            click.echo(printable(f"{kind} {change.text} [{change.item.id}]"))
        if len(some) > _MAX_LINES:
            click.echo(f"{kind} {len(some) - _MAX_LINES:,} more")
    for setting in found.settings:
        click.echo(printable(f"changed {setting.text}"))
    click.echo(found.summary)


def _play(levels: list[Level], budget: int) -> dict[str, Any]:
    from leveleditor.versions.effects import effects, played

    first = played(levels[0], budget)
    old, new = first.play, played(levels[1], budget, first).play
    return {"effects": effects(old, new), "old": old, "new": new}


def _entry(change: "ObjectChange") -> dict[str, Any]:
    names = {name: getattr(change.item, name) for name in ("id", "name", "shape", "role", "position")}
    return names | {"fields": [each._asdict() for each in change.fields]}


def _side(path: Path, name: str | None) -> Level:
    """Reads one side of a merge. Messages call it `name`, since git gives it in a temporary file."""
    if _is_null_device(path) or not name:
        return _version(path, ReadOptions(), [])
    try:
        opened = open_level(path)
    except LevelError as error:
        advice = f"{name}: nothing was merged, so the file has only our side. Mend this version, and merge again"
        raise LevelError(f"{str(error).replace(str(path), name)}\n{advice}") from None
    for message in opened.warnings:
        warn(printable(message.replace(str(path), name)))
    return opened.level


def _newly_loose(merged: Level, sides: tuple[Level, Level]) -> list[str]:
    """Returns the broken links that neither side had, as when one deletes what the other has wired to."""
    from leveleditor.analysis.checks.locks import missing_keys
    from leveleditor.analysis.checks.mechanisms import loose_signals, loose_teleporters

    def loose(level: Level) -> dict[tuple[str, tuple[str, ...]], str]:
        found = (*missing_keys(level), *loose_signals(level), *loose_teleporters(level))
        return {(each.code, each.object_ids): each.message for each in found}

    now = loose(merged)
    known = {key for side in sides for key in loose(side)} if now else set()
    return [message for key, message in now.items() if key not in known]


@click.command(short_help="Merge two versions of a level, by id and by field.")
@click.argument("base", type=PATH)
@click.argument("ours", type=PATH)
@click.argument("theirs", type=PATH)
@click.option("-o", "--output", required=True, metavar="OUT", help="The level file to write, or - for stdout.")
@click.option("--name", metavar="PATH", help="What messages call the level, in place of OUT. git gives it as %P.")
def merge(base: Path, ours: Path, theirs: Path, output: str, name: str | None) -> None:
    """Write a level with the changes that OURS and THEIRS have each made to BASE. OUT may be OURS.

    The exit status is 1 if they conflict. OUT then has both sides of each conflict, between git's marks.
    """
    from leveleditor.versions.merge import merge as merge_levels

    if output != STDOUT:
        require_destination(Path(output))
        require_replaceable(Path(output), LEVEL_WRITER)
    # git gives an empty file for a base that there never was.
    lacks_base = _is_null_device(base) or (is_file(base) and not regular_file_size(base))
    with gc_paused():
        before = None if lacks_base else _side(base, name and f"{name} (base)")
        sides = _side(ours, name and f"{name} (ours)"), _side(theirs, name and f"{name} (theirs)")
        merged = merge_levels(before, *sides)
        data = merged.encoded()
    if output == STDOUT:
        sys.stdout.buffer.write(data)
    else:
        write_atomically(Path(output), data)
    name = name or output
    for old, new in merged.renamed.items():
        warn(printable(f'{name}: both sides added an id "{old}", so theirs is "{new}" now'))
    for conflict in merged.conflicts:
        warn(printable(f"{name}: conflict in {conflict.message}"))
    if merged.conflicts:
        advice = "of each marked pair, keep one side, and then run `check`"
        if len(merged.conflicts) > _MANY_CONFLICTS:
            advice += ". The rest has both sides' changes, so if both made the level anew, take one side's whole file"
        warn(printable(f"{name}: {counted(len(merged.conflicts), 'conflict')}; {advice}"))
    else:
        for message in _newly_loose(merged.ours, sides):
            warn(printable(f"{name}: merged, but check this: {message}"))
    sys.exit(exit_status(not merged.conflicts))
