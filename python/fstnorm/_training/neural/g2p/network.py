"""A character Transformer that emits all of a word's phones in one pass.

It has no decoder: each letter fills two output slots, and CTC aligns the slots with the phones.
One pass for a word, where a decoder needs one for each phone, is what makes it fast on a CPU.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fstnorm._training.neural.g2p.examples import MAX_LETTERS, PHONES_PER_LETTER

_WIDTH = 160
_FEED_WIDTH = 384
_HEADS = 4
_LAYERS = 4
_WINDOW_LETTERS = 5
_LETTER_WIDTH = 48


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(_WIDTH)
        self.query_key_value = nn.Linear(_WIDTH, 3 * _WIDTH, bias=False)
        self.attention_out = nn.Linear(_WIDTH, _WIDTH, bias=False)
        self.feed_norm = nn.LayerNorm(_WIDTH)
        self.feed_in = nn.Linear(_WIDTH, _FEED_WIDTH)
        self.feed_out = nn.Linear(_FEED_WIDTH, _WIDTH, bias=False)
        # Each head starts with its own preference for near letters, and learns from there.
        distance = torch.arange(-MAX_LETTERS, MAX_LETTERS + 1).abs()
        self.offset_bias = nn.Parameter(-distance * 0.5 ** torch.arange(_HEADS)[:, None])

    def forward(self, states: Tensor, offsets: Tensor) -> Tensor:
        words, letters, _ = states.shape
        heads = self.query_key_value(self.attention_norm(states))
        query, key, value = heads.view(words, letters, 3, _HEADS, -1).permute(2, 0, 3, 1, 4)
        scores = query @ key.transpose(-1, -2) * (_WIDTH // _HEADS) ** -0.5
        attended = (scores + self.offset_bias[:, offsets]).softmax(-1) @ value
        states = states + self.attention_out(attended.transpose(1, 2).reshape(words, letters, -1))
        fed: Tensor = self.feed_out(functional.relu(self.feed_in(self.feed_norm(states))))
        return states + fed


class Network(nn.Module):
    """Maps words of one length, as letter numbers from 1, to scores for each slot and phone."""

    def __init__(self, letter_count: int, phone_count: int, convention_count: int) -> None:
        super().__init__()
        self.letters = nn.Embedding(letter_count + 1, _LETTER_WIDTH)
        self.window = nn.Linear(_WINDOW_LETTERS * _LETTER_WIDTH, _WIDTH)
        self.conventions = nn.Embedding(convention_count, _WIDTH)
        nn.init.normal_(self.conventions.weight, std=0.2)
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.norm = nn.LayerNorm(_WIDTH)
        self.slots = nn.Linear(_WIDTH, PHONES_PER_LETTER * (phone_count + 1))

    def forward(self, letters: Tensor, conventions: Tensor | None = None) -> Tensor:
        words, length = letters.shape
        margin = _WINDOW_LETTERS // 2
        padded = self.letters(functional.pad(letters, (margin, margin)))
        windows = torch.cat([padded[:, i : i + length] for i in range(_WINDOW_LETTERS)], -1)
        habits = (
            self.conventions.weight[:1] if conventions is None else self.conventions(conventions)
        )
        states = self.window(functional.dropout(windows, 0.05, self.training)) + habits[:, None]
        positions = torch.arange(length)
        offsets = positions[None] - positions[:, None] + MAX_LETTERS
        for layer in self.layers:
            states = layer(states, offsets)
        scores: Tensor = self.slots(self.norm(states))
        return scores.view(words, length * PHONES_PER_LETTER, -1)
