"""Records the README's animation in the real window: python scripts/make_animation.py. Needs Xvfb."""

import os
import tempfile
import time

import numpy as np
from make_screenshots import IMAGES, Designer, grabbed, open_window, start_application, verdict, wait_until
from PIL import Image

from leveleditor.locations import GAME
from leveleditor.ui.widgets.basics import reveal

SIZE = 900, 506
# The walk shows these seconds of the route, at this many frames to each.
WALK, FRAMES_A_SECOND = (0, 3.6), 8


def frames_of(designer):
    """Yields each picture, with the milliseconds that it lasts."""
    window = designer.window

    def shot(milliseconds, rest=0.0):
        until = time.perf_counter() + rest
        window.views.viewport.update()
        wait_until(lambda: time.perf_counter() > until and window.views.viewport.renderer.lighting.is_whole)
        designer.picture()
        return grabbed(window).resize(SIZE, Image.Resampling.LANCZOS), milliseconds

    window.files.open(GAME / "3_gatehouse.json")
    window.checker.begin()
    for name in ("outliner", "parts", "layers", "history", "colors"):
        window.docks[name].hide()
    verdict(designer)
    reveal(window.problems)
    shot(0, 1)  # The view frames the level first.
    window.views.editing.stop_framing()
    camera = designer.camera
    camera.focus, camera.distance, camera.pitch, camera.yaw = np.array([24.0, 0, 18]), 36, -62, 12
    yield shot(1500, 1)
    designer.tool("wall")
    designer.press((26, 0, 20))
    for z in range(22, 29, 2):
        designer.hover((26, 0, z))
        yield shot(130)
    designer.release((26, 0, 28))
    verdict(designer)
    yield shot(2200, 0.5)
    designer.tool("hole")
    designer.click((26, 1, 24))
    verdict(designer)
    designer.keys("Q")
    yield shot(1800, 0.5)
    designer.keys("Ctrl+F5")
    replayer = window.review.replayer
    wait_until(lambda: replayer.film is not None)
    replayer.toggle()
    for second in np.arange(*WALK, 1 / FRAMES_A_SECOND):
        replayer.seek(100 * second)
        yield shot(100)


if __name__ == "__main__":
    application = start_application()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LEVELEDITOR_CONFIG"] = folder
        (first, *others), lengths = zip(*frames_of(Designer(window := open_window())), strict=True)
        first.save(path := IMAGES / "proof.webp", save_all=True, append_images=others, duration=lengths, quality=50)
        print(f"{path}: {path.stat().st_size // 1000} kB")
        window.document.history.mark_saved()
        window.close()
