"""The two augmentations of Matos Veliz et al. (2019), which make new pairs out of a pair."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random

from rapidfuzz.distance import Levenshtein

from fstnorm._augment.vectors import Vectors
from fstnorm._io.pairs import Correction, Pair
from fstnorm._pack import Pack
from fstnorm._pack.language import word_key
from fstnorm._pack.rewrites import Rewrite
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import Shape, Token

_REPLACED_SHARE = 0.4
_LONGEST_PHRASE_TOKENS = 5


class Variants:
    def __init__(self, pack: Pack, abbreviations: Iterable[Rewrite]) -> None:
        self._language = pack.language
        self._segmenter = Segmenter(pack.language, pack.evidence)
        self._abbreviations: dict[str, dict[str, None]] = defaultdict(dict)
        for row in abbreviations:
            self._abbreviations[row.standard][row.letters] = None

    def with_neighbours(self, pair: Pair, vectors: Vectors, count: int, rng: Random) -> list[Pair]:
        """Up to `count` pairs, with some of the right words replaced on both sides."""
        pair, tokens, is_right = self._word_by_word(pair)
        options = [
            (token, near)
            for at, token in enumerate(tokens)
            if is_right[at] and (near := self._neighbours(tokens, at, vectors))
        ]
        made: dict[Pair, None] = {}
        for _ in range(count if options else 0):
            chosen = [each for each in options if rng.random() < _REPLACED_SHARE]
            variant = pair
            for token, near in reversed(chosen or [rng.choice(options)]):
                variant = _replaced(variant, token.start, token.end, _like(token, rng.choice(near)))
            made[variant] = None
        return list(made)

    def with_abbreviations(self, pair: Pair) -> Iterator[Pair]:
        """A pair for each abbreviation of each word or phrase that was typed right."""
        pair, tokens, is_right = self._word_by_word(pair)
        for first, token in enumerate(tokens):
            for last in range(first, min(first + _LONGEST_PHRASE_TOKENS, len(tokens))):
                if not is_right[last]:
                    break
                phrase = pair.raw[token.start : tokens[last].end]
                for form in self._abbreviations.get(word_key(phrase), ()):
                    if tokens[last].piece.key not in self._language.elisions:
                        typed = _like(token, form)
                        yield _replaced(pair, token.start, tokens[last].end, typed, phrase)

    def _neighbours(self, tokens: list[Token], at: int, vectors: Vectors) -> list[str]:
        """An elided word must still be followed by a word that allows it."""
        near, before = vectors.neighbours[tokens[at].piece.key], tokens[at - 1].piece.key
        if tokens[at].piece.key in self._language.elisions:
            return []
        if before in self._language.elisions:
            return [word for word in near if self._language.starts_elided(before + word)]
        return near

    def _word_by_word(self, pair: Pair) -> tuple[Pair, list[Token], list[bool]]:
        """The same pair with a correction for each stretch that differs, its tokens, and which of
        those are standard words that the gold keeps."""
        gold = pair.gold
        tokens, gold_tokens = self._segmenter.segment(pair.raw), self._segmenter.segment(gold)
        texts = ([token.piece.text for token in side] for side in (tokens, gold_tokens))
        is_right, corrections = [False] * len(tokens), []
        raw_done = gold_done = 0
        for block in Levenshtein.opcodes(*texts).as_matching_blocks():
            for step in range(block.size):
                ours, theirs = tokens[block.a + step], gold_tokens[block.b + step]
                if (between := gold[gold_done : theirs.start]) != pair.raw[raw_done : ours.start]:
                    corrections.append(Correction(raw_done, ours.start, between))
                raw_done, gold_done = ours.end, theirs.end
                is_right[block.a + step] = ours.piece.editable and ours.piece.standard
        return Pair(pair.raw, tuple(corrections)), tokens, is_right


def _like(token: Token, word: str) -> str:
    if token.piece.shape == Shape.UPPER:
        return word.upper()
    return word if token.piece.shape == Shape.LOWER else word.capitalize()


def _replaced(pair: Pair, start: int, end: int, typed: str, gold: str | None = None) -> Pair:
    """Puts `typed` in the raw text, and `gold`, or else the same, in the gold."""
    shift = len(typed) - (end - start)
    before = [each for each in pair.corrections if each.end <= start]
    own = [Correction(start, start + len(typed), gold)] if gold else []
    after = [
        each._replace(start=each.start + shift, end=each.end + shift)
        for each in pair.corrections
        if each.start >= end
    ]
    return Pair(pair.raw[:start] + typed + pair.raw[end:], (*before, *own, *after))
