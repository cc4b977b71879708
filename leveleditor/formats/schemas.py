"""JSON Schemas, made from the classes that define the files."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import msgspec

from leveleditor.formats.exports.baked_records import COLOR_PATTERN, BakedLevel
from leveleditor.formats.level_json import FORMAT_NAME, VERSION
from leveleditor.formats.runs.document import FORMAT_NAME as RUN_FORMAT_NAME
from leveleditor.formats.runs.document import VERSION as RUN_VERSION
from leveleditor.formats.runs.document import Document
from leveleditor.model import values
from leveleditor.model.fields import Field, Record, fields_of
from leveleditor.model.groups import Group, OwnName
from leveleditor.model.holes import Hole
from leveleditor.model.level import Settings
from leveleditor.model.roles import (
    LOCKED_ROLES,
    MARKER_ROLES,
    PASSABLE_ROLES,
    roles_where,
)
from leveleditor.model.settings import Environment, Pawn, Rules
from leveleditor.model.shapes import SHAPES, AnyShape, Collider, Glow, LevelObject, Motion

Schema = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"


_MARKERS_ONLY = list(roles_where(lambda spec: spec.only_on_markers))
_NOT_ON_MARKERS = {"when": {"maxItems": 0}, "glow": {"type": "null"}}
_SHAPE_NOTE = "Decides which dimensions the object has."


def _limits_of(field: Field) -> Schema:
    """msgspec could check these itself, but its messages would not say how to fix a value."""
    if field.check is values.color:
        return {"pattern": COLOR_PATTERN}
    if field.limits is None:
        return {}
    least = {"exclusiveMinimum": 0} if field.limits.low == values.MIN_LENGTH else {"minimum": field.limits.low}
    rule = least | {"maximum": field.limits.high}
    return rule if field.kind in (float, int, float | None) or field.name == "coins" else {"allOf": [{"items": rule}]}


def _has(**rules: Schema) -> Schema:
    return {"properties": rules, "required": list(rules)}


def _object_rules(shape: str) -> list[Schema]:
    """What one field asks of another."""
    default_role = fields_of(SHAPES[shape])["role"].default

    def needs(roles: Sequence[str]) -> Schema:
        return _has(role={"enum": list(roles)}) | ({"required": []} if default_role in roles else {})

    rules = [
        {"if": _has(motion={"type": "object", **_has(mode={"const": "restart"})}), "then": needs(PASSABLE_ROLES)},
        {"if": _has(key={"type": "array"}), "then": needs(LOCKED_ROLES)},
        {"if": _has(seconds={"type": "number"}), "then": {"properties": {"action": {"const": "on"}}}},
        {"properties": _NOT_ON_MARKERS if shape == "marker" else {"role": {"not": {"enum": _MARKERS_ONLY}}}},
    ]
    for name, field in fields_of(LevelObject).items():
        if field.roles:
            rules.append({"if": _has(**{name: {"not": {"const": field.default}}}), "then": needs(field.roles)})
    if shape not in ("rectangle", "box"):
        rules.append({"properties": {"holes": {"maxItems": 0}, "back": {"type": "null"}}})
    if shape != "rectangle":
        rules.append({"properties": {"text": {"const": ""}}})
    if shape == "cylinder":
        rules.append({"if": _has(sides={"const": 3}), "then": _has(open={"const": True})})
    return rules


def _schema(kind: Any, title: str) -> Schema:
    records: dict[str, Schema] = msgspec.json.schema(kind)["$defs"]
    classes: list[type[Record]] = [*SHAPES.values(), Pawn, Rules, Environment, Collider, Glow, Hole, Group, OwnName]
    models = {model.__name__: model for model in classes}
    # The baked file's own records have the fields of these.
    shared = fields_of(Motion) | fields_of(Settings) | fields_of(LevelObject)
    for record_name, record in records.items():
        fields = shared | (fields_of(models[record_name]) if record_name in models else {})
        for name, schema in record["properties"].items():
            if name == "shape":
                schema["description"] = _SHAPE_NOTE
            elif name in fields and (kind is not BakedLevel or name != "kill_height"):  # baked, it may be lower
                schema.update(_limits_of(fields[name]))
                schema.setdefault("description", fields[name].description)
    records["Marker"]["properties"]["role"]["enum"] = list(MARKER_ROLES)
    root = records.pop(kind.__name__)
    shapes = {shape: each for shape, each in SHAPES.items() if each.__name__ in records}
    # Choosing by `shape` makes a validator name the field that is wrong, not say that no shape fits.
    root["properties"]["objects"]["items"] = {
        "type": "object",
        **_has(shape={"enum": list(shapes), "description": _SHAPE_NOTE}),
        "allOf": [
            {"if": _has(shape={"const": shape}), "then": {"$ref": f"#/$defs/{each.__name__}"}}
            for shape, each in shapes.items()
        ],
    }
    return {"$schema": _DIALECT, **root, "title": title, "$defs": records}


def _without_repeats(schema: Schema) -> Schema:
    """The other shapes refer to the first for each field that they share with it."""
    first, *others = (schema["$defs"][each.__name__] for each in SHAPES.values() if each.__name__ in schema["$defs"])
    for other in others:
        for name, field in other["properties"].items():
            if field == first["properties"].get(name):
                other["properties"][name] = {"$ref": f"#/$defs/{first['title']}/properties/{name}"}
    return schema


def level_schema() -> Schema:
    fields: Any = [
        ("format", Annotated[Literal[FORMAT_NAME], msgspec.Meta(description="What kind of file this is.")]),
        ("version", Annotated[Literal[*range(1, VERSION + 1)], msgspec.Meta(description="The version of the format.")]),
        ("objects", Annotated[list[AnyShape], msgspec.Meta(description="Everything in the level.")]),
    ]
    about = {"__doc__": "A level. Metres, seconds and degrees; right-handed, Y up."}
    kind = msgspec.defstruct("LevelFile", fields, bases=(Settings,), namespace=about, kw_only=True)
    schema = _schema(kind, "leveleditor level")
    for shape, each in SHAPES.items():
        schema["$defs"][each.__name__]["allOf"] = _object_rules(shape)
    return _without_repeats(schema)


def baked_schema() -> Schema:
    schema = _schema(BakedLevel, "leveleditor baked level")
    for record in (schema, *schema["$defs"].values()):
        record["required"] = list(record["properties"])
        for field in record["properties"].values():
            field.pop("default", None)
    return _without_repeats(schema)


def run_schema() -> Schema:
    records: dict[str, Schema] = msgspec.json.schema(Document)["$defs"]
    root: Schema = records.pop(Document.__name__) | {
        "title": "leveleditor run",
        "required": ["format", "version", "inputs"],
    }
    root["description"] = "Inputs to play on a level, and what a recording adds to them. A tick is 1/100 s."
    root["properties"] |= {"format": {"const": RUN_FORMAT_NAME}, "version": {"const": RUN_VERSION}}
    root["properties"]["inputs"] = {"type": "array", "items": {"$ref": "#/$defs/Input"}}
    # An angle that is left out stays as it was, which no default can say.
    for angle in ("yaw", "pitch"):
        del records["Input"]["properties"][angle]["default"]
    return {"$schema": _DIALECT, **root, "$defs": records}


SCHEMAS = {"level": level_schema, "baked": baked_schema, "run": run_schema}
