"""Takes the manual's picture of a level in Godot: python scripts/godot/screenshot.py. Needs Xvfb."""

import subprocess

from install import HOME, godot_command
from PIL import Image

import leveleditor
from leveleditor.locations import GAME, MANUAL

if __name__ == "__main__":
    godot, folder = godot_command(), HOME / "projects" / "screenshot"
    leveleditor.export(leveleditor.load(GAME / "3_gatehouse.json"), folder, "godot")
    subprocess.run([*godot, "--headless", "--path", folder, "--import"], check=True, capture_output=True)
    film = ["--rendering-method", "gl_compatibility", "--write-movie", folder / "frame.png", "--quit-after", "5"]
    subprocess.run(["xvfb-run", "-a", *godot, "--path", folder, *film], check=True, capture_output=True)
    Image.open(max(folder.glob("frame*.png"))).convert("RGB").save(MANUAL / "images" / "godot.jpg", quality=80)
