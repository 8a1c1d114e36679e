"""Candidates that sound like the word, from the homophone index.

fotografi → photographie        manger → mangé, mangez, mangeais
"""

from collections.abc import Iterator

from fstnorm._kinds import BIT
from fstnorm._pack import Pack
from fstnorm._phonetics import Phonetics
from fstnorm._propose.source import SOUND, Proposal, Word

# Spellers hardly tell a language's alike phones apart; any other difference counts in full.
_DISTANCE_SCALE = 4.0
_SLIGHT = 0.25
_THRESHOLD_FOR_STANDARD_WORDS = 0.5
_THRESHOLD_FOR_OTHER_WORDS = 1.25
_MOST_HOMOPHONES = 10
# In the lexicon's units: being this much commoner makes up for one unit of distance.
_DISTANCE_PENALTY = 32


class SoundSource:
    def __init__(self, pack: Pack) -> None:
        self._lexicon = pack.lexicon
        self._phonetics = Phonetics(pack)
        self._metric = self._phonetics.metric.relaxed(
            _DISTANCE_SCALE, pack.language.alike_phones, pack.language.optional_phones, _SLIGHT
        )

    def propose(self, words: list[Word]) -> Iterator[Iterator[Proposal]]:
        plain = [word.key for word in words if word.key.replace("'", "").isalpha()]
        pronunciations = dict(zip(plain, self._phonetics.pronounce(plain), strict=True))
        return (self._homophones(word, pronunciations.get(word.key, [])) for word in words)

    def _homophones(self, word: Word, pronunciations: list[str]) -> Iterator[Proposal]:
        threshold = _THRESHOLD_FOR_STANDARD_WORDS if word.standard else _THRESHOLD_FOR_OTHER_WORDS
        near = self._phonetics.sounds_like(pronunciations, threshold, self._metric)
        near.pop(word.key, None)
        ranked = sorted(
            ((self._lexicon.get(text) or 0) + _DISTANCE_PENALTY * distance, text, distance)
            for text, (distance, _) in near.items()
        )
        kind = BIT["homophone" if word.standard else "phonetic"]
        for _, text, distance in ranked[:_MOST_HOMOPHONES]:
            yield text, kind, SOUND, distance
