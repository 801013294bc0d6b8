"""Arguments that many tests give the command."""

import sys

ANTECEDE = (sys.executable, "-m", "antecede")
LRC = ("--resolver", "lrc")
