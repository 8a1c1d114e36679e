"""The published baseline: homophones and accents on `e`, with the language model alone deciding.

After Rosales Núñez, Seddah and Wisniewski, "Phonetic Normalization for Machine Translation of
User Generated Content" (2019). Changing a word costs nothing, which is why it does harm.
"""

from itertools import islice, product

from fstnorm._cache import BatchCache
from fstnorm._engines.engine import Engine
from fstnorm._engines.reviser import Columns, Draft
from fstnorm._kinds import BIT
from fstnorm._lattice.language_model import UNKNOWN
from fstnorm._lattice.search import Choice
from fstnorm._sound.phonetics import Phonetics

_MOST_ACCENT_PATTERNS = 4**5
_MOST_CHOICES = 20


class Phonetic:
    def __init__(self, engine: Engine) -> None:
        self._phonetics = Phonetics(engine.pack, engine.options.phonetizer)
        self._threshold = engine.options.threshold
        self._confusable = engine.pack.language.confusable_letters
        self._lexicon = engine.pack.lexicon
        self._knows = engine.native.knows
        self._answers: BatchCache[str, tuple[Choice, ...]] = BatchCache(self._answer)

    def revise(self, drafts: list[Draft]) -> list[Columns]:
        known = self._answers.fetch(p.key for each in drafts for _, p in each.tokens if p.editable)
        return [
            [
                known[p.key] if p.editable else kept
                for (_, p), kept in zip(tokens, columns, strict=True)
            ]
            for _, tokens, columns, _ in drafts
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
            if text != key and text in self._lexicon and self._knows(text)
        ]
        # The method has no shared entry for names: a word out of vocabulary is simply unlikely.
        kept = key if key.isdigit() or self._knows(key) else UNKNOWN
        return (Choice(kept, 0, 0.0), *changes[:_MOST_CHOICES])
