"""What a window needs of the machine, and the messages for when it is missing. Importing this loads no Qt."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from leveleditor.model.errors import LevelError
from leveleditor.ui.libraries import LIBRARIES, can_load

_OPENGL_ADVICE = {
    "win32": "install the driver from the graphics card's maker; in a virtual machine, turn 3D acceleration on",
    "darwin": "every Mac has it, but a virtual machine may not; run leveleditor on the Mac itself",
}
_LINUX_ADVICE = "update the driver, or install Mesa: on Debian and Ubuntu, libegl1, libgl1 and libgl1-mesa-dri"
_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY")


def opengl_advice() -> str:
    return _OPENGL_ADVICE.get(sys.platform, _LINUX_ADVICE)


def no_opengl() -> str:
    return f"a window needs OpenGL 3.3, which this display's graphics driver lacks; {opengl_advice()}"


def cannot_start_message(what: str) -> str:
    commands = "check, solve, replay, diff, merge, export, generate, pack and schema"
    render = " So does render, wherever EGL has OpenGL 3.3." if sys.platform == "linux" else ""
    return f"leveleditor: {what}\nThese commands still work: {commands}.{render}"


def _missing_libraries() -> str:
    """Says which libraries are missing and how to install them, or returns "" if none is."""
    missing = [library for library in LIBRARIES if sys.platform == "linux" and not can_load(library)]
    if not missing:
        return ""
    command = f"sudo apt-get install {' '.join(LIBRARIES[library] for library in missing)}"
    return f"these system libraries are missing: {', '.join(missing)}. On Debian and Ubuntu, run: {command}"


def with_missing_libraries(cause: str) -> str:
    """Adds any missing libraries to a message. They may or may not be the cause."""
    return f"{cause}\nAlso, {missing}" if (missing := _missing_libraries()) else cause


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, _DISPLAY_VARIABLES))


@contextmanager
def window_libraries() -> Iterator[None]:
    """Wraps the import of a window, and turns a missing display or library into a `LevelError`."""
    if not has_display():
        raise LevelError(
            cannot_start_message("there is no display to open a window on; set DISPLAY or WAYLAND_DISPLAY")
        )
    try:
        yield
    except (ImportError, OSError, AttributeError):  # PyOpenGL raises the last when it finds no libGL.
        if not (missing := _missing_libraries()):
            raise
        raise LevelError(cannot_start_message(missing)) from None
