import subprocess
import sys

import pytest

from leveleditor import generate, load
from leveleditor.formats.writing import encoded


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "leveleditor", "generate", *arguments], capture_output=True, check=False
    )


def test_the_defaults_are_those_of_the_function():
    assert command("-o", "-").stdout == encoded(generate(16, 16))


def test_every_option_reaches_the_generator(tmp_path):
    options = {"algorithm": "prim", "loops": 0.5, "storeys": 2, "coins": 4, "keys": 1, "cell": 3, "wall_height": 2.75}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    assert command("--size", "7X5", "--seed", "-3", *flags, "-o", str(tmp_path / "maze.json")).returncode == 0
    assert load(tmp_path / "maze.json") == generate(7, 5, -3, **options)


@pytest.mark.parametrize(("size", "cause"), [("big", b"must be COLUMNSxROWS"), ("0x4", b"width must be from 1")])
def test_a_bad_size_exits_with_2(size, cause):
    done = command("--size", size, "-o", "-")
    assert (done.returncode, done.stdout) == (2, b"")
    assert cause in done.stderr
