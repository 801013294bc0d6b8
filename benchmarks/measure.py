"""Run the command as a user would, and measure it."""

import os
import subprocess
import sys
import time

# spaCy imports PyTorch where it is installed. Users do not have it, so hide it.
# SciPy takes any entry in sys.modules for the real module, so the entry goes afterwards.
IMPORT_SPACY = "import sys; sys.modules['torch'] = None; import spacy; del sys.modules['torch']"
_MAIN = "from antecede.cli.app import main; main()"


def run_command(*arguments: object) -> tuple[float, int]:
    """Give the seconds that it took, and its peak memory in MB."""
    began = time.perf_counter()
    setup = "pass" if {"standard", "accurate"} & set(arguments) else IMPORT_SPACY
    command = [sys.executable, "-c", f"{setup}; {_MAIN}", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"antecede {arguments[0]} failed")
    return time.perf_counter() - began, usage.ru_maxrss // 1024
