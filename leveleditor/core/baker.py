"""The light baker's interface to Python."""

from typing import Any, NamedTuple

from leveleditor.core.instance import Instance, copy_bytes
from leveleditor.core.light_records import NO_TILE, VOLUME_TILE, Light, light_sizes
from leveleditor.core.records import Records


class Tile(NamedTuple):
    """`data` is valid until the next tile is baked."""

    is_of_volume: bool
    texel: list[int]
    data: Records


class Baker:
    def __init__(self, most_casters: int, most_states: int) -> None:
        self._core = Instance({Light: light_sizes(most_casters, most_states)})
        self._light = self._core[Light]
        self._head = self._light.head[0]
        self.uniforms = self._light.uniforms

    def can_hold(self, casters: int, states: int) -> bool:
        return casters <= len(self._light.casters) and states <= len(self._light.states)

    def set_casters(self, casters: Records) -> None:
        copy_bytes(self._light.casters, casters)
        self._head["casters"] = len(casters)

    def plan(self, states: Records, **head: Any) -> None:
        """Finds what is out of date. `head` sets fields of `LIGHT_HEAD`."""
        copy_bytes(self._light.states, states)
        for name, value in head.items():
            self._head[name] = value
        self._core.call("plan_light")

    @property
    def is_near_ready(self) -> bool:
        return bool(self._head["is_near_ready"])

    def bake(self) -> Tile | None:
        """Returns the next tile, or None if all are up to date."""
        self._core.call("bake_light")
        if (result := self._head["result"]) == NO_TILE:
            return None
        data = self._light.voxels if result == VOLUME_TILE else self._light.depths
        return Tile(result == VOLUME_TILE, self._head["texel"].astype(int).tolist(), data)
