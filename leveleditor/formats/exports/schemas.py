"""JSON Schemas, made from the classes that define the files. The tables add what those classes check in code."""

from typing import Any, Literal

import msgspec

from leveleditor.formats.exports.baked_records import BakedLevel
from leveleditor.formats.exports.schema_notes import BAKED_NOTES, NOTES
from leveleditor.formats.level_json import FORMAT_NAME, VERSION
from leveleditor.model.level import Settings
from leveleditor.model.settings import MAX_LIVES, PAWN_LIMITS
from leveleditor.model.shapes import (
    BLOCKING_ROLES,
    LOCKED_ROLES,
    MARKER_ROLES,
    MAX_SIDES,
    MAX_WINDINGS,
    ROLES,
    SHAPES,
    AnyShape,
)
from leveleditor.model.values import MAX_LENGTH

Schema = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def _within(low: float, high: float = MAX_LENGTH) -> Schema:
    return {"minimum": low, "maximum": high}


def _each(rule: Schema) -> Schema:
    return {"allOf": [{"items": rule}]}


_LENGTH = {"exclusiveMinimum": 0, "maximum": MAX_LENGTH}
_COLOR = {"pattern": "^#([0-9a-fA-F]{3}){1,2}$"}
# By a field's name, or by Class.field where one class differs.
_LIMITS: dict[str, Schema] = {
    **dict.fromkeys(("radius", "height", "tube", "texture_size"), _LENGTH),
    **dict.fromkeys(("color", "gradient", "sky", "horizon"), _COLOR),
    **dict.fromkeys(("position", "offset", "storeys"), _each(_within(-MAX_LENGTH))),
    **dict.fromkeys(("speed", "grace", "fog", "Volume.radius"), _within(0)),
    **dict.fromkeys(("p", "q"), _within(1, MAX_WINDINGS)),
    **{f"Pawn.{name}": _within(*limits) for name, limits in PAWN_LIMITS.items()},
    "size": _each(_LENGTH),
    "Collider.size": _each(_within(0)),
    "opacity": _within(0, 1),
    "texture_crop": _each(_within(0, 1)),
    "sides": _within(3, MAX_SIDES),
    "lives": _within(1, MAX_LIVES),
    "Marker.role": {"enum": list(MARKER_ROLES)},
    "matrix": {"minItems": 16, "maxItems": 16},
    "tints": _each(_COLOR),
}


def _has(**rules: Schema) -> Schema:
    return {"properties": rules, "required": list(rules)}


def _object_rules(shape: str) -> list[Schema]:
    """What one field asks of another."""
    free = {"role": {"enum": [role for role in ROLES if role not in BLOCKING_ROLES]}}
    rules = [
        {"if": _has(motion={"type": "object"}), "then": {"properties": free} if shape == "marker" else _has(**free)},
        {"if": _has(key={"type": "array"}), "then": _has(role={"enum": list(LOCKED_ROLES)})},
    ]
    if shape == "cylinder":
        rules.append({"if": _has(sides={"const": 3}), "then": _has(open={"const": True})})
    return rules


def _schema(kind: Any, title: str, notes: dict[str, str]) -> Schema:
    records: dict[str, Schema] = msgspec.json.schema(kind)["$defs"]
    for record_name, record in records.items():
        for name, field in record["properties"].items():
            field.update(_LIMITS.get(f"{record_name}.{name}") or _LIMITS.get(name, {}))
            field["description"] = notes.get(f"{record_name}.{name}") or notes[name]
    root = records.pop(kind.__name__)
    # Choosing by `shape` makes a validator name the field that is wrong, not say that no shape fits.
    root["properties"]["objects"]["items"] = {
        "type": "object",
        **_has(shape={"enum": list(SHAPES), "description": notes["shape"]}),
        "allOf": [
            {"if": _has(shape={"const": shape}), "then": {"$ref": f"#/$defs/{each.__name__}"}}
            for shape, each in SHAPES.items()
        ],
    }
    return {"$schema": _DIALECT, **root, "title": title, "$defs": records}


def _without_repeats(schema: Schema) -> Schema:
    """The other shapes refer to the first for each field that they share with it."""
    first, *others = (schema["$defs"][each.__name__] for each in SHAPES.values())
    for other in others:
        for name, field in other["properties"].items():
            if field == first["properties"].get(name):
                other["properties"][name] = {"$ref": f"#/$defs/{first['title']}/properties/{name}"}
    return schema


def level_schema() -> Schema:
    fields: Any = [("format", Literal[FORMAT_NAME]), ("version", Literal[VERSION]), ("objects", list[AnyShape])]
    about = {"__doc__": "A level. Metres, seconds and degrees; right-handed, Y up."}
    kind = msgspec.defstruct("LevelFile", fields, bases=(Settings,), namespace=about, kw_only=True)
    schema = _schema(kind, "leveleditor level", NOTES)
    for shape, each in SHAPES.items():
        schema["$defs"][each.__name__]["allOf"] = _object_rules(shape)
    return _without_repeats(schema)


def baked_schema() -> Schema:
    schema = _schema(BakedLevel, "leveleditor baked level", NOTES | BAKED_NOTES)
    for record in (schema, *schema["$defs"].values()):
        record["required"] = list(record["properties"])
        for field in record["properties"].values():
            field.pop("default", None)
    return _without_repeats(schema)


SCHEMAS = {"level": level_schema, "baked": baked_schema}
