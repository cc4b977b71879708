"""Fuzzes a reader, guided by coverage: python scripts/fuzz.py FORMAT [SECONDS]. Needs `pip install atheris`.

An input that fails is written to the current folder as crash-*, timeout-* or oom-*.
"""

import random
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["leveleditor"]):
    from tests.formats.fuzzing import SEEDS, check, mutated

    # The readers are imported on use.
    for kind, seeds in SEEDS.items():
        check(kind, seeds[0])


def mutate(data, longest, seed):
    return mutated(data, random.Random(seed))[:longest] if seed % 3 else atheris.Mutate(data, longest)


def main(name="", seconds="180"):
    if name not in SEEDS:
        sys.exit(f"{__doc__}\nFORMAT is one of: {', '.join(SEEDS)}")
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[name]):
            Path(corpus, str(number)).write_bytes(seed)
        limits = [f"-max_total_time={seconds}", "-timeout=10", "-rss_limit_mb=2048", "-max_len=8192"]
        atheris.Setup([sys.argv[0], corpus, *limits], lambda data: check(name, data) and None, custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:3])
