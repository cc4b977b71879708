"""While a run is played, its file is JSON Lines and grows a line at a time, so a crash loses only the last moment."""

import os
from pathlib import Path

import msgspec

from leveleditor.formats.disk import cannot
from leveleditor.formats.runs.document import body_of, header_of
from leveleditor.play.runs.run import Run


def append_to_journal(path: Path, piece: Run, *, is_first: bool) -> None:
    """`piece` is what has happened since the last one. `write_run` replaces the journal when the run is over."""
    lines = [body_of(piece)]
    try:
        if is_first:
            lines.insert(0, header_of(piece) | {"unclosed": True})
            path.parent.mkdir(parents=True, exist_ok=True)
        # Mode "ab" would recreate a journal that has been deleted, without its header.
        with path.open("wb" if is_first else "r+b") as file:
            file.seek(0, os.SEEK_END)
            file.write(msgspec.json.Encoder().encode_lines(lines))
    except OSError as error:
        raise cannot("write it", path, error) from None
