"""The web page in Chromium: its size, its first frame, and its frames in play. It needs `chromium` on the PATH."""

import shutil
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from _harness import FOLDER, FRAMES_A_TURN, LARGE, SMALL, WINDOW, Table, in_turns, maze, played
from playwright.sync_api import sync_playwright

import leveleditor
from leveleditor.formats.images import file_of
from leveleditor.formats.pack import Pack
from leveleditor.formats.texture_paths import textures_of
from leveleditor.web.sharing import Sharing, encoded

SAMPLES = sorted((Path(__file__).parents[1] / "sample_levels").glob("*.json"))
MOST_EXTRA_KILOBYTES = 300
EMPTY_PAGE = """<!doctype html><canvas id="view" width="1280" height="720"></canvas>
<script>const gl = view.getContext("webgl2"); gl.clearColor(0, 0, 1, 1); gl.clear(gl.COLOR_BUFFER_BIT)</script>"""
# Reading a pixel waits until the frame has been drawn.
FINISH = (
    "const gl = view.getContext('webgl2'); gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));"
)
FULL_TURN = f"""async () => {{
  const began = performance.now();
  for (let frame = 0; frame < {FRAMES_A_TURN}; frame++) {{
    view.dispatchEvent(new MouseEvent("mousemove", {{movementX: 107, buttons: 1, bubbles: true}}));
    await new Promise(requestAnimationFrame);
  }}
  {FINISH}
  return (performance.now() - began) / {FRAMES_A_TURN};
}}"""


def page_of(level, name):
    path = FOLDER / f"{name}.html"
    path.write_bytes(encoded(Pack.of(level, path), path, Sharing(proved=False))[0])
    return path


def new_tab(browser):
    return browser.new_page(viewport=dict(zip(("width", "height"), WINDOW, strict=True)))


def first_frame(browser, path):
    with closing(new_tab(browser)) as tab:
        tab.goto(path.as_uri())
        return tab.evaluate(f"() => {{ {FINISH} return performance.now() }}")


def frames_in(browser, path):
    """Returns a job that gives the milliseconds of a frame."""
    (tab := new_tab(browser)).goto(path.as_uri())

    def full_turn():
        tab.keyboard.press("Enter")
        spent = tab.evaluate(FULL_TURN)
        tab.keyboard.press("p")
        return spent

    return full_turn


def main():
    table = Table()
    (empty := FOLDER / "empty.html").write_text(EMPTY_PAGE)
    with sync_playwright() as playwright:
        # The browser draws with the system's OpenGL, as the editor does.
        flags = ["--use-angle=gl", "--ignore-gpu-blocklist"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags, headless=False)
        for file in SAMPLES:
            level = leveleditor.load(file)
            page, images = (
                page_of(level, file.stem),
                [file_of(each, level.folder) for each in textures_of(level.objects)],
            )
            extra = page.stat().st_size - sum(each.stat().st_size for each in (file, *images))
            table.row(
                f"{level.name}: size over its level and images",
                extra / 1000,
                "the limit",
                MOST_EXTRA_KILOBYTES,
                1,
                "kB",
            )
            ours, bare = in_turns(*(partial(first_frame, browser, each) for each in (page, empty)), repeats=3)
            table.row(f"{level.name}: the first frame", ours, "an empty WebGL page", bare, 3)
            with played(level) as in_window:
                ours, window = in_turns(frames_in(browser, page), in_window, repeats=3)
            table.row(f"{level.name}: a frame", ours, "one of `play`", window, 1)
            browser.contexts[0].close()
        large, small = in_turns(
            *(frames_in(browser, page_of(maze(count), count)) for count in (LARGE, SMALL)), repeats=3
        )
        table.row(f"A frame at {LARGE:,}, in fog", large, f"at {SMALL:,}", small, 2)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
