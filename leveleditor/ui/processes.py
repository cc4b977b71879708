"""Starts helper processes."""

import sys
from pathlib import Path


def command_for(module: str, function: str) -> list[str]:
    """Runs a function of this very copy of the package, which a new process might not find by itself."""
    program = f"import sys; sys.path.insert(0, sys.argv[1]); from {module} import {function}; {function}()"
    return [sys.executable, "-P", "-c", program, str(Path(__file__).resolve().parents[2])]
