"""Names the image of a sign's text as if it were a texture. Each host draws it with the system's own fonts."""

import re

from leveleditor.model.shapes import LevelObject, Rectangle

# In pixels. The image of a sign has about this many, and each side lies between these.
_AREA, _LEAST_SIDE, _MOST_SIDE = 200_000, 32, 2048
# No more letters could be read at that size.
_MAX_LETTERS = 2000
# No path has a zero byte.
_NAME = re.compile(r"\0(\d+)x(\d+):(.*)", re.DOTALL)


def sign_name(item: LevelObject) -> str:
    assert isinstance(item, Rectangle)
    aspect = item.size[0] / item.size[1]
    width, height = (min(max(round((_AREA * each) ** 0.5), _LEAST_SIDE), _MOST_SIDE) for each in (aspect, 1 / aspect))
    return f"\0{width}x{height}:{item.text[:_MAX_LETTERS]}"


def sign_in(name: str) -> tuple[str, tuple[int, int]] | None:
    """Returns the text and the size of the image, if the name is a sign's."""
    found = _NAME.fullmatch(name)
    return (found[3], (min(int(found[1]), _MOST_SIDE), min(int(found[2]), _MOST_SIDE))) if found else None
