"""Pages, encodings, broken scripts and oversized ones."""

import random

import pytest

from leveleditor import LevelError
from leveleditor.formats import limits
from leveleditor.formats.script import syntax


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_change_nothing(read, encoding, newline):
    lines = ["// стены", "var map = [ROW(1),", "[0, 0, 0, 0, 0, 0, 0, 0, 'red']];"]
    result = read(newline.join(lines), encoding=encoding)
    assert result.xs() == [1]
    assert result.warnings[0].startswith("map.js:3: ")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rows.json", "[ROW(1)]"),
        ("rows.json", '{"map": [ROW(1)]}'),
        ("map.txt", "map = [ROW(1)]"),
        ("MAP.JS", "[ROW(1)]"),
        ("pasted.js", "```js\nmap = [ROW(1)]\n```\n"),
        ("plain.json", "[[100, 0, 0, 0, 0, 0, 50, 50]]"),
        ("objects.json", '[{"x": 100, "y": 0, "z": 0, "w": 50, "h": 50}]'),
    ],
)
def test_a_script_map_is_known_by_its_content(read, name, text):
    assert read(text, name=name).xs() == [1]


def test_a_page_is_read_through_all_its_scripts_with_its_own_line_numbers(read):
    page = """<!doctype html><p>map = [ROW(7)] &amp; <b>more</b></p>
        <!-- <script>var map = [ROW(8)];</script> -->
        <script type="text/template">var map = [ROW(9)];</script>
        <script>const X = 200 // half</script><SCRIPT
            type="module">var map = [ROW(1), [X, 0, 0, 0, 0, 0, 50, 50, "red"]]; if (1 < X) go("<b>")</SCRIPT>
        <script>
        map.push([0, 0, 0, 0, 0, 0, 0, 50, "red"]);
        </script>"""
    result = read(page, name="game.html")
    assert result.xs() == [1, 2]
    assert [warning[:12] for warning in result.warnings] == ["game.html:7:"]


def test_a_page_with_no_map_names_the_scripts_that_it_links_to(read):
    with pytest.raises(LevelError, match=r"open the script that holds it \(js/maze.js\)"):
        read('<html><script src="js/maze.js"></script>', name="game.html")


@pytest.mark.parametrize(
    ("third_line", "cause"),
    [
        ("ROW(2)", "a comma is missing after this row"),
        ("[0, 0 0, 0, 0, 0, 200, 200, 'pink'],", "not valid JavaScript"),
        ("[0, 0, 0, 0, 0, 0, 200, 200, 'pink',", "this row is not closed"),
        ("[0, 0, 0, 0, 0, 0, 200, 200, 'pink],", "`'` is missing"),
        ("[0, 0, 0, 0, 0, 0, 200, 200, #ff0000],", "not valid JavaScript"),
        ("[0, 0, 0, 0, 0, 0, 200, 200, 'pink'];", ""),
        ("<<<<<<< HEAD", "merge conflict"),
    ],
)
def test_a_mistake_among_the_rows_is_refused_with_its_line(read, third_line, cause):
    with pytest.raises(LevelError, match=rf"map.js:3: .*{cause}"):
        read(f"var map = [\nROW(1),\n{third_line}\nROW(3),\n];\ndraw(map);")


def test_rows_after_a_bracket_too_many_are_not_dropped_silently(read):
    with pytest.raises(LevelError, match=r"map.js:3: .*check the commas, quotes and brackets"):
        read("var map = [\nROW(1)],\nROW(2),\n];")


def test_a_file_that_was_cut_short_is_refused(read):
    with pytest.raises(LevelError, match=r"map.js:3: "):
        read("var map = [\nROW(1),\n[0, 0, 0")


@pytest.mark.parametrize(
    "broken", ["var speed = ;", "function move( { speed = 1; }", "if (x { go(); }", "function f() {"]
)
@pytest.mark.parametrize("layout", ["{0}\n{1}", "{1}\n{0}"])
def test_a_mistake_away_from_the_rows_is_only_warned_of(read, broken, layout):
    result = read(layout.format("var map = [ROW(1), ROW(2)];", broken))
    assert result.xs() == [1, 2]
    assert "not valid JavaScript" in result.warnings[0]


@pytest.mark.parametrize("text", ["", "\0\1\2", "var map = [];", "var walls = [[0, -600, 1200, 20, 'brick.jpg']];"])
def test_a_script_with_no_rows_is_told_their_layout(read, text):
    with pytest.raises(
        LevelError, match=r"map.js: no map was found .*\[x, y, z, rx, ry, rz, width, height, background]"
    ):
        read(text)


def doubling(first, step):
    return f"const a0 = {first};" + "".join(f"const a{n + 1} = {step.replace('A', f'a{n}')};" for n in range(60))


@pytest.mark.parametrize(
    "script",
    [
        doubling("[1]", "[...A, ...A]"),
        doubling("'x'", "A + A"),
        doubling("'x'", "`${A}${A}`"),
        "a = []; a[999999999] = 1",
    ],
    ids=["spread", "plus", "template", "index"],
)
def test_constants_that_explode_are_refused(read, script):
    with pytest.raises(LevelError, match="constants grow to more than"):
        read(script)


@pytest.mark.parametrize(
    "script",
    [
        "x = " + "[" * 20_000 + "]" * 20_000,
        "x = 1" + " + y" * 20_000,
        "x" + ".y" * 20_000 + " = 1",
        "f(() => " * 2_000 + "1" + ")" * 2_000,
        doubling("[1]", "[A, A]"),
        doubling("x => x", "x => A(x) + A(x)") + "a20(1);",
        "const f = n => f(n) + f(n); f(1); a = []; a.push(a); b = {}; b.b = b;",
    ],
    ids=["brackets", "sum", "members", "callbacks", "shared", "calls", "cycles"],
)
def test_deep_or_endless_code_does_not_keep_the_map_from_being_read(read, script):
    assert read(f"var map = [ROW(1)];\n{script}").xs() == [1]


def test_an_oversized_script_is_refused_before_it_is_parsed(read):
    with pytest.raises(LevelError, match="larger than 8 MB"):
        read("var map = [ROW(1)];" + " " * (8 << 20))


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (lambda: "[" * 200_000, "nested more than 100,000 deep"),
        (lambda: "1," * 2_000_001, "more than 4,000,000 tokens"),
        (lambda: "a = [ROW(1)];" + "a = [...a, ...a];" * 18 + "map = a", "200,000 rows"),
    ],
)
def test_a_script_that_would_take_too_much_memory_is_refused(read, script, reason):
    with pytest.raises(LevelError, match=reason):
        read(script())


@pytest.mark.parametrize("dense", ["a = [" + "1," * 600 + "];", "a = [" + "[]," * 600 + "];", "a;" * 600], ids=len)
def test_too_many_expressions_are_refused_before_they_are_parsed(read, monkeypatch, dense):
    monkeypatch.setattr(limits, "MAX_EVALUATION_STEPS", 500)
    commas = "," * 600
    assert len(read(f"map = [{'ROW(1),' * 100}]; a = '{commas}' + `{commas}` /*{commas}*/ //{commas}").xs()) == 100
    monkeypatch.delattr(syntax, "_tree")
    with pytest.raises(LevelError, match="expressions; keep the map in its own file"):
        read(dense)


@pytest.mark.parametrize("junk", ["the quick brown fox, jumps over.\n", "a )", "x = ;  // unfinished\n"])
@pytest.mark.parametrize("lines", [1, 10_001])
def test_a_mass_of_junk_is_refused_wherever_it_begins(read, junk, lines):
    with pytest.raises(LevelError, match=rf"map.js:{lines + 1}: hardly anything from here on is JavaScript"):
        read("var map = [ROW(1)];\n" + "a = f(1);\n" * (lines - 1) + junk * (40_000 // len(junk)))


@pytest.mark.parametrize("around", ["var image = '{}';", 'var image = "{}";', "var page = `{}`;", "/* {} */"])
def test_a_long_string_or_comment_is_no_junk(read, around):
    assert read("var map = [ROW(1)];" + around.format("a b, " * 7000)).xs() == [1]


def test_long_prose_in_a_comment_does_not_hide_the_junk_after_it(read):
    with pytest.raises(LevelError, match="hardly anything from here on is JavaScript"):
        read("var map = [ROW(1)];\n/* " + "a b, " * 16_000 + "*/\n" + "a )" * 12_000)


def test_warnings_are_cut_short(read):
    result = read("var map = [ROW(1)" + ", [0, 0, 0, 0, 0, 0, 0, 0, 'red']" * 500 + "];")
    assert result.warnings[50:] == ["map.js: 450 more warnings follow from here"]


WORDS = """ROW(1) [ROW(2)] map start keys a = = [ ] ( ) { } , , ; . ... => ? : + - ++ += 0 1e999 'red' `${ `
    .push( .splice( .slice( .length new player( function return class constructor for if var const this
    Math.max( {x:1,y:2,z:3,w:9,h:9}"""


def test_any_text_is_read_or_refused_with_a_message(read):
    dice = random.Random(0)
    for _ in range(300):
        try:
            result = read("var map = [ROW(1)];" + " ".join(dice.choices(WORDS.split(), k=dice.randint(0, 25))))
        except LevelError as error:
            assert "map.js" in str(error)
        else:
            assert result.level.objects
