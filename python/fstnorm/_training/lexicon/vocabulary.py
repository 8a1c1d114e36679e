"""Builds the lexicon of words that may be written, and the evidence about every known spelling."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from fstnorm._core import Table
from fstnorm._pack import LEXICON_UNITS_PER_NAT
from fstnorm._pack.evidence import COMMON, INFORMAL, NAME, Evidence
from fstnorm._pack.files import FILES
from fstnorm._pack.language import Language, word_key
from fstnorm._segment import Segmenter
from fstnorm._training.data.corpus import WordCounts

Vocabulary = dict[str, Evidence]

_RAREST_WRITTEN_NAME = 28
_LEAST_CAPITAL_SAMPLE = 3


def zipf_tenths(share: float) -> int:
    return max(1, round(10 * (9 + math.log10(share)))) if share else 0


def flags_of(words: Iterable[str], language: Language) -> dict[str, int]:
    """The flags of the listed words that the segmenter would see as one word."""
    flags: dict[str, int] = defaultdict(int)
    own_characters = language.letters + "'-"
    for word in words:
        key = word_key(word)
        lone_letter = len(key) == 1 and key not in language.one_letter_words
        if key and not (key.strip(own_characters) or language.starts_elided(key) or lone_letter):
            flags[key] |= COMMON if word == word.lower() else NAME
    return flags


def vocabulary_of(
    flags: Mapping[str, int],
    counts: WordCounts,
    typed_shares: Mapping[str, float],
    foreign_shares: Mapping[str, float],
) -> Vocabulary:
    total = counts.everywhere.total()
    repeated = (word for word, count in counts.everywhere.items() if count > 1)
    vocabulary = {}
    for word in sorted({*flags, *typed_shares, *foreign_shares, *repeated}):
        standard = zipf_tenths(counts.everywhere[word] / max(total, 1))
        capitalized = 0
        if (seen := counts.in_mid_sentence[word]) >= _LEAST_CAPITAL_SAMPLE:
            capitalized = 1 + round(10 * counts.capitalized_there[word] / seen)
        # Frequency lists cut words at hyphens and apostrophes, and so say nothing of these.
        typed = zipf_tenths(typed_shares.get(word, 0)) or standard * (not word.isalpha())
        foreign = zipf_tenths(foreign_shares.get(word, 0))
        vocabulary[word] = Evidence(flags.get(word, 0), typed, standard, foreign, capitalized)
    return vocabulary


def lexicon_of(vocabulary: Vocabulary, blocked: Collection[str]) -> dict[str, int]:
    lexicon = {}
    for word, evidence in vocabulary.items():
        known_name = evidence.flags & NAME and evidence.typed_frequency >= _RAREST_WRITTEN_NAME
        if (
            evidence.flags & (COMMON | INFORMAL) or (known_name and len(word) > 2)
        ) and word not in blocked:
            frequencies = (evidence.typed_frequency, evidence.standard_frequency)
            share = sum(10 ** (tenths / 10 - 9) for tenths in frequencies) / 2
            lexicon[word] = max(0, round(-LEXICON_UNITS_PER_NAT * math.log(share)))
    return lexicon


def write_vocabulary(folder: Path, vocabulary: Vocabulary, blocked: Collection[str]) -> None:
    Table.write(folder / FILES.EVIDENCE, {word: known.pack() for word, known in vocabulary.items()})
    Table.write(folder / FILES.LEXICON, lexicon_of(vocabulary, blocked))
    (folder / FILES.BLOCKED).write_text(
        "".join(f"{w}\n" for w in sorted(blocked)), encoding="utf-8"
    )


def read_vocabulary(evidence: Table) -> Vocabulary:
    return {word: Evidence.unpack(value) for word, value in evidence.completions("")}


def first_segmenter(language: Language, flags: Mapping[str, int], scratch: Path) -> Segmenter:
    """A segmenter for counting words, before there is more evidence than the word lists."""
    path = scratch / "flags.fst"
    Table.write(path, {word: value for word, value in flags.items() if not word.isalpha()})
    return Segmenter(language, Table(path))


def segmenter_with(language: Language, vocabulary: Vocabulary, scratch: Path) -> Segmenter:
    path = scratch / "vocabulary.fst"
    Table.write(path, {word: known.pack() for word, known in vocabulary.items()})
    return Segmenter(language, Table(path))
