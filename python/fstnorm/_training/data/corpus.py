"""Standard text: counted, and rewritten as the language models read it."""

import lzma
import random
import re
import zlib
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fstnorm._cache import Cache
from fstnorm._io.lines import read_lines
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import STOP, Shape

# Of a hundred lines, one measures harm and five train the ranker. The models see none of these.
FOR_MEASURING = range(1)
FOR_RANKER = range(1, 6)
_PARTS = 100
_RUN_ON_SHARE = 0.2


def lines_in(part: range, path: Path) -> list[str]:
    return [line for line in read_text(path) if zlib.crc32(line.encode()) % _PARTS in part]


def read_text(path: Path) -> Iterator[str]:
    if path.suffix != ".xz":
        yield from filter(str.strip, read_lines(path))
        return
    with lzma.open(path, "rt", encoding="utf-8") as file:
        yield from filter(None, map(str.strip, file))


def lines_for_models(paths: Iterable[Path]) -> Iterator[str]:
    return (line for path in paths for line in lines_in(range(FOR_RANKER.stop, _PARTS), path))


@dataclass
class WordCounts:
    everywhere: Counter[str] = field(default_factory=Counter)
    in_mid_sentence: Counter[str] = field(default_factory=Counter)
    capitalized_there: Counter[str] = field(default_factory=Counter)

    def among(self, words: Container[str] | None) -> "WordCounts":
        if words is None:
            return self
        counters = (self.everywhere, self.in_mid_sentence, self.capitalized_there)
        return WordCounts(*(Counter({w: n for w, n in c.items() if w in words}) for c in counters))


def count_words(lines: Iterable[str], segmenter: Segmenter) -> WordCounts:
    """Each line is taken for a sentence."""
    opening: Counter[str] = Counter()
    later: Counter[str] = Counter()
    for line in lines:
        chunks = line.lstrip('-–—«"“ \u00a0').split()
        opening.update(chunks[:1])
        later.update(chunks[1:])
    counts = WordCounts()
    for chunks_counted in (opening, later):
        for chunk, count in chunks_counted.items():
            for _, piece in segmenter.segment(chunk):
                if piece.is_word:
                    counts.everywhere[piece.key] += count
                    if chunks_counted is later:
                        counts.in_mid_sentence[piece.key] += count
                        counts.capitalized_there[piece.key] += count * (piece.shape != Shape.LOWER)
    return counts


class ModelText:
    """Turns lines into the sentences of a language model's training text."""

    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter
        self._words: Cache[str, str] = Cache(self.words_of, limit=2_000_000)

    def words_of(self, chunk: str) -> str:
        keys = " ".join(piece.key for _, piece in self._segmenter.segment(chunk)[:-1])
        return " ".join(self._segmenter.vocabulary.model_words(keys))

    def sentences(self, lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            words = " ".join(filter(None, map(self._words.__getitem__, line.split())))
            yield from filter(None, map(str.strip, words.split(STOP)))


def as_typed(sentences: Iterable[str], spoken_forms: Sequence[Sequence[str]]) -> Iterator[str]:
    """Make edited text more like messages: half of it loses its commas and takes the spoken forms,
    and some sentences run on into the next."""
    rng = random.Random(0)
    rewrites = [(re.compile(pattern), spoken) for pattern, spoken in spoken_forms]
    run_on = ""
    for sentence in sentences:
        if rng.random() < 0.5:
            sentence = f" {sentence} ".replace(" , ", " ")
            for pattern, spoken in rewrites:
                sentence = pattern.sub(spoken, sentence)
        if not run_on and rng.random() < _RUN_ON_SHARE:
            run_on = sentence.strip().removesuffix("?") + " "
        else:
            yield " ".join((run_on + sentence).split())
            run_on = ""
    if run_on.strip():
        yield run_on.strip()
