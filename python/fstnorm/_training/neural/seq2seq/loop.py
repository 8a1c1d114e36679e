"""The training loop. It saves now and then, and a run that is resumed ends as an unbroken one."""

import logging
import pickle
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from fstnorm._errors import FstnormError
from fstnorm._io.output import replacing
from fstnorm._training.neural.muon import Muon

_LOG = logging.getLogger(__name__)
_CHECKPOINT_VERSION = 1
_STEPS_BETWEEN_SAVES = 100
_WARM_UP_SHARE = 0.02
_MATRIX_RATE = 4e-3
_OTHER_RATE = 8e-3
_WEIGHT_DECAY = 0.05


class Run(NamedTuple):
    steps: int
    # The learning rate falls to nothing over this last share of the steps.
    cooling_share: float
    seed: int
    checkpoint: Path | None
    # Tells this run's data and sizes from another's, so that a checkpoint is never mistaken.
    fingerprint: str


def train(network: nn.Module, loss_at: Callable[[int, Random], Tensor], run: Run) -> None:
    """`loss_at` gives a step's loss, and draws all that it needs from the generator it is given."""
    optimizers = _optimizers(network)
    parts = [network, *optimizers]
    # Several times faster where the processor has the instructions, and far slower where not.
    in_16_bits = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    recent, started = [], time.monotonic()
    for step in range(_resume(parts, run), run.steps):
        rng = Random(f"{run.seed} {step}")
        torch.manual_seed(rng.getrandbits(63))
        progress = (step + 0.5) / run.steps
        share = min(1, progress / _WARM_UP_SHARE, (1 - progress) / run.cooling_share)
        with torch.autocast("cpu", torch.bfloat16, in_16_bits):
            loss = loss_at(step, rng)
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimizer, rate in zip(optimizers, (_MATRIX_RATE, _OTHER_RATE), strict=True):
            optimizer.param_groups[0]["lr"] = rate * share
            with torch.autocast("cpu", torch.bfloat16, in_16_bits):
                optimizer.step()
            optimizer.zero_grad()
        recent.append(loss.item())
        if (done := step + 1) % _STEPS_BETWEEN_SAVES == 0 or done == run.steps:
            mean, seconds = sum(recent) / len(recent), time.monotonic() - started
            _LOG.info("step %d of %d: loss %.3f after %.0f s", done, run.steps, mean, seconds)
            recent.clear()
            _save(parts, done, run)


def _optimizers(network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the matrices between layers, and AdamW for those at either end and for vectors."""
    ends = ("features", "source", "target", "output", "doubt")
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for name, parameter in network.named_parameters():
        inner = parameter.ndim == 2 and name.split(".")[-2] not in ends
        (matrices if inner else others).append(parameter)
    adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=_WEIGHT_DECAY, fused=True)
    return [Muon(matrices, _WEIGHT_DECAY), adam]


def _save(parts: list[Any], steps_done: int, run: Run) -> None:
    if run.checkpoint:
        saved = {
            "version": _CHECKPOINT_VERSION,
            "fingerprint": run.fingerprint,
            "steps_done": steps_done,
            "states": [part.state_dict() for part in parts],
        }
        with replacing(run.checkpoint) as partial, partial.open("wb") as file:
            torch.save(saved, file)


def _resume(parts: list[Any], run: Run) -> int:
    if not (run.checkpoint and run.checkpoint.exists()):
        return 0
    try:
        saved = torch.load(run.checkpoint, weights_only=True)
        version = saved["version"]
    except (pickle.UnpicklingError, EOFError, IndexError, KeyError, OSError, RuntimeError):
        raise FstnormError(
            f"{run.checkpoint} is not a whole checkpoint; name another file, or delete it"
        ) from None
    if version != _CHECKPOINT_VERSION:
        raise FstnormError(
            f"{run.checkpoint}: expected checkpoint version {_CHECKPOINT_VERSION}, found {version};"
            " upgrade fstnorm to resume it"
        )
    if saved["fingerprint"] != run.fingerprint:
        raise FstnormError(
            f"{run.checkpoint} is from a run with other data or settings;"
            " name another file, or delete it"
        )
    for part, state in zip(parts, saved["states"], strict=True):
        part.load_state_dict(state)
    _LOG.info("resuming after step %d", saved["steps_done"])
    return int(saved["steps_done"])
