"""Take out the attention heads and neurons that a reader needs least, while it trains."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.layout import Size
from antecede.training.reader.network import Reader

_FROM, _UNTIL = 0.08, 0.45  # as shares of the training
_MEMORY = 0.97
_FEWEST = {"heads": 2, "neurons": 128}  # in a layer


def without_pruned(tensors: Mapping[str, Floats], size: Size) -> dict[str, Floats]:
    """Zero the adapters of the units that are gone, so that the file compresses."""
    kept = dict(tensors)
    for layer in (f"layers.{number}" for number in range(size.layers if size.rank else 0)):
        channels = np.repeat(kept[f"{layer}.heads"], size.width // size.heads)
        neurons = kept[f"{layer}.neurons"]
        gates = {"qkv.up": np.tile(channels, 3)[:, None], "attended.down": channels}
        for name, gate in (gates | {"wide.up": neurons[:, None], "narrow.down": neurons}).items():
            kept[f"{layer}.{name}"] = kept[f"{layer}.{name}"] * gate
    return kept


class Pruner:
    """A unit's worth is the running mean of its gate's squared gradient, which estimates how much
    the loss would rise without it. `kept` has the shares of "heads" and "neurons" that stay.
    """

    def __init__(self, reader: Reader, kept: dict[str, float]) -> None:
        self._kept, layers = kept, list(reader.each_layer())
        for layer in layers:
            layer.gated = True
        self._gates: dict[str, list[Tensor]] = {
            name: [getattr(layer, name).requires_grad_() for layer in layers] for name in kept
        }
        self._worth = {n: torch.zeros_like(torch.stack(g)) for n, g in self._gates.items()}

    @torch.no_grad()
    def step(self, done: float) -> None:
        """Call it after each backward pass, with the share of the training that is done."""
        left = (1 - min(1.0, max(0.0, (done - _FROM) / (_UNTIL - _FROM)))) ** 3
        for name, gates in self._gates.items():
            gradients = [gate.grad for gate in gates if gate.grad is not None]
            if not gradients:
                continue
            fresh = torch.stack(gradients).square().nan_to_num(0, 0, 0)  # [layers, units]
            worth = self._worth[name].lerp_(fresh, 1 - _MEMORY)
            worth = torch.where(torch.stack(gates) > 0, worth, -1)
            worth.scatter_(1, worth.topk(_FEWEST[name]).indices, torch.inf)
            count = round(worth.numel() * (self._kept[name] + (1 - self._kept[name]) * left))
            best = worth.flatten().topk(count).indices
            staying = torch.zeros_like(worth).flatten().index_fill_(0, best, 1).view_as(worth)
            for gate, own in zip(gates, staying, strict=True):
                gate.mul_(own).requires_grad_(left > 0).grad = None
