"""Writes docs/keys.md from the window's commands. It needs a display, and a system with a PC's keys, so not macOS."""

from itertools import groupby
from pathlib import Path

from leveleditor.ui.graphics import create_application
from leveleditor.ui.window.main_window import MainWindow

HEAD = """# Keys

The default keys; F1 shows yours, and **Edit › Preferences** changes them. Commands with no key are in the menus
and in the command palette. On macOS, Ctrl is Command and Alt is Option. Two keys that the system has taken differ
there: Watch the Route is Option+F5, and Generate Maze is Shift+Command+M.
[The editor](editor.md#the-camera) lists the keys for flying, and
[Play-testing](play-testing.md#the-game-alone) those for play.

This page is made from the window's commands by `python scripts/make_key_list.py`.
"""


def key_list(commands):
    lines = [HEAD]
    bound = [action for action in commands.records.values() if action.keys]
    for menu, actions in groupby(bound, lambda action: action.menu.partition("/")[0]):
        lines += [f"## {menu}", "", "| Keys | Command | Does |", "|---|---|---|"]
        for action in actions:
            keys = " or ".join(f"`{key}`" for key in action.keys.split())
            lines.append(f"| {keys} | {action.plain_title} | {action.tip} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    application = create_application()
    window = MainWindow()
    (Path(__file__).parents[1] / "docs" / "keys.md").write_bytes(key_list(window.commands).encode())
