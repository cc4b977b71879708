"""Opens pages from the disk in a real Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from leveleditor.formats.pack import Pack, PackedLevel
from leveleditor.web.sharing import Sharing, encoded


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.fail("the page's tests need Chromium; `python3 scripts/dev.py test` installs it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def open_page(browser, tmp_path):
    """Packs levels and opens the page. Any error in it, and any request that it makes, fails the test."""
    contexts, faults = [], []

    def opened(*levels, title="Game", has_minimap=True, has_ghost=False, before="", size=(480, 360), **options):
        path = tmp_path / f"game{len(contexts)}.html"
        game = Pack([PackedLevel(level, level.name or "Level") for level in levels], title, has_minimap)
        path.write_bytes(encoded(game, path, Sharing(has_ghost, proved=has_ghost))[0])
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        page.on("request", lambda request: None if request.url == path.as_uri() else faults.append(request.url))
        page.add_init_script(before)
        page.goto(path.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
