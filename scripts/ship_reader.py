"""Put a trained reader in the package, and fit its decoder on text that it never saw.

python scripts/ship_reader.py standard --data DATA --run RUN --novels NOVELS
"""

import argparse
import logging
from pathlib import Path

from antecede.runtime.sessions import available_cores
from antecede.training.reader.finishing import ship
from antecede.training.reader.recipes import RECIPES
from antecede.training.reader.stages import Folders

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--run", type=Path, required=True, help="as given to train_reader.py")
    parser.add_argument("--novels", type=Path, required=True, help="LitBank's development split")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("antecede").setLevel(logging.INFO)
    folders = Folders(arguments.data, Path(__file__).parent.parent, arguments.run)
    ship(arguments.name, RECIPES[arguments.name], folders, arguments.novels, available_cores())
