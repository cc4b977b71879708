"""Keeps the shadow map and the light volume up to date, with a few tiles in each frame."""

import math
import time

import numpy as np

from leveleditor.core import light_records as sizes
from leveleditor.core.baker import Baker, Tile
from leveleditor.core.records import Records
from leveleditor.geometry.arrays import Floats
from leveleditor.render.casters import baker_settings, casters_of
from leveleditor.render.frame import NO_CUT, Frame
from leveleditor.render.gl import GL, IMAGE_UNIT, SHADOW_UNIT, VOLUME_UNIT, is_software
from leveleditor.render.scene import Scene

_SHADOW_SIDE = sizes.SHADOW_ACROSS * sizes.TILE_TEXELS
_VOLUME_SIDE, _VOLUME_HEIGHT = sizes.TILE_VOXELS * sizes.VOLUME_ACROSS, sizes.TILE_VOXELS * sizes.VOLUME_UP
_VOXELS, _DEPTHS = (GL.GL_RGBA, GL.GL_UNSIGNED_BYTE), (GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT)


class Lighting:
    def __init__(self, scene: Scene) -> None:
        # The seconds that a frame may spend on baking. With 0, the core is not even loaded.
        self.budget = math.inf
        self.is_whole = True
        # Whether any tile has been baked since the renderer last drew.
        self.has_unseen_tiles = False
        # A software renderer cannot afford soft shadows.
        self.defines = ("LIT",) if is_software() else ("LIT", "SOFT_SHADOWS")
        self._scene = scene
        self._baker: Baker | None = None
        self._parts: list[Records] = []
        self._textures: list[int] = []

    @property
    def is_hurrying(self) -> bool:
        """Whether the tiles near the eye are still being baked, for which a frame may exceed its `budget`."""
        return not self.is_whole and not (self._baker and self._baker.is_near_ready)

    def update(self, frame: Frame) -> Floats:
        """Returns the shaders' `lighting`."""
        self.is_whole = not frame.display.light
        if frame.display.light and (self.budget or self._baker):
            self._bake(frame)
        return self._baker.uniforms.ravel() if self._baker else np.zeros(4 * sizes.UNIFORM_ROWS)

    def release(self) -> None:
        GL.glDeleteTextures(self._textures)

    def _bake(self, frame: Frame) -> None:
        began, scene, focus = time.perf_counter(), self._scene, frame.light_focus
        has_casters = self._gather(focus, began + sizes.HURRY * self.budget)
        if (baker := self._baker) is None or not baker.can_hold(0, len(scene.states.table)):
            return
        cut = NO_CUT if frame.cut_height is None else frame.cut_height
        settings = baker_settings(scene.document.settings.environment)
        baker.plan(scene.states.table, eye=frame.view.eye, focus=focus, cut_height=cut, **settings)
        if has_casters and self.budget:
            # The first tile is not counted, since a tile of the volume may take the whole budget.
            tile, deadline = (
                baker.bake(),
                time.perf_counter() + self.budget * (1 if baker.is_near_ready else sizes.HURRY),
            )
            while tile:
                self._upload(tile)
                self.has_unseen_tiles = True
                if time.perf_counter() > deadline:
                    break
                tile = baker.bake()
            self.is_whole = tile is None
        GL.glActiveTexture(GL.GL_TEXTURE0 + IMAGE_UNIT)

    def _gather(self, focus: Floats, deadline: float) -> bool:
        """Gives the baker the casters round the focus. Returns False if that needs more frames."""
        scene, parts = self._scene, []
        for region in scene.regions.near(focus, sizes.CASTER_REACH):
            if region.casters is None:
                if time.perf_counter() >= deadline:
                    return False
                ids, document = sorted(region.ids), scene.document
                region.casters = casters_of(document.get(ids), scene.states.rows_of(ids), document.pawn, scene.assets)
            parts.append(region.casters)
        needs = sum(map(len, parts)), len(scene.states.table)
        if self._baker is None or not self._baker.can_hold(*needs):
            self._baker, self._parts = Baker(2 * needs[0] + 4096, 2 * needs[1]), []
            self._textures = self._textures or _new_textures()
        if list(map(id, parts)) != list(map(id, self._parts)):
            self._baker.set_casters(
                np.concatenate([np.zeros(0, np.uint8), *(part.view(np.uint8) for part in parts)]).view(sizes.CASTER)
            )
            self._parts = parts
        return scene.is_whole

    @staticmethod
    def _upload(tile: Tile) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + (VOLUME_UNIT if tile.is_of_volume else SHADOW_UNIT))
        (x, y, z), side = tile.texel, sizes.TILE_VOXELS if tile.is_of_volume else sizes.TILE_TEXELS
        if tile.is_of_volume:
            GL.glTexSubImage3D(GL.GL_TEXTURE_3D, 0, x, y, z, side, side, side, *_VOXELS, tile.data)
        else:
            GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, x, y, side, side, *_DEPTHS, tile.data)


def _new_textures() -> list[int]:
    """Creates the light volume and the shadow map, and leaves each bound to its own texture unit."""
    names = [int(name) for name in GL.glGenTextures(2)]
    for name, unit, target in zip(names, (VOLUME_UNIT, SHADOW_UNIT), (GL.GL_TEXTURE_3D, GL.GL_TEXTURE_2D), strict=True):
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(target, name)
        GL.glTexParameteri(target, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
        if target == GL.GL_TEXTURE_3D:
            GL.glTexImage3D(target, 0, GL.GL_RGBA8, _VOLUME_SIDE, _VOLUME_HEIGHT, _VOLUME_SIDE, 0, *_VOXELS, None)
        else:
            GL.glTexImage2D(target, 0, GL.GL_DEPTH_COMPONENT32F, _SHADOW_SIDE, _SHADOW_SIDE, 0, *_DEPTHS, None)
            GL.glTexParameteri(target, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)
    return names
