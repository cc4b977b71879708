"""Comparing the open level with another version, and merging one in."""

from msgspec.structs import replace

from leveleditor import save
from leveleditor.versions.diff import KIND_COLORS
from tests.analysis.halls import barrier, hall, item
from tests.levels import count_near
from tests.ui.designer import wait_until


def test_the_comparison_follows_edits_and_marks_them(designer, tmp_path):
    save(hall(barrier(-8, id="wall")), tmp_path / "a.json")
    designer.window.files.open(tmp_path / "a.json")
    designer.command("Compare with the Saved File")
    shown = wait_until(lambda: designer.window.versions.comparison)
    wait_until(lambda: shown.summary.text() == "No changes")
    designer.back_in_window()
    designer.document.select(["wall"])
    designer.keys("Del")
    wait_until(lambda: shown.play.text().startswith("Play: it can be finished now"))
    assert shown.summary.text() == "1 removed" and count_near(designer.picture(), KIND_COLORS["removed"], 20) > 30
    shown.close()
    assert count_near(designer.picture(), KIND_COLORS["removed"], 20) == 0


def test_a_merge_is_one_step_and_selects_its_conflicts(designer, tmp_path):
    coin = item("coin", 0, 0, -3, id="coin")
    save(hall(coin), tmp_path / "base.json")
    save(hall(replace(coin, radius=1), name="Theirs"), tmp_path / "theirs.json")
    designer.open(hall(replace(coin, radius=2)))
    designer.answering(designer.naming(tmp_path / "theirs.json"), designer.naming(tmp_path / "base.json"))
    designer.command("Merge a File")
    wait_until(lambda: designer.steps == ["Merge"])
    assert (designer.document.settings.name, [each.radius for each in designer.document.selected]) == ("Theirs", [2])
