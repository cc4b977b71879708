"""Gives the tests a display of their own, and preferences that are thrown away."""

import atexit
import gc
import os
import shutil
import subprocess
import sys
import tempfile

import pytest


def _start_xvfb():
    if not shutil.which("Xvfb"):
        raise pytest.UsageError("the window tests need Xvfb; `python3 scripts/dev.py test` installs it")
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "2600x1700x24", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL)
    os.close(writer)
    # Registered before Qt is loaded, so it runs after Qt has let go of the display.
    atexit.register(server.terminate)
    with os.fdopen(reader) as pipe:
        number = pipe.readline().strip()
    if not number:
        raise pytest.UsageError("Xvfb did not start")
    os.environ.update(DISPLAY=f":{number}", QT_QPA_PLATFORM="xcb")
    for name in ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORMTHEME"):
        os.environ.pop(name, None)


if sys.platform.startswith("linux"):
    _start_xvfb()
# Many tests start Python again, which would otherwise compile the whole package each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
if "PYTEST_XDIST_WORKER" in os.environ:  # the workers fill the cores, so the libraries' own threads only add switching
    os.environ.setdefault("LP_NUM_THREADS", "0")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Makes every OpenGL error an exception.
os.environ["LEVELEDITOR_DEBUG"] = "1"
import leveleditor.render.gl  # noqa: E402, F401

del os.environ["LEVELEDITOR_DEBUG"]


def pytest_collection_finish():
    gc.freeze()  # Otherwise each full collection goes through all the modules and the collected tests again.


@pytest.fixture(autouse=True)
def own_preferences(tmp_path_factory, monkeypatch):
    # `mktemp` would list all the earlier folders, to number this one.
    monkeypatch.setenv("LEVELEDITOR_CONFIG", tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))
