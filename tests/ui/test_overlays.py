import numpy as np
import pytest

from leveleditor import Level, Rectangle
from leveleditor.editing.marks import Fill, Label, Lines, fan
from leveleditor.editing.overlays import Pins
from leveleditor.geometry.arrays import vector
from tests.ui.designer import wait_until

RED, GREEN = "#ff0000", "#00ff00"


def square(x, y, z, half=1.0):
    return fan(vector([[-half, 0, -half], [half, 0, -half], [half, 0, half], [-half, 0, half]]) + vector([x, y, z]))


def floor(y=0, size=20):
    return Rectangle(position=(0, y, 0), rotation=(-90, 0, 0), size=(size, size), color="#404040")


def redness(designer, point):
    red, green, _ = designer.color_at(point)
    return red - green


def test_a_dashed_curve_of_short_segments_has_gaps(in_either_view):
    designer = in_either_view.open(Level(objects=[floor()]))
    points = np.linspace([-5, 0, 3], [5, 0, 3], 60)
    designer.workspace.overlays.show("test", [Lines(np.stack([points[:-1], points[1:]], axis=1), RED, 4, dashed=True)])
    reds = [redness(designer, (x, 0, 3)) for x in np.linspace(1.1, 2.9, 25)]
    assert min(reds) < 60 and max(reds) > 200


def test_an_overlay_shows_until_it_is_hidden(in_either_view):
    designer = in_either_view.open(Level(objects=[floor()]))
    line = Lines(vector([[[-5, 0, 3], [5, 0, 3]]]), RED, 5)
    designer.workspace.overlays.show("test", [Fill(square(3, 0, -3), RED), line, Label(vector([1, 0, 1]), "<b>12 m")])
    assert redness(designer, (3.2, 0, -3.3)) > 240
    assert redness(designer, (2, 0, 3)) > 240
    assert abs(redness(designer, (5, 0, -3.3))) < 30
    assert (designer.window.views.plan if designer.in_plan else designer.viewport).labels.texts == ["<b>12 m"]
    designer.workspace.overlays.hide("test")
    assert redness(designer, (3.2, 0, -3.3)) < 30


@pytest.mark.parametrize(("through_walls", "least", "most"), [(False, -10, 10), (True, 50, 150)])
def test_what_is_behind_a_surface_is_dim_or_gone(designer, through_walls, least, most):
    designer.open(Level(objects=[floor()]))
    designer.workspace.overlays.show("test", [Fill(square(3, -1, 2), RED)], through_walls=through_walls)
    assert least < redness(designer, (3.2, -1, 2.1)) < most


def test_the_plan_shows_other_storeys_faintly_and_follows_a_pan(designer):
    designer.open(Level(objects=[floor(), floor(3)], storeys=(0, 3))).use_plan()
    designer.workspace.storeys.work_at(0)
    tiles = np.concatenate([square(3 + x / 20, 0, 2 + z / 20, 0.025) for x in range(40) for z in range(40)])
    designer.workspace.overlays.show("test", [Fill(tiles, RED), Fill(square(-4, 3, 2), RED)])
    assert redness(designer, (4, 0, 3)) > 240
    assert 30 < redness(designer, (-4.2, 0, 2.3)) < 90
    designer.window.views.plan.getPlotItem().getViewBox().translateBy(x=4)
    assert redness(designer, (4, 0, 3)) > 240
    assert redness(designer, (8, 0, 3)) < 30
    designer.workspace.storeys.work_at(3)
    wait_until(lambda: redness(designer, (-4.2, 0, 2.3)) > 240)


def test_a_pin_tells_its_text_and_takes_the_click(in_either_view):
    designer, clicks = in_either_view.open(Level(objects=[floor()])), []
    pins = Pins(vector([[2, 0, 2], [-3, 0, 1]]), GREEN, 16, texts=["one", "two"], clicked=clicks.append)
    designer.workspace.overlays.show("test", [pins])
    assert redness(designer, (-3, 0, 1)) < -240
    designer.hover((-3, 0, 1))
    designer.picture()
    assert (designer.window.views.plan if designer.in_plan else designer.viewport).labels.texts == ["two"]
    designer.click((-3, 0, 1))
    assert clicks == [1]
    assert not designer.document.selection


def test_play_shows_no_overlay(designer):
    designer.workspace.overlays.show("test", [Fill(square(0, 0.1, 0, 50), RED)])
    designer.play()
    picture = designer.picture()
    assert ((picture[..., 0] > 240) & (picture[..., 1] < 15)).mean() < 0.01
