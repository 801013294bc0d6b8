"""Train a reader's network on the public data and the project's passages.

python scripts/train_readers.py further --data DATA --output OUT --seconds 5000
python scripts/train_readers.py large --data DATA --output OUT --seconds 270
python scripts/train_readers.py medium small --data DATA --output OUT --seconds 1100

The first goes on from `standard`, and suits a CPU. The others need a GPU: `large` learns from the
labels, and the smaller sizes from `large`. Repeat a command to resume it.
"""

import argparse
import logging
from pathlib import Path

from antecede.runtime.folder import SHIPPED, ModelFolder
from antecede.runtime.reader.layout import SIZES
from antecede.training.reader.public_data import read_sources, read_texts
from antecede.training.reader.sizes import distil, from_hub, train_further, train_large

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("sizes", nargs="+", choices=["further", *SIZES])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--seconds", type=float, required=True)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    sources = read_sources(arguments.data, Path(__file__).parent.parent / "passages")
    if "further" in arguments.sizes:
        standard = ModelFolder.open(SHIPPED / "standard")
        train_further(standard, sources, arguments.output, arguments.seconds)
    if "large" in arguments.sizes:
        train_large(sources, from_hub, arguments.output, arguments.seconds)
    if students := [name for name in arguments.sizes if name in ("medium", "small")]:
        texts = read_texts(arguments.data / "text")
        distil(students, sources, texts, from_hub, arguments.output, arguments.seconds)
