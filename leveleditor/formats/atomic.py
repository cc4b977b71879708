"""Writes a file so that a crash or a full disk leaves the old one whole."""

import os
import secrets
import shutil
from pathlib import Path

from leveleditor.model import progress
from leveleditor.model.errors import LevelError


def write_atomically(path: Path, data: bytes) -> None:
    progress.commit()
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe or a device, which must not be replaced
        else:
            _replace(path.resolve(), data)  # resolved, so that a link stays a link
    except FileNotFoundError:
        raise LevelError(f"{path}: cannot write it, because its folder does not exist; create the folder") from None
    except OSError as error:
        raise LevelError(f"{path}: cannot write it: {error.strerror or error}") from None


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("the file is read-only; choose another name")
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
