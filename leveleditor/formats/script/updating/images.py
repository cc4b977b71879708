"""Works out where a level's script lay, since rows name their images from there."""

from collections import Counter
from pathlib import Path, PurePosixPath

from leveleditor.formats.disk import is_file
from leveleditor.formats.script.objects import look_in
from leveleditor.formats.script.record import Record
from leveleditor.formats.texture_paths import image_file
from leveleditor.model.level import Level


def _images(level: Level, record: Record) -> Counter[tuple[str, Path]]:
    """Each image as a row named it, with the file that the row's object names now."""
    now = {item.id: item.texture for item in level.objects if item.texture}
    pairs = Counter(
        (look_in(row, record.dialect).texture, now[key])
        for links in record.links.values()
        for key, row in links
        if key in now
    )
    files = {pair: image_file(pair[1], level.folder) for pair in pairs}
    return Counter({(old, file): pairs[old, new] for (old, new), file in files.items() if old and file})


def homes(level: Level, record: Record) -> list[Path]:
    """The folders that the level's images point back to, and that hold a file with the script's name."""
    folders: Counter[Path] = Counter()
    for (old, file), count in _images(level, record).items():
        steps = PurePosixPath(old).parts
        if file.parts[-len(steps) :] == steps:
            folders[Path(*file.parts[: -len(steps)])] += count
    return [folder for folder, _ in folders.most_common(8) if is_file(folder / record.file)]


def images_folder(level: Level, record: Record, script_folder: Path) -> Path:
    """The script's own folder, unless it or the level was moved without the images being named anew."""
    images = _images(level, record)

    def agreeing(folder: Path) -> int:
        return sum(count for (old, file), count in images.items() if image_file(old, folder) == file)

    return max([script_folder, level.folder or Path.cwd(), *homes(level, record)], key=agreeing)
