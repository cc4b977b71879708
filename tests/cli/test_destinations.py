"""A mistyped output is refused before the work that may take minutes."""

from pathlib import Path

import pytest

from leveleditor import save
from tests.analysis.halls import hall

# Each command comes with the function in which its slow work begins.
COMMANDS = [
    ("solve hall.json -o", "proof.run.json", "leveleditor.cli.solve._solved"),
    ("replay hall.json try.run.json --csv", "trace.csv", "leveleditor.cli.replay._replays"),
    ("export hall.json --route -o", "plan.svg", "leveleditor.cli.output.route_through"),
    ("generate --size 3x3 --route -o", "plan.svg", "leveleditor.cli.output.route_through"),
    ("render hall.json -o", "view.png", "leveleditor.cli.render._context"),
    ("pack hall.json -o", "hall.zip", "leveleditor.cli.pack.encoded"),
]


@pytest.fixture
def refusal(leveleditor, monkeypatch):
    save(hall(), "hall.json")

    def run(command, output, slow_work):
        monkeypatch.setattr(slow_work, lambda *_: pytest.fail("the work began"))
        done = leveleditor(*command.split(), output)
        assert done.returncode == 2
        return done.stderr

    return run


@pytest.mark.parametrize("folder", ["absent", "hall.json"])
@pytest.mark.parametrize(("command", "name", "slow_work"), COMMANDS)
def test_a_missing_folder_is_refused_at_once(refusal, command, name, slow_work, folder):
    output = str(Path(folder, name))
    assert f"{output}: cannot write it, because its folder does not exist" in refusal(command, output, slow_work)


# To export, a folder is where the files go.
@pytest.mark.parametrize(("command", "name", "slow_work"), [row for row in COMMANDS if "export" not in row[0]])
def test_a_folder_in_the_files_place_is_refused_at_once(refusal, command, name, slow_work):
    Path(name).mkdir()
    assert f"{name}: cannot write it, because it is a folder" in refusal(command, name, slow_work)
