"""What every writer is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec.structs import replace

from leveleditor.formats.texture_paths import with_textures
from leveleditor.geometry.arrays import Floats
from leveleditor.model.groups import GroupTree
from leveleditor.model.level import Level
from leveleditor.model.values import Vec3

# The textures that a file can name by path, and so have copied beside it. "tinted" is all of them, for a format that
# cannot tint a built-in one, and needs a copy in each colour.
Links = Literal["none", "images", "all", "tinted"]


class Pin(NamedTuple):
    """A place to mark on a plan."""

    position: Vec3
    color: str
    label: str


@dataclass(frozen=True)
class Job:
    """One level to write. Its texture paths still start from `level.folder`."""

    level: Level
    # How the output names each texture that it does not name as the level does.
    texture_names: Mapping[str, str] = field(default_factory=dict)
    # Places of the pawn's feet, in order.
    route: Sequence[Sequence[Vec3]] = ()  # its stretches, from one teleport to the next
    warn: Callable[[str], None] = lambda _: None
    pins: Sequence[Pin] = ()
    trails: Sequence[Floats] = ()  # where testers went

    @property
    def relinked(self) -> Level:
        """The level, with its textures named as the output names them."""
        return with_textures(self.level, self.texture_names)


@dataclass(frozen=True)
class Writer:
    """A kind of file that can be written. The first of its `suffixes` is the one that new files get."""

    name: str
    title: str
    description: str
    suffixes: tuple[str, ...]
    write: Callable[[Job], bytes]
    links: Links = "none"
    draws_route: bool = False
    # A file that begins so is an earlier export, so it may be replaced.
    signature: bytes = b""
    # Whether the output is a project's folder, in which the bytes are the level's file.
    is_project: bool = False


def exported_part(level: Level) -> Level:
    """The level without the layers that are not exported, and without the groups that lay wholly on them."""
    left_out = {layer.name for layer in level.layers if not layer.exported}
    if not left_out:
        return level
    objects = tuple(item for item in level.objects if item.layer not in left_out)
    tree = GroupTree(level.groups)
    emptied = tree.in_use({item.group for item in level.objects}) - tree.in_use({item.group for item in objects})
    return replace(
        level,
        objects=objects,
        layers=[layer for layer in level.layers if layer.exported],
        groups=[group for group in level.groups if group.id not in emptied],
    )
