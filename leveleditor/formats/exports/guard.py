"""Keeps an export from replacing what somebody made."""

import re
from pathlib import Path

from leveleditor.formats.base import Source
from leveleditor.formats.disk import is_same_file, plain_start
from leveleditor.formats.exports.catalogue import LEVEL_WRITER
from leveleditor.formats.exports.writer import Writer
from leveleditor.formats.files import is_script
from leveleditor.formats.level_json import FORMAT_NAME
from leveleditor.model.errors import LevelError

_LEVEL_MARK = re.compile(rf'"format"\s*:\s*"{FORMAT_NAME}"', re.IGNORECASE)
_LEFT_OUT_MARK = re.compile(r'"exported"\s*:\s*false', re.IGNORECASE)
# A level file has its format and its layers before its objects.
_BYTES_LOOKED_AT = 1 << 20


class WouldReplace(LevelError):
    """The output is a file that is replaced only on purpose. `what` says which kind, as in "a script"."""

    def __init__(self, path: Path, what: str, advice: str = "choose another name, or use --force") -> None:
        super().__init__(f"{path}: this is {what}, and writing would replace it; {advice}")
        self.path, self.what = path, what


def require_replaceable(path: Path, writer: Writer, origin: Path | None = None) -> None:
    """Raises `WouldReplace` for the file that was read, a script, or a level that would become something else."""
    start = plain_start(path, _BYTES_LOOKED_AT)
    if not start:
        return
    if not (writer.signature and start.startswith(writer.signature)):
        if is_script(path):
            raise WouldReplace(path, "a script")
        if writer is not LEVEL_WRITER and _LEVEL_MARK.search(Source(path, start).text):
            raise WouldReplace(path, "a level file")
    if is_same_file(path, origin):
        raise WouldReplace(path, "the file that was read")


def require_no_lost_layers(path: Path) -> None:
    """An export has no layers that are left out, so a file with some is where they are kept."""
    start = plain_start(path, _BYTES_LOOKED_AT)
    if start and _LEFT_OUT_MARK.search(Source(path, start).text):
        raise WouldReplace(path, "a level with layers that exports leave out")
