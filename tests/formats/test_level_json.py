import json
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leveleditor import Box, Level, LevelError, LevelWarning, Marker, load, save
from leveleditor.formats import level_json
from leveleditor.formats.base import ReadOptions, Source
from leveleditor.model.groups import Group
from leveleditor.model.level import Settings
from leveleditor.model.shapes import SHAPES

EVERY_FIELD = Path(__file__).parents[1] / "data" / "every_field_v1.json"
LATEST = EVERY_FIELD.with_name("every_field_v2.json")
HEADER = '{"format": "leveleditor", "version": 1,\n'


def read(text):
    return level_json.read(Source(Path("level.json"), text.encode()), ReadOptions())


def test_a_version_1_file_with_every_field_is_saved_byte_for_byte():
    assert level_json.write(load(EVERY_FIELD)) == EVERY_FIELD.read_bytes()


def test_a_version_2_file_with_every_field_is_saved_byte_for_byte():
    assert level_json.write(load(LATEST)) == LATEST.read_bytes()


def test_the_kept_file_has_every_shape_and_field():
    document = json.loads(LATEST.read_bytes())
    assert set().union(*document["groups"]) == set(Group.__struct_fields__)
    assert {item["shape"] for item in document["objects"]} == set(SHAPES)
    assert set().union(*document["objects"]) >= {field for kind in SHAPES.values() for field in kind.__struct_fields__}
    assert set(document) >= set(Settings.__struct_encode_fields__)
    for name in ("pawn", "rules", "environment"):
        assert set(document[name]) == set(msgspec.structs.asdict(getattr(Settings(), name)))


def test_saving_sorts_by_id_and_leaves_out_defaults_and_noise():
    level = read(
        HEADER + '"name": "", "pawn": {"radius": 0.3}, "rules": {"lives": 4.0}, "storeys": [3.0, 0, 3], "objects": ['
        '{"sides": 8.0, "radius": 1.00000004, "height": 2.0, "shape": "cylinder", "id": "b", "color": "#B4B4B4"},'
        '{"id": "a", "shape": "box", "size": [1, 1, 1], "position": [-0.0, 0, 0], "rotation": [0, 450, 0],'
        ' "role": "door", "key": "key", "opacity": 1.0, "fragile": false, "ignore": []}]}'
    )
    assert level_json.write(level).decode().split("\n") == [
        "{",
        '  "format": "leveleditor",',
        '  "version": 1,',
        '  "rules": {"lives": 4},',
        '  "storeys": [0, 3],',
        '  "objects": [',
        '    {"id": "a", "shape": "box", "role": "door", "rotation": [0, 90, 0], "size": [1, 1, 1]},',
        '    {"id": "b", "shape": "cylinder", "radius": 1, "height": 2, "sides": 8}',
        "  ]",
        "}",
        "",
    ]


numbers = st.floats(-1e6, 1e6)
vectors = st.tuples(numbers, numbers, numbers)
free_form = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
sizes = st.tuples(*[st.floats(1e-6, 1e6)] * 3)
boxes = st.builds(Box, name=st.text(), position=vectors, rotation=vectors, size=sizes, properties=free_form)


@settings(derandomize=True, deadline=None)
@given(st.builds(Level, name=st.text(), properties=free_form, objects=st.lists(boxes, max_size=3)))
def test_the_level_loaded_is_the_level_saved(level):
    saved = level_json.write(level)
    assert read(saved.decode()) == level
    assert level_json.write(read(saved.decode())) == saved


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_a_file_resaved_by_a_text_editor_is_the_same_level(tmp_path, encoding):
    path = tmp_path / "level.txt"
    path.write_bytes(EVERY_FIELD.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert load(path) == load(EVERY_FIELD)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_shortest_and_cut_off_texts_are_decoded(encoding):
    for text in ("#S", "#S#", "Café", "#.#\n#\u00a0#\n"):
        assert Source(Path("a"), text.encode(encoding)).text == text
        assert Source(Path("a"), f"{text}##".encode(encoding)[:-1]).text.startswith(f"{text}#")


@pytest.mark.parametrize("text", ["#\0####", "\0#####", "\0\0\0\0##"])
def test_zero_bytes_from_damage_are_not_taken_for_a_wide_encoding(text):
    assert Source(Path("a"), text.encode()).text == text


def test_a_windows_code_page_is_read_with_a_warning(tmp_path):
    path = tmp_path / "level.json"
    save(Level(name="Café", objects=[Marker()]), path)
    path.write_bytes(path.read_text("utf-8").encode("cp1252"))
    with pytest.warns(LevelWarning, match="not UTF-8"):
        assert load(path).name == "Café"


@pytest.mark.parametrize(
    ("third_line", "cause"),
    [
        ('{"shape": "marker", "colour": "#fff"}', 'unknown key "colour"; the nearest known key is "color"'),
        ('{"shape": "cube"}', 'unknown shape "cube"'),
        ('{"shape": "marker", "role": "strat"}', 'the nearest known role is "start"'),
        ('{"size": [1, 1]}', '"shape" is missing'),
        ('{"shape": "box"}', '"size" is missing'),
        ('{"shape": "box", "size": [1, 1]}', "size: expected 3 numbers, not 2"),
        ('{"shape": "sphere", "radius": "1"}', 'radius: expected a number, not "1"'),
        ('{"shape": "sphere", "radius": -1}', "radius must be more than 0"),
        ('{"shape": "cylinder", "radius": 1, "height": 1, "sides": 8.5}', "sides: expected a whole number"),
        ('{"shape": "marker", "color": "rde"}', "color must be a colour such as"),
        ('{"shape": "marker", "motion": {"path": [], "sped": 1}}', 'motion: unknown key "sped"'),
        ('{"shape": "marker", "color": "rgba(1, 2, 3, 0.5)"}', "with no alpha"),
        ('{"shape": "marker", "name": "a", "Name": "b"}', 'the key "name" is given twice'),
        ('{"shape": "marker", "collider": {"size": [1, 1, 1], "size": [2, 2, 2]}}', 'the key "size" is given twice'),
        ('{"shape": "marker", "name": "a", "name": "b:"}', 'the key "name" is given twice'),
        ('{"shape": "marker", "properties": {"a": NaN}}', "properties must be plain JSON"),
        ('{"shape": "marker", "name": "\\ud800"}', "half of a Unicode character"),
        ('{"shape": "marker", "texture": "img\\wall.png"}', "must be doubled"),
        ('{"shape": "marker", "name": "a", "name": "b"}', 'the key "name" is given twice'),
        ('{"shape": "marker", "properties": [{"a\\u003a": 1, "a:": 2}]}', 'the key "a:" is given twice'),
        ('{"shape": "marker", "properties": ' + "[" * 101 + "]" * 101 + "}", "properties is nested too deeply"),
        ('{"shape": "marker", "properties": ' + "[" * 50_000 + "]" * 50_000 + "}", "nested too deeply"),
        ('{"shape": "sphere", "radius": NaN}', "object 2: radius must be a finite number, not NaN"),
        ('{"shape": "sphere", "radius": 1e999}', "radius must be a finite number, not Infinity"),
        ('{"shape": "sphere", "radius": nan}', "nan at column 31 is not a value that JSON can hold"),
        ("{'shape': 'marker'}", "straight double quotes"),
        ("# a note", "a comment starts with //"),
        ("/* a note", "this comment has no end"),
        ("<<<<<<< HEAD", "merge conflict"),
        ("null", "expected an object, not null"),
    ],
    ids=lambda text: text[:60],
)
def test_a_bad_object_is_refused_with_its_line_and_cause(third_line, cause):
    with pytest.raises(LevelError) as raised:
        read(HEADER + '"objects": [{"id": "first", "shape": "marker"},\n' + third_line + "\n]}")
    assert str(raised.value).startswith("level.json:3: ")
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1: the file is empty"),
        ("[]", "1: this is not a level file"),
        ('{\n"format": "leveleditor-run"}', "2: this is not a level file but a run"),
        ('{"format": "leveleditor",\n"version": 3}', "2: the file has version 3"),
        ('{"format": "leveleditor", "objects": []}', '1: "version" must be a whole number from 1 to 2'),
        (HEADER + '"object": []}', '1: "objects" must be there'),
        (HEADER + '"objects": [], "pwan": {}}', '2: unknown key "pwan"; the nearest known key is "pawn"'),
        (HEADER + '"objects": [], "pawn": {\n"gravity": 0}}', "3: pawn: gravity must be from 0.01"),
        (HEADER + '"objects": [\n{"shape": "marker"}', "3: the file ends too early"),
        (HEADER + '"objects": [],\n"objects": []}', '3: the key "objects" is given twice'),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(text, message):
    with pytest.raises(LevelError) as raised:
        read(text)
    assert str(raised.value).startswith(f"level.json:{message}")
