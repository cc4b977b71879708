"""What the quick and the long fuzzing share: valid seed files, mutations, and what must hold."""

import io
import re
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from PIL import Image

from leveleditor.formats import files, level_json
from leveleditor.formats.base import DamagedLevel, ReadOptions, Source
from leveleditor.formats.level_json.recovery import read_with_recovery
from leveleditor.formats.level_json.repairs import repaired
from leveleditor.model.errors import LevelError
from tests.formats.grids.test_ordinary_mazes import DRAWINGS, SPELLINGS

FORMATS = {entry.name: entry for entry in files.FORMATS}
_TILE_MAPS = (".tmx", ".tmj", ".ldtk")
_BLOCKS = b"#.#####\n#S  # #\n# #   #\n# ### #\n#  G# #\n# #   #\n#####.#\n"
_SCRIPT = b"""const H = 100, wall = (x) => [x, 0, 0, 0, 90, 0, 2 * H, H, "#c84"]; // walls
var map = [[0, 100, 0, 90, 0, 0, 2000, 2000, "url(a.jpg)"], wall(-H), ...[[1, 2, 3, 0, 0, 0, 5, 5, 'red', 0.5]]];
map.push({x: 1, y: 2, z: 3, rx: 0, ry: 45, rz: 0, width: 9, height: 9, color: `linear-gradient(red, blue)`});
let keysArray = []; keysArray[0] = [[9, 0, 9, 0, 0, 0, 50, 50, "key.png"]].concat([]);
function player(x, y, z, rx, ry) {} var pawn = new player(0, 0, -900, 0, 180);
"""
# The tokens are separated by spaces, and `_` stands for a space.
_TOKENS = (
    b"{ } [ ] , : \" ' ` \\ \n \r \t _ \0 \xff \xef\xbb\xbf // /* */ <<<<<<<_ ======= -1 0 -0 1e999 1e-9 1e7 2.0 NaN "
    b'null true TRUE [] {} [[]] "" "a" "\\ud800" "\\u003a" "id" "shape" "size" "role" "marker" "objects" "layers" '
    b"99999999999999999999 # * S G o + | --- @ map width ... ( ) => ${ .push( </script> <script> new = ; ** "
)
TOKENS = [token.replace(b"_", b" ") for token in _TOKENS.split(b" ") if token]
_WORD = re.compile(rb'"[^"\n]*"|[-\w.]+|\[[^][]*\]|\{[^{}]*\}|.*\n')


def _picture(kind, scale):
    pixels = bytes(0 if letter == ord("#") else 255 for letter in _BLOCKS.replace(b"\n", b""))
    file = io.BytesIO()
    Image.frombytes("L", (7, 7), pixels).resize((7 * scale,) * 2, Image.Resampling.NEAREST).save(file, kind)
    return file.getvalue()


def _zipped(level):
    """It names no image, so reading it unpacks nothing."""
    with ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(ZipInfo("level.json"), level, ZIP_DEFLATED)
    return file.getvalue()


SEEDS = {
    "pack": [_zipped('{"format": "leveleditor", "version": 1, "objects": [{"shape": "marker"}]}')],
    "level": [
        *((Path(__file__).parents[1] / "data" / f"every_field_v{version}.json").read_bytes() for version in (1, 2)),
        b'{"format": "leveleditor", "version": 1, "pawn": {"radius": 1, "height": 2}, "objects": [\n'
        b'{"id": "a", "shape": "box", "size": [1, 1, 1]},\n{"shape": "marker", "properties": {"a": [1]}}\n]}',
    ],
    "script": [_SCRIPT, b"<html><script>" + _SCRIPT + b"</script>", b'[[0, 1, 0, 90, 0, 0, 9, 9, "red"]]'],
    "text": [
        b"o---o---o---o\n|     G |   |\no   o---o   o\n| S |       |\no---o---o---o\n",
        _BLOCKS,
        b"#,#,#\nS,,G\n#,#,#\n",
        *(text.encode() for text in DRAWINGS.values()),
        *(text.encode() for name, text in SPELLINGS.items() if not name.endswith(_TILE_MAPS)),
    ],
    "tile_maps": [text.encode() for name, text in SPELLINGS.items() if name.endswith(_TILE_MAPS)],
    "moving_ai": [b"type octile\nheight 3\nwidth 4\nmap\n@@T@\n@.S.\n@W.@\n"],
    "bitmap": [_picture(*form) for form in [("PNG", 1), ("GIF", 2), ("BMP", 3), ("JPEG", 6), ("PPM", 4), ("TIFF", 2)]],
}


def mutated(data, rng):
    """Returns the data after a few random edits: to its bytes, its words or its lines."""
    for _ in range(rng.choice((1, 1, 2, 4))):
        begin = rng.randrange(len(data) + 1)
        end = begin + rng.choice((0, 1, 1, 5, len(data)))
        if rng.random() < 0.6 and (words := [word.span() for word in _WORD.finditer(data, begin, begin + 200)]):
            begin, end = words[min(1, len(words) - 1)]
        pieces = (b"", rng.choice(TOKENS), rng.choice(TOKENS), rng.randbytes(1), data[begin:end] * 2)
        data = data[:begin] + rng.choice(pieces) + data[end:]
    return data


def check(name, data):
    """The reader gives a level that survives saving, or a `LevelError` whose every line names the file."""
    source = Source(Path("fuzzed"), data)
    for entry in files.FORMATS:
        entry.recognises(source)
    try:
        level = FORMATS[name].read(source, ReadOptions())
    except LevelError as error:
        assert all(line.startswith((b"fuzzed:", b"fuzzed/")) for line in str(error).encode().split(b"\n")), error
        if not isinstance(error, DamagedLevel):
            return None
        level = error.level
    else:
        assert name != "level" or repaired(read_with_recovery(Source(Path("fuzzed"), data)), source) == level
    saved = level_json.write(level)
    assert level_json.read(Source(Path("saved"), saved), ReadOptions()) == level
    return level
