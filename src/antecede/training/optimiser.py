"""The training loop: seeded, shared among threads, and resumed exactly from its checkpoint."""

import json
import logging
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn

from antecede.core.atomic import write_whole

logger = logging.getLogger("antecede")
Batch = TypeVar("Batch")
_MOMENTS = ("exp_avg", "exp_avg_sq")


@dataclass(frozen=True, slots=True)
class Shard(Generic[Batch]):
    """The steps between two checkpoints. A thread takes one whole batch of a step, which wastes
    less than splitting each small product, and gives the same sum on any number of threads.
    """

    steps: Sequence[Sequence[Batch]]
    words: int


class Schedule(NamedTuple):
    """The learning rate rises, holds, and falls from `cooling` on. All are counted in words."""

    words: int
    warming: int
    cooling: int
    memory: int  # of the running mean

    def factor(self, read: float) -> float:
        falling = (self.words - read) / max(1, self.words - self.cooling)
        return min(read / max(1, self.warming), 1.0, max(falling, 0.02))


class Optimiser:
    """AdamW, and the running mean of the weights. `rates` has each parameter's peak rate."""

    def __init__(
        self, parameters: Mapping[str, nn.Parameter], rates: Mapping[str, float], checkpoint: Path
    ) -> None:
        self._parameters, self._checkpoint = parameters, checkpoint
        groups = [
            {"params": [p for name, p in parameters.items() if rates[name] == rate], "peak": rate}
            for rate in dict.fromkeys(rates.values())
        ]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
        self._means = {name: p.detach().clone() for name, p in parameters.items()}
        #: A record of each shard so far, with the steps taken and the words read by its end.
        self.log: list[dict[str, Any]] = []
        if checkpoint.exists():
            self._restore()
            logger.info("Resuming after step %d", self.steps)

    @property
    def steps(self) -> int:
        return self.log[-1]["steps"] if self.log else 0

    @property
    def words(self) -> int:
        return self.log[-1]["words"] if self.log else 0

    def fit(
        self,
        shard: Callable[[int], Shard[Batch]],
        losses: Callable[[Batch], Mapping[str, Tensor]],
        schedule: Schedule,
        threads: int,
    ) -> None:
        """Read shards 0, 1, 2 and so on, and leave the parameters at their running mean."""
        torch.set_num_threads(1)
        parameters = list(self._parameters.values())

        def gradients(batch: Batch) -> tuple[dict[str, float], tuple[Tensor, ...]]:
            parts = losses(batch)
            values = torch.stack(list(parts.values()))
            found = torch.autograd.grad(values.sum(), parameters, materialize_grads=True)
            return dict(zip(parts, values.tolist(), strict=True)), found

        with ThreadPoolExecutor(threads) as pool:
            while self.words < schedule.words:
                began, sums = time.monotonic(), Counter[str]()
                current = shard(len(self.log))
                words = current.words / len(current.steps)
                for number, batches in enumerate(current.steps, 1):
                    parts, shares = zip(*pool.map(gradients, batches), strict=True)
                    for part in parts:
                        sums.update(part)
                    for parameter, own in zip(parameters, zip(*shares, strict=True), strict=True):
                        parameter.grad = sum(own[1:], own[0])
                    read = self.words + number * words
                    self._step(schedule.factor(read), words / min(read, schedule.memory))
                self._record(current, sums, time.monotonic() - began)
                logger.info("%.0f%% %s", 100 * self.words / schedule.words, self.log[-1])
        self.take_means()

    def take_means(self) -> None:
        for name, parameter in self._parameters.items():
            parameter.data.copy_(self._means[name])

    def _step(self, factor: float, weight: float) -> None:
        nn.utils.clip_grad_norm_(self._parameters.values(), 1.0, error_if_nonfinite=True)
        for group in self._adam.param_groups:
            group["lr"] = group["peak"] * factor
        self._adam.step()
        values = [parameter.data for parameter in self._parameters.values()]
        torch._foreach_lerp_(list(self._means.values()), values, min(1.0, weight))

    def _record(self, shard: Shard[Batch], sums: Mapping[str, float], seconds: float) -> None:
        """Matrices are stored in 16 bits. The run goes on from what was stored, so that it is
        the same whether or not it is stopped here.
        """
        counts = {"steps": self.steps + len(shard.steps), "words": self.words + shard.words}
        means = {name: round(total / len(shard.steps), 3) for name, total in sorted(sums.items())}
        self.log.append({**counts, "seconds": round(seconds), "losses": means})
        tensors = {}
        for name, parameter in self._parameters.items():
            for part, tensor in (("value", parameter.data), ("mean", self._means[name])):
                tensors[f"{part}.{name}"] = tensor.half() if tensor.ndim > 1 else tensor
            for part in _MOMENTS:
                tensors[f"{part}.{name}"] = self._adam.state[parameter][part].bfloat16()
        write_whole(self._checkpoint, save(tensors, {"log": json.dumps(self.log)}))
        self._restore()

    def _restore(self) -> None:
        with safe_open(self._checkpoint, "pt") as stored:
            self.log = json.loads(stored.metadata()["log"])
            for name, parameter in self._parameters.items():
                parameter.data.copy_(stored.get_tensor(f"value.{name}"))
                self._means[name].copy_(stored.get_tensor(f"mean.{name}"))
                state = {part: stored.get_tensor(f"{part}.{name}") for part in _MOMENTS}
                state["step"] = torch.tensor(self.steps)
                self._adam.state[parameter] = {part: t.to(parameter) for part, t in state.items()}
