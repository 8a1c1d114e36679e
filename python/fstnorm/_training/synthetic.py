"""Makes training pairs by corrupting standard text: the grammar and the sound model, backwards.

A word's possible misspellings come from the tables read right to left, and from its homophones.
Each is drawn as often as it occurs among what people type, relative to the word itself.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator

from fstnorm._alignment import Aligned
from fstnorm._cache import Cache
from fstnorm._evidence import Evidence
from fstnorm._grammar import written_rewrites
from fstnorm._grammar.rewrites import Rewrite
from fstnorm._pack import Pack
from fstnorm._phonetics import Phonetics
from fstnorm._segment.tokens import Shape
from fstnorm._training.assemble import Materials, Sample

# How many times more than the average writer each kind of writer errs.
_CARELESSNESS = (1, 4, 15, 50)
# For a misspelling that nobody was seen to type, this stands in for its frequency.
_UNSEEN_RATE = 0.03
_HOMOPHONE_RATE = 0.003
_HIGHEST_RATE = 0.1
_SECOND_REWRITE_SHARE = 0.15


class Corrupter:
    def __init__(self, materials: Materials, pack: Pack, seed: int) -> None:
        self._segmenter = materials.segmenter
        self._evidence = pack.evidence
        self._phonetics = Phonetics(pack) if pack.has("phones.json") else None
        self._rng = random.Random(seed)
        self._by_standard: dict[str, list[Rewrite]] = defaultdict(list)
        for rewrite in written_rewrites(materials.grammar_folder):
            start, end = "^" * rewrite.typed.startswith("^"), "$" * rewrite.typed.endswith("$")
            if rewrite.kind != "dialect":
                self._by_standard[start + rewrite.standard + end].append(rewrite)
        self._misspellings: Cache[str, dict[str, float]] = Cache(self._rates)

    def samples(self, lines: Iterable[str], weight: float) -> Iterator[Sample]:
        for line in lines:
            carelessness = self._rng.choice(_CARELESSNESS)
            line = line.rstrip(". ") if self._rng.random() < 0.7 else line
            raw, golds, copied = "", [], 0
            for token in self._segmenter.segment(line):
                piece, typed = token.piece, token.piece.text
                if piece.editable and piece.standard and piece.key.isalpha():
                    typed = self._typed(piece.key, carelessness)
                    typed = typed if piece.shape == Shape.LOWER else typed.capitalize()
                raw += line[copied : token.start] + typed
                golds.append(piece.text)
                copied = token.end
            if len(self._segmenter.segment(raw)) == len(golds):
                yield Sample(Aligned(raw, list(golds)), weight, 0, False, False, "synthetic")

    def _typed(self, word: str, carelessness: float) -> str:
        rates = self._misspellings[word]
        weights = [1 / carelessness, *rates.values()]
        (typed,) = self._rng.choices([word, *rates], weights)
        if typed != word and len(typed) > 4 and self._rng.random() < _SECOND_REWRITE_SHARE:
            return self._typed(typed, carelessness=1000)
        return typed

    def _rates(self, word: str) -> dict[str, float]:
        """How often each misspelling is typed, for each time that the word is typed right."""
        own_frequency = Evidence.of(self._evidence, word).typed_frequency
        rates: dict[str, float] = {}
        for typed, cost in self._rewritten(word):
            known = Evidence.of(self._evidence, typed)
            rate = _UNSEEN_RATE * math.exp(-cost)
            # A spelling that is also a word, a name or a loan is frequent for other reasons.
            if known.typed_frequency and not (known.flags or known.foreign_frequency > 30):
                rate += 10 ** ((known.typed_frequency - own_frequency) / 10) * min(
                    1, math.exp(2 - cost)
                )
            rates[typed] = min(_HIGHEST_RATE, max(rate, rates.get(typed, 0)))
        if self._phonetics:
            for typed in self._phonetics.sounds_like(self._phonetics.pronounce([word])[0], 0):
                gap = Evidence.of(self._evidence, typed).typed_frequency - own_frequency
                if typed != word and typed[0] == word[0] and typed.isalpha():
                    rates[typed] = rates.get(typed, 0) + _HOMOPHONE_RATE * min(1, 10 ** (gap / 20))
        return rates

    def _rewritten(self, word: str) -> Iterator[tuple[str, float]]:
        padded = f"^{word}$"
        for start in range(len(padded)):
            for end in range(start + 1, len(padded) + 1):
                for rewrite in self._by_standard.get(padded[start:end], ()):
                    if typed := (padded[:start] + rewrite.letters + padded[end:]).strip("^$"):
                        yield typed, rewrite.cost
