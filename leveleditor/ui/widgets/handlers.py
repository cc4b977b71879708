"""Keeps exceptions from leaving event handlers.

PySide 6.12 crashes the process when one leaves `paintGL`, or a handler that was reached through an overridden `event`.
"""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any, TypeVar

from leveleditor.model.progress import Cancelled

ClassT = TypeVar("ClassT", bound=type)

# These must return whether they handled the event.
_FILTERS = ("event", "eventFilter", "viewportEvent")
_PAINTERS = ("initializeGL", "paintGL", "resizeGL", "paint")


def safe_handlers(cls: ClassT) -> ClassT:
    """Makes the event handlers of a Qt class pass exceptions to `sys.excepthook` and return.

    Every class that overrides a handler needs this decorator. It also covers handlers inherited from pyqtgraph.
    """
    for name, handler in unguarded_handlers(cls).items():
        setattr(cls, name, _guarded(handler, False if name in _FILTERS else None))
    return cls


def unguarded_handlers(cls: type) -> dict[str, Callable[..., Any]]:
    methods = {name: method for base in reversed(cls.__mro__) for name, method in vars(base).items()}
    return {
        name: method
        for name, method in methods.items()
        if isfunction(method)
        and (name.endswith("Event") or name in _FILTERS or name in _PAINTERS)
        and not hasattr(method, "__wrapped__")
    }


def _guarded(handler: Callable[..., Any], result_on_error: bool | None) -> Callable[..., Any]:
    @wraps(handler)
    def guarded(*arguments: Any, **named: Any) -> Any:
        try:
            return handler(*arguments, **named)
        except (Exception, Cancelled) as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return result_on_error

    return guarded
