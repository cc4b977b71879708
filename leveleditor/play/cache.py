"""Where compiled kernels are kept between runs.

numba notices a change only to the file of the function that it caches, not to those of its callees. So each
state of the sources gets a folder of its own. The route finder's kernels, which call play's, have theirs too, so that
play need not wait for them. Where the sources lie makes no difference, so a new install uses what an old one compiled.
"""

import hashlib
import os
import platform
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs

SOURCES = Path(__file__).resolve().parent / "kernels"
_FOLDER_NAME = re.compile(r"kernels-[0-9a-f]{16}")
# Other installs may share the cache, so the folders used last are kept, and so is any that may be in use now.
_KEPT_FOLDERS = 8
_IN_USE_SECONDS = 3600
_COMPLETE = "complete"


def key_of(sources: Path) -> str:
    """Changes with anything that makes numba compile again."""
    digest = hashlib.sha256()
    tools = sys.version, version("numba"), version("llvmlite"), version("numpy")
    digest.update(repr((platform.machine(), tools)).encode())
    for path in [path for folder in (sources, SOURCES) for path in sorted(folder.glob("*.py"))]:
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


@cache
def _folder_name(sources: Path) -> str:
    return f"kernels-{key_of(sources)}"


def _roots() -> Iterator[Path]:
    chosen = os.environ.get("LEVELEDITOR_CACHE")
    yield Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("leveleditor", False)
    user = os.getuid() if sys.platform != "win32" else 0
    with suppress(OSError):
        shared = Path(tempfile.gettempdir()) / f"leveleditor-cache-{user}"
        shared.mkdir(mode=0o700, exist_ok=True)
        # The cache holds code, so a folder that another user made in the shared place must not be trusted.
        if sys.platform == "win32" or (shared.lstat().st_uid == user and not shared.lstat().st_mode & 0o022):
            yield shared


def prepared_folder(sources: Path = SOURCES) -> Path | None:
    """A writable folder for these kernels, or None if there is no such place."""
    for root in _roots():
        with suppress(OSError):
            folder = root / _folder_name(sources)
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            os.utime(folder)
            return folder
    return None


def is_complete(sources: Path = SOURCES) -> bool:
    folder = prepared_folder(sources)
    return folder is not None and (folder / _COMPLETE).exists() and any(folder.glob("*.nbc"))


def mark_complete(sources: Path = SOURCES) -> None:
    """Records that every entry point is cached, and removes the folders that no install seems to use."""
    folder = prepared_folder(sources)
    if folder is None or (folder / _COMPLETE).exists():
        return
    with suppress(OSError):  # another process may be pruning too
        (folder / _COMPLETE).touch()
        used = {path: path.stat().st_mtime for path in folder.parent.iterdir() if _FOLDER_NAME.fullmatch(path.name)}
        for path in sorted(used, key=used.__getitem__, reverse=True)[_KEPT_FOLDERS:]:
            if time.time() - used[path] > _IN_USE_SECONDS:
                shutil.rmtree(path, ignore_errors=True)


def discard(sources: Path) -> None:
    """Empties the folder for these kernels."""
    folder = prepared_folder(sources)
    for path in [] if folder is None else [folder / _COMPLETE, *folder.glob("*.nb[ic]")]:
        with suppress(OSError):
            path.unlink()
