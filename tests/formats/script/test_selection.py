"""Which arrays make the level, and where the player starts."""

import pytest

from leveleditor import LevelError, load

TWO_LEVELS = """var map = [], things = [], keys = [];
var mapArray = new Array(), thingsArray = [], keysArray = [], startArray = [], finishArray = [];
mapArray[1] = [ROW(1)];
mapArray[2] = [ROW(2), ROW(3)];
thingsArray[2] = [ROW(4)];
keysArray[1] = [ROW(5), ROW(6)];
startArray[2] = [[400, 0, 300, 0, 90]];
finishArray[1] = [ROW(7)];
finishArray[2] = [ROW(8)];
keys = keysArray[1];
function enter(level) { map = copyOf(mapArray[level]); }
"""


def test_the_lowest_level_is_read_and_the_others_are_named(read):
    result = read(TWO_LEVELS)
    assert (result.xs(), result.xs("key"), result.xs("finish"), result.xs("coin")) == ([1], [5, 6], [7], [])
    (warning,) = result.warnings
    assert warning.startswith("map.js:4: level 1 was read, and mapArray[2], thingsArray[2]")


def test_a_level_has_only_its_own_arrays(read):
    result = read(TWO_LEVELS, level=2)
    assert (result.xs(), result.xs("key"), result.xs("coin"), result.xs("start")) == ([2, 3], [], [4], [4])
    assert result.having("finish")[0].key_names == ()


@pytest.mark.parametrize(
    "script",
    [
        "const levels = [[ROW(1)], [ROW(2)]];",
        "const levels = [{map: [ROW(1)]}, {map: [ROW(2)]}];",
        "const LEVELS = {0: {walls: [ROW(1)]}, '1': {walls: [ROW(2)]}};",
        "const a = [ROW(1)], b = [ROW(2)], levels = [a, b]; let map = levels[0];",
        "var map = [ROW(1)], cellar = [ROW(2)], stages = [[map, 'Hall'], [cellar, 'Cellar']];",
        "mapArray.push([ROW(1)]); mapArray.push([ROW(2)]);",
        "var mapArray = []; function init() { mapArray[0] = [ROW(1)]; mapArray[1] = [ROW(2)]; }",
    ],
)
def test_levels_are_found_in_lists_and_objects(read, script):
    assert read(script).xs() == [1]
    assert read(script, level=1).xs() == [2]


def test_a_missing_level_is_refused_with_those_there_are(read):
    with pytest.raises(LevelError, match="no level 5; it has 1, 2"):
        read(TWO_LEVELS, level=5)


def test_the_finish_needs_any_one_key_or_all_of_them(read):
    any_one, every = read(TWO_LEVELS), read(TWO_LEVELS, all_keys=True)
    assert [item.key_names for item in any_one.having("key") + any_one.having("finish")] == [("key",)] * 3
    assert [item.key_names for item in every.having("key")] == [("key1",), ("key2",)]
    assert every.having("finish")[0].key_names == ("key1", "key2")


@pytest.mark.parametrize(
    ("script", "left_out"),
    [
        ("var ghosts = [ROW(2), ROW(3)], map = [ROW(1)]; draw(ghosts);", "ghosts"),
        ("var old = [ROW(2), ROW(3)], room = [ROW(1)]; drawWorld(room); collide(old);", "old"),
        ("var old = [ROW(2), ROW(3)], room = [ROW(1)]; function createWorld() { for (r of room) add(r); }", "old"),
        ("var old = [ROW(2), ROW(3)], istaba = [ROW(1)]; zimet(istaba);", "old"),
        ("var map = [ROW(2)]; map = [ROW(1)];", "map"),
        ("var later = [ROW(2)], first = [ROW(1)], map = first; function next() { map = later; }", "later"),
        ("var old = [ROW(2)], fresh = [ROW(1)], map = old; map = fresh;", "old"),
        ("var games = {easy: {map: [ROW(1)]}, hard: {coins: [ROW(2)]}};", "games.hard.coins"),
    ],
)
def test_one_array_is_solid_and_the_rest_are_named(read, script, left_out):
    result = read(script)
    assert [item.position[0] for item in result.level.objects] == [1]
    assert [warning.split()[1] for warning in result.warnings] == [left_out]


def test_with_no_other_sign_the_largest_array_is_solid(read):
    assert read("var map = [], a = [ROW(1)], b = [ROW(2), ROW(3)];").xs() == [2, 3]


def test_a_list_of_all_the_arrays_does_not_make_levels_of_them(read):
    result = read("var map = [ROW(1)], coins = [ROW(2)], things = [ROW(3)], all = [map, coins, things];")
    assert (result.xs(), result.xs("coin"), result.warnings) == ([1], [2, 3], [])


def test_named_arrays_are_the_only_ones_read(read):
    script = "var map = [ROW(1)], coins = [ROW(2)], ghosts = [ROW(3)], spawn = [[400, 0, 0, 0, 0]];"
    result = read(script, array={"map": "solid", "ghosts": "hazard", "spawn": "start"})
    assert [(item.role, item.position[0]) for item in result.level.objects] == [
        ("solid", 1),
        ("hazard", 3),
        ("start", 4),
    ]
    assert "coins was left out" in result.warnings[0]


def test_an_array_is_named_with_or_without_its_level(read):
    assert read(TWO_LEVELS, array={"mapArray": "solid"}, level=2).xs() == [2, 3]
    assert read(TWO_LEVELS, array={"mapArray[2]": "solid", "keysArray[1]": "coin"}).xs("coin") == [5, 6]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"array": {"mpa": "solid"}}, 'unknown array "mpa"; the nearest known array is "map"'),
        ({"array": {"map": "soild"}}, 'the nearest known role is "solid"'),
        ({"array": ["map=solid"]}, "array must give each name its role"),
        ({"level": "1"}, "level must be a whole number"),
        ({"all_keys": "yes"}, "all_keys must be true or false"),
        ({"levle": 1}, 'the nearest known option is "level"'),
    ],
)
def test_wrong_options_are_explained(tmp_path, options, cause):
    path = tmp_path / "map.js"
    path.write_text("var map = [[0, 0, 0, 0, 0, 0, 200, 200, 'pink']];")
    with pytest.raises(LevelError, match=cause):
        load(path, **options)


@pytest.mark.parametrize(
    ("script", "yaw"),
    [
        ("var start = [[100, 0, 200, 10, 90]]; var pawn = new player(0, 0, 0, 0, 0);", 90),
        ("var start = [100, 0, 200, 10, 90];", 90),
        ("var start = [[100, 0, 200]];", 0),
        ("var startArray = [[100, 0, 200, 0, 90], [0, 0, 0, 0, 0]];", 90),
        ("var pawn = new player(100, 0, 200, 10, 270);", -90),
        ("var pawn = new player(100, 0, 200, 5, 5, 5); function player(x, y, z, vx, vy, vz) {}", 0),
        ("function player(x, y, z, vx, vy, vz, rx, ry) {} var pawn = new player(100, 0, 200, 5, 5, 5, 0, 45);", 45),
        ("class Player { constructor(x, y, z, rotY = 0) {} } let me = new Player(100, 0, 200, 30);", 30),
        ("function player(a, b, c, d, e) { this.speed = e; this.ry = d; } new player(100, 0, 200, 30, 7);", 30),
        ("var player = function (x, y, z, vx, vy) {}; onload = () => new player(100, 0, 200, 7, 7);", 0),
        ("new Player({x: 100, y: 0, z: 200, ry: 60});", 60),
    ],
)
def test_the_start_is_the_players_feet_and_heading(read, script, yaw):
    (start,) = read(f"var map = [ROW(1)];\n{script}").having("start")
    assert (start.shape, start.position, start.rotation) == ("marker", (1, -0.5, 2), (0, yaw, 0))


def test_a_start_that_is_computed_at_run_time_is_warned_of(read):
    result = read("var map = [ROW(1)];\nvar pawn = new player(saved.x, 0, 0, 0, 0);")
    assert result.having("start") == []
    assert result.warnings[0].startswith("map.js:2: the player's start was skipped: its x, `saved.x`")


@pytest.mark.parametrize(("name", "role"), [("doors", "door"), ("Hazards", "hazard"), ("trees", "solid")])
def test_the_advice_for_an_array_left_out_has_the_role_that_its_name_suggests(read, name, role):
    (warning,) = read(f"var map = [ROW(1)], {name} = [ROW(2)];").warnings
    assert warning.endswith(f"--array {name}={role}")
