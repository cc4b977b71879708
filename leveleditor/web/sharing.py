"""Packs levels for testers, as a page or as a zip, and warns of any that cannot be finished."""

from dataclasses import dataclass, replace
from pathlib import Path

from leveleditor.formats.base import PAGE
from leveleditor.formats.pack import Pack, PackedLevel, encoded_pack


@dataclass(frozen=True)
class Sharing:
    """A level that is not `proved` first gets no warning, and no ghost."""

    has_ghost: bool = False
    proved: bool = True


def encoded(pack: Pack, path: Path, sharing: Sharing) -> tuple[bytes, list[str]]:
    """Returns what to write, by the path's ending, and the warnings."""
    # Other commands start sooner without these.
    from leveleditor.analysis.route.finder import solve
    from leveleditor.web.page import encoded_page

    levels, warnings = [], []
    for entry in pack.levels:
        found = solve(entry.level) if sharing.proved else None
        if found is not None and not found:
            verdict = "has no route" if found.verdict == "no-route" else "is not proved"
            warnings.append(f'{path}: "{entry.title}" {verdict}. {found.reason}')
        bare = PackedLevel(entry.level, entry.title)
        levels.append(replace(bare, route=found.inputs) if found and sharing.has_ghost else bare)
    encode = encoded_page if path.suffix.lower() in PAGE.suffixes else encoded_pack
    data, more = encode(replace(pack, levels=levels), path)
    return data, warnings + more
