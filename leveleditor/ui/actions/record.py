"""What a command is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtWidgets import QMenu

if TYPE_CHECKING:
    from leveleditor.ui.window import MainWindow

    Window: TypeAlias = MainWindow
else:
    Window = object  # the window imports the commands

Test = Callable[[Window], bool]


@dataclass(frozen=True, eq=False)
class Action:
    name: str
    title: str
    tip: str
    run: Callable[[Window], object]
    # Alternatives, with a space between them.
    keys: str = ""
    icon: str = ""
    enabled: Test | None = None
    checked: Test | None = None
    # A title that changes with the window's state.
    retitle: Callable[[Window], str] | None = None
    # In the main toolbar; in the menu of a right-click.
    toolbar: bool = False
    context: bool = False
    works_in_play: bool = False
    # Its keys are for the views only, since lists need them too.
    views_only: bool = False
    repeats: bool = False
    # Neighbours of one family share a line of the key sheet, under this title.
    family: str = ""
    # Filled in by `section`.
    menu: str = ""
    starts_section: bool = False

    @property
    def plain_title(self) -> str:
        return self.title.removesuffix("…")


@dataclass(frozen=True)
class ListMenu:
    """A submenu whose entries are not commands, but files and the like; `fill` makes them each time that it opens."""

    menu: str
    fill: Callable[[Window, QMenu], None]


def section(menu: str, *actions: Action) -> list[Action | ListMenu]:
    """Commands that stand together, between separators, in a menu such as "Arrange/Align"."""
    return [replace(action, menu=menu, starts_section=not place) for place, action in enumerate(actions)]


def has_selection(window: Window) -> bool:
    return bool(window.document.selection)
