"""Works a window of another process, through the X server."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def running(*arguments, **options):
    """Python with these arguments, killed at the end."""
    with subprocess.Popen([sys.executable, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def is_shown(title, *then):
    command = ["xdotool", "search", "--onlyvisible", "--name", title, *then]
    return subprocess.run(command, capture_output=True, timeout=60, check=False).returncode == 0


def press(title, *keys):
    """If the window is there. With no window manager, it must be given the keyboard first."""
    if is_shown(title, "windowfocus"):
        subprocess.run(["xdotool", "sleep", "0.1", "key", *keys], timeout=60, check=True)
