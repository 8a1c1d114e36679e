"""Training messages made of standard text, which teach the trees what to leave alone."""

import random
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from string import ascii_uppercase

from fstnorm._alignment import Aligned
from fstnorm._pack.evidence import NAME
from fstnorm._pack.language import Language, word_key
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import Shape, Token
from fstnorm._training.assemble import Sample
from fstnorm._training.lexicon.vocabulary import Vocabulary

_JOINED_SHARE = 0.15
_LOWER_CASE_SHARE = 0.3
_UPPER_CASE_SHARE = 0.02
_UNTIDY_SHARE = 0.3
_RENAMED_SHARE = 0.6
_LABELLED_SHARE = 0.15
_DIGITS_SHARE = 0.1


def unlisted_names(vocabulary: Vocabulary) -> list[str]:
    """Names and foreign words, which a corpus of everyday sentences has too few of."""
    return [
        word
        for word, known in vocabulary.items()
        if word.isalpha() and len(word) > 2 and not known.is_standard
        if known.capitalized > 9
        or known.foreign_frequency > max(known.typed_frequency, 29)
        or (known.flags == NAME and known.typed_frequency)
    ]


def clean_samples(
    lines: Iterable[str], names: list[str], segmenter: Segmenter, weight: float
) -> Iterator[Sample]:
    """Some lines lose their capitals and final stop, so that the trees learn to restore capitals,
    and do not take every line that lacks them for a line full of mistakes."""
    rng = random.Random(0)
    for line in (waiting := iter(lines)):
        if rng.random() < _JOINED_SHARE:
            line = f"{line} {next(waiting, '')}"
        if (draw := rng.random()) < _LOWER_CASE_SHARE:
            line = line.rstrip(". ")
            raw = line.upper() if draw < _UPPER_CASE_SHARE else line.lower()
        else:
            if rng.random() < _RENAMED_SHARE:
                line = _renamed(line, segmenter.segment(line), names, rng)
            if rng.random() < _LABELLED_SHARE:
                line = _labelled(line, segmenter.segment(line), rng)
            raw = line
            if rng.random() < _UNTIDY_SHARE:
                line = line.rstrip(". ")
                raw = line[:1].lower() + line[1:]
        tokens = segmenter.segment(line)
        # Text that is in lower case already says nothing about capitals.
        has_capitals = line != line.lower()
        if [token.start for token in segmenter.segment(raw)] == [token.start for token in tokens]:
            aligned = Aligned(raw, [piece.text for _, piece in tokens])
            yield Sample(
                aligned, weight, 0, mends_dialect=False, mends_case=has_capitals, source="clean"
            )


def with_digits(lines: Iterable[str], digits: Mapping[str, str]) -> Iterator[str]:
    """Some lines have their number words as `digits`, which texters also use for their sound."""
    rng = random.Random(0)
    for line in lines:
        if rng.random() < _DIGITS_SHARE:
            line = " ".join(digits.get(word, word) for word in line.split(" "))
        yield line


def elides_as_spoken(line: str, language: Language) -> bool:
    """Dialogue in novels has `j'suis` and `d'la`, which in a message we mend."""
    return any(
        word.startswith(language.elisions) and word not in language.elisions
        for word in language.split(word_key(line))
    )


def _labelled(line: str, tokens: list[Token], rng: random.Random) -> str:
    """Put a lone capital after a word, as in `plan B`: texters use the same letters for words."""
    ends = [t.end for t in tokens if t.piece.is_word and len(t.piece.key) > 3]
    if not (ends := [end for end in ends if not line[end : end + 1].strip(" ,.")]):
        return line
    end = rng.choice(ends)
    return f"{line[:end]} {rng.choice(ascii_uppercase)}{line[end:]}"


def _renamed(line: str, tokens: list[Token], names: list[str], rng: random.Random) -> str:
    for before, token in reversed(list(pairwise(tokens))):
        if (
            token.piece.shape == Shape.CAPITALIZED
            and before.piece.is_word
            and before.end < token.start
        ):
            name = " ".join(rng.choices(names, k=rng.choice((1, 1, 2)))).title()
            line = line[: token.start] + name + line[token.end :]
    return line
