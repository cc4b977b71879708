"""A run's file while it is played: a line of JSON is added now and then, so a crash loses only the last moment."""

from pathlib import Path

import msgspec

from leveleditor.formats.disk import cannot
from leveleditor.formats.runs.document import body_of, header_of
from leveleditor.play.runs.run import Run


def append_to_journal(path: Path, piece: Run, *, is_first: bool) -> None:
    """`piece` is what has happened since the last one. `write_run` replaces the journal when the run is over."""
    lines = [header_of(piece) | {"unclosed": True}] * is_first + [body_of(piece)]
    try:
        if is_first:
            path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb" if is_first else "r+b") as file:
            file.seek(0, 2)
            file.write(msgspec.json.Encoder().encode_lines(lines))
    except OSError as error:
        raise cannot("write it", path, error) from None
