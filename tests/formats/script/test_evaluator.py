"""The ways that people build an array, and what is left to run time."""

import pytest


@pytest.mark.parametrize(
    ("expression", "pixels"),
    [
        ("+150", 150),
        ("-.5e2", -50),
        ("200.", 200),
        ("0x10 + 0b11 + 0o7 + 010", 34),
        ("1_000", 1000),
        ("'250'", 250),
        ("-SIDE / 2 + (3 - 1) * 5", -590),
        ("-7 % 4", -3),
        ("2 ** 8", 256),
        ("SIDE > 1000 && !false ? 1 : 2", 1),
        ("0 || 30", 30),
        ("null ?? 40", 40),
        ("7.9 | 0", 7),
        ("Math.round(-2.5) + Math.max(1, 5, 3) + Math.sqrt(16)", 7),
        ("100 * Math.cos(Math.PI)", -100),
        ("room.size.w + room['gap'] + steps[1] + steps.length", 329),
        ("first + second + gap + missing", 10 + 20 + 7 + 9),
        ("half(SIDE) + twice(4)", 608),
        ("count", 12),
        ("window.SIDE", 1200),
    ],
)
def test_constants_are_evaluated(read, expression, pixels):
    result = read(f"""
        var SIDE = 1200, room = {{size: {{w: 300}}, gap: 7}}, steps = [10, 20];
        const [first, second] = steps, {{gap, missing = 9}} = room, half = n => n / 2;
        let count = 5; count++; count *= 2;
        var map = [[{expression}, 0, 0, 0, 0, 0, 200, 200, "pink"]];
        function twice(n, by = 2) {{ return n * by; }}
    """)
    assert result.xs() == [pixels / 100]
    assert result.warnings == []


@pytest.mark.parametrize(
    "script",
    [
        "const a = [ROW(1)], b = [ROW(3)]; const map = [...a, ROW(2)].concat(b);",
        "const a = [ROW(1)], b = [ROW(2), ROW(3)]; const map = [a, b].flat();",
        "var map = []; map.push(ROW(2), ROW(3)); map.unshift(ROW(1));",
        "var more = [ROW(2), ROW(3)], map = [ROW(1)]; map.push(...more);",
        "var map = new Array(); map[0] = ROW(1); map[1] = ROW(2); map[map.length] = ROW(3);",
        "var map = new Array(ROW(1), ROW(2), ROW(3));",
        "var map = [ROW(1), ROW(9), ROW(3), ROW(8)]; map.splice(1, 1, ROW(2)); map.pop();",
        "var map = [ROW(1), ROW(2), ROW(9)]; map[2][0] = 300;",
        "var map = [ROW(1), , ROW(2), /* ROW(7), */ ROW(3),];",
        "var wall = ROW(2); var map = [ROW(1), wall, ROW(3)];",
        "map.push(ROW(1)); map.push(ROW(2)); map.push(ROW(3));",
        "export const map = Object.freeze([ROW(1), ROW(2), ROW(3)]);",
        "module.exports = {map: [ROW(1), ROW(2), ROW(3)]};",
        "window.map = [ROW(1), ROW(2)]; map.push(ROW(3));",
        "export default addStage({title: 'Cellar', geometry: [ROW(1), ROW(2), ROW(3)]});",
        "(function () { var map = [ROW(1), ROW(2)]; map.push(ROW(3)); })();",
        "onload = () => { const map = [ROW(1), ROW(2)]; map.push(ROW(3)); };",
        "var map; function init() { map = [ROW(1), ROW(2)]; map.push(ROW(3)); }",
        "function rows() { return [ROW(1), ROW(2), ROW(3)]; } const map = rows();",
        "function rows() { setUp(); return [ROW(1), ROW(2), ROW(3)]; }",
        "class Game { constructor() { this.map = [ROW(1), ROW(2)]; this.map.push(ROW(3)); } }",
        "class Game { static map = [ROW(1), ROW(2), ROW(3)]; }",
        "const wall = (x) => [x, 0, 0, 0, 0, 0, 200, 200, `#${'c96'}`]; const map = [wall(100), wall(200), ROW(3)];",
        "var map = [ROW(1), ROW(2)]; const HARD = true; if (HARD) { map.push(ROW(3)); }",
        "var map = [ROW(1), ROW(2), ROW(3)]; function hit(i) { map[i][0] = 1e6; map[0][0] = 1e6; map.splice(i, 1); }",
        "var map = [ROW(1), ROW(2), ROW(3)]; var copy = map.slice(); const text = '[1,2,3,4,5,6,70,80,\"no\"]';",
        "var tiles = [[1,1,1,1,1,1,1,1,1], [1,0,0,0,0,0,1,1,1]]; var walls = [ROW(1), ROW(2), ROW(3)];",
    ],
)
def test_rows_are_found_however_the_array_is_built(read, script):
    result = read(script)
    assert result.xs() == [1, 2, 3]
    assert result.warnings == []


@pytest.mark.parametrize(
    "second_line",
    [
        "for (let i = 0; i < 9; i++) map.push([i * 100, 0, 0, 0, 0, 0, 100, 200, 'pink']);",
        "while (more()) { map[map.length] = ROW(2); }",
        "[1, 2].forEach(x => map.push(ROW(2)));",
        "if (Math.random() < 0.5) map.push(ROW(2));",
        "function grow() { log(); map.push(ROW(2)); }",
        "map.push([Math.random(), 0, 0, 0, 0, 0, 100, 200, 'pink']);",
        "map.push(...fromAnotherFile);",
        "let x = 0; for (const step of steps) x += step; map.push([x, 0, 0, 0, 0, 0, 100, 200, 'pink']);",
        "var coins = []; for (let i = 0; i < 3; i++) coins.push(ROW(2));",
    ],
)
def test_rows_made_at_run_time_are_left_out_with_a_warning(read, second_line):
    result = read(f"var map = [ROW(1)];\n{second_line}")
    assert len(result.level.objects) == 1
    (warning,) = result.warnings
    assert warning.startswith("map.js:2: ")
    assert "only when the game runs" in warning


def test_rows_that_pass_through_code_are_read_as_written_with_a_warning(read):
    result = read("var walls = [ROW(5), ROW(6)];\nvar map = [ROW(1)].map(scaled);")
    assert result.xs() == [1]
    assert result.warnings[-1].startswith("map.js:2: what this does to map")


def test_a_local_variable_hides_a_global_one(read):
    assert read("const X = 100; function f() { const X = 700; map = [[X,0,0,0,0,0,50,50,'red']]; }").xs() == [7]


def test_a_function_that_changes_a_variable_later_leaves_its_first_value(read):
    assert read("var x = 100; function move() { x = 5; } var map = [[x,0,0,0,0,0,50,50,'red']];").xs() == [1]


def test_escapes_in_strings_are_decoded(read):
    result = read(r"""var map = [[0,0,0,0,0,0,50,50,'url(\'caf\u00e9\x20\ud83d\ude00.png\')']];""")
    assert result.level.objects[0].texture == "café 😀.png"
