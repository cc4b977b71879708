"""Builds the editor as an app that needs no Python, in dist/. `dev.py bundle` runs this."""

import os
import plistlib
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import leveleditor
from leveleditor.locations import MANUAL, RESOURCES, SAMPLE_LEVELS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK, DIST = ROOT / "build" / "bundle", ROOT / "dist"
# These come from the system, since its graphics driver needs its own versions of them.
SYSTEM_LIBRARIES = ("libstdc++.so*", "libgcc_s.so*", "libgbm.so*", "libX11.so*", "libX11-xcb.so*", "libxcb-glx.so*")
# A file manager passes what is dropped on this entry as %f, and the entry's own path as %k.
DESKTOP_ENTRY = """[Desktop Entry]
Type=Application
Name=leveleditor
Comment=Build 3D maze levels, and have them proved
Exec=sh -c 'exec "$(dirname "$0")/leveleditor" "$@"' %k %f
Icon=leveleditor
MimeType=application/json;
Categories=Graphics;3DGraphics;
"""


def icon():
    """PyInstaller converts it for each system."""
    reader = QImageReader(str(RESOURCES / "icons" / "leveleditor.svg"))
    reader.setScaledSize(QSize(512, 512))
    WORK.mkdir(parents=True, exist_ok=True)
    reader.read().save(str(path := WORK / "leveleditor.png"))
    return path


def modules():
    """Many are imported by name. The kernels are not shipped, but for the core that they make."""
    paths = (path.relative_to(ROOT).with_suffix("") for path in sorted((ROOT / "leveleditor").rglob("[!_]*.py")))
    return [".".join(path.parts) for path in paths if "kernels" not in path.parts]


def freeze(picture):
    fonts, wasmtime = (Path(find_spec(name).origin).parent for name in ("qtawesome", "wasmtime"))
    data = {folder: f"leveleditor/{folder.name}" for folder in (RESOURCES, SAMPLE_LEVELS, MANUAL)}
    data |= dict.fromkeys(fonts.glob("fonts/materialdesignicons6*"), "qtawesome/fonts")
    PyInstaller.__main__.run(
        [
            *(str(HERE / "launcher.py"), "--name=leveleditor", "--noconfirm", "--windowed", "--log-level=WARN"),
            *(f"--distpath={DIST}", f"--workpath={WORK}", f"--specpath={WORK}", f"--paths={ROOT}"),
            *([] if sys.platform == "linux" else [f"--icon={picture}"]),
            *(f"--add-data={source}{os.pathsep}{place}" for source, place in data.items()),
            *(f"--hidden-import={name}" for name in (*modules(), "_cffi_backend")),
            *(f"--add-binary={path}{os.pathsep}wasmtime/{path.parent.name}" for path in wasmtime.glob("*/*wasmtime.*")),
            "--collect-submodules=OpenGL.platform",
            *(f"--exclude-module={name}" for name in ("numba", "llvmlite", "qtawesome", "tkinter", "pytest", "mypy")),
        ]
    )


def finish_for_linux(picture):
    app = DIST / "leveleditor"
    for pattern in SYSTEM_LIBRARIES:
        for library in (app / "_internal").glob(pattern):
            library.unlink()
    shutil.copy(picture, app)
    (app / "leveleditor.desktop").write_text(DESKTOP_ENTRY)
    (app / "leveleditor.desktop").chmod(0o755)


def finish_for_macos():
    """The Dock accepts a dropped file only if the app declares its kind."""
    app = DIST / "leveleditor.app"
    shutil.rmtree(DIST / "leveleditor")
    info = plistlib.loads((path := app / "Contents" / "Info.plist").read_bytes())
    kind = {"CFBundleTypeRole": "Editor", "LSHandlerRank": "Alternate", "LSItemContentTypes": ["public.data"]}
    info |= {"CFBundleDocumentTypes": [kind], "CFBundleShortVersionString": leveleditor.__version__}
    path.write_bytes(plistlib.dumps(info))
    subprocess.run(["codesign", "--force", "--deep", "--sign", "-", app], check=True)


if __name__ == "__main__":
    freeze(picture := icon())
    if sys.platform == "linux":
        finish_for_linux(picture)
    elif sys.platform == "darwin":
        finish_for_macos()
    print(*DIST.glob("leveleditor.app" if sys.platform == "darwin" else "leveleditor"))
