"""Reads the files in a zip, within the limits on their number and size."""

import io
import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_PACK_FILES, MAX_UNPACKED_BYTES, too_large

_ENCRYPTED_FLAG = 1


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    def __init__(self, source: Source) -> None:
        self.source = source
        # The entries are counted before the index is read, which takes memory for each.
        if source.data.count(b"PK\x01\x02") > MAX_PACK_FILES:
            raise source.error(
                None, f"the zip holds more than {MAX_PACK_FILES:,} files, the most that leveleditor reads"
            )
        with self._reporting_damage():
            self._zip = ZipFile(io.BytesIO(source.data))
        if sum(member.file_size for member in self._zip.infolist()) > MAX_UNPACKED_BYTES:
            raise source.error(None, too_large("what the zip unpacks to", MAX_UNPACKED_BYTES))
        self.members = {posixpath.normpath(each.filename.replace("\\", "/")): each for each in self._zip.infolist()}

    def source_of(self, name: str, limit: int) -> Source:
        member, source = self.members[name], self.source
        if member.file_size > limit:
            raise source.error(None, too_large(f"{member.filename!r} in the zip", limit))
        # With any other compression, zipfile does not limit how much one read unpacks.
        if member.flag_bits & _ENCRYPTED_FLAG or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise source.error(
                None, "the zip has a password or an unusual compression; unzip it, and open what it holds"
            )
        with self._reporting_damage(), self._zip.open(member) as file:
            return Source(Path(f"{source.path}/{name}"), file.read(member.file_size + 1))

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (BadZipFile, zlib.error, EOFError, ValueError, OSError, NotImplementedError, OverflowError) as error:
            raise self.source.error(None, f"the zip is damaged or was cut short ({error}); get it again") from None
