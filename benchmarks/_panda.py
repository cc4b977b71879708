"""Panda3D's time for a frame of the rectangles as cards, flattened. It runs apart, since it has its own OpenGL.

Arguments: a file of the scene, from drawing.py, and perhaps `--cpu`. Prints milliseconds.
"""

import statistics
import sys
import time

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker, LMatrix4, LPoint3, loadPrcFileData

clock = time.process_time if "--cpu" in sys.argv else time.perf_counter
CARDS_A_GROUP = 1000

scene = np.load(sys.argv[1])
width, height = scene["size"].tolist()
settings = f"win-size {width} {height}", "coordinate-system y-up-right", "audio-library-name null"
loadPrcFileData("", "\n".join([*settings, "notify-level error"]))
base, maker = ShowBase(windowType="offscreen"), CardMaker("card")
maker.set_has_uvs(False)
maker.set_has_normals(False)
level = base.render.attach_new_node("level")
level.set_two_sided(True)
for row, corners in enumerate(scene["corners"].tolist()):
    if not row % CARDS_A_GROUP:
        group = level.attach_new_node("group")
    maker.set_frame(*(LPoint3(*corner) for corner in corners))
    group.attach_new_node(maker.generate())
for node in (*level.get_children(), level):  # Flattening it all at once takes minutes.
    node.flatten_strong()
camera = np.eye(4)
camera[:3, :3], camera[3, :3] = scene["axes"].T, scene["eye"]
base.cam.set_mat(LMatrix4(*camera.ravel()))
base.camLens.set_fov(*np.degrees(2 * np.arctan(np.tan(np.radians(scene["fov"] / 2)) * np.array([width / height, 1]))))
times = []
for _ in range(14):
    began = clock()
    base.graphicsEngine.render_frame()
    base.win.get_screenshot()  # This waits for the end of the frame.
    times.append(1000 * (clock() - began))
print(statistics.median(times[3:]))
