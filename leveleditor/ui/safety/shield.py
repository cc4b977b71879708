"""Keeps exceptions from leaving event handlers.

PySide 6.12 crashes the process when one leaves `paintGL`, or a handler reached through an overridden `event`.
"""

import sys
from collections.abc import Callable
from functools import cache, wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QObject

from leveleditor.model.progress import Cancelled

_SAY_IF_HANDLED = ("event", "eventFilter", "viewportEvent")
_DRAWING = ("initializeGL", "paintGL", "resizeGL", "paint")


@cache
def shield_handlers() -> None:
    """Covers the classes that exist, and those of modules that are imported later. Call it before making widgets."""
    waiting: list[type] = [QObject]
    while waiting:
        kind = waiting.pop()
        _shield(kind)
        waiting += type.__subclasses__(kind)
    QObject.__init_subclass__ = classmethod(_shield)  # type: ignore[assignment]


def _shield(kind: type) -> None:
    for name, method in list(vars(kind).items()):
        is_handler = name.endswith("Event") or name in _SAY_IF_HANDLED or name in _DRAWING
        if is_handler and isfunction(method) and not hasattr(method, "__wrapped__"):
            setattr(kind, name, _reporting(method, False if name in _SAY_IF_HANDLED else None))


def _reporting(handler: Callable[..., Any], otherwise: bool | None) -> Callable[..., Any]:
    @wraps(handler)
    def shielded(*arguments: Any, **named: Any) -> Any:
        try:
            return handler(*arguments, **named)
        except (Exception, Cancelled) as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return otherwise

    return shielded
