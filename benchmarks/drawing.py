"""Frames of large levels in the real window. A frame runs from the request to the picture on the screen."""

import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
from _bare import BareRenderer, rectangle_mesh
from _harness import FOLDER, LARGE, SIZES, SMALL, Table, in_turns, milliseconds, opened_window
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from leveleditor.render.gl import GL

DRAGGED = 10_000
# Each view has the focus, the distance from it, and the pitch.
VIEWS = {"first person": ((1, 1.65, 0), 1, 0), "from 25 m": ((0, 0, 0), 25, -50), "from 120 m": ((0, 0, 0), 120, -50)}
WHOLE = "whole level"


def show(bench, name):
    if name == WHOLE:
        bench.editing.look_from("corner")
        bench.editing.frame_all()
    else:
        bench.look(*VIEWS[name])
    bench.frame()


def one_frame(bench, renderer=None, volumes=False):
    """Leaves no paint waiting, which would be charged to whatever is timed next."""
    own, display = bench.viewport.renderer, bench.editing.display
    bench.viewport.renderer, bench.editing.display = renderer or own, replace(display, volumes=volumes)
    try:
        return bench.timed(repeats=1)
    finally:
        bench.viewport.renderer, bench.editing.display = own, display


def drawing_alone(bench, renderer):
    frame = bench.editing.frame()
    bench.viewport.makeCurrent()
    return milliseconds(lambda _: (renderer.draw(frame), GL.glFinish()))


def panda(bench):
    view, path = bench.editing.projection, FOLDER / "scene.npz"
    corners = rectangle_mesh(bench.window.document.objects.values())[0]["position"]
    np.savez(
        path, corners=corners, size=(view.width, view.height), eye=view.eye, axes=view.axes, fov=view.field_of_view
    )
    command = [sys.executable, Path(__file__).with_name("_panda.py"), path, *sys.argv[1:]]
    return float(subprocess.run(command, capture_output=True, check=True).stdout.split()[-1])


def whole_level(bench, table, count):
    show(bench, WHOLE)
    bare, target = BareRenderer(bench.window.document.objects.values()), 1.5 if count == LARGE else None
    ours, plain = in_turns(partial(one_frame, bench), partial(one_frame, bench, bare))
    table.row(f"A frame of the whole {count:,}", ours, "a bare draw in the same window", plain, target)
    if count == LARGE:
        ours, plain = in_turns(*(partial(drawing_alone, bench, each) for each in (bench.viewport.renderer, bare)))
        table.row("Its drawing alone", ours, "the bare draw alone", plain, target)
        table.row("Its drawing alone", ours, "Panda3D, flattened and unlit", panda(bench))


def first_person(small, large, table):
    """The camera turns on the spot, so that no one direction decides the result."""

    def turning(bench):
        bench.editing.camera.look(30, 0)
        return one_frame(bench)

    for bench in (small, large):
        show(bench, "first person")
    times = in_turns(partial(turning, large), partial(turning, small), repeats=24)
    table.row(f"A first-person frame at {LARGE:,}, fog at 60 m", times[0], f"the same at {SMALL:,}", times[1], 1.5)


def dragging(bench, table):
    document, interaction = bench.window.document, bench.window.interaction
    show(bench, WHOLE)
    document.select([item.id for item in document.in_box(np.array([-101, 2, -101]), np.array([101, 2, 101]))][:DRAGGED])
    grip = interaction.tool.pivot + 0.36 * interaction.tool.size_in(bench.editing.projection) * np.array([1, 0, 1])
    # The drag is diagonal, by the gizmo's floor tile and with snapping off, so that the walls cross others.
    places = cycle(grip + np.outer(np.arange(9, 60, 2), [1, 0, 1]))
    interaction.press(bench.pointer(grip))

    def drag(_):
        interaction.move(replace(bench.pointer(next(places)), ctrl=True))

    step, still = in_turns(partial(bench.timed, drag, 1), partial(bench.timed, repeats=1))
    assert bench.editing.frame().overlapping.ids
    table.row(f"A step of dragging {DRAGGED:,}, overlaps shown", step, "a still frame", still, 2)
    interaction.cancel()
    document.select(())


def volumes(bench, table):
    for name in (*VIEWS, WHOLE):
        show(bench, name)
        shown, plain = in_turns(partial(one_frame, bench, volumes=True), partial(one_frame, bench), repeats=7)
        table.row(f"A frame with volumes, {name}", shown, "one without", plain, 2)


def panning(bench, table):
    views = bench.window.views
    views.show_plan(True)
    for name, title in (("from 25 m", "100 m"), (WHOLE, WHOLE)):
        show(bench, name)
        views.plan.frame_ids(None) if name == WHOLE else views.plan.frame_box((np.full(3, -50), np.full(3, 50)))
        bench.frame()
        follow = views.plan.begin_camera_drag("pan", views.plan.pointer_at(QPointF(100, 100)))

        def pan(_, follow=follow):
            follow(QPointF(5, 3))
            for _ in range(3):  # The scene asks for a paint in one pass, and gets it in the next.
                QApplication.processEvents()

        panned, plain = in_turns(partial(milliseconds, pan), partial(one_frame, bench))
        table.row(f"Panning the plan, {title}", panned, f"a 3D frame, {name}", plain, 2)


def main():
    table = Table()
    with opened_window() as bench:
        for count in SIZES:
            bench.open(count)
            whole_level(bench, table, count)
        with opened_window() as small:
            small.open(SMALL)
            first_person(small, bench, table)
        dragging(bench, table)
        volumes(bench, table)
        panning(bench, table)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
