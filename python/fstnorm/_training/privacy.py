"""What a pack may hold of messages that are not public: only what two of them have in common."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from random import Random
from string import ascii_lowercase
from typing import TypeVar

from fstnorm._alignment import Aligned
from fstnorm._pack.language import word_key
from fstnorm._segment import Segmenter
from fstnorm._training.lm.kneser_ney import Ngram, padded

Item = TypeVar("Item", bound=Hashable)


def _in_several(messages: Iterable[Iterable[Item]]) -> set[Item]:
    counts: Counter[Item] = Counter()
    for message in messages:
        counts.update(set(message))
    return {item for item, count in counts.items() if count > 1}


def shareable_words(
    pairs: Iterable[Aligned], text: Iterable[str], segmenter: Segmenter
) -> set[str]:
    """The words of several messages, and of corrections. Copies of a message count as one."""

    def keys(line: str) -> tuple[str, ...]:
        return tuple(piece.key for _, piece in segmenter.segment(line) if piece.is_word)

    words_by_message: dict[tuple[str, ...], tuple[str, ...]] = {keys(line): () for line in text}
    corrected: set[str] = set()
    for raw, golds in pairs:
        words_by_message[keys(" ".join(filter(None, golds)))] = keys(raw)
        for (_, piece), gold in zip(segmenter.segment(raw), golds, strict=True):
            if gold is not None and word_key(gold) != word_key(piece.text):
                corrected.update(keys(gold), [piece.key])
    return corrected | _in_several(gold + raw for gold, raw in words_by_message.items())


def shareable_runs(messages: Iterable[Sequence[str]], order: int) -> set[Ngram]:
    """The n-grams of several messages, each of which is given as its sentences."""

    def runs(sentences: Sequence[str]) -> Iterator[Ngram]:
        for words in map(padded, sentences):
            for length in range(1, order + 1):
                yield from zip(*(words[i:] for i in range(length)), strict=False)

    distinct = {" ".join(filter(str.isalpha, " ".join(m).split())): m for m in messages}
    return _in_several(map(runs, distinct.values()))


def disguised(text: str, shareable: set[str], segmenter: Segmenter, seed: int) -> str:
    """With random letters for every other word, from which a network still learns to copy."""
    letters = list(text)
    for start, piece in segmenter.segment(text):
        if piece.is_word and piece.key not in shareable:
            # A word is disguised alike in a message and in its correction.
            rng = Random(f"{seed} {piece.key}")
            others = (rng.choice(ascii_lowercase) if c.isalpha() else c for c in piece.text)
            letters[start : start + len(piece.text)] = others
    return "".join(letters)
