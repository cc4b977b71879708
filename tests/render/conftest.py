from dataclasses import replace

import numpy as np
import pytest

from leveleditor import Level
from leveleditor.editing.document import Document
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.projection import Projection
from leveleditor.render.frame import Frame
from leveleditor.render.picture import drawn
from leveleditor.render.renderer import Renderer
from leveleditor.ui.graphics import offscreen_context
from leveleditor.ui.lettering import lettering


class Studio:
    """Draws a document with the real renderer, against a black sky, from 6 m along +Z unless told otherwise."""

    def __init__(self):
        self.document = Document()
        self.renderer = Renderer(self.document, lettering)

    def show(self, *objects, **settings):
        settings = {"environment": {"sky": "#000000", "horizon": "#000000"}, **settings}
        self.document.open(Level(objects=objects, **settings))
        return self.draw()

    def draw(self, eye=(0, 0, 6), target=(0, 0, 0), span=None, **more):
        axes = rotation.matrix(rotation.looking_along(vector(target) - eye))
        self.view = Projection(vector(eye), axes, 240, 240, span=span, far=1e7 if span is None else 100)
        self.frame = replace(Frame(self.view), **more)
        self.image = np.asarray(drawn(self.renderer, self.frame), int)
        return self.image

    def at(self, *point):
        x, y = self.view.project(vector(point)) * len(self.image) / 240
        return self.image[int(y), int(x)]


@pytest.fixture
def studio(qapp):
    with offscreen_context():
        studio = Studio()
        yield studio
        studio.renderer.release()
