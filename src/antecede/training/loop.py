"""The training loop: seeded, shared among threads, and resumed from its last checkpoint."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from antecede.core.atomic import replacing

logger = logging.getLogger("antecede")
Share = TypeVar("Share")
_SECONDS_BETWEEN_CHECKPOINTS = 120


def fit(
    groups: Sequence[tuple[Sequence[nn.Parameter], float]],
    steps: Sequence[Sequence[Share]],
    loss: Callable[[Share], Tensor],
    *,
    checkpoint: Path,
    threads: int,
) -> None:
    """Take one AdamW step for each of `steps`, on the summed loss of its shares.

    `groups` pairs parameters with their peak learning rate. A thread takes a whole share,
    which wastes less than splitting each small product, and gives the same sum on any number
    of threads.
    """
    torch.set_num_threads(1)
    parameters = [parameter for group, _ in groups for parameter in group]
    optimiser = torch.optim.AdamW([{"params": list(g)} for g, _ in groups], betas=(0.9, 0.98))
    done = _restore(checkpoint, parameters, optimiser) if checkpoint.exists() else 0

    def gradients(share: Share) -> tuple[float, tuple[Tensor, ...]]:
        value = loss(share)
        return value.item(), torch.autograd.grad(value, parameters, materialize_grads=True)

    saved, losses = time.monotonic(), []
    with ThreadPoolExecutor(threads) as pool:
        for step in range(done, len(steps)):
            values, shares = zip(*pool.map(gradients, steps[step]), strict=True)
            for parameter, parts in zip(parameters, zip(*shares, strict=True), strict=True):
                parameter.grad = sum(parts[1:], parts[0])
            nn.utils.clip_grad_norm_(parameters, 1.0)
            warming, cooling = (step + 1) / (0.04 * len(steps) + 1), 1 - step / len(steps)
            for group, (_, rate) in zip(optimiser.param_groups, groups, strict=True):
                group["lr"] = rate * min(warming, cooling)
            optimiser.step()
            losses.append(sum(values))
            if step + 1 == len(steps) or time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
                _save(checkpoint, parameters, optimiser, step + 1)
                mean = sum(losses) / len(losses)
                logger.info("Step %d of %d: loss %.3f", step + 1, len(steps), mean)
                saved, losses = time.monotonic(), []


def _save(
    path: Path, parameters: list[nn.Parameter], optimiser: torch.optim.Optimizer, done: int
) -> None:
    tensors = {"done": torch.tensor(done)}
    for index, parameter in enumerate(parameters):
        for name, tensor in {"value": parameter.data, **optimiser.state[parameter]}.items():
            tensors[f"{index}.{name}"] = tensor.contiguous()
    with replacing(path) as partial:
        save_file(tensors, partial)


def _restore(path: Path, parameters: list[nn.Parameter], optimiser: torch.optim.Optimizer) -> int:
    tensors = load_file(path)
    for index, parameter in enumerate(parameters):
        parameter.data.copy_(tensors[f"{index}.value"])
        names = ("step", "exp_avg", "exp_avg_sq")
        optimiser.state[parameter] = {name: tensors[f"{index}.{name}"].clone() for name in names}
    logger.info("Resuming after step %d", int(tensors["done"]))
    return int(tensors["done"])
