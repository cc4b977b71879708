import re
import subprocess
import sys
from pathlib import Path

MONKEY = Path(__file__).parents[2] / "scripts" / "monkey"


def test_random_input_raises_nothing_and_is_all_undone():
    command = [sys.executable, MONKEY, "--steps", "100", "--seed", "1"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=170, check=False)
    assert done.returncode == 0, done.stderr
    assert "100 steps, 0 faults" in done.stdout
    assert int(re.search(r"(\d+) changes", done.stdout)[1]) > 1
