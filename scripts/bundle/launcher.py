"""The bundle's program. The editor starts its helpers as it would start Python, so this takes those two forms too."""

import multiprocessing
import os
import sys

multiprocessing.freeze_support()
# PyInstaller puts its own libraries first, which would break a browser or a file manager that the editor starts.
# So each helper sets its own environment up anew.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
if sys.platform == "linux":
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")

match sys.argv[1:]:
    case ["-P", "-c", program, *arguments]:
        sys.argv[1:] = arguments
        exec(program)
        sys.exit()
    case ["-m", "leveleditor", *arguments]:
        sys.argv[1:] = arguments

from leveleditor.cli.main import main  # noqa: E402

main()
