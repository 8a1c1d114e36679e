"""A user's words and rules, laid over a pack at run time. They take arcs away or add them."""

from collections import defaultdict
from collections.abc import Iterator

from fstnorm._engines.chooser import Line
from fstnorm._io.word_lists import phrase_key
from fstnorm._kinds import BIT
from fstnorm._lattice.search import Choice
from fstnorm._options import Options
from fstnorm._pack.language import word_key
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import Token

# More than any language model can hold against a replacement.
_COST_OF_A_REPLACEMENT = -1000.0


class Overlay:
    def __init__(self, options: Options, segmenter: Segmenter) -> None:
        self._replacements = {phrase_key(row[0]): row for row in options.replace}
        self._listed = {*options.keep, *self._replacements}
        # For each token that opens an entry, how many tokens such entries have.
        self._spans: dict[str, set[int]] = defaultdict(set)
        for key in self._listed:
            source = self._replacements.get(key, (key,))[0]
            for typed in {key, source}:
                texts = (
                    [typed]
                    if typed.isalpha()
                    else [p.text for _, p in segmenter.segment(typed)[:-1]]
                )
                self._spans[word_key(texts[0])].add(len(texts))

    @property
    def opening_keys(self) -> list[str]:
        """A line has no listed word unless one of its tokens has one of these keys."""
        return list(self._spans)

    def lay_over(self, line: Line) -> None:
        """Takes the listed words out of the engine's hands, and adds their replacements.

        This comes after weighing, so that a list never makes a line look tidier than it is.
        """
        text, tokens, columns = line
        for first, (span, key) in list(self._matches(text, tokens)):
            for at in range(first, first + span):
                start, piece = tokens[at]
                tokens[at] = Token(start, piece._replace(editable=False, claimed=True))
                columns[at] = columns[at][:1]
            if first and not tokens[first - 1].piece.claimed:
                columns[first - 1] = tuple(c for c in columns[first - 1] if c.span == 1)
            if key in self._replacements:
                reading = word_key(self._replacements[key][1])
                columns[first] += (Choice(reading, BIT["user"], _COST_OF_A_REPLACEMENT, span),)

    def entry(self, typed: str) -> tuple[str, str]:
        """The source as it was listed, and its replacement."""
        return self._replacements[phrase_key(typed)]

    def _matches(self, text: str, tokens: list[Token]) -> Iterator[tuple[int, tuple[int, str]]]:
        """From the left, and the longest entry first."""
        free = 0
        for at, (start, piece) in enumerate(tokens):
            if at >= free and (spans := self._spans.get(word_key(piece.text))):
                for span in sorted((s for s in spans if at + s < len(tokens)), reverse=True):
                    if (key := phrase_key(text[start : tokens[at + span - 1].end])) in self._listed:
                        yield at, (span, key)
                        free = at + span
                        break
