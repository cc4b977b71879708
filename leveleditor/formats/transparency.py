"""Classifies an image's alpha channel, for drawing and for exports."""

from typing import Literal

from PIL import Image

# Up to this fraction of the visible pixels may be partly transparent, and still count as an antialiased edge.
_MAX_EDGE_FRACTION = 0.2


def transparency_of(image: Image.Image) -> Literal["none", "cutout", "translucent"]:
    """A cutout is drawn with an alpha test. A translucent image is blended, so it needs depth sorting."""
    counts = image.getchannel("A").histogram()
    # An alpha within 8 of either end counts as fully transparent or opaque.
    if sum(counts[9:247]) > _MAX_EDGE_FRACTION * sum(counts[9:]):
        return "translucent"
    return "cutout" if any(counts[:128]) else "none"
