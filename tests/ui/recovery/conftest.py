import pytest

from leveleditor import save
from leveleditor.ui.recovery import autosave
from tests.levels import wall, yard


@pytest.fixture(autouse=True)
def quick_autosave(monkeypatch):
    monkeypatch.setattr(autosave, "DELAY_SECONDS", 0.01)
    monkeypatch.setattr(autosave, "RETRY_MILLISECONDS", 20)


@pytest.fixture
def path(designer, tmp_path):
    """The file that is open."""
    path = tmp_path / "game" / "yard.json"
    path.parent.mkdir()
    save(yard(wall()), path)
    designer.window.files.open(path)
    return path
