"""The manual is true: its examples run, and its links, files, commands and flags exist."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import leveleditor
from leveleditor.cli.main import command_line
from leveleditor.formats.runs.files import open_run, write_run
from leveleditor.locations import RESOURCES
from leveleditor.model import presets
from leveleditor.play.runs.replay import record
from tests.levels import wall, yard

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
FENCE = [wall(f"fence{yaw}", x, z, 16, yaw) for x, z, yaw in ((0, -8, 0), (0, 8, 180), (8, 0, 90), (-8, 0, -90))]
SAMPLES = ("sample_levels/courtyard.json", "sample_levels/dawn_to_dark/3_gatehouse.json")
every_page = pytest.mark.parametrize("page", PAGES)


def blocks(page, language):
    return [code for kind, code in BLOCK.findall(TEXTS[page]) if kind == language]


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)])


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", path.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the files that the examples speak of."""
    monkeypatch.chdir(tmp_path)
    level = yard(*FENCE, presets.finish((0, 0, -5)))
    for name in ("maze.json", "first.json", "levels/yard.json", *SAMPLES):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        leveleditor.save(level, name)
    Path("runs").mkdir()
    write_run(record(level, [{"ticks": 400, "move": [0, 1]}]), Path("runs/ada.run.json"))
    Path("game.js").write_text(blocks("script-maps.md", "js")[0])
    Path("contest.txt").write_text("\n".join(line[:13] for line in blocks("grid-mazes.md", "")[0].splitlines()))
    Path("rooms.map").write_text("type octile\nheight 4\nwidth 6\nmap\n" + "...@..\n" * 3 + "......\n")
    return tmp_path


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"]\(([^)#]*)(?:#([^)]+))?\)", BLOCK.sub("", TEXTS[page])):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.is_file()
        assert not anchor or anchor in anchors_of(path)


def test_the_contents_list_every_page_and_every_image_is_shown_and_small():
    assert {page for page in PAGES if f"({page})" not in TEXTS["index.md"]} == {"README.md", "index.md"}
    for image in (ROOT / "docs" / "images").iterdir():
        assert any(f"images/{image.name})" in text for text in TEXTS.values())
        assert image.stat().st_size < (1_500_000 if image.suffix == ".webp" else 250_000)


@every_page
def test_the_source_files_that_are_named_exist(page):
    for name in re.findall(r"[` ]((?:\w+/)+\w+\.py)\b", TEXTS[page]):
        assert (ROOT / name).is_file() or (ROOT / "leveleditor" / name).is_file(), name


def test_every_command_and_flag_is_described_and_no_other():
    assert set(re.findall(r"^\| `leveleditor ([a-z]+)", TEXTS["pipelines.md"], re.M)) == command_line.commands.keys()
    options = [option for command in command_line.commands.values() for option in command.params]
    flags = {option.opts[0] for option in options if option.opts[0].startswith("--")} | {"--help"}
    for_users = (text for page, text in TEXTS.items() if page not in ("development.md", "performance.md"))
    flags |= {"--extcmd", "--no-prompt"}  # These are git's.
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", "".join(for_users))) == flags


def test_every_built_in_texture_is_named():
    assert all(f"`{path.stem}`" in TEXTS["surfaces.md"] for path in (RESOURCES / "textures").iterdir())


def test_the_whole_api_is_described():
    assert all(f"`{name}" in TEXTS["scripting.md"] for name in leveleditor.__all__)


@pages_with("sh")
def test_the_commands_work(page, desk):
    """The recipe for CI needs a shell, and has a test of its own."""
    lines = [line for code in blocks(page, "sh") if not code.startswith("set -e") for line in code.splitlines()]
    for program, name, *words in (shlex.split(line, comments=True) for line in lines):
        assert program == "leveleditor"
        if name == "play":  # it waits for a player
            assert leveleditor.load(command_line.commands[name].make_context(name, words).params["file"]).objects
        else:
            done = CliRunner().invoke(command_line, [name, *words], catch_exceptions=False)
            assert done.exit_code == 0, done.output


@pages_with("python")
def test_the_python_examples_work_one_after_another(page, desk):
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert isinstance(names["level"], leveleditor.Level)


@pages_with("json")
def test_the_example_files_can_be_read(page, tmp_path):
    for code in blocks(page, "json"):
        (path := tmp_path / "example.json").write_text(code)
        assert open_run(path).run.ticks if "leveleditor-run" in code else leveleditor.load(path).objects
