"""One maze, as people type it: in other letters, in numbers, in programs, and in the files of map editors."""

import base64
import gzip
import json
import zlib

import numpy as np
import pytest
from click.testing import CliRunner

from leveleditor import Box, LevelError, LevelWarning, load
from leveleditor.cli.main import command_line
from leveleditor.formats.files import is_script, open_level

pytestmark = pytest.mark.filterwarnings("error")

ROWS = ["#S#######", "#...#...#", "###.#.#.#", "#...#.#.#", "#.###.#.#", "#.....#.#", "#######G#"]
NUMBERS = [[int(letter == "#") for letter in row] for row in ROWS]
FLAT = [number for row in NUMBERS for number in row]
TEXT = "\n".join(ROWS)
SOLVED = "#S#######\n#***#***#\n###*#*#*#\n#***#*#*#\n#*###*#*#\n#*****#*#\n#######G#"
PROSE = "# A maze\n\nWalk from the top to the bottom.\n\n| Key | Does |\n|---|---|\n| W | walks |\n\n" * 4
BANNER = "##########\n#        #\n##########\n"


def joined(separator, line="{}", rows=NUMBERS, spell=str):
    return "\n".join(line.format(separator.join(map(spell, row))) for row in rows)


def tmx(data, attributes='encoding="csv"', before=""):
    layer = f'<layer name="Walls" width="9" height="7"><data {attributes}>{data}</data></layer>'
    return f'<?xml version="1.0"?>\n<map orientation="orthogonal" tilewidth="16">{before}{layer}</map>'


def packed(compress, numbers=FLAT):
    return base64.b64encode(compress(np.array(numbers, "<u4").tobytes())).decode()


def ldtk(**grids):
    layers = [
        {"__type": "IntGrid", "__identifier": name, "__cWid": 9, "__cHei": 7, "intGridCsv": numbers}
        for name, numbers in grids.items()
    ]
    return json.dumps({"levels": [{"identifier": "Level_0", "layerInstances": layers}]})


GROUND = f'<layer name="Ground" width="9" height="7"><data encoding="csv">{",".join("5" * 63)}</data></layer>'
SPELLINGS = {
    "x.txt": TEXT.replace("#", "X"),
    "lower x.txt": TEXT.replace("#", "x").replace(".", " "),
    "w and dashes.txt": TEXT.replace("#", "W").replace(".", "-"),
    "plus.txt": TEXT.replace("#", "+").replace(".", " "),
    "percent.txt": TEXT.replace("#", "%"),
    "squares.txt": TEXT.replace("#", "\u2b1b\ufe0f").replace(".", "\u2b1c\ufe0f"),
    "a and b.txt": TEXT.replace("S", "A").replace("G", "B"),
    "star.txt": TEXT.replace("S", "o").replace("G", "*"),
    "start alone.txt": TEXT.replace("G", " "),
    "solved.txt": TEXT.replace("#...#...#", "#***#***#").replace("#.....#.#", "#*****#*#"),
    "solved from a to b.txt": SOLVED.replace("S", "A").replace("G", "B"),
    "solved from gap to gap.txt": SOLVED.replace("S", "*").replace("G", "*"),
    "p for path.txt": joined("", spell="PW".__getitem__),
    "e for empty.csv": joined(",", spell="EW".__getitem__),
    "half blocks.txt": "\n".join(
        "".join(" \u2580\u2584\u2588"[top + 2 * bottom] for top, bottom in zip(*pair, strict=True))
        for pair in zip(NUMBERS[::2], [*NUMBERS[1::2], [0] * 9], strict=True)
    ),
    "notes.txt": TEXT.replace("\n", "  <- start\n", 1) + " // the exit",
    "page.html": f"<body>\n<pre>{TEXT}</pre>\n</body>",
    "raw.cpp": f'auto maze = R"({TEXT})";',
    "continued.rs": f'const MAZE: &str = "\\\n{TEXT}";',
    "comment.py": f"# The maze:\n{joined('', '# {}', ROWS)}\nimport os",
    "comment.java": f"/**\n{joined('', ' * {}', ROWS)}\n */\nclass Maze {{}}",
    "ones and dots.py": "maze = [\n" + joined("", "    '{}',", spell=".1".__getitem__) + "\n]",
    "ends first.txt": "9 7\n1 0\n7 6\n" + joined(" "),
    "ends first.csv": "9,7\n1,0\n7,6\n" + joined(","),
    "ends last.txt": joined("") + "\n1 0\n7 6",
    "lettered.csv": "A,B,C,D,E,F,G,H,I\n" + joined(","),
    "sheet.csv": f"Title{',' * 9}\n{',' * 9}\n{joined(',', ',{}', spell=['', '1'].__getitem__)}\n{',' * 9}",
    "blank line.csv": joined(",", spell=["", "1"].__getitem__).replace("\n", "\n  \n", 1),
    "exponents.csv": joined(",", spell="{}E+00".format),
    "many tiles.csv": joined(",", rows=np.where(NUMBERS, np.arange(63).reshape(7, 9) % 20, -1)),
    "hex.c": f"char map[7][9] = {{\n{joined(', ', '{{{}}},', spell='{:#04x}'.format)}\n}};",
    "vectors.rs": f"let map = vec![\n{joined(', ', '    vec![{}],')}\n];",
    "appended.py": "maze = []\n" + joined(",", "maze.append([{}])"),
    "assigned.js": "\n".join(f"map[{at}] = {row};" for at, row in enumerate(NUMBERS)),
    "wrapped.js": f"const map = [\n{joined(',', '{},', [FLAT[:21], FLAT[21:42], FLAT[42:]])}\n];",
    "readme.md": f"{PROSE}```\n{TEXT}\n```\n{PROSE}",
    "indented.md": f"{PROSE}{joined('', '    {}', ROWS)}\n\n{PROSE}",
    "caption.txt": f"# Level one\n9 7\n{TEXT}\nby me",
    "long string.py": f'{BANNER}import sys\n\nMAZE = """{TEXT}"""\n' + "print(MAZE)\n" * 12,
    "strings.py": "maze = [\n" + joined("", "    '{}',", ROWS) + "\n]",
    "one line.json": json.dumps({"maze": ROWS}),
    "escapes.c": "const char *maze =\n" + joined("", r'"{}\n"', ROWS) + ";",
    "template.js": f"const maze = `\n{TEXT}`;\n" + "draw(maze);\n" * 12,
    "comment.go": f"package main\n{joined('', '// {}', ROWS)}\n" + "func main() {}\n" * 12,
    "letters.py": f"maze = [\n{joined(', ', '    [{}],', ROWS, repr)}\n]",
    "quoted.csv": joined(",", rows=ROWS, spell=lambda letter: f'"{letter.strip(".")}"'),
    "digits.txt": joined(""),
    "sized.txt": "7 9\n" + joined(""),
    "spaced.txt": "7 9\n" + joined(" "),
    "numbers.csv": joined(","),
    "semicolons.csv": joined(";", spell='"{}"'.format),
    "commas at the end.csv": joined(", ", "{},"),
    "floats.txt": joined(" ", spell="{:.3e}".format),
    "data frame.csv": ",0,1,2,3,4,5,6,7,8\n" + joined(",", rows=[[at, *row] for at, row in enumerate(NUMBERS)]),
    "exported tiles.csv": joined(",", spell=lambda number: "17" if number else "-1"),
    "two is floor.csv": joined(",", spell=lambda number: str(2 - number)),
    "world.js": f"var step = [1, 2, 3];\nvar worldMap = [\n{joined(',', '  [{}], // a row')}\n];",
    "world.c": f"int map[7][9] =\n{{\n{joined(',', '  {{{}}},')}\n}};",
    "flat.c": f"int map[] = {{{joined(',', '{},')}}};",
    "flat line.js": f"const map = {FLAT};",
    "tuples.py": f"world = {tuple(map(tuple, NUMBERS))}",
    "truths.py": f"world = {[list(map(bool, row)) for row in NUMBERS]}",
    "rows.json": json.dumps(NUMBERS),
    "pretty.json": json.dumps({"grid": NUMBERS}, indent=2),
    "csv.tmx": tmx(",".join(map(str, FLAT)), before=GROUND),
    "flipped.tmx": tmx(packed(bytes, [number * 0x80000001 for number in FLAT]), 'encoding="base64"'),
    "zlib.tmx": tmx(packed(zlib.compress), 'encoding="base64" compression="zlib"'),
    "infinite.tmx": tmx(f'<chunk x="-9" y="16" width="9" height="8">{",".join(map(str, FLAT + [0] * 9))}</chunk>'),
    "map.tmj": json.dumps({"layers": [{"type": "tilelayer", "width": 9, "height": 7, "data": FLAT}]}),
    "project.ldtk": ldtk(Water=[0] * 63, Collisions=FLAT),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_is_the_same_maze(written, drawn, name):
    assert drawn(written(SPELLINGS[name], name)).rows == ROWS


POSTS = "+--+--+--+\n|S    |  |\n+--+  +  +\n|       G|\n+--+--+--+"
DRAWINGS = {
    "gaps": "+--+--+--+\n      |  |\n+--+  +  +\n|         \n+--+--+--+",
    "marks in the border": "+ S+--+--+\n|     |  |\n+--+  +  +\n|        E\n+--+--+--+",
    "long dashes": POSTS.replace("-", "\u2014"),
    "in a comment": joined("", "# {}", POSTS.split("\n")),
    "other marks": POSTS.replace("S", "A").replace("G", "B"),
    "in a readme": f"{PROSE}{POSTS}\n{PROSE}",
    "boxes": "┌─────┬──┐\n│S    │  │\n├──╴  ╵  │\n│       G│\n└────────┘",
    "double boxes": "╔═══╦═══╦═══╗\n║ S     ║   ║\n╠═══╬   ╬   ╣\n║         G ║\n╚═══╩═══╩═══╝",
    "compact boxes": "╷ ╶─┬─┐\n├─╴ ╵ │\n└───╴ ╵",
    "underscores": "   _ _\n|_  | |\n|_ _  |",
    "tall underscores": " ___________\n| S     |   |\n|___    |   |\n|         G |\n|___________|",
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_every_drawing_in_lines_is_the_same_maze(written, name):
    assert load(written(DRAWINGS[name])) == load(written(POSTS))


def test_a_map_of_cub3d_has_nothing_in_its_spaces(written, drawn):
    text = "NO ./north.xpm\nF 220,100,0\nC 1,1,1\n\n  111\n11101\n1E001\n11111\n"
    assert drawn(written(text, "room.cub")).rows == ["#####", "###.#", "#S..#", "#####"]


def test_different_numbers_give_different_colours(written):
    boxes = [item for item in load(written("1111111\n1020301\n1020301\n1000001\n1111111")).objects if type(item) is Box]
    inner = [box.color for box in boxes if box.size[2] == 4]
    assert len({box.color for box in boxes}) == 3 and len(set(inner)) == 2


@pytest.mark.parametrize(
    ("name", "text", "warning", "options"),
    [
        ("a.csv", joined(",", spell=lambda number: str(1 - number)), "taken to be 0; .* --wall", {"wall": 0}),
        ("a.md", f"{TEXT}\n\n{TEXT}", "2 mazes.* --layer", {"layer": 2}),
        ("a.ldtk", ldtk(Water=[0] * 63, Rock=FLAT), r"--layer: 1 \(Level_0/Water\)", {"layer": "rock"}),
    ],
)
def test_a_doubtful_guess_names_the_option_that_settles_it(written, drawn, name, text, warning, options):
    with pytest.warns(LevelWarning, match=warning):
        assert drawn(written(text, name)).rows == ROWS
    assert drawn(written(text, name), **options).rows == ROWS


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (joined(",").replace("1", "NaN", 1), ":1: this line is not part of the maze"),
        (f"{TEXT} and that is all", ":7: this line is not part of the maze"),
        (f" S\n{DRAWINGS['gaps']}", ":1: 'S' lies outside the maze"),
        ("1111111\n1002001\n1012101\n1002001\n1111111", "taken to be 1.*2, which leave little floor in one piece"),
        ("1,0,0,0\n1,1,0,1\n0,1,0,0\n1,1,1,1", "taken to be 1; if not"),
    ],
)
def test_what_may_be_misread_is_warned_of(written, text, warning):
    with pytest.warns(LevelWarning, match=warning):
        load(written(text))


def test_a_straight_passage_under_a_heading_is_no_comment(written, drawn):
    assert drawn(written("# The maze\n# ####\n#    #\n# ## #\n# ####")).rows == ["#S####", "#....#", "#.##.#", "#G####"]


def test_a_spaced_map_of_cub3d_starts_at_its_heading(written, drawn):
    assert drawn(written("1 1 1 1\n1 0 E 1\n1 1 1 1", "room.cub")).rows == ["####", "#.S#", "####"]


def test_a_lone_number_may_be_a_mark(written):
    with pytest.warns(LevelWarning, match="there is one 2.* --wall 1, and --start or --finish 1,1"):
        load(written("11111\n12001\n11101\n10001\n11111"))


def test_what_was_guessed_is_said_once_and_fails_no_strict_check(written):
    done = CliRunner().invoke(command_line, ["check", "--strict", str(written(joined(",")))])
    assert (done.exit_code, done.stderr.count("\n")) == (0, 1)
    assert "read as 9×7 cells; start 1,0 and finish 7,6, from gaps in the border; walls are 1" in done.stderr
    assert open_level(written(TEXT)).remarks == []
    done = CliRunner().invoke(command_line, ["check", "--start", "1,1", str(written(joined(",")))])
    assert "start 1,1 and finish 7,6, the finish from a gap in the border" in done.stderr


def test_a_script_with_a_grid_is_still_kept_from_being_replaced(written):
    assert is_script(written(SPELLINGS["world.js"], "world.js"))


BOMB = packed(gzip.compress, np.zeros(2049 * 2049))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", joined(",")[:-2], "7: this seems to be a grid of numbers, but this row has 8 and most have 9"),
        ("a.csv", "12,7,3\n4,55,6\n17,8,9", "1: this seems to be a table of 9 different numbers"),
        ("a.py", BANNER + "print(1)\n" * 9, " this seems to be text with no level and no maze"),
        ("a.svg", "<svg></svg>", " this seems to be a drawing in SVG or PDF; save it as a PNG"),
        ("a.tmx", tmx("1,2")[:-3], "2: this seems to be a map of Tiled, but its XML is broken"),
        ("a.tmx", tmx("1,2"), " this seems to be a map of Tiled or LDtk, but it is damaged: the layer"),
        ("a.tmx", tmx(BOMB, 'encoding="base64" compression="gzip"'), " this layer unpacks to more than 4,194,304"),
        ("a.tmx", tmx("", 'encoding="base64" compression="zstd"'), " this map is compressed with zstd"),
        ("a.tmx", tmx("1").replace("orthogonal", "hexagonal"), " this is a hexagonal map"),
        ("a.ldtk", '{"levels": [{"externalRelPath": "a/L0.ldtkl"}]}', " this LDtk project keeps its levels apart"),
        ("a.csv", "1," * 10_000 + "1" + "\n1,0\n1,1", " the grid is 10,001 by 3 cells"),
    ],
    ids=lambda text: text[:30],
)
def test_a_refusal_says_what_the_file_seems_to_be(written, name, text, message):
    with pytest.raises(LevelError) as raised:
        load(written(text, name))
    assert f"{name}:{message}" in str(raised.value)


@pytest.mark.parametrize(
    "resaved",
    [
        lambda text: "Report,,,,,,,,\n,,,,,,,,\n" + text,
        lambda text: text.rstrip() + "\n,,,,,,,,\n,,,,,,,,\n",
        lambda text: "".join(f",{line}\n" for line in text.splitlines()),
        lambda text: text.replace("1", "1E+00", 3),
        lambda text: text.replace("1", "\uff11", 1),
    ],
    ids=["title", "empty rows", "empty column", "exponents", "a full-width digit"],
)
def test_numbers_as_a_spreadsheet_saves_them_give_the_same_level(written, resaved):
    assert load(written(resaved(joined(",")))).objects == load(written(joined(","))).objects
