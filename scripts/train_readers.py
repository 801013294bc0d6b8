"""Train the shipped readers from their published encoders. Repeat the command to resume.

python scripts/train_readers.py --data DATA --run RUN --novels NOVELS

With `--novels`, the finished readers go into the package, with their decoders fitted.
"""

import argparse
import logging
from pathlib import Path

from antecede.runtime.sessions import available_cores
from antecede.training.reader.finishing import ship
from antecede.training.reader.recipes import train_readers
from antecede.training.reader.stages import Folders

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--run", type=Path, required=True, help="a folder for each stage goes here")
    parser.add_argument("--novels", type=Path, help="LitBank's development split")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("antecede").setLevel(logging.INFO)
    folders = Folders(arguments.data, Path(__file__).parent.parent, arguments.run)
    threads = available_cores()
    for name, trained in train_readers(folders, threads).items():
        if arguments.novels:
            ship(name, trained, folders, arguments.novels, threads)
