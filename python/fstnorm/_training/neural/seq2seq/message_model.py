"""Trains the model of Matos Veliz et al. (2019), which rewrites a whole message."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch

from fstnorm._engines.neural.message_model import units_of
from fstnorm._engines.neural.units import Units
from fstnorm._errors import FstnormError
from fstnorm._training.neural.seq2seq.batches import batches_of_like_length, fingerprint
from fstnorm._training.neural.seq2seq.loop import Run, train
from fstnorm._training.neural.seq2seq.losses import sequence_loss
from fstnorm._training.neural.seq2seq.network import Seq2Seq, Sizes

SIZES = Sizes(embedding=128, width=256, decoder=256)
_BATCH_UNITS = {"words": 600, "characters": 2000}
_MOST_UNITS = 8_000
_DROPOUT = 0.2
_COOLING_SHARE = 0.5

# The words of a message as typed, and as they should be.
WordPair = tuple[Sequence[str], Sequence[str]]


def train_message_model(
    pairs: Sequence[WordPair],
    model: str,
    sizes: Sizes,
    steps: int,
    seed: int,
    checkpoint: Path | None,
) -> tuple[Seq2Seq, dict[str, Any]]:
    """`model` is `words` or `characters`. Returns the network, and the settings to export."""
    sources, targets = (
        [units_of(words, model) for words in side] for side in zip(*pairs, strict=True)
    )
    source_units, target_units = _commonest(sources), _commonest(targets)
    numbered = zip(
        map(source_units.numbers, sources), map(target_units.numbers, targets), strict=True
    )
    size = _BATCH_UNITS[model]
    batches = batches_of_like_length(numbered, lambda pair: len(pair[1]), size, Random(seed))
    if not batches:
        raise FstnormError("every message is too long for a model of whole messages")
    torch.manual_seed(seed)
    network = Seq2Seq(sizes, len(source_units), len(target_units), reads=False)

    def loss_at(step: int, _: Random) -> torch.Tensor:
        return sequence_loss(network, batches[step % len(batches)], _DROPOUT) / size

    known_by = fingerprint(model, pairs, sizes, steps, seed)
    train(network, loss_at, Run(steps, _COOLING_SHARE, seed, checkpoint, known_by))
    known = {"source_units": source_units.known, "target_units": target_units.known}
    return network, {"model": model, **known}


def _commonest(sequences: Iterable[Sequence[str]]) -> Units:
    counts = Counter(unit for sequence in sequences for unit in sequence)
    return Units(unit for unit, _ in counts.most_common(_MOST_UNITS))
