"""Builds the table by which a line's language is told. docs/packs.md says how to run it."""

import argparse
import math
import re
from collections import Counter
from pathlib import Path

import wordfreq

from fstnorm import _identify
from fstnorm._core import Table
from fstnorm._identify import ABSENT, UNITS_PER_NAT, trigrams_of, words_of
from fstnorm._io.lines import read_lines
from fstnorm._io.output import replacing
from fstnorm._pack import Pack, built_in_languages
from fstnorm._pack.files import FILES
from fstnorm._pack.rewrites import TABLE_KINDS, read_rewrites

# A line in one of these is left alone. They take turns at the bytes that the packs leave free, and
# are listed so that related languages share one.
_OTHER_LANGUAGES = "de es it pt pl da ca ro tr cs sv id fi hu sh nb fil vi ru sl ar el"
# Those that wordfreq lacks, each with the language from which it has this share of its words.
_NEIGHBOURS = {"af": "nl", "oc": "fr", "ht": "fr", "nds": "nl", "fy": "nl", "lb": "de", "gl": "pt"}
# How the borrowed words are spelled, as `pattern>replacement`. Model-written.
_RESPELLINGS = {
    "af": "lijk>lik ij>y sch(?=[aeiouy]|r)>sk sche?$>s ch>g z>s c(?=[aoulrtk])>k c>s tie>sie ouw>ou"
    r" (?<=[gks])t$> (?<=[aeo])[dg](?=e)> (?<=[aeiou])v>w (?<=\w{4})en$>e",
    "oc": "eur$>or ée?$>at és$>ats er$>ar e$>a es$>as ou>o ill>lh gn>nh tion>cion ^ch>c",
    "ht": "qu>k c(?=[aoulr])>k c(?=[eié])>s tion>syon oi>wa e?au>o [éè]>e er$>e u(?<!ou)>i [es]+$>",
    "nds": "ij>ie ui>uu oe>o z>s c(?=[aoulr])>k ou>ol",
}
_BORROWED_SHARE = 0.3
_FIRST_WORD_SHARE = 0.12
_WORDS_FOR_A_PACK = 32_000
_WORDS_FOR_ANOTHER = 8_000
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


def _shares_of(code: str, grammars: Path) -> dict[str, float]:
    if code in built_in_languages():
        shares = _word_shares(code, Pack.find(code))
        for kind in TABLE_KINDS:
            for row in read_rewrites(grammars / code / f"{kind}.tsv", kind):
                for word in words_of(row.letters):
                    shares[word] = max(shares.get(word, 0), _ABBREVIATION_SHARE)
        return shares
    if code not in _NEIGHBOURS:
        return _word_shares(code, None)
    rules = [rule.split(">") for rule in _RESPELLINGS.get(code, "").split()]
    shares = {}
    for word, share in _word_shares(_NEIGHBOURS[code], None).items():
        for pattern, spelled in rules:
            word = re.sub(pattern, spelled, word) or word
        shares[word] = max(shares.get(word, 0), _BORROWED_SHARE * share)
    lines = list(read_lines(grammars / "neighbours" / f"{code}.txt"))[1:]
    # By Zipf's law.
    for rank, word in enumerate(words_of(" ".join(lines)), 3):
        shares[word] = max(shares.get(word, 0), _FIRST_WORD_SHARE / rank)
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
    free = _identify.LANGUAGE_COUNT - len(built_in)
    others = [code for code in (*_OTHER_LANGUAGES.split(), *_NEIGHBOURS) if code not in built_in]
    groups = [*([code] for code in built_in), *(others[place::free] for place in range(free))]
    entries: dict[str, bytearray] = {}
    for place, group in enumerate(groups):
        for code in group:
            for key, cost in _costs(_shares_of(code, grammars)).items():
                entry = entries.setdefault(key, bytearray([ABSENT] * len(groups)))
                entry[place] = min(entry[place], round(UNITS_PER_NAT * cost))
    table = {key: int.from_bytes(entry, "little") for key, entry in entries.items()}
    names = {_identify.LANGUAGE_PREFIX + "+".join(group): n for n, group in enumerate(groups)}
    with replacing(_identify.TABLE_PATH) as partial:
        Table.write(partial, table | names)


if __name__ == "__main__":
    main()
