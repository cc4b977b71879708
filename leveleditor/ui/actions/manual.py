"""The manual's list of keys, from the table of commands. Run this module to print it."""

import sys
from itertools import groupby

from leveleditor.ui.actions.record import Action
from leveleditor.ui.actions.table import TABLE

_HEAD = """# Keys

The default keys; F1 shows yours, and **Help › Keyboard Shortcuts** changes them. Commands with no key are in the menus
and in the command palette. On macOS, Ctrl is Command and Alt is Option. Two keys that the system has taken differ
there: Watch the Route is Option+F5, and Generate Maze is Shift+Command+M.
[The editor](editor.md#the-camera) lists the keys for flying, and
[Play-testing](play-testing.md#the-game-alone) those for play.

This page is made from the table of commands: `python -m leveleditor.ui.actions.manual > docs/keys.md`.
"""


def key_list() -> str:
    lines = [_HEAD]
    bound = [entry for entry in TABLE if isinstance(entry, Action) and entry.keys]
    for menu, actions in groupby(bound, lambda action: action.menu.partition("/")[0]):
        lines += [f"## {menu}", "", "| Keys | Command | Does |", "|---|---|---|"]
        for action in actions:
            keys = " or ".join(f"`{key}`" for key in action.keys.split())
            lines.append(f"| {keys} | {action.plain_title} | {action.tip} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    sys.stdout.buffer.write(key_list().encode())
