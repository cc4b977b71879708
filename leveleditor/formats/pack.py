"""Reads and writes packs. A pack is one zip of some levels and their images, for testers."""

import hashlib
import io
import os
import posixpath
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import msgspec
import numpy as np
from msgspec import structs

from leveleditor.formats.archive import Archive, is_zip
from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.base import Format, ReadOptions, Source, read_source
from leveleditor.formats.disk import read_head, read_if_regular, state_folder
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.formats.level_json.writer import write
from leveleditor.formats.limits import MAX_FILE_BYTES, MAX_IMAGE_BYTES, MAX_PACK_FILES, MAX_UNPACKED_BYTES, too_large
from leveleditor.formats.music import music_of
from leveleditor.formats.texture_paths import image_file, textures_of, with_textures
from leveleditor.geometry.arrays import Floats
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level

_LEVEL = "level.json"
_IMAGES, _MUSIC = "textures", "music"
# It lists the levels, unless there is one and nothing more to say.
_MANIFEST = "game.json"
# Some system would take such a name for a path, a stream or a device, or could not store it.
_UNSAFE_NAME = re.compile(r'[\x00-\x1f<>:"|?*]|[. ]$|^$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
# Most file systems allow 255 bytes in a name.
_MAX_NAME_BYTES = 200
# A pack is unpacked into a folder that is named after its hash.
_CACHE_FOLDER = re.compile(r"[0-9a-f]{16}")
# In a zip with no level.json, each JSON file must be unpacked to see whether it is a level.
_MAX_JSON_FILES_TRIED = 20


@dataclass(frozen=True)
class PackedLevel:
    level: Level
    title: str
    # If a player may race the route finder, these are its inputs.
    route: Sequence[Mapping[str, Any]] = ()

    @cached_property
    def ghost(self) -> Floats:
        """The route's feet at each tick."""
        from leveleditor.play.simulation import simulate  # Reading a level must not load the core.

        return simulate(self.level, self.route).positions if self.route else np.zeros((0, 3))


@dataclass(frozen=True)
class Pack:
    """The levels are played in order."""

    levels: Sequence[PackedLevel]
    title: str
    has_minimap: bool = True

    @classmethod
    def of(cls, level: Level, file: Path) -> "Pack":
        title = level.name.strip() or Source(file, b"").title
        return cls([PackedLevel(level, title)], title)


class _Listed(msgspec.Struct, omit_defaults=True):
    file: str
    title: str
    route: list[dict[str, Any]] = []


class _Manifest(msgspec.Struct):
    title: str
    minimap: bool
    levels: Annotated[list[_Listed], msgspec.Meta(min_length=1)]


def missing_image(path: Path, texture: str) -> str:
    return f'{path}: the image "{texture}" is missing or unreadable, so testers will see a tint'


def missing_music(path: Path, problem: str) -> str:
    return f"{path}: {problem} Testers will hear none."


def encoded_pack(pack: Pack, path: Path) -> tuple[bytes, list[str]]:
    """The same levels and images always give the same bytes. The warnings name `path`."""
    warnings: list[str] = []
    images: dict[str, tuple[str, bytes]] = {}
    manifest, contents = _Manifest(pack.title, pack.has_minimap, []), {}
    for number, entry in enumerate(pack.levels, 1):
        names = _place_images(entry.level, images, lambda texture: warnings.append(missing_image(path, texture)))
        file = _LEVEL if number == 1 else f"level-{number}.json"
        music, problem = music_of(entry.level)
        warnings.extend([missing_music(path, problem)] * bool(problem))
        place = _placed(images, _MUSIC, _file_name(entry.level.music), music) if music else ""
        contents[file] = write(structs.replace(with_textures(entry.level, names), music=place))
        manifest.levels.append(_Listed(file, entry.title, list(map(dict, entry.route))))
    first = manifest.levels[0]
    if manifest != _Manifest(first.title, True, [_Listed(_LEVEL, first.title)]):
        contents[_MANIFEST] = msgspec.json.encode(manifest)
    contents |= {name: data for name, data in images.values() if data}
    packed = _zipped(contents)
    if len(packed) > MAX_FILE_BYTES or len(contents) > MAX_PACK_FILES:
        raise LevelError(
            f"{path}: {too_large('the pack', MAX_FILE_BYTES)}, or has too many images; use fewer or smaller"
        )
    return packed, warnings


def _place_images(level: Level, images: dict[str, tuple[str, bytes]], missing: Callable[[str], None]) -> dict[str, str]:
    """Adds a level's images to those of the pack, and returns the new name of each texture."""
    from leveleditor.formats.images import decode

    names = {}
    # The order of use does not depend on where the images are, so it is the same on every machine.
    for texture in dict.fromkeys(texture for item in level.objects for texture in item.textures):
        if (file := image_file(texture, level.folder)) is None:
            continue
        progress.report(f"Packing {file.name}")
        # Only real images are packed, since someone else's level could name any of the user's files.
        data = read_if_regular(file, MAX_IMAGE_BYTES) if not _is_unsafe(file.name) and decode(file, 1) else b""
        if not data:
            missing(texture)
        names[texture] = _placed(images, _IMAGES, _name_of(texture), data)
    return names


def _placed(files: dict[str, tuple[str, bytes]], folder: str, name: str, data: bytes) -> str:
    """Files with the same name go in numbered folders, since a run's fingerprint depends on an image's name."""
    places = (posixpath.join(folder, str(number or ""), name) for number in count())
    return next(each for each in places if files.setdefault(each.lower(), (each, data)) == (each, data))


def _zipped(contents: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in contents.items():
            member = ZipInfo(name)  # It is dated 1980, so the bytes do not depend on the time.
            # On every system, the member is an ordinary Unix file.
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, data, ZIP_STORED if name.startswith(_IMAGES) else ZIP_DEFLATED)
    return buffer.getvalue()


def read(source: Source, options: ReadOptions) -> Level:
    archive = Archive(source)
    if (manifest := _manifest_in(archive)) is None:
        return _level_from(archive, *_level_in(archive), options)
    number, total = 1 if options.level is None else options.level, len(manifest.levels)
    if not 1 <= number <= total:
        raise source.error(None, f"the pack has no level {number}; give --level a number from 1 to {total}")
    if options.level is None and total > 1:
        source.warn(None, f"the pack has {total} levels, and the first was read; --level chooses another")
    return _listed_level(archive, manifest.levels[number - 1], options)


def read_pack(source: Source, options: ReadOptions) -> Pack:
    archive = Archive(source)
    if (manifest := _manifest_in(archive)) is None or options.level is not None:
        return Pack.of(read(source, options), source.path)
    levels = [PackedLevel(_listed_level(archive, each, options), each.title, each.route) for each in manifest.levels]
    return Pack(levels, manifest.title, manifest.minimap)


def listed_titles(path: Path) -> list[str]:
    """Returns the titles of a pack's levels, or none for any other file. A damaged pack is reported when it is read."""
    with suppress(LevelError):
        if is_zip(read_head(path, len("PK..")) or b"") and (manifest := _manifest_in(Archive(read_source(path)))):
            return [each.title for each in manifest.levels]
    return []


def _manifest_in(archive: Archive) -> _Manifest | None:
    # In a zip made by hand, a file of that name may be the level itself.
    if not {_MANIFEST, _LEVEL} <= archive.members.keys():
        return None
    inner = archive.source_of(_MANIFEST, MAX_FILE_BYTES)
    try:
        return msgspec.json.decode(inner.text, type=_Manifest)
    except (msgspec.DecodeError, RecursionError) as error:
        raise inner.error(None, f"the list of levels is damaged ({error}); pack them again") from None


def _listed_level(archive: Archive, listed: _Listed, options: ReadOptions) -> Level:
    if listed.file not in archive.members:
        raise archive.source.error(None, f"the zip lacks {listed.file[:100]!r}, which {_MANIFEST} lists; pack it again")
    inner = archive.source_of(listed.file, MAX_FILE_BYTES)
    inner.warnings = archive.source.warnings
    return _level_from(archive, listed.file, inner, options)


def _level_from(archive: Archive, name: str, inner: Source, options: ReadOptions) -> Level:
    level, source = LEVEL_FORMAT.read(inner, options), archive.source
    # Each level has a folder of its own, since the levels number their images separately.
    digest = hashlib.sha256(source.data + name.encode(errors="replace") * (name != _LEVEL)).hexdigest()
    names, cache = {}, state_folder("packs").absolute() / digest[:16]
    named = [*textures_of(level.objects), *[level.music] * bool(level.music)]
    for number, texture in enumerate(each for each in named if image_file(each, Path())):
        # No folder that the zip names is used, and no file is unpacked but the level's images and music.
        file = cache / str(number) / _file_name(texture)
        member = posixpath.normpath(posixpath.join(posixpath.dirname(name), texture.replace("\\", "/")))
        if member in archive.members:
            _unpack(source, archive.source_of(member, MAX_IMAGE_BYTES).data, file)
        names[texture] = file.as_posix()
    _prune_cache(cache)
    return structs.replace(with_textures(level, names), music=names.get(level.music, ""))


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


def _level_in(archive: Archive) -> tuple[str, Source]:
    """A zip made by hand may have its level in a folder, under any name."""
    source, members = archive.source, archive.members
    names = [name for name in members if name.lower().endswith(".json") and not _name_of(name).startswith(".")]
    levels = []
    for name in [_LEVEL] if _LEVEL in members else names[:_MAX_JSON_FILES_TRIED]:
        inner = archive.source_of(name, MAX_FILE_BYTES)
        inner.warnings = source.warnings
        if name == _LEVEL or (LEVEL_FORMAT.recognises(inner) and '"leveleditor-run' not in inner.head):
            levels.append((name, inner))
        if len(levels) > 1:
            raise source.error(None, f'the zip holds several levels; unzip it, or name one of them "{_LEVEL}"')
    if not levels:
        raise source.error(None, "the zip holds no level file; `leveleditor pack` makes one that does")
    return levels[0]


def _unpack(source: Source, data: bytes, file: Path) -> None:
    try:
        if not file.is_file() or file.stat().st_size != len(data):
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, data)
    except (OSError, LevelError) as error:
        source.warn(None, f"{file.name} cannot be unpacked, and is left out: {error}")


def _name_of(texture: str) -> str:
    return PureWindowsPath(texture).name


def _file_name(path: str) -> str:
    return "file" if _is_unsafe(_name_of(path)) else _name_of(path)


def _is_unsafe(name: str) -> bool:
    return bool(_UNSAFE_NAME.search(name)) or len(name.encode(errors="replace")) > _MAX_NAME_BYTES


PACK_FORMAT = Format(
    name="pack",
    title="Pack for testers",
    suffixes=(".zip",),
    recognises=lambda source: is_zip(source.data),
    read=read,
    options=("level",),
)
