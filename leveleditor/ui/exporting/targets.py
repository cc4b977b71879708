"""Where each level has been exported to. It is kept in the preferences: a stranger's level must write no files."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from leveleditor.formats.exports.catalogue import WRITERS
from leveleditor.formats.exports.writer import Writer
from leveleditor.ui.preferences import Preferences

_PREFERENCE = "exports"
# These limit what is remembered. Exports that repeat on every save are never forgotten.
_MAX_LEVELS, _MAX_TARGETS = 100, 10


class Target(msgspec.Struct, frozen=True):
    """One export, as the dialog sets it up."""

    path: str
    format: str = "glb"
    copy_textures: bool = False
    route: bool = False
    repeats: bool = False
    # The hash of what was written shows whether the file has been changed since.
    digest: str = ""

    @property
    def writer(self) -> Writer:
        return WRITERS[self.format]

    def is_as_written(self) -> bool:
        return bool(self.digest) and file_digest(Path(self.path)) == self.digest


def file_digest(path: Path) -> str:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def remembered_targets(preferences: Preferences, level_file: Path) -> list[Target]:
    """Returns a level's exports, the latest first."""
    return _targets(_by_level(preferences).get(str(level_file.resolve())))


def remember_targets(preferences: Preferences, level_file: Path, targets: Sequence[Target]) -> None:
    key = str(level_file.resolve())
    kept = [target for place, target in enumerate(targets) if target.repeats or place < _MAX_TARGETS]
    others = [(name, saved) for name, saved in _by_level(preferences).items() if name != key]
    others = [
        (name, saved)
        for place, (name, saved) in enumerate(others)
        if place < _MAX_LEVELS or any(target.repeats for target in _targets(saved))
    ]
    preferences.set(_PREFERENCE, {key: msgspec.to_builtins(kept), **dict(others)})


def _by_level(preferences: Preferences) -> dict[str, object]:
    return preferences.get(_PREFERENCE, {})


def _targets(saved: object) -> list[Target]:
    try:
        targets = msgspec.convert(saved, list[Target])
    except msgspec.ValidationError:
        return []
    return [target for target in targets if target.format in WRITERS and Path(target.path).is_absolute()]
