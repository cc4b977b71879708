from leveleditor import check
from leveleditor.ui.tools.colors import PALETTE
from tests.ui.first_level import build


def test_the_manuals_first_level_is_built_and_proved_as_it_says(designer):
    verdicts = [text.partition(":")[0].partition(" ·")[0] for text in build(designer)]
    assert verdicts == ["No route", "Can be finished", "Can be finished"]
    level = designer.document.level
    assert {item.role for item in level.objects} == {"solid", "start", "finish", "door", "key", "hazard", "coin"}
    assert [item.role for item in level.objects if item.motion] == ["hazard"]
    assert any(item.color == PALETTE[7] and item.role == "solid" for item in level.objects)
    assert check(level) == []
