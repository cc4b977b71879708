"""Reads exports back with no code of the product's, and makes levels for them."""

import json
import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from msgspec.structs import replace
from PIL import Image

from leveleditor import load
from leveleditor.locations import SAMPLE_LEVELS

EVERY_FIELD = Path(__file__).parents[2] / "data" / "every_field_v1.json"
LEVEL_FILES = [*sorted(SAMPLE_LEVELS.glob("*.json")), EVERY_FIELD]
SVG = "{http://www.w3.org/2000/svg}"


def every_field():
    return replace(load(EVERY_FIELD), layers=())


def with_image(item, folder, name="img/sand.png", color="#d0b070", **saving):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (4, 2), color).save(folder / name, **saving)
    return replace(item, texture=name)


def turned(quaternion, points):
    *axis, w = quaternion
    return points + 2 * np.cross(axis, np.cross(axis, points) + w * np.asarray(points))


class Glb(dict):
    def __init__(self, path):
        data = path.read_bytes()
        magic, version, length, json_length, kind = struct.unpack_from("<4sIII4s", data)
        assert (magic, version, length, kind, json_length % 4, length % 4) == (b"glTF", 2, len(data), b"JSON", 0, 0)
        super().__init__(json.loads(data[20 : 20 + json_length]))
        self.binary = data[28 + json_length :]

    def node(self, object_id):
        return next(node for node in self["nodes"] if node.get("extras", {}).get("id") == object_id)

    def primitive(self, object_id):
        return self["meshes"][self.node(object_id)["mesh"]]["primitives"][0]

    def material(self, object_id):
        return self["materials"][self.primitive(object_id)["material"]]

    def view(self, index):
        view = self["bufferViews"][index]
        assert view["byteOffset"] % 4 == 0
        return self.binary[view["byteOffset"] :][: view["byteLength"]]

    def array(self, index):
        accessor = self["accessors"][index]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(self.view(accessor["bufferView"]), kind).reshape(accessor["count"], -1)

    def attribute(self, object_id, name):
        return self.array(self.primitive(object_id)["attributes"][name])

    def world_points(self, object_id):
        node = self.node(object_id)
        return turned(node.get("rotation", [0, 0, 0, 1]), self.attribute(object_id, "POSITION")) + node.get(
            "translation", 0
        )

    def image(self, object_id):
        texture = self["textures"][self.material(object_id)["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
        return self.view(self["images"][texture["source"]]["bufferView"])


def numbers_in(text):
    return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", text), float)


def of_class(root, name):
    return [element for element in root.iter() if element.get("class") == name]


def routes_in(path):
    return [numbers_in(line.get("d")).reshape(-1, 2) for line in of_class(ElementTree.parse(path).getroot(), "route")]
