import sys
from types import SimpleNamespace

import pytest

from leveleditor.cli.main import main


@pytest.fixture
def leveleditor(tmp_path, monkeypatch, capsys):
    """Runs the command as a shell would, but in this process, and in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["leveleditor", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        stdout, stderr = capsys.readouterr()
        assert "failed unexpectedly" not in stderr
        return SimpleNamespace(returncode=ended.value.code, stdout=stdout, stderr=stderr)

    return run
