"""Counts how often each word is the first or the last part of the listed compounds."""

from collections import Counter

from fstnorm._pack.evidence import COMMON
from fstnorm._pack.language import Language
from fstnorm._training.lexicon.vocabulary import Vocabulary

_SHORTEST_PART = 3
# In tenths of a Zipf unit. Rarer parts are there by chance, and commoner ones are grammar.
_RAREST_PART = 22
_COMMONEST_PART = 59


def with_compound_uses(vocabulary: Vocabulary, language: Language) -> Vocabulary:
    common = {
        word: known.typed_frequency for word, known in vocabulary.items() if known.flags & COMMON
    }
    parts = {word: frequency for word, frequency in common.items() if frequency >= _RAREST_PART}
    firsts: Counter[str] = Counter()
    lasts: Counter[str] = Counter()
    for word in common:
        cuts = [
            (parts[first] + parts[word[at:]], first, word[at:])
            for at in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
            if word[at:] in parts
            for first in (word[:at].removesuffix(link) for link in ("", *language.linking_letters))
            if first in parts
        ]
        if cuts:
            _, first, last = max(cuts)
            firsts[first] += parts[first] <= _COMMONEST_PART
            lasts[last] += parts[last] <= _COMMONEST_PART
    return vocabulary | {
        word: vocabulary[word]._replace(
            compound_uses=firsts[word].bit_length() << 4 | lasts[word].bit_length()
        )
        for word in firsts | lasts
    }
