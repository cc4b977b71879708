"""Finds Godot 4, or unpacks Debian's build of it into build/godot. Nothing is installed on the system."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HOME = Path(__file__).resolve().parents[2] / "build" / "godot"


def godot_command():
    if program := os.environ.get("GODOT") or shutil.which("godot4") or shutil.which("godot"):
        return [program]
    if not (HOME / "unpacked").exists():
        _unpack()
    # It needs a newer C library than the system may have, so it is started through its own loader.
    loader = next(HOME.glob("root/usr/lib/*/ld-linux*.so*"))
    libraries = os.pathsep.join(map(str, (loader.parent, loader.parent / "pulseaudio")))
    return [loader, "--library-path", libraries, next(HOME.glob("root/usr/*/godot"))]


def _unpack():
    """Only Debian's unstable suite has Godot 4. It comes from the mirror that the system uses."""
    targets = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    found = subprocess.check_output(targets, text=True).split() if shutil.which("apt-get") else []
    if not (mirror := next((each for each in found if each.rstrip("/").endswith("/debian")), None)):
        sys.exit("Godot can be fetched only on Debian; install Godot 4, and set GODOT to its program")
    for folder in ("lists/partial", "archives/partial", "root"):
        (HOME / folder).mkdir(parents=True, exist_ok=True)
    keys = "/usr/share/keyrings/debian-archive-keyring.gpg"
    (HOME / "sources.list").write_text(f"deb [signed-by={keys}] {mirror} sid main\n")
    settings = {
        "Dir::Etc::SourceList": HOME / "sources.list",
        "Dir::Etc::SourceParts": os.devnull,
        "Dir::State": HOME,
        "Dir::State::status": os.devnull,
        "Dir::Cache": HOME,
        "Debug::NoLocking": "true",
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--download-only", "--no-install-recommends", "-y", "godot"], check=True)
    for package in HOME.glob("archives/*.deb"):
        subprocess.run(["dpkg", "-x", package, HOME / "root"], check=True)
    (HOME / "unpacked").touch()


if __name__ == "__main__":
    subprocess.run([*godot_command(), "--version"], check=True)
