"""A glTF 2.0 document being built, and its binary container."""

import re
import struct
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

_COMPONENT_TYPES = {"uint16": 5123, "uint32": 5125, "float32": 5126}
# OpenGL's ARRAY_BUFFER and ELEMENT_ARRAY_BUFFER, which glTF uses as they are.
_VERTICES, _INDICES = 34962, 34963
# The greatest 16-bit index is reserved.
_MAX_SHORT_INDICES = 0xFFFF

# These lists belong to an extension, and not to the document itself.
_EXTENSION_LISTS = {"shapes": "OMI_physics_shape", "lights": "KHR_lights_punctual"}
# Godot changes what it makes of a node or a material whose name has one of these endings. It first turns some other
# marks into "_".
_HINTS = "col|convcol|colonly|convcolonly|rigid|navmesh|occ|occonly|noimp|vehicle|wheel|alpha|vcol|loop|loop_mode|cycle"
_HINT_MARK = re.compile(rf'\$(?={_HINTS})|[-_.:@/"%](?=(?:{_HINTS})[\d\x00- _.:@/"%]*$)', re.IGNORECASE)

Entry = dict[str, Any]


def plain_name(name: str) -> str:
    """Returns the name in a form that no engine takes for an instruction: "cart_wheel" becomes "cart wheel"."""
    return _HINT_MARK.sub(" ", name)


class GltfFile:
    def __init__(self) -> None:
        self._lists: defaultdict[str, list[Entry]] = defaultdict(list)
        self._shared: dict[tuple[str, Hashable], int] = {}
        self._binary = bytearray()
        self.extensions_used: set[str] = set()

    def add(self, kind: str, entry: Entry) -> int:
        """Appends to one of the document's lists, such as "nodes", and gives the entry's index."""
        self._lists[kind].append(entry)
        return len(self._lists[kind]) - 1

    def shared(self, kind: str, key: Hashable, make: Callable[[], Entry]) -> int:
        """Adds an entry the first time that its key is seen."""
        if (kind, key) not in self._shared:
            self._shared[kind, key] = self.add(kind, make())
        return self._shared[kind, key]

    def view(self, data: bytes, **more: int) -> int:
        entry = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data), **more}
        self._binary += _padded(data, b"\0")
        return self.add("bufferViews", entry)

    def vectors(self, values: NDArray[Any], *, with_bounds: bool = False) -> Entry:
        """The accessor of one vector for each vertex."""
        floats = values.astype("<f4") + np.float32(0)
        bounds = {"min": floats.min(axis=0).tolist(), "max": floats.max(axis=0).tolist()} if with_bounds else {}
        return self._accessor(floats, f"VEC{values.shape[1]}", _VERTICES) | bounds

    def keyframes(self, values: NDArray[Any]) -> Entry:
        """The accessor of an animation's times, or of its vectors."""
        floats = values.astype("<f4") + np.float32(0)
        if floats.ndim > 1:
            return self._accessor(floats, "VEC3")
        return self._accessor(floats, "SCALAR") | {"min": [float(floats[0])], "max": [float(floats[-1])]}

    def indices(self, triangles: NDArray[Any]) -> Entry:
        kind = "<u2" if triangles.max() < _MAX_SHORT_INDICES else "<u4"
        return self._accessor(triangles.ravel().astype(kind), "SCALAR", _INDICES)

    def _accessor(self, values: NDArray[Any], shape: str, target: int = 0) -> Entry:
        view = self.view(values.tobytes(), **({"target": target} if target else {}))
        component = _COMPONENT_TYPES[values.dtype.name]
        return {"bufferView": view, "componentType": component, "count": len(values), "type": shape}

    def packed(self) -> bytes:
        document: Entry = {"asset": {"version": "2.0", "generator": "leveleditor"}, "scene": 0, **self._lists}
        for kind, extension in _EXTENSION_LISTS.items():
            if kind in document:
                self.extensions_used.add(extension)
                document.setdefault("extensions", {})[extension] = {kind: document.pop(kind)}
        if self.extensions_used:
            document["extensionsUsed"] = sorted(self.extensions_used)
        if self._binary:
            document["buffers"] = [{"byteLength": len(self._binary)}]
        chunks = ((b"JSON", _padded(msgspec.json.encode(document), b" ")), (b"BIN\0", self._binary))
        body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks if data)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)
