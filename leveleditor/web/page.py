"""Writes levels as one HTML file, which plays offline. The same levels always give the same bytes."""

import base64
import hashlib
import html
import re
from functools import cache
from pathlib import Path
from string import Template

import msgspec

from leveleditor.core import light_records as light
from leveleditor.core.image import module_bytes
from leveleditor.core.records import SOUNDS, TICKS_PER_SECOND
from leveleditor.formats.limits import MAX_PAGE_BYTES, MEGABYTE
from leveleditor.formats.music import music_of
from leveleditor.formats.pack import Pack, PackedLevel, missing_image, missing_music
from leveleditor.formats.runs.document import BUNDLE_FORMAT_NAME, FORMAT_NAME, VERSION
from leveleditor.formats.texture_paths import textures_of
from leveleditor.geometry.start import start_of
from leveleditor.locations import RESOURCES
from leveleditor.model.errors import LevelError
from leveleditor.model.level import description_of
from leveleditor.model.roles import ROLES
from leveleditor.play.briefing import goal_of
from leveleditor.play.mixer import MUSIC_GAIN, sound_file
from leveleditor.play.runs.recording import LOOK_TICKS
from leveleditor.play.runs.replay import fingerprint
from leveleditor.play.runs.run import PHYSICS_REVISION, TRAIL_TICKS
from leveleditor.play.world import CompiledLevel
from leveleditor.render import quality
from leveleditor.web.packing import Json, packed
from leveleditor.web.pictures import PagePictures
from leveleditor.web.scene import scene_of
from leveleditor.web.world import world_of

_PLAYER = RESOURCES / "web"
_SHADERS = ("common.glsl", "object.vert", "object.frag", "sky.vert", "sky.frag", "flat.vert", "flat.frag")
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_COMMENT_OR_INDENT = re.compile(r"/\*\*(?:(?!\*/).)*\*/ ?|^ *//[^\n]*\n|^ +", re.MULTILINE | re.DOTALL)


def encoded_page(pack: Pack, path: Path) -> tuple[bytes, list[str]]:
    """Returns the page and its warnings, which name `path`."""
    pictures, levels, warnings = PagePictures(), [], []
    music_files: dict[bytes, int] = {}
    for entry in pack.levels:
        music, problem = music_of(entry.level)
        levels.append(
            _level(entry, pictures) | {"music": music_files.setdefault(music, len(music_files)) if music else None}
        )
        warnings += [missing_music(path, problem)] * bool(problem)
        warnings += [
            missing_image(path, name) for name in textures_of(entry.level.objects) if not pictures.texture(name)
        ]
    identity = msgspec.json.encode([pack.title, *(each["fingerprint"] for each in levels)])
    game = {
        "id": hashlib.sha256(identity).hexdigest()[:16],
        "title": pack.title,
        "hasMinimap": pack.has_minimap,
        "levels": levels,
        "core": packed(module_bytes()),
        "pictures": list(pictures.files),
        "shaders": {name: _minified(_text(RESOURCES / "shaders" / name)) for name in _SHADERS},
        "sounds": [packed(sound_file(name).read_bytes()) for name in SOUNDS],
        "music": {"files": list(music_files), "gain": MUSIC_GAIN},
        "light": {
            "volume": [light.VOLUME_ACROSS, light.VOLUME_UP, light.VOLUME_ACROSS],
            "voxels": light.TILE_VOXELS,
            "shadow": light.SHADOW_ACROSS,
            "texels": light.TILE_TEXELS,
            "hurry": light.HURRY,
        },
        "quality": {
            "scales": quality.SCALES,
            "choices": quality.QUALITIES,
            "slow": quality.SLOW_FRAME,
            "quick": quality.QUICK_FRAME,
            "frames": quality.JUDGED_FRAMES,
            "tolerance": quality.TOLERANCE,
            "patience": quality.FIRST_PATIENCE,
        },
        "symbols": {name: {"path": ROLES[name].symbol, "color": ROLES[name].color} for name in ("coin", "key")},
        "runs": {
            "format": FORMAT_NAME,
            "bundleFormat": BUNDLE_FORMAT_NAME,
            "version": VERSION,
            "physics": PHYSICS_REVISION,
        },
        "ticks": {"second": TICKS_PER_SECOND, "look": LOOK_TICKS, "trail": TRAIL_TICKS},
    }
    script, style = _script(), _text(_PLAYER / "page.css")
    page = Template(_text(_PLAYER / "page.html")).substitute(
        title=html.escape(pack.title),
        script=script,
        style=style,
        script_hash=_hash(script),
        style_hash=_hash(style),
        # With no "<" in it, no text can end the element that holds it.
        game=msgspec.json.encode(game).decode().replace("<", "\\u003c"),
    )
    if len(data := page.encode()) > MAX_PAGE_BYTES:
        sizes = f"{len(data) / MEGABYTE:,.0f} MB, and the most is {MAX_PAGE_BYTES // MEGABYTE} MB"
        raise LevelError(f"{path}: the page would take {sizes}; use fewer levels or smaller images, or pack a zip")
    return data, warnings


def _level(entry: PackedLevel, pictures: PagePictures) -> Json:
    level = entry.level
    compiled = CompiledLevel(level, start_of(level.objects, level.pawn), with_scenery=True)
    scene, arrays = scene_of(level, compiled.actors.objects, pictures)
    details = {"world": world_of(compiled, entry, arrays), "scene": scene}
    return {
        "title": entry.title,
        "goal": goal_of(level),
        "description": description_of(level),
        "fingerprint": fingerprint(level),
        "details": packed(msgspec.json.encode(details)),
    }


@cache
def _script() -> str:
    """Joins the player's modules, since a page that is opened from a disk may not import files."""
    done: dict[str, str] = {}

    def add(name: str) -> None:
        source = _minified(_text(_PLAYER / f"{name}.js"))
        for _, other in _IMPORT.findall(source):
            if other not in done:
                add(other)
        exports = ", ".join(each for _, each in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = \2_js;", source))
        done[name] = f"const {name}_js = (() => {{\n{body}return {{ {exports} }};\n}})();\n"

    add("main")
    return '"use strict";\n' + "".join(done.values())


def _minified(source: str) -> str:
    return _COMMENT_OR_INDENT.sub("", source)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
