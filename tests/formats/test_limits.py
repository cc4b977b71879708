"""Files past a limit, and textures that are not images. `scripts/try_limits.py` tries the limits at their full size."""

import os
import socket
import struct
import zlib

import pytest
from PIL import Image

from leveleditor import Level, LevelError, Marker, load, save
from leveleditor.formats import images
from leveleditor.formats.files import open_level
from leveleditor.formats.level_json import recovery, strict, writer
from leveleditor.formats.limits import MAX_FILE_BYTES, MAX_IMAGE_BYTES


def png_claiming(width, height):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(1000))) + chunk(b"IEND", b"")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    (path := tmp_path / "level.json").touch()
    os.truncate(path, MAX_FILE_BYTES + 1)
    with pytest.raises(LevelError, match="the file is larger than 256 MB"):
        load(path)


@pytest.mark.parametrize("comment", ["", "// a note\n"])
def test_too_many_objects_are_neither_loaded_nor_saved(tmp_path, monkeypatch, comment):
    level, path = Level(objects=[Marker()] * 4), tmp_path / "level.json"
    save(level, path)
    path.write_text(comment + path.read_text())
    for module in (strict, recovery, writer):
        monkeypatch.setattr(module, "MAX_OBJECTS", 3)
    for act in (lambda: load(path), lambda: save(level, path)):
        with pytest.raises(LevelError, match="has 4 objects or more"):
            act()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_mass_of_junk_is_refused_but_each_object_makes_room_for_some(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(recovery, "MAX_RECOVERY_BYTES", 1000)
    save(Level(objects=[Marker()] * 4), path := tmp_path / "level.json")
    text = path.read_text().replace("shape", "Shape")
    path.write_text(f"{text}// é{'?' * 4000}", encoding)
    assert len(open_level(path).level.objects) == 4
    path.write_text(f"{text}é{'?' * 6000}", encoding)
    with pytest.raises(LevelError, match="MB but 4 objects"):
        load(path)


def test_a_valid_level_may_hold_much_besides_objects(tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "MAX_RECOVERY_BYTES", 1000)
    save(level := Level(properties="?" * 6000), path := tmp_path / "level.json")
    assert load(path) == level


@pytest.mark.parametrize("size", [(9000, 9000), (100_000, 100_000), (14, 4_000_000)])
def test_a_small_file_of_very_many_pixels_is_not_unpacked(tmp_path, size):
    (path := tmp_path / "bomb.png").write_bytes(png_claiming(*size))
    assert images.decode(path) is None
    with pytest.raises(LevelError, match="more than 67,108,864 pixels"):
        load(path)


@pytest.mark.parametrize("folder", ["loop", "a\0b", "x" * 5000], ids=["loop", "zero", "long"])
def test_a_folder_that_cannot_exist_gets_a_message(tmp_path, folder):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    for act in (load, lambda path: save(Level(), path)):
        with pytest.raises(LevelError, match=r"cannot (read|write) it"):
            act(tmp_path / folder / "level.json")


def test_a_texture_of_too_many_bytes_is_not_read(tmp_path):
    Image.new("RGB", (2, 2)).save(path := tmp_path / "padded.png")
    assert images.decode(path).size == (2, 2)
    os.truncate(path, MAX_IMAGE_BYTES + 1)
    assert images.decode(path) is None


def test_only_plain_local_files_are_textures(tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("a texture was fetched"))
    os.mkfifo(tmp_path / "pipe.png")  # Opening it would wait for ever.
    (tmp_path / "link.png").symlink_to(tmp_path / "pipe.png")
    (tmp_path / "loop.png").symlink_to(tmp_path / "loop.png")
    remote = [
        "https://example.invalid/a.png",
        "//example.invalid/a.png",
        "\\\\example.invalid\\a.png",
        "data:image/png,",
    ]
    for texture in ["pipe.png", "link.png", "loop.png", os.devnull, ".", "a\0.png", "x" * 5000, *remote]:
        assert images.is_missing(texture, tmp_path), texture
        assert images.decode(images.file_of(texture, tmp_path)) is None
