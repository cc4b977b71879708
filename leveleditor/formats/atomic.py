"""Writes a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
import secrets
import stat
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path

from leveleditor.formats.disk import cannot, is_folder
from leveleditor.model import progress
from leveleditor.model.errors import LevelError

_ADVICE = {
    errno.ENOSPC: "make room, or choose another disk",
    errno.EDQUOT: "make room, or choose another disk",
    errno.EACCES: "choose a folder that you may write in",
    errno.EROFS: "choose a folder that you may write in",
}
# These errors come from disks that have no permissions, such as memory sticks and some network shares.
_UNSUPPORTED = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)
# These are the pauses before each try to replace a file. On Windows, virus scanners lock a new file for a moment.
_RETRY_SECONDS = (0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)


def write_atomically(path: Path, data: bytes) -> None:
    progress.commit()
    try:
        old = _status(path)
        if old and not stat.S_ISREG(old.st_mode):
            path.write_bytes(data)  # A pipe or a device must not be replaced.
        else:
            _replace(path.resolve(), old, data)  # Resolving the path keeps a link a link.
    except FileNotFoundError:
        raise _no_folder(path) from None
    except OSError as error:
        raise cannot("write it", path, error, _ADVICE.get(error.errno or 0, "")) from None
    except ValueError:
        raise LevelError(f"{str(path)!r}: cannot write it, because no file can have this name") from None


def require_destination(path: Path) -> None:
    """Refuses a mistyped path before slow work is spent on it. The write itself reports any other fault."""
    if is_folder(path):
        raise LevelError(f"{path}: cannot write it, because it is a folder; name a file")
    try:
        parent = path.parent.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise _no_folder(path) from None
    except (OSError, ValueError):
        return
    if not stat.S_ISDIR(parent.st_mode):
        raise _no_folder(path)


def _no_folder(path: Path) -> LevelError:
    return LevelError(f"{path}: cannot write it, because its folder does not exist; create the folder")


def remove_leftovers(path: Path) -> None:
    """Deletes the temporary files that killed writes left behind, for one file or for a whole folder."""
    with suppress(OSError, ValueError):
        target = Path(os.path.realpath(path))
        if target.is_dir():
            leftovers = target.glob(".leveleditor-*.tmp")
        else:
            leftovers = target.parent.glob(_temporary_name(target, "*"))
        for leftover in leftovers:
            leftover.unlink()


def _temporary_name(target: Path, token: str) -> str:
    return f".leveleditor-{zlib.crc32(os.fsencode(target.name)):08x}-{token}.tmp"


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def _replace(target: Path, old: os.stat_result | None, data: bytes) -> None:
    # The mode counts too, since the system lets root write anything.
    if old and not (os.access(target, os.W_OK) and old.st_mode & 0o222):
        raise PermissionError("the file is read-only; choose another name")
    temporary = target.with_name(_temporary_name(target, secrets.token_hex(4)))
    try:
        with temporary.open("xb") as file:
            if old:
                _keep_permissions(temporary, old)  # This comes first, so that a private level is never exposed.
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _rename_over(temporary, target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    _sync_folder(target.parent)


def _rename_over(temporary: Path, target: Path) -> None:
    """The folder has just been written in, so a refusal means that another program has one of the files open."""
    for pause in _RETRY_SECONDS:
        time.sleep(pause)
        try:
            temporary.replace(target)
            return
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EBUSY):
                raise
            refusal = error.strerror
    raise OSError(f"{refusal}; another program has it open, such as a virus scanner or a sync client. Try again")


def _keep_permissions(temporary: Path, old: os.stat_result) -> None:
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):  # Only root may change a file's owner.
                os.chown(temporary, owner, group)
    try:
        temporary.chmod(stat.S_IMODE(old.st_mode))
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise


def _sync_folder(folder: Path) -> None:
    """Makes the rename survive a power cut, on systems that support this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
