"""Loads files at and past each limit, at their full size, with 2 GB of address space. Exits with 1 if one goes wrong.

A file past a limit must be refused within 10 s of CPU time, and one within the limits must load.
"""

import io
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from leveleditor.formats import limits

MAX_MEMORY_BYTES = 2 << 30
MAX_CPU_SECONDS = 10
LOAD = """import sys, leveleditor
try:
    print("loaded", len(leveleditor.load(sys.argv[1]).objects), "objects")
except leveleditor.LevelError as error:
    print("refused:", str(error).splitlines()[-1].removeprefix(sys.argv[1])[1:].strip()[:100])
"""
HEAD = b'{"format": "leveleditor", "version": 1, '
WALL = b'{"id": "o%07d", "shape": "rectangle", "position": [%d, 1.25, %d], "size": [2, 2.5], "color": "#cdbfa6"}'
# A file of this many bytes, with its header, is just within the limit.
FULL = limits.MAX_FILE_BYTES - 100


def level(*objects, separator=b",\n"):
    return HEAD + b'"objects": [\n' + separator.join(objects) + b"\n]}"


def walls(count, **options):
    return level(*(WALL % (number, number % 1000, number // 1000) for number in range(count)), **options)


def junk(letters):
    """Returns a level's first line, followed by these bytes in random order."""
    table = (letters * 256)[:256]
    return HEAD + b'"objects": [\n' + random.Random(1).randbytes(FULL).translate(table)


def png(image):
    image.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def noise(side):
    return Image.frombytes("1", (side, side), random.Random(1).randbytes(side * side // 8))


def pillars(side):
    return Image.frombytes("L", (side, side), (b"\0\xff" * (side // 2) + b"\xff\0" * (side // 2)) * (side // 2))


def framed(side):
    image = Image.new("RGBA", (side, side), "black")
    image.paste("white", (side // 8, 0, side // 2, side))
    return image


PAST = {
    "bytes.json": lambda: b" " * (limits.MAX_FILE_BYTES + 1),
    "objects.json": lambda: walls(limits.MAX_OBJECTS + 1),
    "objects-commented.json": lambda: b"// a\n" + walls(limits.MAX_OBJECTS + 1, separator=b","),
    "objects-empty.json": lambda: level(b"{}," * 3_000_000),
    "objects-numbers.json": lambda: level(b"0," * 30_000_000 + b"0"),
    "values.json": lambda: level(b"[]," * (FULL // 3)),
    "nesting.json": lambda: HEAD + b'"objects": [], "properties": ' + b"[" * 1_000_000 + b"]" * 1_000_000 + b"}",
    "far.json": lambda: level(b'{"shape": "marker", "position": [1e30, 0, 0]}'),
    "sides.json": lambda: level(b'{"shape": "cylinder", "radius": 1, "height": 1, "sides": 1000000000}'),
    "digits.json": lambda: level(b'{"shape": "sphere", "radius": ' + b"9" * 50_000_000 + b"}"),
    "junk.json": lambda: junk(bytes(range(256))),
    "junk-text.json": lambda: junk(b'tfn/" \n'),
    "junk-zeros.json": lambda: junk(b"\0"),
    "script.js": lambda: b"map = [" + b"[0, 0, 0, 0, 0, 0, 9, 9, 'red'],\n" * 1_000_000 + b"]",
    "script-full.js": lambda: b"[" * FULL,
    "dense-numbers.js": lambda: b"map = [" + b"1," * (limits.MAX_SCRIPT_TOKENS // 2 - 9) + b"]",
    "dense-lists.js": lambda: b"map = [" + b"[]," * (limits.MAX_SCRIPT_TOKENS // 3 - 9) + b"]",
    "dense-statements.js": lambda: b"a;" * (limits.MAX_SCRIPT_TOKENS // 2 - 9),
    "junk.js": lambda: random.Random(1).randbytes(limits.MAX_SCRIPT_BYTES),
    "doubling.js": lambda: b"var a = [[0,0,0,0,0,0,9,9,'red']];" + b"a = [...a, ...a];" * 60 + b"var map = a;",
    "unknown.dat": lambda: random.Random(1).randbytes(FULL),
    "bytes.txt": lambda: b"#.#\n" * (FULL // 4),
    "cells.txt": lambda: (b"#." * 2000 + b"\n") * 4000,
    "ragged.txt": lambda: b"#." * 5_000_000 + b"\n#." * 50_000,
    "mouse.txt": lambda: (b"o-" * 2500 + b"o\n" + b"| " * 2500 + b"|\n") * 2500,
    "claim.map": lambda: b"type octile\nheight 1000000\nwidth 1000000\nmap\n.",
    "pixels.png": lambda: png(Image.new("1", (20_000, 20_000))),
    "cells.png": lambda: png(noise(8192)),
    "walls.png": lambda: png(pillars(2048)),
}
WITHIN = {
    "objects.json": lambda: walls(limits.MAX_OBJECTS),
    "objects-commented.json": lambda: b"// a\n" + walls(limits.MAX_OBJECTS),
    "cells.png": lambda: png(noise(2048)),
    "pixels.png": lambda: png(framed(8192)),
}


def attempt(path):
    """Loads a file. Returns what happened, and the seconds of CPU time that it took."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (6 * MAX_CPU_SECONDS, 6 * MAX_CPU_SECONDS))

    command = [sys.executable, "-W", "ignore", "-c", LOAD, str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=cap) as child:
        outcome = child.stdout.read().strip() or "crashed"
        usage = os.wait4(child.pid, 0)[2]
    return outcome, usage.ru_utime + usage.ru_stime


def main(*only):
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for files, wanted in ((PAST, "refused"), (WITHIN, "loaded")):
            for name in filter(lambda name: not only or name in only, files):
                (path := Path(folder, name)).write_bytes(files[name]())
                outcome, seconds = attempt(path)
                path.unlink()
                is_right = outcome.startswith(wanted) and "memory" not in outcome
                is_right &= files is WITHIN or seconds <= MAX_CPU_SECONDS
                failures += not is_right
                print(f"{'' if is_right else 'WRONG':5} {name:24}{seconds:5.1f} s  {outcome}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
