"""What the networks are trained to make small, in nats."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fstnorm._engines.neural.features import GROUPS, SLOTS, TokenFeatures
from fstnorm._engines.neural.units import PAD, Numbers, Units, padded
from fstnorm._segment.tokens import Token
from fstnorm._training.neural.seq2seq.network import Seq2Seq

# Words are decoded in groups of like length, which spares most of the padding.
_LENGTH_STEPS = (5, 8, 13)
# PyTorch compiles a kernel for each new shape, so shapes are rounded up to make them recur.
_ROWS_MULTIPLE = 8
_STEPS_MULTIPLE = 3

# A line's tokens, and the key that each should have. None teaches nothing.
Labelled = tuple[list[Token], list[str | None]]


def sequence_loss(
    network: Seq2Seq,
    pairs: Sequence[tuple[Numbers, Numbers]],
    dropout: float,
    contexts: Tensor | None = None,
) -> Tensor:
    """The sum of the targets' costs."""
    sources, targets = (torch.from_numpy(padded(side)) for side in zip(*pairs, strict=True))
    spare = -len(pairs) % _ROWS_MULTIPLE
    source = functional.pad(sources, (0, -sources.shape[1] % _STEPS_MULTIPLE, 0, spare))
    target = functional.pad(targets, (0, 0, 0, spare))
    if contexts is not None:
        contexts = functional.pad(contexts, (0, 0, 0, spare))
    scores = network(source, target, contexts, dropout).float()
    return functional.cross_entropy(
        scores.flatten(0, 1), target.flatten(), ignore_index=PAD, reduction="sum"
    )


def words_loss(
    network: Seq2Seq,
    batches: Sequence[Sequence[Labelled]],
    features: TokenFeatures,
    units: Units,
    dropout: float,
) -> Tensor:
    """The sum of the cost of telling which words change, and of what each of those becomes."""
    read = [_read(network, lines, features, dropout) for lines in batches if lines]
    doubts, contexts = (torch.cat(parts) for parts in zip(*read, strict=True))
    words = (
        (piece.key, gold)
        for lines in batches
        for tokens, golds in lines
        for (_, piece), gold in zip(tokens, golds, strict=True)
    )
    asked, changed = [], []
    by_length = defaultdict(list)
    for place, (key, gold) in enumerate(words):
        if gold is not None:
            asked.append(place)
            changed.append(float(gold != key))
            if gold != key:
                example = place, units.numbers(key), units.numbers(gold)
                by_length[bisect(_LENGTH_STEPS, len(gold))].append(example)

    loss = functional.binary_cross_entropy_with_logits(
        doubts[asked].float(), torch.tensor(changed), reduction="sum"
    )
    for examples in by_length.values():
        own = contexts.index_select(0, torch.tensor([each[0] for each in examples]))
        loss = loss + sequence_loss(network, [each[1:] for each in examples], dropout, own)
    return loss


def _read(
    network: Seq2Seq, lines: Sequence[Labelled], features: TokenFeatures, dropout: float
) -> tuple[Tensor, Tensor]:
    """The reader's two outputs for the tokens of all `lines`, end to end."""
    assert network.reader
    lengths = torch.tensor(
        [len(tokens) for tokens, _ in lines] + [0] * (-len(lines) % _ROWS_MULTIPLE)
    )
    longest = int(lengths.max())
    rows = np.zeros((len(lengths), longest + -longest % _STEPS_MULTIPLE, GROUPS, SLOTS), np.int64)
    for row, (tokens, _) in zip(rows, lines, strict=False):
        row[: len(tokens)] = features.of(tokens)
    doubts, contexts = network.reader(torch.from_numpy(rows), lengths, dropout)
    filled = (torch.arange(rows.shape[1]) < lengths[:, None]).flatten().nonzero()[:, 0]
    return doubts.flatten()[filled], contexts.flatten(0, 1).index_select(0, filled)
