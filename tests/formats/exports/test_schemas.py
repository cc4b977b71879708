import json

import pytest
from jsonschema_rs import Draft202012Validator, meta

from leveleditor import Level, LevelError, generate, load
from leveleditor.formats.schemas import SCHEMAS
from leveleditor.formats.writing import encoded
from tests.formats.exports.reading import LEVEL_FILES

VALIDATORS = {name: Draft202012Validator(json.loads(json.dumps(make()))) for name, make in SCHEMAS.items()}
BOX = {"shape": "box", "size": [1, 1, 1]}
ROUND = {"shape": "cylinder", "radius": 1, "height": 1}


@pytest.mark.parametrize("name", ["level", "baked"])
def test_the_schemas_are_schemas_and_fit_empty_generated_and_imported_levels(name, tmp_path):
    meta.validate(SCHEMAS[name]())
    (tmp_path / "map.js").write_text('map = [[0, 100, 0, 90, 0, 0, 1200, 1200, "url(sand.png)", 7]]')
    for level in (Level(), generate(3, 3, coins=1, keys=1), load(tmp_path / "map.js")):
        VALIDATORS[name].validate(json.loads(encoded(level, name)))


@pytest.mark.parametrize("file", LEVEL_FILES, ids=lambda file: file.stem)
def test_every_sample_and_its_baked_form_fit(file):
    VALIDATORS["level"].validate(json.loads(file.read_bytes()))
    VALIDATORS["baked"].validate(json.loads(encoded(load(file), "baked")))


@pytest.mark.parametrize(
    ("item", "top", "is_valid"),
    [
        ({**BOX, "color": "#FA0", "gradient": None}, {}, True),
        ({**BOX, "role": "coin", "motion": {"path": [[0, 1, 0]]}}, {}, True),
        ({**BOX, "role": "door", "key": ["a", "b"]}, {}, True),
        ({**ROUND, "sides": 3, "open": True}, {}, True),
        ({"shape": "marker"}, {"layers": [{"name": "", "exported": False}]}, True),
        ({**BOX, "colour": "#ffaa00"}, {}, False),
        ({**BOX, "color": "#ffaa0"}, {}, False),
        ({**BOX, "size": [1, 1]}, {}, False),
        ({**BOX, "size": [1, -1, 1]}, {}, False),
        ({**BOX, "opacity": 2}, {}, False),
        ({**BOX, "motion": {"path": [[0, 1, 0]], "pause": 1}}, {}, True),
        ({**BOX, "motion": {"path": [[0, 1, 0]], "mode": "restart"}}, {}, False),
        ({**BOX, "role": "switch", "signal": "a", "seconds": 2, "when": ["!b"], "message": "Run"}, {}, True),
        ({**BOX, "role": "switch", "action": "toggle", "seconds": 2}, {}, False),
        ({**BOX, "role": "finish", "coins": "all"}, {}, True),
        ({**BOX, "role": "door", "coins": -1}, {}, False),
        ({**BOX, "role": "arrival"}, {}, False),
        ({**BOX, "launch": 3}, {}, False),
        ({**BOX, "message": "Ouch"}, {}, False),
        ({"shape": "marker", "when": ["a"]}, {}, False),
        ({**BOX, "role": "key", "key": ["a", "b"]}, {}, False),
        ({**ROUND, "sides": 3}, {}, False),
        ({"shape": "sphere"}, {}, False),
        ({"shape": "cone"}, {}, False),
        ({"shape": "marker", "role": "coin"}, {}, False),
        (BOX, {"version": 3}, False),
        (BOX | {"holes": [{"size": [0.5, 0.5, 2]}], "back": {"color": "#f00"}}, {"version": 2, "$schema": "s"}, True),
        ({"shape": "sphere", "radius": 1, "holes": [{"size": [1, 1, 1]}]}, {}, False),
        ({"shape": "stairs", "size": [1, 1, 1], "steps": 0}, {}, False),
        (BOX, {"pawn": {"max_slope": 90}}, False),
        (BOX, {"sky": "#000"}, False),
    ],
)
def test_the_schema_and_the_reader_agree(item, top, is_valid, tmp_path):
    document = {"format": "leveleditor", "version": 1, "objects": [item], **top}
    (tmp_path / "level.json").write_text(json.dumps(document))
    assert VALIDATORS["level"].is_valid(document) == is_valid
    if is_valid:
        assert len(load(tmp_path / "level.json").objects) == 1
    else:
        with pytest.raises(LevelError):
            load(tmp_path / "level.json")


def test_a_baked_object_may_leave_nothing_out():
    level = json.loads(encoded(generate(2, 2), "baked"))
    del level["objects"][0]["opacity"]
    assert [error.message for error in VALIDATORS["baked"].iter_errors(level)] == ['"opacity" is a required property']
