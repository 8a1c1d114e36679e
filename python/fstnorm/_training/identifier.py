"""Builds the table by which a line's language is told. docs/packs.md says how to run it."""

import argparse
import math
from collections import Counter
from pathlib import Path

import wordfreq

from fstnorm import _identify
from fstnorm._core import Table
from fstnorm._identify import ABSENT, UNITS_PER_NAT, trigrams_of, words_of
from fstnorm._pack import Pack, built_in_languages
from fstnorm._pack.files import FILES
from fstnorm._pack.rewrites import TABLE_KINDS, read_rewrites

# A line in one of these is left alone. Those in one group share a byte of each table entry.
_OTHER_LANGUAGES = (
    ("de",),
    ("es", "ca"),
    ("it", "ro"),
    ("pt", "sv", "da", "nb", "fi"),
    ("pl", "cs", "sh", "sl", "hu", "tr", "id", "fil", "vi", "ru", "ar", "el"),
)
_WORDS_FOR_A_PACK = 50_000
_WORDS_FOR_ANOTHER = 12_000
# The shares of typed words that come from a pack's pairs, and from its table of abbreviations.
_PAIRS_SHARE = 0.25
_ABBREVIATION_SHARE = 1e-5
_LEAST_TRIGRAM_COUNT = 3


def _word_shares(code: str, pack: Pack | None) -> dict[str, float]:
    frequencies = wordfreq.get_frequency_dict(code)
    shares: dict[str, float] = {}

    def add(text: str, share: float) -> None:
        for word in words_of(text):
            shares[word] = shares.get(word, 0) + share

    for word in wordfreq.top_n_list(code, _WORDS_FOR_A_PACK if pack else _WORDS_FOR_ANOTHER):
        add(word, frequencies[word])
    if pack:
        remembered = pack.table(FILES.REPLACEMENTS).completions("")
        total = sum(count for _, count in remembered)
        for pair, count in remembered:
            typed, _, standard = pair.partition("\t")
            # Words that the pairs keep include names and quotations from other languages.
            if typed != standard or typed in pack.lexicon:
                add(typed, _PAIRS_SHARE * count / total)
    return shares


def _costs(shares: dict[str, float]) -> dict[str, float]:
    counts = Counter(trigram for word in shares for trigram in trigrams_of(word))
    contexts: Counter[str] = Counter()
    for trigram, count in counts.items():
        contexts[trigram[:2]] += count
    return {word: -math.log(share) for word, share in shares.items()} | {
        _identify.TRIGRAM_PREFIX + trigram: math.log((contexts[trigram[:2]] + 10) / count)
        for trigram, count in counts.items()
        if count >= _LEAST_TRIGRAM_COUNT
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammars", type=Path, help="the folder of the built-in grammars")
    grammars = parser.parse_args().grammars
    built_in = built_in_languages()
    groups = [*((code,) for code in built_in), *_OTHER_LANGUAGES]
    assert len(groups) == _identify.LANGUAGE_COUNT, "regroup the other languages to fill the bytes"
    entries: dict[str, bytearray] = {}
    for place, group in enumerate(groups):
        for code in group:
            shares = _word_shares(code, Pack.find(code) if code in built_in else None)
            for kind in TABLE_KINDS if code in built_in else ():
                for row in read_rewrites(grammars / code / f"{kind}.tsv", kind):
                    for word in words_of(row.letters):
                        shares[word] = max(shares.get(word, 0), _ABBREVIATION_SHARE)
            for key, cost in _costs(shares).items():
                entry = entries.setdefault(key, bytearray([ABSENT] * len(groups)))
                entry[place] = min(entry[place], round(UNITS_PER_NAT * cost))
    table = {key: int.from_bytes(entry, "little") for key, entry in entries.items()}
    names = {_identify.LANGUAGE_PREFIX + "+".join(group): n for n, group in enumerate(groups)}
    Table.write(_identify.TABLE_PATH, table | names)


if __name__ == "__main__":
    main()
