"""Draws a frame into the current framebuffer."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from leveleditor.editing.document import Document
from leveleditor.editing.marks import SELECTION, Fill, Lines
from leveleditor.geometry.outlines import outlines
from leveleditor.geometry.volumes import volumes_of
from leveleditor.render.assets import Lettering
from leveleditor.render.batch import Batch
from leveleditor.render.blending import Blender
from leveleditor.render.casters import environment_uniforms
from leveleditor.render.chunk import Chunk
from leveleditor.render.frame import DEPTH_STEP, FOG_ONSET, NO_CUT, Frame
from leveleditor.render.gl import GL, Buffer, Program, Programs, VertexArray
from leveleditor.render.grid import grid_lines
from leveleditor.render.lighting import Lighting
from leveleditor.render.looks import Look, rgba
from leveleditor.render.overlays import FILL_SHADERS, LINE_SHADERS, OverlayPass, Strokes, vertices
from leveleditor.render.scene import Scene
from leveleditor.render.small_canvas import SmallCanvas

_OBJECT_SHADERS = ("object.vert", "object.frag")
_SPECK_SHADERS = ("speck.vert", "speck.frag")
_SKY_SHADERS = ("sky.vert", "sky.frag")
# Volumes are outlined from the nearest outwards until this many line ends are drawn.
_OUTLINE_BUDGET = 120_000
# A selection of up to this many objects shows faintly through whatever hides it.
_MAX_X_RAY = 300
_BLUEPRINT = ("#11161f", "#2a3342")

# For each look: an origin, a batch, and how many of its objects to draw.
_Calls = defaultdict[Look, list[tuple[list[float], Batch, int]]]


class Renderer:
    """Create, use and release it with one OpenGL 3.3 context current. It can be made anew at any time."""

    def __init__(self, document: Document, lettering: Lettering) -> None:
        self.scene = Scene(document, lettering)
        self.lighting = Lighting(self.scene)
        # Whether the last frame had more volumes in view than it could outline.
        self.left_out_outlines = False
        self._programs = Programs()
        self._blender = Blender()
        self._overlays = OverlayPass(self._programs)
        self._uniforms = Buffer()
        self._small_canvas = SmallCanvas()
        self._no_vertices = VertexArray()
        self._scratch = Strokes()
        self._selection_outline = Strokes()
        self._outlined: object = None

    def prepare(self, frame: Frame) -> list[Chunk]:
        """Does all but the drawing, and gives the chunks to draw."""
        self.scene.update(frame)
        fog_start, fog_end = self._fog(frame)
        chunks = self.scene.visible(frame, fog_end)
        self.scene.states.bind()
        self._upload_uniforms(frame, fog_start, fog_end)
        return chunks

    def draw(self, frame: Frame) -> None:
        if frame.scale == 1:
            self._draw(frame)
            return
        ratio = frame.pixel_ratio * frame.scale
        size = max(round(frame.view.width * ratio), 1), max(round(frame.view.height * ratio), 1)
        with self._small_canvas.stretched(size, self._programs, self._no_vertices):
            self._draw(replace(frame, pixel_ratio=ratio))

    def _draw(self, frame: Frame) -> None:
        self.left_out_outlines = False
        chunks = self.prepare(frame)
        self.lighting.has_unseen_tiles = False
        GL.glDepthMask(True)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_PROGRAM_POINT_SIZE)
        GL.glDepthFunc(GL.GL_LEQUAL)
        GL.glDisable(GL.GL_BLEND)
        surfaces = [] if frame.display.volumes_alone else chunks
        self._draw_opaque(surfaces, frame)
        GL.glDepthMask(False)
        self._programs.use(_SKY_SHADERS)
        self._no_vertices.bind()
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
        GL.glEnable(GL.GL_BLEND)
        # The window is opaque, whatever is blended into it.
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        self._draw_grid(frame)
        self._draw_blended(surfaces, frame)
        if frame.display.shows_volumes:
            self._draw_volumes(chunks, frame)
        self._overlays.draw(frame)
        GL.glDisable(GL.GL_DEPTH_TEST)
        self._draw_selection(frame)
        self._draw_marks(frame)
        GL.glDepthMask(True)
        GL.glBindVertexArray(0)

    def release(self) -> None:
        for owner in (self._blender, self._uniforms, self._no_vertices, self._scratch, self._selection_outline):
            owner.release()
        self._overlays.release()
        self.lighting.release()
        self._small_canvas.release()
        self.scene.release()
        self._programs.release()

    def _fog(self, frame: Frame) -> tuple[float, float]:
        depth = self.scene.document.settings.environment.fog
        if not depth or not frame.display.fog or frame.view.is_orthographic:
            return 0.0, math.inf
        return frame.clear_distance + FOG_ONSET * depth, frame.clear_distance + depth

    def _upload_uniforms(self, frame: Frame, fog_start: float, fog_end: float) -> None:
        """Fills the `Frame` block of common.glsl, in its order."""
        view, environment = frame.view, self.scene.document.settings.environment
        clip, move = view.clip_matrix(), np.eye(4)
        if frame.move:
            move[:3, :3], move[:3, 3] = frame.move.turn, frame.move.apply(view.eye) - view.eye
        colors = _BLUEPRINT if frame.display.volumes_alone else (environment.sky, environment.horizon)
        pixel = float(view.pixel_size(view.eye + view.forward * (view.near + 1)))
        at_eye, slope = (pixel, 0.0) if view.is_orthographic else (0.0, pixel / (view.near + 1))
        block = [
            *(matrix.T.ravel() for matrix in (clip, np.linalg.inv(clip), move)),
            *([*axis, 0] for axis in (view.axes[:, 0], view.axes[:, 1], view.forward)),
            *(np.array(list(rgba(color))) / 255 for color in colors),
            [view.width * frame.pixel_ratio, view.height * frame.pixel_ratio, frame.pixel_ratio, frame.seconds % 3600],
            [
                fog_start,
                1 / (fog_end - fog_start),
                NO_CUT if frame.cut_height is None else frame.cut_height - view.eye[1],
            ],
            [view.is_orthographic, at_eye / frame.pixel_ratio, slope / frame.pixel_ratio, DEPTH_STEP, view.near],
            *environment_uniforms(environment).values(),
            np.zeros(4) if frame.feet is None else [*(frame.feet - view.eye), self.scene.document.pawn.radius],
            self.lighting.update(frame),
        ]
        self._uniforms.upload(np.concatenate(block).astype(np.float32))
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, 0, self._uniforms.name)

    def _use(self, look: Look, frame: Frame, shaders: tuple[str, ...] = _OBJECT_SHADERS, *defines: str) -> Program:
        if look.texture and (texture := self.scene.assets.texture(look.texture)):
            GL.glBindTexture(GL.GL_TEXTURE_2D, texture.name)
        return self._programs.use(shaders, *look.defines, *defines, *self.lighting.defines * frame.display.light)

    def _draw_opaque(self, chunks: Sequence[Chunk], frame: Frame) -> None:
        in_full: _Calls = defaultdict(list)
        as_specks: dict[bool, _Calls] = {False: defaultdict(list), True: defaultdict(list)}
        for chunk in chunks:
            origin = (chunk.origin - frame.view.eye).tolist()
            for batch in chunk.batches:
                full, specks = batch.split(chunk.pixel_size)
                if full:
                    in_full[batch.look].append((origin, batch, full))
                if specks:
                    as_specks[chunk.is_unbaked and frame.display.light][batch.look].append((origin, batch, specks))
        self._cut(frame.cut_height is not None)
        for look, batches in sorted(in_full.items(), key=lambda each: max(call[1].area for call in each[1])):
            location = self._use(look, frame).origin
            for origin, batch, count in batches:
                GL.glUniform3f(location, *origin)
                batch.draw(count)
        self._cut(False)
        options = ["CUT"] * (frame.cut_height is not None) + ["VOLUMES"] * frame.display.volumes
        for is_unbaked, calls in as_specks.items():
            for look, batches in calls.items():
                location = self._use(look, frame, _SPECK_SHADERS, *options, *["UNBAKED"] * is_unbaked).origin
                for origin, batch, count in batches:
                    GL.glUniform3f(location, *origin)
                    batch.draw_specks(count, frame.cut_height is not None)

    def _draw_blended(self, chunks: Sequence[Chunk], frame: Frame) -> None:
        self._cut(frame.cut_height is not None)
        for look, first, count in self._blender.runs(self.scene, chunks, frame):
            GL.glUniform3f(self._use(look, frame).origin, 0, 0, 0)
            self._blender.draw(self.scene, look, first, count)
        self._cut(False)

    @staticmethod
    def _cut(enabled: bool) -> None:
        (GL.glEnable if enabled else GL.glDisable)(GL.GL_CLIP_DISTANCE0)

    def _draw_grid(self, frame: Frame) -> None:
        if frame.grid and frame.display.grid:
            parts, centre, radius = grid_lines(frame.grid, frame.view)
            program = self._programs.use(LINE_SHADERS, "FADING")
            GL.glUniform4f(program.location("fade"), *np.append(centre, radius))
            self._scratch.upload(parts)
            self._scratch.draw(program, np.zeros(3))

    def _draw_volumes(self, chunks: Sequence[Chunk], frame: Frame) -> None:
        program, budget = self._programs.use(LINE_SHADERS, "BY_STATE"), _OUTLINE_BUDGET
        for chunk in chunks:
            if budget <= 0:
                self.left_out_outlines = True
                break
            strokes, count = chunk.outlines(frame.display)
            strokes.draw(program, chunk.origin - frame.view.eye, count=count)
            budget -= count

    def _draw_selection(self, frame: Frame) -> None:
        document = self.scene.document
        if not 0 < len(frame.selected) <= _MAX_X_RAY:
            return
        selected = document.get(frame.selected)
        origin = np.array(selected[0].position)
        rows = self.scene.states.rows_of(frame.selected)
        if (outlined := (selected, rows.tolist(), document.pawn)) != self._outlined:
            volumes = volumes_of(selected, document.pawn, colliders=False)
            # A chain of capsules, or a fan of boxes, would be a scribble; its own rim shows it.
            lines, owners = outlines(volumes[np.bincount(volumes.owner)[volumes.owner] == 1])
            self._selection_outline.upload([vertices(lines - origin, SELECTION + "a0", 1.3, rows=rows[owners])])
            self._outlined = outlined
        self._selection_outline.draw(self._programs.use(LINE_SHADERS), origin - frame.view.eye)

    def _draw_marks(self, frame: Frame) -> None:
        eye = frame.view.eye
        drawn = [mark for mark in frame.marks if isinstance(mark, Lines | Fill)]
        for kind, marks in groupby(drawn, type):
            self._scratch.upload(
                [
                    vertices(mark.segments - eye, mark.color, mark.width, mark.dashed)
                    if isinstance(mark, Lines)
                    else vertices(mark.triangles - eye, mark.color)
                    for mark in marks
                ]
            )
            shaders, mode = (LINE_SHADERS, GL.GL_LINES) if kind is Lines else (FILL_SHADERS, GL.GL_TRIANGLES)
            self._scratch.draw(self._programs.use(shaders), np.zeros(3), mode)
