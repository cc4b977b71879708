"""Exports levels as Godot projects, and steers Godot's character along each proved route. `dev.py godot` runs this.

With no FILE it tries the templates, the samples and a generated maze. It exits with 1 if one does not finish.
"""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from install import HOME, godot_command

import leveleditor
from leveleditor.locations import RESOURCES, SAMPLE_LEVELS

SECONDS = 300


def levels(files):
    for file in files or [*sorted(RESOURCES.glob("templates/*.json")), *sorted(SAMPLE_LEVELS.rglob("*.json"))]:
        yield Path(file).stem, leveleditor.load(file)
    if not files:
        yield "maze", leveleditor.generate(8, 8, seed=1, storeys=2, keys=2, coins=5)


def tried(godot, name, level):
    """Returns "finished", or what went wrong."""
    if not (solution := leveleditor.solve(level)):
        return solution.verdict
    folder = HOME / "projects" / name
    shutil.rmtree(folder, ignore_errors=True)
    leveleditor.export(level, folder, "godot")
    jumps = [False] + [held.get("jump", False) for held in solution.inputs for _ in range(held["ticks"])]
    feet = leveleditor.simulate(level, solution.inputs).positions.tolist()
    (folder / "route.json").write_text(json.dumps([[*point, jump] for point, jump in zip(feet, jumps, strict=False)]))
    shutil.copy(Path(__file__).with_name("steer.gd"), folder)
    said = ""
    for arguments in (["--import"], ["--fixed-fps", "100", "--script", "steer.gd"]):
        command = [*godot, "--headless", "--path", folder, *arguments]
        said += subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=SECONDS
        ).stdout
    if "SCRIPT ERROR" in said or "RESULT " not in said:
        return said[said.find("SCRIPT ERROR") :][:600]
    result = json.loads(said.partition("RESULT ")[2].splitlines()[0])
    outcome = result["outcome"].replace("playing", "stuck")
    return outcome if outcome == "finished" else f"{outcome} at {result['at']}, tick {result['tick']} of {len(feet)}"


if __name__ == "__main__":
    program, has_failed = godot_command(), False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for title, found in pool.map(lambda each: (each[0], tried(program, *each)), levels(sys.argv[1:])):
            print(f"{title}: {found}", flush=True)
            has_failed |= found != "finished"
    sys.exit(has_failed)
