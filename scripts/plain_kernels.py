"""Runs a command with the kernels as plain Python, for a debugger. It is about a thousand times slower.

    python -m pdb scripts/plain_kernels.py replay level.json level.run.json

The kernels work on the same memory as the module would, and give the same bits.
"""

import inspect
from typing import Any

import numpy as np

from leveleditor.cli.main import main
from leveleditor.core.instance import Instance
from leveleditor.core.kernels import entry
from leveleditor.core.layout import fields_of


def _read(value: Any) -> Any:
    """Widens a number as compiled code does. numpy's floats are kept, because they too divide by zero quietly."""
    if isinstance(value, np.floating):
        return np.float64(value)
    return View(value) if isinstance(value, (np.ndarray, np.void)) else value.item()


class View:
    """An array or a record, whose fields are attributes."""

    def __init__(self, data: Any) -> None:
        vars(self).update(_data=data, _views={})

    def __getitem__(self, key: Any) -> Any:
        value = self._views.get(key)
        if value is None:
            value = self._data[key]
            if type(value) is not np.float64:
                value = _read(value)
                # A view always shows the current memory, so it can be reused, and that is much faster.
                if type(value) is View:
                    self._views[key] = value
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        self._data[key] = value._data if isinstance(value, View) else value

    def __len__(self) -> int:
        return len(self._data)

    def __repr__(self) -> str:
        return repr(self._data)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._data.shape

    __getattr__, __setattr__ = __getitem__, __setitem__


def call(instance: Instance, entry_point: str) -> None:
    """Stands in for `Instance.call`."""
    kernel, arguments = getattr(entry, entry_point), []
    for parameter in inspect.signature(kernel).parameters.values():
        part = parameter.annotation
        arrays = zip(fields_of(part), instance[part], strict=True)
        arguments.append(part(*(View(array[0] if field.is_single else array) for field, array in arrays)))
    with np.errstate(all="ignore"):
        kernel(*arguments)


if __name__ == "__main__":
    Instance.call = call
    main()
