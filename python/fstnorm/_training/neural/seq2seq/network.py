"""An LSTM encoder and decoder with attention and input feeding (Luong et al. 2015), and a reader.

The encoder and decoder alone, over a whole message, are the model of Matos Veliz et al. (2019).
With a reader they rewrite one word: the reader runs over the line's tokens, says which are likely
to be wrong, and sums up the context of each in a vector. Most words are right, and cost only the
reader's one step.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fstnorm._engines.neural.features import GROUPS
from fstnorm._engines.neural.units import PAD, START


class Sizes(NamedTuple):
    embedding: int = 96
    # Of the encoder's two directions together, and of the attended vector.
    width: int = 256
    encoder_layers: int = 1
    decoder: int = 384
    feature_rows: int = 32_768
    feature_width: int = 64
    context: int = 320
    reader_layers: int = 2


class BothWays(nn.Module):
    """A bidirectional LSTM layer. PyTorch's own needs packed sequences to skip the padding, and
    those rule out its fast kernels on a CPU."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.ways = nn.ModuleList(nn.LSTM(inputs, outputs // 2, batch_first=True) for _ in range(2))

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        rows, steps, _ = states.shape
        mirrored = (lengths[:, None] - 1 - torch.arange(steps, device=states.device)) % steps
        order = (mirrored + steps * torch.arange(rows, device=states.device)[:, None]).flatten()

        def reverse(each: Tensor) -> Tensor:
            return each.flatten(0, 1).index_select(0, order).view(rows, steps, -1)

        return torch.cat([self.ways[0](states)[0], reverse(self.ways[1](reverse(states))[0])], -1)


class Reader(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(
            sizes.feature_rows, sizes.feature_width, mode="sum", padding_idx=0
        )
        with torch.no_grad():
            self.features.weight.mul_(0.1)
        self.mix = nn.Linear(GROUPS * sizes.feature_width, sizes.context)
        self.layers = nn.ModuleList(
            BothWays(sizes.context, sizes.context) for _ in range(sizes.reader_layers)
        )
        self.norm = nn.LayerNorm(sizes.context)
        self.doubt = nn.Linear(sizes.context, 1)

    def forward(self, features: Tensor, lengths: Tensor, dropout: float) -> tuple[Tensor, Tensor]:
        """For each token, the log odds that it should change, and its context."""
        groups = self.features(features.flatten(0, 2)).view(*features.shape[:2], -1)
        states = functional.relu(self.mix(functional.dropout(groups, dropout)))
        for layer in self.layers:
            states = states + layer(states, lengths)
        states = self.norm(states)
        return self.doubt(states)[..., 0], states


class Seq2Seq(nn.Module):
    def __init__(self, sizes: Sizes, source_units: int, target_units: int, reads: bool) -> None:
        super().__init__()
        self.reader = Reader(sizes) if reads else None
        self.context = nn.Linear(sizes.context, sizes.embedding + sizes.width) if reads else None
        self.source = nn.Embedding(source_units, sizes.embedding)
        self.encoder = nn.ModuleList(
            BothWays(sizes.width if layer else sizes.embedding, sizes.width)
            for layer in range(sizes.encoder_layers)
        )
        self.keys = nn.Linear(sizes.width, sizes.decoder)
        self.bridge = nn.Linear(sizes.width, sizes.decoder)
        self.target = nn.Embedding(target_units, sizes.embedding)
        self.gates = nn.Linear(sizes.embedding + sizes.width + sizes.decoder, 4 * sizes.decoder)
        self.combine = nn.Linear(sizes.width + sizes.decoder, sizes.width)
        self.output = nn.Linear(sizes.width, target_units)

    def forward(
        self, source: Tensor, target: Tensor, context: Tensor | None = None, dropout: float = 0.0
    ) -> Tensor:
        """The scores of each unit at each place of `target`, given the units before it."""
        memory = self._encode(source, context, dropout)
        keys = self.keys(memory).transpose(1, 2).float()
        mask = torch.where(source == PAD, -1e9, 0.0)[:, None]
        hidden = cell = torch.tanh(self.bridge(memory[:, 0]))
        fed, memory = torch.zeros_like(memory[:, 0]), memory.float()
        previous = self.target(functional.pad(target[:, :-1], (1, 0), value=START))
        outputs = []
        for embedded in functional.dropout(previous, dropout).unbind(1):
            gates = self.gates(torch.cat([embedded.to(fed.dtype), fed, hidden], -1))
            admit, emit, keep, new = gates.chunk(4, -1)
            cell = keep.sigmoid() * cell + admit.sigmoid() * new.tanh()
            hidden = emit.sigmoid() * cell.tanh()
            # Products of one row by a small matrix are slower in 16 bits.
            with torch.autocast(source.device.type, enabled=False):
                attention = (hidden.float()[:, None] @ keys + mask).softmax(-1)
                attended = (attention @ memory)[:, 0].to(hidden.dtype)
            fed = torch.tanh(self.combine(torch.cat([attended, hidden], -1)))
            outputs.append(fed)
        scores: Tensor = self.output(functional.dropout(torch.stack(outputs, 1), dropout))
        return scores

    def _encode(self, source: Tensor, context: Tensor | None, dropout: float) -> Tensor:
        states = functional.dropout(self.source(source), dropout)
        widths = [self.source.embedding_dim, self.keys.in_features]
        before, after = self.context(context)[:, None].split(widths, -1) if self.context else (0, 0)
        states = states + before
        for layer in self.encoder:
            states = layer(states, (source != PAD).sum(1))
        return states + after
