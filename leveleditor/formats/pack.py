"""Reads and writes packs. A pack is one zip of a level and its images, for testers."""

import hashlib
import io
import os
import posixpath
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.base import Format, ReadOptions, Source
from leveleditor.formats.disk import read_if_regular, state_folder
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.formats.level_json.writer import write
from leveleditor.formats.limits import MAX_FILE_BYTES, MAX_IMAGE_BYTES, MAX_PACK_FILES, MAX_UNPACKED_BYTES, too_large
from leveleditor.formats.texture_paths import image_file, textures_of, with_textures
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level

_LEVEL = "level.json"
_IMAGES = "textures"
# Some system would take such a name for a path, a stream or a device, or could not store it.
_UNSAFE_NAME = re.compile(r'[\x00-\x1f<>:"|?*]|[. ]$|^$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
# Most file systems allow 255 bytes in a name.
_MAX_NAME_BYTES = 200
# A pack is unpacked into a folder that is named after its hash.
_CACHE_FOLDER = re.compile(r"[0-9a-f]{16}")
_ENCRYPTED_FLAG = 1
# In a zip with no level.json, each JSON file must be unpacked to see whether it is a level.
_MAX_JSON_FILES_TRIED = 20


def write_pack(level: Level, path: Path) -> list[str]:
    """Returns the warnings."""
    data, warnings = encoded_pack(level, path)
    write_atomically(path, data)
    return warnings


def encoded_pack(level: Level, path: Path) -> tuple[bytes, list[str]]:
    """The same level and images always give the same bytes. The warnings name `path`."""
    from leveleditor.formats.images import decode

    warnings, names = [], {}
    members: dict[str, tuple[str, bytes]] = {}
    # The order of use does not depend on where the images are, so it is the same on every machine.
    for texture in dict.fromkeys(texture for item in level.objects for texture in item.textures):
        if (file := image_file(texture, level.folder)) is None:
            continue
        progress.report(f"Packing {file.name}")
        # Only real images are packed, since someone else's level could name any of the user's files.
        data = read_if_regular(file, MAX_IMAGE_BYTES) if not _is_unsafe(file.name) and decode(file, 1) else b""
        if not data:
            warnings.append(f'{path}: the image "{texture}" is missing or unreadable, so testers will see a tint')
        # Images with the same name go in numbered folders, since a run's fingerprint depends on the name.
        places = (posixpath.join(_IMAGES, str(number or ""), _name_of(texture)) for number in count())
        for place in places:
            if members.setdefault(place.lower(), (place, data)) == (place, data):
                names[texture] = place
                break
    contents = {_LEVEL: write(with_textures(level, names))} | {name: data for name, data in members.values() if data}
    packed = _zipped(contents)
    if len(packed) > MAX_FILE_BYTES or len(contents) > MAX_PACK_FILES:
        raise LevelError(
            f"{path}: {too_large('the pack', MAX_FILE_BYTES)}, or has too many images; use fewer or smaller"
        )
    return packed, warnings


def _zipped(contents: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in contents.items():
            member = ZipInfo(name)  # It is dated 1980, so the bytes do not depend on the time.
            # On every system, the member is an ordinary Unix file.
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, data, ZIP_DEFLATED if name == _LEVEL else ZIP_STORED)
    return buffer.getvalue()


def read(source: Source, options: ReadOptions) -> Level:
    # The entries are counted before the index is read, which takes memory for each.
    if source.data.count(b"PK\x01\x02") > MAX_PACK_FILES:
        raise source.error(None, f"the zip holds more than {MAX_PACK_FILES:,} files, the most that leveleditor reads")
    with _reporting_damage(source):
        archive = ZipFile(io.BytesIO(source.data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise source.error(None, too_large("what the zip unpacks to", MAX_UNPACKED_BYTES))
    members = {posixpath.normpath(member.filename.replace("\\", "/")): member for member in archive.infolist()}
    name, inner = _level_in(source, archive, members)
    level = LEVEL_FORMAT.read(inner, options)

    names, cache = {}, state_folder("packs").absolute() / hashlib.sha256(source.data).hexdigest()[:16]
    for number, texture in enumerate(each for each in textures_of(level.objects) if image_file(each, Path())):
        # No folder that the zip names is used, and no file is unpacked but the level's images.
        file = cache / str(number) / ("image" if _is_unsafe(_name_of(texture)) else _name_of(texture))
        member = members.get(posixpath.normpath(posixpath.join(posixpath.dirname(name), texture.replace("\\", "/"))))
        if member is not None:
            _unpack(source, _contents(source, archive, member, MAX_IMAGE_BYTES), file)
        names[texture] = file.as_posix()
    _prune_cache(cache)
    return with_textures(level, names)


def _prune_cache(current: Path) -> None:
    """A level saved from a pack refers to its images here, so they are deleted only to make room, oldest first."""
    with suppress(OSError):  # The pack has no images, or another editor is pruning too.
        os.utime(current)
        folders = [each for each in current.parent.iterdir() if _CACHE_FOLDER.fullmatch(each.name)]
        size = 0
        for folder in sorted(folders, key=lambda each: (each != current, -each.stat().st_mtime_ns)):
            size += sum(file.stat().st_size for file in folder.glob("*/*"))
            if size > MAX_UNPACKED_BYTES and folder != current:
                shutil.rmtree(folder)


def _level_in(source: Source, archive: ZipFile, members: dict[str, ZipInfo]) -> tuple[str, Source]:
    """A zip made by hand may have its level in a folder, under any name."""
    names = [name for name in members if name.lower().endswith(".json") and not _name_of(name).startswith(".")]
    levels = []
    for name in [_LEVEL] if _LEVEL in members else names[:_MAX_JSON_FILES_TRIED]:
        inner = Source(Path(f"{source.path}/{name}"), _contents(source, archive, members[name], MAX_FILE_BYTES))
        inner.warnings = source.warnings
        if name == _LEVEL or (LEVEL_FORMAT.recognises(inner) and '"leveleditor-run"' not in inner.head):
            levels.append((name, inner))
        if len(levels) > 1:
            raise source.error(None, f'the zip holds several levels; unzip it, or name one of them "{_LEVEL}"')
    if not levels:
        raise source.error(None, "the zip holds no level file; `leveleditor pack` makes one that does")
    return levels[0]


def _contents(source: Source, archive: ZipFile, member: ZipInfo, limit: int) -> bytes:
    if member.file_size > limit:
        raise source.error(None, too_large(f"{member.filename!r} in the zip", limit))
    # With any other compression, zipfile does not limit how much one read unpacks.
    if member.flag_bits & _ENCRYPTED_FLAG or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise source.error(None, "the zip has a password or an unusual compression; unzip it, and open the level")
    with _reporting_damage(source), archive.open(member) as file:
        return file.read(member.file_size + 1)


def _unpack(source: Source, data: bytes, file: Path) -> None:
    try:
        if not file.is_file() or file.stat().st_size != len(data):
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, data)
    except (OSError, LevelError) as error:
        source.warn(None, f"{file.name} cannot be unpacked, and shows as a tint: {error}")


@contextmanager
def _reporting_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, ValueError, OSError, NotImplementedError, OverflowError) as error:
        raise source.error(None, f"the zip is damaged or was cut short ({error}); get it again") from None


def _name_of(texture: str) -> str:
    return PureWindowsPath(texture).name


def _is_unsafe(name: str) -> bool:
    return bool(_UNSAFE_NAME.search(name)) or len(name.encode(errors="replace")) > _MAX_NAME_BYTES


PACK_FORMAT = Format(
    name="pack",
    title="Pack for testers",
    suffixes=(".zip",),
    recognises=lambda source: source.data.startswith((b"PK\x03\x04", b"PK\x05\x06")),
    read=read,
)
