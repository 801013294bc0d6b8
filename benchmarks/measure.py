"""Run the command as a user would, and measure it."""

import os
import subprocess
import sys
import time


def run_command(*arguments: object) -> tuple[float, int]:
    """Give the seconds that it took, and its peak memory in MB."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "antecede", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"antecede {arguments[0]} failed")
    return time.perf_counter() - began, usage.ru_maxrss // 1024
