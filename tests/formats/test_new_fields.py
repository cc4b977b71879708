"""The level file follows the model's annotations, so a shape that it has never seen needs no code of its own."""

import json
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import pytest

from leveleditor import LevelError, Marker
from leveleditor.formats import level_json
from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.level_json import recovery, strict
from leveleditor.model.fields import LENGTH, SHARE, Record, about, check_fields, count
from leveleditor.model.shapes import SHAPES, LevelObject


class Notch(Record, frozen=True, kw_only=True):
    size: Annotated[tuple[float, float], about("Its width and depth.", LENGTH)]
    edge: Annotated[Literal["top", "side"], about("Where it is cut.")] = "top"
    teeth: Annotated[int, about("How many it spans.", count(1, 9))] = 1


class Gear(LevelObject, frozen=True, kw_only=True, tag="gear"):
    spokes: Annotated[int, about("How many there are.", count(3, 9))]
    hub: Annotated[Notch, about("The notch in the middle.")]
    notches: Annotated[tuple[Notch, ...], about("The other notches.")] = ()
    depth: Annotated[float | None, about("Along Z.", LENGTH)] = None
    opacity: Annotated[float, about("Unlike other shapes, a gear is translucent.", SHARE)] = 0.5

    def __post_init__(self):
        check_fields(self)


@pytest.fixture(autouse=True)
def known_gear(monkeypatch):
    monkeypatch.setitem(SHAPES, "gear", Gear)
    monkeypatch.setattr(recovery, "AnyShape", Gear | Marker)
    monkeypatch.setattr(strict, "_decode_objects", msgspec.json.Decoder(list[Gear | Marker]).decode)


def read(item):
    text = f'{{"format": "leveleditor", "version": 1, "objects": [{item}]}}'
    return level_json.read(Source(Path("level.json"), text.encode()), ReadOptions())


def mistakes(item):
    with pytest.raises(LevelError) as raised:
        read(item)
    return [line.partition("object 1: ")[2] for line in str(raised.value).splitlines()]


def test_it_is_read_as_people_type_it_and_saved_canonically():
    level = read(
        '{"id": "a", "Shape": "GEAR", "spokes": 4.0, "depth": 2.0, "hub": {"Size": [1, 1.5]},'
        ' "notches": [{"size": [1, 1], "EDGE": "Side", "teeth": 3.0}]}'
    )
    line = (
        '{"id": "a", "shape": "gear", "spokes": 4, "hub": {"size": [1, 1.5]},'
        ' "notches": [{"size": [1, 1], "edge": "side", "teeth": 3}], "depth": 2, "opacity": 0.5}'
    )
    assert line in level_json.write(level).decode()
    assert read(line) == level


def test_each_of_its_mistakes_is_listed_and_no_other():
    item = {"shape": "gear", "hub": 7, "notches": [{"size": [1], "edge": "tip", "teth": 2}]}
    assert mistakes(json.dumps(item)) == [
        '"spokes" is missing; add it',
        "hub: expected an object, not 7",
        "notches.size: expected 2 numbers, not 1",
        'unknown edge "tip"; the nearest known edge is "top" (of top, side)',
        'notches: unknown key "teth"; the nearest known key is "teeth"',
    ]


def test_a_default_of_its_own_hides_no_repeated_key():
    item = '{"shape": "gear", "spokes": 4, "spokes": 5, "hub": {"size": [1, 1]}}'
    assert mistakes(item) == ['the key "spokes" is given twice; keep one']
