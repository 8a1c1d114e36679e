"""The vocabulary of a user's pack, which grows with the gold words of the pairs."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fstnorm._pack.evidence import COMMON, Evidence
from fstnorm._pack.language import Language
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import Sample
from fstnorm._training.data.corpus import WordCounts, count_words
from fstnorm._training.lexicon.vocabulary import (
    Vocabulary,
    flags_of,
    lexicon_of,
    vocabulary_of,
    write_vocabulary,
)
from fstnorm._training.lm.ngram_models import estimate, spaced_letters

_WORDS_FOR_SPELLING = 30_000
_LEAST_COUNT = 3


@dataclass
class PairVocabulary:
    language: Language
    segmenter: Segmenter
    listed: dict[str, int]
    text_counts: WordCounts
    inherited: Vocabulary
    blocked: set[str]
    # How often each word is written in the language at large.
    shares: dict[str, float]

    def list_words(self, words: Iterable[str]) -> None:
        """Take these for standard too, unless a base pack has its own view of them."""
        for word, flags in flags_of(words, self.language).items():
            if word not in self.inherited:
                self.listed.setdefault(word, flags)

    @cached_property
    def without_pairs(self) -> Vocabulary:
        return self._vocabulary(WordCounts(), WordCounts())

    def writable_words(self) -> set[str]:
        return set(lexicon_of(self._vocabulary(WordCounts(), WordCounts()), self.blocked))

    def write(self, folder: Path, samples: list[Sample], only: set[str] | None) -> str | None:
        """Returns the name of the new model of spelling, unless one is inherited."""
        golds = (" ".join(filter(None, sample.aligned.golds)) for sample in samples)
        raws = (sample.aligned.raw for sample in samples)
        vocabulary = self._vocabulary(
            *(count_words(each, self.segmenter).among(only) for each in (golds, raws))
        )
        write_vocabulary(folder, vocabulary, self.blocked)
        if self.inherited:
            return None
        standard = [word for word, known in vocabulary.items() if known.is_standard]
        standard.sort(key=lambda word: -vocabulary[word].standard_frequency)
        return estimate(
            map(spaced_letters, standard[:_WORDS_FOR_SPELLING]), folder / "spelling", 5, None
        )

    def _vocabulary(self, gold: WordCounts, raw: WordCounts) -> Vocabulary:
        text = self.text_counts
        counts = WordCounts(
            text.everywhere + gold.everywhere,
            text.in_mid_sentence + gold.in_mid_sentence,
            text.capitalized_there + gold.capitalized_there,
        )
        # A text's one-off words include its slips, which a word list would not have.
        trusted = [
            *gold.everywhere,
            *(word for word, count in text.everywhere.items() if count > 1),
        ]
        flags = dict(self.listed)
        for word in flags_of(trusted, self.language):
            if not (word in self.inherited and self.inherited[word].flags):
                flags[word] = flags.get(word, 0) | COMMON
        total = raw.everywhere.total()
        typed = {word: count / total for word, count in raw.everywhere.items()}
        own = vocabulary_of(flags, counts, typed | self.shares, {})
        for word in self.shares:
            # A small text has too few of most words to say how common they are.
            if own[word].flags and counts.everywhere[word] < _LEAST_COUNT:
                own[word] = own[word]._replace(standard_frequency=own[word].typed_frequency)
        if not self.inherited:
            return own
        # Frequencies from a few pairs would be far too high beside those of a whole corpus.
        vocabulary = dict(self.inherited)
        for word, new_flags in flags.items():
            known = vocabulary.get(word, _NEW_WORD)
            vocabulary[word] = known._replace(flags=known.flags | new_flags)
        return vocabulary


_NEW_WORD = Evidence(typed_frequency=35, standard_frequency=35)
