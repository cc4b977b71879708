"""How an image is seen through."""

from typing import Literal

from PIL import Image

# The share of a picture that may be partly clear, and still count as only its smoothed edge.
_MOST_SOFT_EDGE = 0.2


def transparency_of(image: Image.Image) -> Literal["none", "cutout", "translucent"]:
    """Clear in places, with hard edges, which needs no sorting; or clear by degrees, which does."""
    counts = image.getchannel("A").histogram()
    if sum(counts[9:247]) > _MOST_SOFT_EDGE * sum(counts[9:]):
        return "translucent"
    return "cutout" if any(counts[:128]) else "none"
