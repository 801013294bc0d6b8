"""Make a model folder of a trained network: fit its decoder on text that the network never saw.

python scripts/finish_reader.py standard OUT/further.safetensors --data DATA --output FOLDER
python scripts/finish_reader.py accurate OUT/large.safetensors --size large --data DATA --output F

With no size, the network has that of the shipped model, and the decoder is fitted on the
development splits. A network of a named size has not seen the held-out tenth, which serves instead.
"""

import argparse
import json
import logging
from pathlib import Path

from antecede.formats.rows import read_annotated
from antecede.runtime.folder import SHIPPED, ModelFolder
from antecede.runtime.reader.layout import SIZES, Size
from antecede.training.public_data import commercial
from antecede.training.reader.finishing import finish
from antecede.training.reader.passages import from_chains
from antecede.training.reader.public_data import read_sources
from antecede.training.reader.treebanks import from_annotated

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("name", choices=["standard", "accurate"])
    parser.add_argument("weights", type=Path)
    parser.add_argument("--size", choices=SIZES)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--novels", type=Path, help="more to fit on, like litbank/train.jsonl")
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    sources = read_sources(arguments.data, Path(__file__).parent.parent / "passages")
    shipped = ModelFolder.open(SHIPPED / arguments.name)
    if arguments.size:
        size, unseen = SIZES[arguments.size], [p for own in sources.held_out.values() for p in own]
    else:
        size = Size.from_dict(shipped.settings["reader"])
        gum = commercial(read_annotated([arguments.data / "gum" / "dev"]))
        unseen = [*map(from_annotated, gum), *sources.development["everyday"]]
    if arguments.novels:
        rows = arguments.novels.read_text(encoding="utf-8").splitlines()
        unseen += [from_chains(json.loads(row)) for row in rows]
    finish(shipped, size, arguments.weights, unseen, arguments.data, arguments.output)
