"""Finds files and the editor's own folders, reads up to a limit, and words the system's errors. See `atomic.py` too."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path, user_state_path

from leveleditor.formats.limits import too_large
from leveleditor.model import progress
from leveleditor.model.errors import LevelError


def cannot(what: str, path: Path, error: OSError | ValueError, advice: str = "") -> LevelError:
    """`what` is a phrase such as "read it". A `ValueError` comes from a name that no file can have."""
    cause = getattr(error, "strerror", None) or error
    return LevelError(f"{path}: cannot {what}: {cause}" + (f"; {advice}" if advice else ""))


def read_named(path: Path, limit: int, what: str) -> bytes:
    """Reads a file or a pipe that the user has named. Raises `LevelError` if that fails or it is past the limit."""
    try:
        with path.open("rb") as file:
            # A pipe or a device reports a size of 0.
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limit else file.read(-1 if size else limit + 1)
    except (OSError, ValueError) as error:
        raise cannot("read it", path, error) from None
    if max(size, len(data)) > limit:
        raise LevelError(f"{path}: {too_large(what, limit)}")
    return data


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, this does not raise on a name that is too long, or in a folder that cannot be read."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path | str) -> bool:
    """Like `is_file`, this never raises."""
    return os.path.isdir(path)  # noqa: PTH112


def is_same_file(first: Path, second: Path | None) -> bool:
    """Sees through links, and through file systems that ignore case."""
    with suppress(OSError, ValueError):
        return second is not None and first.samefile(second)
    return False


def files_in(
    folder: Path,
    depth: float,
    refused: Callable[[Path, str], object] = lambda *_: None,
    linked: Callable[[Path], object] = lambda _: None,
) -> Iterator[Path]:
    """Yields a folder's files by name, then those of its subfolders down to `depth`. Hidden ones are skipped.

    `refused` is called for each folder that cannot be read, and `linked` for each link to one, which is not followed.
    """

    def refuse(error: OSError) -> None:
        refused(Path(error.filename), str(cannot("read it", Path(error.filename), error)))

    for parent, folders, names in os.walk(folder, onerror=refuse):
        progress.report("Looking for files")
        is_deepest = len(Path(parent).relative_to(folder).parts) >= depth
        folders[:] = [] if is_deepest else sorted(name for name in folders if not name.startswith("."))
        for link in filter(os.path.islink, (Path(parent, name) for name in folders)):
            linked(link)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def regular_file_size(file: Path | None) -> int:
    """Returns the size of a regular file. It is 0 for devices, pipes and /proc, where a read might never end."""
    try:
        status = file.stat() if file else None
    except (OSError, ValueError):
        return 0
    return status.st_size if status and stat.S_ISREG(status.st_mode) else 0


def read_head(file: Path, most: int) -> bytes:
    """Reads the first bytes of an untrusted path. Returns nothing unless it is a regular file that can be read."""
    if size := regular_file_size(file):
        with suppress(OSError), file.open("rb") as opened:
            return opened.read(min(size, most))
    return b""


def read_if_regular(file: Path, limit: int) -> bytes:
    """Reads the whole of an untrusted path, like `read_head`. Returns nothing if it is past the limit."""
    return read_head(file, limit) if regular_file_size(file) <= limit else b""


def config_folder() -> Path:
    return _override() or user_config_path("leveleditor", appauthor=False)


def state_folder(name: str) -> Path:
    """The folder may not exist yet."""
    return (_override() or user_state_path("leveleditor", appauthor=False)) / name


def _override() -> Path | None:
    """LEVELEDITOR_CONFIG puts all of the editor's own files in one folder."""
    chosen = os.environ.get("LEVELEDITOR_CONFIG")
    return Path(chosen).expanduser().absolute() if chosen else None


def folder_of(path: Path) -> Path:
    """Returns the file's folder with links resolved. If that fails, reading or writing there will say why."""
    folder = path.absolute().parent
    try:
        return folder.resolve()
    except (OSError, ValueError, RuntimeError):  # A loop of links raises RuntimeError.
        return folder


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot("make this folder", folder, error) from None
