"""The published baseline: homophones and accents on `e`, with the language model alone deciding.

After Rosales Núñez, Seddah and Wisniewski, "Phonetic Normalization for Machine Translation of
User Generated Content" (2019). Changing a word costs nothing, which is why it does harm.
"""

from collections.abc import Sequence
from itertools import islice, product

from fstnorm._cache import BatchCache
from fstnorm._core import Models
from fstnorm._engines.chooser import Line
from fstnorm._kinds import BIT
from fstnorm._lattice.language_model import UNKNOWN
from fstnorm._lattice.search import Choice, Weights
from fstnorm._options import Options
from fstnorm._pack import Pack
from fstnorm._segment.tokens import Token
from fstnorm._sound.phonetics import Phonetics

_MOST_ACCENT_PATTERNS = 4**5
_MOST_CHOICES = 20


class PhoneticChooser:
    def __init__(self, pack: Pack, models: Models, options: Options) -> None:
        self._phonetics = Phonetics(pack, options.phonetizer)
        self._threshold = options.threshold
        self._confusable = pack.language.confusable_letters
        self._lexicon = pack.lexicon
        self._models = models
        self.weights = Weights(words=1.0, classes=0.0)
        self.calibration: Sequence[float] = ()
        self._answers: BatchCache[str, tuple[Choice, ...]] = BatchCache(self._answer)

    def choose(self, texts: list[str], tokenized: list[list[Token]]) -> list[Line]:
        known = self._answers.fetch(p.key for tokens in tokenized for _, p in tokens if p.editable)
        return [
            Line(
                text,
                tokens,
                [known[p.key] if p.editable else (Choice(p.key, 0, 0.0),) for _, p in tokens],
            )
            for text, tokens in zip(texts, tokenized, strict=True)
        ]

    def _answer(self, keys: list[str]) -> list[tuple[Choice, ...]]:
        return list(map(self._choices, keys, self._phonetics.pronounce(keys)))

    def _choices(self, key: str, pronunciations: list[str]) -> tuple[Choice, ...]:
        near = self._phonetics.sounds_like(pronunciations, self._threshold)
        kinds = dict.fromkeys(sorted(near, key=near.__getitem__), BIT["homophone"])
        accents = (self._confusable if letter in self._confusable else letter for letter in key)
        for letters in islice(product(*accents), _MOST_ACCENT_PATTERNS):
            kinds["".join(letters)] = BIT["diacritic"]
        changes = [
            Choice(text, kind, 0.0)
            for text, kind in kinds.items()
            if text != key and text in self._lexicon and self._models.knows(text)
        ]
        # The method has no shared entry for names: a word out of vocabulary is simply unlikely.
        kept = key if key.isdigit() or self._models.knows(key) else UNKNOWN
        return (Choice(kept, 0, 0.0), *changes[:_MOST_CHOICES])
