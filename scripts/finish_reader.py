"""Make a model folder of a trained network: fit its decoder on text that the network never saw.

python scripts/finish_reader.py standard medium OUT/medium.safetensors --data DATA --output FOLDER
python scripts/finish_reader.py accurate large OUT/large.safetensors --data DATA --output FOLDER

The reasoner of `accurate` and the least probability of an edit are those of the shipped model.
"""

import argparse
import logging
from pathlib import Path

from antecede.runtime.reader.layout import SIZES
from antecede.training.reader.finishing import finish
from antecede.training.reader.public_data import read_sources

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("name", choices=["standard", "accurate"])
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("weights", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    sources = read_sources(arguments.data, Path(__file__).parent.parent / "passages")
    held_out = [passage for own in sources.held_out.values() for passage in own]
    size = SIZES[arguments.size]
    finish(arguments.name, size, arguments.weights, held_out, arguments.data, arguments.output)
