import pytest

from leveleditor import generate, load
from leveleditor.formats.writing import encoded


def test_the_defaults_are_those_of_the_function(leveleditor):
    assert leveleditor("generate", "-o", "-").stdout.encode() == encoded(generate(16, 16))


def test_every_option_reaches_the_generator(leveleditor, tmp_path):
    options = {"algorithm": "prim", "loops": 0.5, "storeys": 2, "coins": 4, "keys": 1, "cell": 3, "wall_height": 2.75}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    assert (
        leveleditor("generate", "--size", "7X5", "--seed", "-3", *flags, "-o", str(tmp_path / "maze.json")).returncode
        == 0
    )
    assert load(tmp_path / "maze.json") == generate(7, 5, -3, **options)


@pytest.mark.parametrize(("size", "cause"), [("big", "must be COLUMNSxROWS"), ("0x4", "width must be from 1")])
def test_a_bad_size_exits_with_2(leveleditor, size, cause):
    done = leveleditor("generate", "--size", size, "-o", "-")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
