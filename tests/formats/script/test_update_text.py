"""What an update does to a script's bytes. Unless said otherwise: 1 moves to 7, 2 is deleted, and 9 is added."""

import pytest

from leveleditor import LevelError
from leveleditor.model.shapes import Marker

LAYOUTS = [
    ("var map = [ROW(1), ROW(2), ROW(3)];", "var map = [ROW(7), ROW(3), ROW(9)];"),
    ("var map = [ROW(1),ROW(2)]", "var map = [ROW(7),ROW(9)]"),
    ("map = [ ROW(2), ROW(1), ]", "map = [ ROW(7), ROW(9), ]"),
    ("map = [\n  ROW(1),\n  ROW(2)\n];\n", "map = [\n  ROW(7),\n  ROW(9)\n];\n"),
    ("map = [\n\tROW(2),\n\tROW(1),\n]", "map = [\n\tROW(7),\n\tROW(9),\n]"),
    ("map = [\n  ROW(2),\n  ROW(1)];", "map = [\n  ROW(7),\n  ROW(9)];"),
    ("map = [\n  ROW(1),\n  ROW(2)];", "map = [\n  ROW(7),\n  ROW(9)];"),
    (
        "map = [\n  ROW(2), // gone\n  // ROW(5),\n  ROW(1) /* a\n b */ // last\n  // more?\n]",
        "map = [\n  // gone\n  // ROW(5),\n  ROW(7), /* a\n b */ // last\n  ROW(9)\n  // more?\n]",
    ),
    (
        "map = [ ROW(1)\n      , ROW(2)\n      , ROW(3)\n      ]",
        "map = [ ROW(7)\n      , ROW(3)\n      , ROW(9)\n      ]",
    ),
    ("map = [ROW(1),, ROW(2), ROW(3)]", "map = [ROW(7),, ROW(3), ROW(9)]"),
    ("map = new Array(ROW(1), ROW(2), ROW(3))", "map = new Array(ROW(7), ROW(3), ROW(9))"),
    (
        "map = [];\nmap.push(ROW(1));\nmap.push(ROW(2));\ngo();",
        "map = [];\nmap.push(ROW(7));\nmap.push(ROW(9));\ngo();",
    ),
    ("map = [ROW(2)]\nmap.push(ROW(1))", "map = []\nmap.push(ROW(7))\nmap.push(ROW(9))"),
    ("map = [ROW(3)]; map.push(ROW(2), ROW(1));", "map = [ROW(3)]; map.push(ROW(7), ROW(9));"),
    ("map = [];\nmap[0] = ROW(1);\nmap[1] = ROW(2);\n", "map = [];\nmap[0] = ROW(7);\nmap[1] = ROW(9);\n"),
    ("a = [ROW(1), ROW(2)]; map = [ROW(3), ...a];", "a = [ROW(7)]; map = [ROW(3), ...a, ROW(9)];"),
    ("a = [ROW(1)]; map = [ROW(2), ROW(3)].concat(a);", "a = [ROW(7), ROW(9)]; map = [ROW(3)].concat(a);"),
    ("a = ROW(1); b = ROW(2); map = [b, a];", "a = ROW(7); b = ROW(2); map = [a, ROW(9)];"),
    ("add({title: 'é', walls: [ROW(1), ROW(2)]})", "add({title: 'é', walls: [ROW(7), ROW(9)]})"),
    ("function go() { const map = [ROW(1), ROW(2)]; }", "function go() { const map = [ROW(7), ROW(9)]; }"),
    ("```js\nmap = [ROW(1), ROW(2)]\n```\n", "```js\nmap = [ROW(7), ROW(9)]\n```\n"),
    ("map = [ROW(1), ROW(2)];\nif (x { y }\n", "map = [ROW(7), ROW(9)];\nif (x { y }\n"),
    ("say('é\nmap = [ROW(1), ROW(2)];\n", "say('é\nmap = [ROW(7), ROW(9)];\n"),
    ("const s = `é\nmap = [ROW(1), ROW(2)];\n", "const s = `é\nmap = [ROW(7), ROW(9)];\n"),
    ("map = [ROW(1), [0,0,0,0,0,0,0,9,'red'], ROW(2)]", "map = [ROW(7), [0,0,0,0,0,0,0,9,'red'], ROW(9)]"),
]
FILES = [
    ("rows.json", "[ROW(1), ROW(2)]", "[ROW(7), ROW(9)]"),
    ("rows.json", '{"é": 1, "map": [ROW(2), ROW(1)]}', '{"é": 1, "map": [ROW(7), ROW(9)]}'),
    (
        "page.html",
        "<p>é 😀 ROW(1)</p><script>a = [ROW(1)] // é</script>\n<b>ü</b><script>map = [ROW(2), ...a]</script>",
        "<p>é 😀 ROW(1)</p><script>a = [ROW(7)] // é</script>\n<b>ü</b><script>map = [...a, ROW(9)]</script>",
    ),
    (
        "page.html",
        "<script>map = [ROW(2)]; map.push(ROW(1))</script>\n<p>",
        "<script>map = []; map.push(ROW(7))\nmap.push(ROW(9))</script>\n<p>",
    ),
]


@pytest.mark.parametrize(("name", "before", "after"), [("game.js", *pair) for pair in LAYOUTS] + FILES)
def test_only_the_three_rows_change(game, name, before, after):
    game = game(before, name)
    assert not game.update().changes_script and game.holds(before)
    assert list(game.path.parent.iterdir()) == [game.path]
    report = game.move(1, 7).delete(2).add(9).update()
    assert game.holds(after)
    assert (report.changed, report.added, report.removed, report.warnings) == (1, 1, 1, [])
    assert not game.update().changes_script


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff"), ("utf-16-le", ""),
     ("utf-32-be", "\ufeff"), ("cp1251", ""), ("shift_jis", "")],
)  # fmt: skip
def test_the_encoding_and_the_line_ends_stay(game, encoding, mark, ending):
    comment = "стены 😀" if encoding.startswith("utf") else "стены Ѓ" if encoding == "cp1251" else "壁です"
    script = f"{mark}// {comment}\nmap = [\n  %s, // {comment}\n  %s\n];\n".replace("\n", ending)
    game = game(script % ("ROW(1)", "ROW(2)"), encoding=encoding)
    game.move(1, 7).delete(2).add(9).update()
    assert game.holds(script % ("ROW(7)", "ROW(9)"))


def test_mixed_line_ends_stay_as_they_are(game):
    game = game("map = [\r\n  ROW(1),\n  ROW(2),\r\n  ROW(3),\n];\r\n")
    game.delete(2).add(9).update()
    assert game.holds("map = [\r\n  ROW(1),\n  ROW(3),\n  ROW(9),\n];\r\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("map = [\n  ROW(1), // kept\n  ROW(2),\n  ROW(3)\n]", "map = [\n  ROW(1) // kept\n]"),
        ("map = [ROW(1), ROW(2), ROW(3)]", "map = [ROW(1)]"),
        ("map = [ROW(2), ROW(3), ROW(1)]", "map = [ROW(1)]"),
        ("map = [\n  ROW(2), ROW(3),\n  ROW(1)\n]", "map = [\n  ROW(1)\n]"),
        ("map = [ROW(1)]; coins = [ROW(2), ROW(3),]", "map = [ROW(1)]; coins = []"),
    ],
)
def test_deleting_leaves_the_commas_in_their_style(game, before, after):
    game = game(before)
    game.delete(2, 3).update()
    assert game.holds(after)


@pytest.mark.parametrize(
    ("before", "fields", "after"),
    [
        ("[100, H-H, +0., 0,0,0, 2*H, /* h */ 2*H, C, f(), 7]", {"position": (1, 0, 2.5)},
         "[100, H-H, 250, 0,0,0, 2*H, /* h */ 2*H, C, f(), 7]"),
        ("[100, 0, 0, 90, 90, 0, H, H, C]", {"size": (1, 3)}, "[100, 0, 0, 90, 90, 0, H, 300, C]"),
        ("[100, 0, 0, 360, 270, 0, H, H, C]", {"rotation": (0, 30, 0)}, "[100, 0, 0, 360, 30, 0, H, H, C]"),
        ("[100, 0, 0, 0, 0, 0, H, H, C]", {"rotation": (0, 135, 0)}, "[100, 0, 0, 0, 135, 0, H, H, C]"),
        ("['100', '0', 0, 0, 0, 0, H, H, C]", {"position": (1, 1, 0)}, "['100', '-100', 0, 0, 0, 0, H, H, C]"),
        ("[...AT, 0, 0, 0, H, H, C]", {"size": (3, 1)}, "[...AT, 0, 0, 0, 300, H, C]"),
        ("[...AT, 0, 0, 0, H, H, C]", {"position": (1, 0, 1)}, "[100, 0, 100, 0, 0, 0, H, H, C]"),
        ("[100, 0, 0, 0, 0, 0, H, H]", {"color": "#ff0000"}, "[100, 0, 0, 0, 0, 0, H, H, 'red']"),
        ("[100, 0, 0, 0, 0, 0, H, H, 5, C]", {"color": "#0000ff"}, "[100, 0, 0, 0, 0, 0, H, H, 5, 'blue']"),
        ("{x: 100, y: 0, z, w: H, h: H}", {"position": (1, 0, 1)}, "{x: 100, y: 0, z: 100, w: H, h: H}"),
        ("{x: 100, y: 0, z, w: H, h: H, rotY: 0}", {"rotation": (-90, 0, 0)},
         "{x: 100, y: 0, z, w: H, h: H, rotY: 0, rotX: 90}"),
        ("{...BASE, x: 100}", {"size": (3, 1), "color": "#0000ff"}, "{...BASE, x: 100, width: 300, color: 'blue'}"),
        ("wall(100, H)", {"position": (2, 0, 0)}, "wall(200, H)"),
        ("wall(100, H)", {"size": (3, 1)}, "[100, 0, 0, 0, 0, 0, 300, 100, 'red']"),
    ],
)  # fmt: skip
def test_unchanged_cells_keep_their_text(game, before, fields, after):
    script = """const H = 100, z = 0, C = 'red', AT = [100, 0, 0], BASE = {y: 0, z: 0, w: H, h: H, color: C};
const wall = (x, size) => [x, 0, 0, 0, 0, 0, size, size, C];
const map = [wall(500, 50), %s];"""
    game = game(script % before)
    game.change(1, **fields).update()
    assert game.holds(script % after)


@pytest.mark.parametrize(
    ("cells", "look", "new"),
    [
        ('"red"', {"color": "#0000ff"}, '"blue"'),
        ('"red"', {"color": "#123456"}, '"#123456"'),
        ("'#F0C0FF', 3", {"color": "#abcdef"}, "'#ABCDEF', 3"),
        ('"#c96"', {"color": "#aabbcc"}, '"#abc"'),
        ('"f0c0ff"', {"color": "#abcdef"}, '"abcdef"'),
        ('"rgb(1,2,3)"', {"color": "#0a141e"}, '"rgb(10,20,30)"'),
        ('"hsl(0, 100%, 50%)"', {"color": "#008000"}, '"hsl(120, 100%, 25%)"'),
        ('"red"', {"color": "#0000ff", "opacity": 0.5}, '"rgba(0, 0, 255, 0.5)"'),
        ('"red"', {"color": "#0000ff", "gradient": "#00ff00"}, '"linear-gradient(#0000ff, #00ff00)"'),
        ('"red"', {"texture": "a b.png"}, "\"url('a b.png')\""),
        ('"./img/a.png", 50', {"texture": "img/b.png"}, '"./img/b.png", 50'),
        ('"url(a.png) center", f()', {"texture": "b (2).png"}, '"url(b%20%282%29.png) center", f()'),
        ("'url(\"a.png\")'", {"texture": "é</script>.png"}, "'url(\"\\u00e9\\u003c/script>.png\")'"),
        ("'brown', 1, \"url('a.png')\"", {"texture": "b.png", "color": "#a52a2a"}, "'brown', 1, \"url('b.png')\""),
        ("'brown', 1, \"url('a.png')\"", {"color": "#ff0000"}, "'red', 1, \"\""),
        ("BRICK", {"color": "#a0522d"}, "BRICK"),
    ],
)
def test_a_new_row_follows_its_template(game, cells, look, new):
    script = "const BRICK = 'sienna', H = 200; map = [[100,0,0, 0,0,0, H,H, %s]%s]"
    game = game(script % (cells, ""))
    game.add(9, **look).update()
    assert game.holds(script % (cells, f", [900,0,0, 0,0,0, 200,200, {new}]"))
    read_back = game.reread().objects[-1]
    assert {field: str(getattr(read_back, field)).removeprefix("./") for field in look} == {
        field: str(value) for field, value in look.items()
    }


def test_the_template_is_the_nearest_row_that_looks_the_same(game):
    rows = ['[100, 0, 0, 0, 0, 0, 200, 200, "pink", 1]', '[700, 0, 0, 0, 0, 0, 200, 200, "pink", 2]']
    rows.append('[900, 0, 0, 0, 0, 0, 200, 200, "red", 3]')
    game = game(f"map = [{', '.join(rows)}]")
    game.add(9).update()
    assert game.reread().objects[-1].source["cells"] == ["pink", 2]


def test_a_new_row_keeps_the_columns_and_the_keys_of_the_others(game):
    script = "map = [\n  [  100,    0, 0, 0, 0, 0, 200, 200, 'pink'],\n%s];\n"
    script += "coins = [{'x': 1, 'y': 0, 'z': 0, 'w': 9, 'h': 9}%s]"
    game = game(script % ("", ""))
    game.add(-20).add(3, role="coin", color="#b4b4b4", rotation=(0, 90, 0)).update()
    coin = ", {'x': 300, 'y': 0, 'z': 0, 'w': 200, 'h': 200, 'ry': 90}"
    assert game.holds(script % ("  [-2000,    0, 0, 0, 0, 0, 200, 200, 'pink'],\n", coin))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("start = [[400, 0, 0, 10, 0]]", "start = [[500, -100, 0, 10, 90]]"),
        ("start = [400, 0, 0]", "start = [500, -100, 0, 0, 90]"),
        ("start = {x: 400, y: 0, z: 0}", "start = {x: 500, y: -100, z: 0, ry: 90}"),
        ("p = new player(X, 0, 0.0, 0, 0)", "p = new player(500, -100, 0.0, 0, 90)"),
        ("p = new Player([X, 0, 0, 0, 0])", "p = new Player([500, -100, 0, 0, 90])"),
        (
            "function player(x, y, z, vx, ry) {}; new player(X, 0, 0, 7, 0)",
            "function player(x, y, z, vx, ry) {}; new player(500, -100, 0, 7, 90)",
        ),
    ],
)
def test_the_start_is_written_where_it_was_read(game, before, after):
    game = game(f"const X = 400; map = [ROW(1)]; {before}")
    game.delete(4).put(Marker(id="another", position=(5, 0.5, 0), rotation=(0, 90, 0))).update()
    assert game.holds(f"const X = 400; map = [ROW(1)]; {after}")


def test_the_games_switches_hold_on_the_way_back(game):
    game = game(
        "map = [[100, 200, 300, 0, 0, 0, 400, 500, 'red', 0.5]]", swap_size=True, negate="yz", opacity_cell=True
    )
    wall = game.at(1)
    assert (wall.position, wall.size, wall.opacity) == ((1, 2, -3), (5, 4), 0.5)
    game.change(1, position=(1, 3, -4), size=(6, 4), opacity=0.25).update()
    assert game.holds("map = [[100, 300, 400, 0, 0, 0, 400, 600, 'red', 0.25]]")


def test_only_the_level_that_was_read_changes(game):
    script = "a = ROW(1); mapArray = []; mapArray[0] = [a, ROW(2)]; mapArray[1] = [%s];"
    game = game(script % "a, ROW(2)", level=1)
    game.move(1, 7).delete(2).add(9).update()
    assert game.holds(script % "ROW(7), ROW(9)")


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("a = [ROW(1)]; mapArray = [[...a, ROW(2)], [...a, ROW(3)]]", r"mapArray\[1\] shares rows with this level"),
        ("a = [ROW(1)]; easy = [...a, ROW(2), ROW(4)]; hard = [...a, ROW(3)]", "hard shares rows"),
        ("map = [ROW(5)]; map[0][0] = 100", "or alters it later"),
        ("room = x => [[x, 0, 0, 0, 0, 0, 50, 50, 'red']]; map = [...room(100), ...room(200)]", "several rows"),
    ],
)
def test_a_change_that_would_reach_further_is_refused(game, script, reason):
    game = game(script)
    with pytest.raises(LevelError, match=f"game.js:1: .*{reason}"):
        game.move(1, 7).update()
    assert game.holds(script) and list(game.path.parent.iterdir()) == [game.path]


def test_a_deletion_that_would_leave_a_gap_is_refused(game):
    game = game("map = [];\nmap[0] = ROW(1);\nmap[1] = ROW(2);")
    with pytest.raises(LevelError, match=r"game.js:2: .* would leave a gap"):
        game.delete(1).update()
