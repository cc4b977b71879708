"""Collects the images of a page's levels, as files that every browser decodes as the editor does."""

import io
from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags, Image

from leveleditor.formats.images import decode, file_of, transparency_of
from leveleditor.model import progress
from leveleditor.render.looks import texture_pixels
from leveleditor.render.signs import sign_in


class PagePicture(NamedTuple):
    # The number of its file; or a sign's text and size, for the browser to draw.
    source: int | tuple[str, tuple[int, int]]
    is_cutout: bool
    is_translucent: bool


class PagePictures:
    """Texture paths start from `folder`. `files` has each image once, however many levels use it."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.files: dict[bytes, int] = {}
        self._by_path: dict[Path | None, PagePicture | None] = {None: None}

    def texture(self, name: str) -> PagePicture | None:
        """Returns None if the image is missing or broken."""
        if sign := sign_in(name):
            return PagePicture(sign, False, True)
        if (path := file_of(name, self.folder)) not in self._by_path and path:
            progress.report(f"Packing {path.name}")
            image = decode(path)
            self._by_path[path] = self._added(path, image) if image else None
        return self._by_path[path]

    def _added(self, path: Path, image: Image.Image) -> PagePicture:
        transparency = transparency_of(image)
        number = self.files.setdefault(_encoded(path, image, transparency == "none"), len(self.files))
        return PagePicture(number, transparency == "cutout", transparency == "translucent")


def _encoded(path: Path, image: Image.Image, is_opaque: bool) -> bytes:
    """Returns lossless WebP, or the file itself if that is smaller and shows the same."""
    with Image.open(path) as own:
        is_same = is_opaque and own.size == image.size and own.mode in ("RGB", "L", "P")
        is_same &= own.getexif().get(ExifTags.Base.Orientation, 1) == 1
        if is_same and own.format == "JPEG":
            return path.read_bytes()
    Image.fromarray(texture_pixels(image)).save(webp := io.BytesIO(), "WEBP", lossless=True, exact=True, method=2)
    return min([webp.getvalue(), *([path.read_bytes()] if is_same else [])], key=len)
