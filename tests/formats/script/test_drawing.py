import pytest

from leveleditor import LevelError, LevelWarning, load

pytestmark = pytest.mark.filterwarnings("error")
MAP = 'var map = [[0, 100, 0, 90, 0, 0, 800, 800, "tan"]];\n'
CAMERA = "world.style.transform = `rotateX(${-pawn.rx}deg) translate3d(${-pawn.x}px, ${-pawn.y}px, ${-pawn.z}px)`;\n"


def script(tmp_path, text):
    (tmp_path / "map.js").write_text(text)
    return tmp_path / "map.js"


def drawn(move):
    return f"{MAP}{CAMERA}wall.style.transform =\n  `translate3d({move}) rotateX(${{r[3]}}deg)`;"


@pytest.mark.parametrize(
    ("move", "axes"),
    [
        ("${r[0]}px, ${r[1]}px, ${-r[2]}px", "z"),
        ("${600 - r[6] / 2 - r[0]}px, ${r[1]}px, ${r[2] * -1}px", "xz"),
        ('" + map[i][0] + "px," + (400 - map[i][7] / 2 - map[i][1]) + "px," + map[i][2] + "px', "y"),
        ("${w.x}px, ${w.y}px, ${-(w.z)}px", "z"),
    ],
)
def test_a_negated_axis_is_warned_of_until_the_option_is_given(tmp_path, move, axes):
    with pytest.warns(LevelWarning, match=f"map.js:3: .* give --negate {axes}$"):
        load(path := script(tmp_path, drawn(move)))
    load(path, negate=axes)


def test_the_usual_drawing_and_the_camera_get_no_warning(tmp_path):
    assert load(script(tmp_path, drawn("${600 - r[6] / 2 + r[0]}px, ${r[1] - r[7] / 2}px, ${r[2]}px"))).objects


TURN = "rotateX(${r[3]}deg)"
MIRRORED = "translate3d(${r[0]}px, ${r[1]}px, ${-r[2]}px) " + TURN
USUAL = MIRRORED.replace("-", "")


@pytest.mark.parametrize(
    "code",
    [
        f"e.style.cssText = `width: 9px; transform: {MIRRORED};`;",
        f"$(e).css('transform', `{MIRRORED}`);",
        f"function place(r) {{ return `{MIRRORED}`; }}",
        f"e.style.transform = `{MIRRORED.replace('r[', 'worldMap[i][')}`;",
        f"e.style.transform = `{MIRRORED.replace('${-', '-${')}`;",
        f"const depth = -r[2]; e.style.transform = `{MIRRORED.replace('-r[2]', 'depth')}`;",
        "e.style.transform = `translateX(${r[0]}px) translateY(${r[1]}px) translateZ(${-r[2]}px) " + TURN + "`;",
    ],
)
def test_a_negated_axis_is_found_however_the_transform_is_built(tmp_path, code):
    with pytest.warns(LevelWarning, match="map.js:2: .* give --negate z$"):
        load(script(tmp_path, MAP + code))


@pytest.mark.parametrize(
    "code",
    [
        f"// e.style.transform = `{MIRRORED}`;",
        f"gun.style.transform = `{TURN}`\ne.style.transform = `{USUAL}`",
        CAMERA.replace("world", "box").replace("pawn", "me"),
    ],
)
def test_comments_other_statements_and_any_camera_get_no_warning(tmp_path, code):
    assert load(script(tmp_path, MAP + code)).objects


def test_turning_before_moving_is_warned_of(tmp_path):
    with pytest.warns(LevelWarning, match="rotates before translate3d"):
        load(script(tmp_path, MAP + "e.style.transform = `rotateY(${r[4]}deg) translate3d(${x}px, ${y}px, ${z}px)`"))


def test_rows_that_a_constructor_makes_are_named(tmp_path):
    rows = 'let ground = [new Panel(0, 100, 0, 90, 0, 0, 800, 800, "tan")];'
    with pytest.raises(LevelError, match=r"map\.js:1: rows made by `new Panel"):
        load(script(tmp_path, rows))
    with pytest.warns(LevelWarning, match=r"map\.js:2: rows made by `new Panel"):
        load(script(tmp_path, MAP + rows))
