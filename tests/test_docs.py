import re
from pathlib import Path

import pytest

import leveleditor

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"]\(([^)#:]+)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_scripting_page_names_the_whole_api_and_its_example_runs(tmp_path, monkeypatch):
    text = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    assert all(f"`{name}" in text for name in leveleditor.__all__)
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], {})
    assert leveleditor.load("hop.json").name == "Hop"
