import json

import numpy as np
import pytest
from click.testing import CliRunner

from leveleditor import LevelError, LevelWarning, Rectangle, load, simulate
from leveleditor.cli.main import command_line

pytestmark = pytest.mark.filterwarnings("error")

MOUSE = """\
o---o---o---o---o
|           | G |
o   o---o   o   o
|   | S         |
o---o---o---o---o
"""
BLOCKS = """\
###########
#S        #
# ####### #
#   #G    #
###########
"""
MOVING_AI = "type octile\nheight 3\nwidth 5\nmap\n@OTW@\n@.GS.\n@@@.@\n"
SAMPLES = {"mouse.txt": MOUSE, "blocks.txt": BLOCKS, "room.map": MOVING_AI}


def sheets(level):
    """Each upright rectangle as the x and z of its ends."""
    walls = [item for item in level.objects if isinstance(item, Rectangle) and item.name != "Floor"]
    halves = [(0, item.size[0] / 2) if item.rotation[1] else (item.size[0] / 2, 0) for item in walls]
    return [
        (item.position[0] - dx, item.position[2] - dz, item.position[0] + dx, item.position[2] + dz)
        for item, (dx, dz) in zip(walls, halves, strict=True)
    ]


def test_micromouse_walls_lie_on_the_edges_and_are_merged(written, drawn):
    maze = drawn(written(MOUSE), cell=1)
    assert maze.rows == ["...G", ".S.."]
    along_x, along_z = (
        [(0, 0, 4, 0), (1, 1, 2, 1), (0, 2, 4, 2)],
        [(0, 0, 0, 2), (1, 1, 1, 2), (3, 0, 3, 1), (4, 0, 4, 2)],
    )
    assert sheets(maze.level) == along_x + along_z


def test_a_micromouse_starts_bottom_left_and_finishes_at_every_goal(written, drawn):
    assert drawn(written(MOUSE.replace("S", "G"))).rows == ["...G", "SG.."]


def test_the_outside_is_always_walled(written):
    gaps = MOUSE.replace("o---o---o---o---o", "o---o   o---o---o").replace("|   | S         |", "    | S")
    assert load(written(gaps)) == load(written(MOUSE))
    assert sheets(load(written("#.#\nS.#\n#.G\n"), cell=1)) == [(1, 0, 2, 0), (1, 3, 3, 3), (0, 1, 0, 2), (3, 2, 3, 3)]


@pytest.mark.parametrize(
    "text",
    [
        MOUSE.replace("o", "+"),
        MOUSE.upper(),
        MOUSE.lower(),
        "+--+--+--+--+\n|        |G |\n+  +--+  +  +\n|  | S      |\n+--+--+--+--+",
        "+-+-+-+-+\n|     |G|\n+ +-+ + +\n| |S    |\n+-+-+-+-+",
        "+---------------+\n|           | G |\n+   +---+   +   +\n|   | S         |\n+---+---+---+---+",
        "".join(
            line + (line.replace("S", " ").replace("G", " ") if line[0] == "|" else "")
            for line in MOUSE.splitlines(True)
        ),
        MOUSE.replace("|           | G", "|\t    | G").replace("| S         |", "| S\t\t|"),
        MOUSE.replace("|           | G", "|\t\t\t| G").replace("| S         |", "| S\t\t\t|"),
    ],
    ids=["plus", "upper", "lower", "narrow", "narrowest", "few posts", "tall", "tabs of 8", "tabs of 4"],
)
def test_other_spellings_of_a_micromouse_maze(written, text):
    assert load(written(text)) == load(written(MOUSE))


def test_block_text_is_one_letter_a_cell(written, drawn):
    maze = drawn(written(BLOCKS))
    assert maze.rows == BLOCKS.replace(" ", ".").split()
    assert len(maze.level.objects) == 3 + 6


@pytest.mark.parametrize(
    "text",
    [
        BLOCKS.replace("#", "*").replace("S", "P").replace("G", "E"),
        BLOCKS.replace("#", "\u2588").replace(" ", ".").replace("G", "f"),
        BLOCKS.replace("#S        #", "#S\t  #"),
        *("\n".join(mark.join(row).replace(" ", "") for row in BLOCKS.splitlines()) for mark in "\t,;"),
    ],
    ids=["stars", "full blocks", "tab", "tab-separated", "comma-separated", "semicolon-separated"],
)
def test_other_spellings_of_block_text(written, text):
    assert load(written(text)) == load(written(BLOCKS))


def test_cells_missing_from_a_short_row_are_walls(written, drawn):
    assert drawn(written("#####\n#S\n#  G#\n##\n")).rows == ["#####", "#S###", "#..G#", "#####"]


def test_block_text_without_marks_runs_between_its_openings(written, drawn):
    assert drawn(written("#.###\n#...#\n###.#\n")).rows == ["#S###", "#...#", "###G#"]


def test_moving_ai_letters_are_terrain_and_the_options_give_the_ends(written, drawn):
    path = written(MOVING_AI, "room.map")
    assert drawn(path).rows == ["#####", "#S...", "###.#"]
    assert drawn(path, start=(3, 2), finish=[1, 1]).rows == ["#####", "#G...", "###S#"]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: text, "utf-8-sig"),
        (lambda text: text.replace("\n", "\r\n"), "utf-16"),
        (lambda text: text.replace("\n", "\r"), "utf-16-be"),
        (lambda text: "\n \n" + text.replace("\n", "\n\n") + " \n", "utf-8"),
        (lambda text: text.replace("\n", "  \t\n"), "utf-8"),
        (lambda text: "```\n    " + text.strip().replace("\n", "\n    ") + "\n```", "utf-8"),
        (lambda text: text.replace(" ", "\u00a0") + "\x1a", "cp1252"),
    ],
)
def test_a_file_as_people_save_it_is_the_clean_maze(written, name, change, encoding):
    level = load(written(change(SAMPLES[name]), "ЛАБИРИНТ." + name[-3:].upper(), encoding))
    assert (level.name, level.objects) == ("ЛАБИРИНТ", load(written(SAMPLES[name], name)).objects)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_maze_is_known_by_its_content(written, name):
    assert load(written(SAMPLES[name], "maze.dat")).objects == load(written(SAMPLES[name], name)).objects


@pytest.mark.parametrize(
    ("text", "clean", "warning"),
    [
        ("### top ###\n" + BLOCKS, BLOCKS, "1: this line is not part of the maze"),
        (BLOCKS.replace("#   #G", "# x #G"), BLOCKS, "4: 'x' in column 3 has no meaning and was read as floor"),
        (BLOCKS.replace("#   #G", "# S #G"), BLOCKS, "4: this is a second start"),
        ("\n".join(" ".join(row) for row in BLOCKS.splitlines()), BLOCKS, "1: every second column is blank"),
        (MOUSE.replace("|   | S", "| ? | S"), MOUSE, "4: '\\?' in column 3 has no meaning"),
        (MOUSE[:-18], MOUSE, "4: the last line of posts is missing"),
    ],
)
def test_what_is_skipped_or_guessed_is_named(written, text, clean, warning):
    with pytest.warns(LevelWarning, match=f"maze.txt:{warning}"):
        level = load(written(text))
    assert level == load(written(clean))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "1: the file is empty"),
        ("a.txt", "milk, eggs", " no maze was found in this file"),
        ("a.txt", "###\n###\n", " every cell of this maze is a wall"),
        ("a.txt", "#####\n#S\tG#\n##\n", "2: a tab could stand for any number of cells"),
        ("a.txt", "#####\n<<<<<<< HEAD\n#S G#\n=======\n#G S#\n>>>>>>> b\n#####\n#####", "2: a merge conflict"),
        ("a.txt", MOUSE.replace("|   | S ", "|  | S  "), "4: '|' in column 4 is out of line with the posts"),
        ("a.txt", MOUSE + MOUSE[18:].replace("o   o---o   o   o\n", ""), "7: a line of posts is missing"),
        ("a.txt", MOUSE.replace("|           | G |\n", ""), "2: a line of cells is missing"),
        ("a.txt", "#" * 20_000 + "\n#.#\n", " the grid is 20,000 by 2 cells"),
        ("a.map", MOVING_AI.replace("@.GS.", "@.GS"), "6: this row has 4 cells, and the width is 5"),
        ("a.map", MOVING_AI[:-6], "6: the map has 2 rows, and its height is 3"),
        ("a.map", MOVING_AI.replace("S", "?"), "6: '?' in column 4 is not a terrain"),
        ("a.map", MOVING_AI.replace("width 5\n", ""), "3: the width is missing"),
        ("a.map", MOVING_AI.replace("5", "five"), "3: the width must be a whole number"),
        ("a.map", MOVING_AI.replace("5", "5000000000"), " the grid is 5,000,000,000 by 3 cells"),
        ("a.map", '{\n"classname" "worldspawn"\n}', '1: the line "map" is missing'),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_maze_is_refused_with_its_line_and_cause(written, name, text, message):
    with pytest.raises(LevelError) as raised:
        load(written(text, name))
    assert f"{name}:{message}" in str(raised.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": (11, 1)}, "the start 11,1 is outside the grid, which has columns 0 to 10 and rows 0 to 4"),
        ({"finish": (0, 1)}, "the finish 0,1 is in a wall; the nearest open cell is 1,1"),
        ({"start": (-1, 0)}, "start must be from 0"),
        ({"start": (1.5, 1)}, "start must be a whole number"),
        ({"finish": "1,1"}, "finish must be a column and a row"),
        ({"cell": 0}, "cell must be from 0.1 to 100"),
        ({"wall_height": float("nan")}, "wall_height must be a finite number"),
    ],
)
def test_impossible_options_are_explained(written, options, message):
    with pytest.raises(LevelError, match=message):
        load(written(BLOCKS), **options)


@pytest.mark.parametrize(("options", "warning"), [({"cell": 0.5}, "fits no passage"), ({"wall_height": 1}, "may jump")])
def test_unplayable_sizes_are_warned_of(written, options, warning):
    with pytest.warns(LevelWarning, match=warning):
        load(written(BLOCKS), **options)


def test_the_command_line_takes_the_options(written):
    flags = ["--cell", "3", "--wall-height", "4", "--start", "2,1", "--finish", "9, 3"]
    result = CliRunner().invoke(command_line, ["export", str(written(BLOCKS)), "-o", "-", *flags])
    start, finish, floor, top_wall, *_ = json.loads(result.stdout)["objects"]
    assert (start["position"], finish["position"]) == ([7.5, 0, 4.5], [28.5, 1.03, 10.5])
    assert (floor["size"], top_wall["size"]) == ([33, 15], [33, 4, 3])


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("cell", [0.8, 2, 5])
def test_walking_straight_from_the_start_meets_the_finish(written, turns, cell):
    letters = np.rot90([list(row) for row in ("#.####", "#S..G#", "######")], turns)
    level = load(written("\n".join(map("".join, letters))), cell=cell)
    assert simulate(level, [{"ticks": 500, "move": [0, 1]}]).outcome == "finished"


def test_no_finish_is_touched_through_a_wall_nor_reached_over_it(written):
    level = load(written("o---o---o\n| S | G |\no---o---o\n"), cell=1)
    leaps = [{"ticks": 40, "move": [0, 1], "yaw": -90, "run": True, "jump": jump} for jump in (True, False) * 5]
    assert simulate(level, leaps).outcome == "playing"


def test_a_drawing_in_a_scripts_comment_does_not_make_it_a_maze(written):
    rows = "".join(f"  [{x}, 0, 0, 0, 0, 0, 100, 100, 'red'],\n" for x in range(8))
    assert len(load(written(f"/*\n{MOUSE}*/\nvar map = [\n{rows}];", "map.js")).objects) == 8
