"""Writes the sample levels into sample_levels, or into the folder given. Each is a module in scripts/samples."""

import sys
from pathlib import Path

from samples import courtyard, foundry, gallery, game, playroom, sky_isles, tower

import leveleditor
from leveleditor.locations import GAME

FOLDER = Path(__file__).resolve().parents[1] / "sample_levels"
SAMPLES = (courtyard, foundry, gallery, playroom, sky_isles, tower)

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else FOLDER
    for sample in SAMPLES:
        leveleditor.save(sample.build(), folder / f"{Path(sample.__file__).stem}.json")
    (folder / GAME.name).mkdir(exist_ok=True)
    for number, level in enumerate(game.LEVELS, 1):
        leveleditor.save(level.build(), folder / GAME.name / f"{number}_{Path(level.__file__).stem}.json")
