"""Train a shipped reader from its published encoder. Repeat the command to resume.

python scripts/train_reader.py standard --data DATA --run RUN --novels NOVELS

With `--novels`, the finished reader goes into the package, with its decoder fitted.
"""

import argparse
import logging
from pathlib import Path

from antecede.runtime.sessions import available_cores
from antecede.training.reader.finishing import ship
from antecede.training.reader.recipes import RECIPES
from antecede.training.reader.stages import Folders, run_stages

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--run", type=Path, required=True, help="a folder for each stage goes here")
    parser.add_argument("--novels", type=Path, help="LitBank's development split")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("antecede").setLevel(logging.INFO)
    folders = Folders(arguments.data, Path(__file__).parent.parent, arguments.run)
    stages, threads = RECIPES[arguments.name], available_cores()
    run_stages(stages, folders, threads)
    if arguments.novels:
        ship(arguments.name, stages, folders, arguments.novels, threads)
