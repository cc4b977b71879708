"""Reads a level's music. Only a local file that really is music is read, since someone else's level could name any."""

from leveleditor.formats.disk import read_if_regular
from leveleditor.formats.limits import MAX_MUSIC_BYTES, MEGABYTE
from leveleditor.formats.texture_paths import image_file
from leveleditor.model.level import Level

MUSIC_SUFFIXES = (".mp3", ".ogg", ".flac", ".wav")


def music_of(level: Level) -> tuple[bytes, str]:
    """Returns the file's bytes, or else none and the reason."""
    if not level.music:
        return b"", ""
    # Other commands start sooner without these.
    from miniaudio import MiniaudioError

    from leveleditor.play.mixer import music_stream

    file, named = image_file(level.music, level.folder), f'The music "{level.music[-200:]}"'
    if not file or not (data := read_if_regular(file, MAX_MUSIC_BYTES)):
        return b"", f"{named} is missing, empty or larger than {MAX_MUSIC_BYTES // MEGABYTE} MB."
    try:
        next(music_stream(data))
    except (MiniaudioError, StopIteration):
        return b"", f"{named} is damaged, or is not MP3, Ogg Vorbis, FLAC or WAV."
    return data, ""
