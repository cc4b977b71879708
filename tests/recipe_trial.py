"""Tries the manual's cross and shield, in a copy of the code that has them. `test_declarations.py` runs this."""

import json
import warnings
from pathlib import Path

import jsonschema_rs

import leveleditor
from leveleditor import Box, Cross
from leveleditor.core.instance import Instance
from leveleditor.formats.schemas import SCHEMAS
from leveleditor.ui.graphics import create_application
from scripts import plain_kernels
from tests.levels import hue_is, yard
from tests.ui.conftest import dispose, new_designer

cross = Cross(id="cross", position=(0, 1, 0), size=(4, 2, 4), thickness=0.5, color="#ff0000")
shield = Box(id="shield", role="shield", position=(0, 1, 5), size=(0.3, 0.3, 0.3))
fire = Box(id="fire", role="hazard", position=(0, 0.1, 4), size=(2, 0.1, 0.5))
level = yard(cross, shield, fire)

leveleditor.save(level, "level.json")
assert leveleditor.load("level.json") == level
with warnings.catch_warnings(record=True, action="always") as said:
    for name in ("a.baked.json", "a.glb", "a.svg", "a.js"):
        leveleditor.export(level, name)
assert any("no shield role" in str(warning.message) for warning in said)
for kind, name in (("level", "level.json"), ("baked", "a.baked.json")):
    jsonschema_rs.validate(SCHEMAS[kind](), json.loads(Path(name).read_text()))
assert b'"thickness":0.5' in Path("a.glb").read_bytes()
assert 'class="shield"' in Path("a.svg").read_text()
assert "var shields" in Path("a.js").read_text() and Path("a.js").read_text().count("#ff0000") == 12

Instance.call = plain_kernels.call  # Building the core would take a minute.
walked = leveleditor.simulate(level, [{"ticks": 120, "move": [0, 1]}])
assert walked.lives == 3 and abs(walked.positions[-1][2] - 2.3) < 0.02

application = create_application()
designer = new_designer().open(level)
assert hue_is(designer.color_at((1.5, 2, 0)), "#ff0000")
designer.click((1.5, 2, 0))
designer.fill(designer.field("thickness"), "1")
assert designer["cross"].thickness == 1
designer.use_plan()
designer.keys("Esc")
assert hue_is(designer.color_at((1.5, 2, 0.2)), "#ff0000", 0.15)
for tool, place in (("cross", (5, 0, -5)), ("shield", (-5, 0, -5))):
    designer.tool(tool)
    designer.click(place)
assert [(item.shape, item.role) for item in designer.new] == [("cross", "solid"), ("sphere", "shield")]
dispose(designer.window)
print("all is there")
