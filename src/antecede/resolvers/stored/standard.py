"""The scorer of `standard`: an encoder's states and attention, under a small network."""

from collections.abc import Iterator
from itertools import tee
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController

from antecede.resolvers.base import Discourse
from antecede.resolvers.reasoner.scoring import Reals
from antecede.resolvers.stored import scorer as network
from antecede.resolvers.stored.blocks import Block
from antecede.resolvers.stored.features import MENTION_COLUMNS, PAIR_COLUMNS, one_hot
from antecede.resolvers.stored.windows import read_windows
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import read_tensors

ENCODER_FILE, SCORER_FILE = "encoder.safetensors", "scorer.safetensors"


class EncoderScorer:
    encodes = True

    def __init__(self, folder: Path, architecture: Architecture, threads: int) -> None:
        self._encoder = Encoder(architecture, folder / ENCODER_FILE, threads)
        self._weights = read_tensors(folder / SCORER_FILE)
        self._pools = ThreadpoolController()

    def prepare(self) -> None:
        _ = self._encoder.folder

    def score(self, discourse: Discourse) -> Iterator[tuple[Block, Reals]]:
        vectors = np.zeros((0, self._weights["states"].shape[1]), dtype=np.float32)
        windows, ahead = tee(read_windows(discourse.text, discourse.passages, self._encoder.pieces))
        encoded = self._encoder.run_each((window.ids, window.rows) for window in ahead)
        for window, (states, attention) in zip(windows, encoded, strict=True):
            block, places = window.block, window.places
            own = slice(len(block.kept), None)
            # NumPy's threads would go on spinning, on the cores that the encoder needs.
            with self._pools.limit(limits=1, user_api="blas"):
                fresh = network.describe(
                    self._weights,
                    network.mention_states(states, places[own]),
                    one_hot(block.table[own], MENTION_COLUMNS),
                )
                vectors = np.concatenate([vectors[block.kept], fresh])  # [mentions, width]
                anaphors, candidates = block.anaphors, block.candidates
                looks = network.attention_features(
                    np, attention, places[anaphors, 0], places[candidates]
                )
                pairs = one_hot(block.pairs, PAIR_COLUMNS)
                scores = network.score(
                    np, self._weights, vectors, anaphors, candidates, looks, pairs
                )
            yield block, scores.astype(np.float64)
