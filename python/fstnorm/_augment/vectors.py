"""Pretrained word vectors, and each word's nearest neighbours among them."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fstnorm._cache import Cache
from fstnorm._errors import FstnormError
from fstnorm._io.lines import read_lines

LEAST_SIMILARITY = 0.5
_MOST_NEIGHBOURS = 10
# Files list their words from common to rare, and the rare ones are mostly names and noise.
_MOST_WORDS = 200_000

Vector = NDArray[np.float32]


class Vectors:
    """`source` is a word2vec text file, or the name or folder of a spaCy pipeline."""

    def __init__(self, source: str, is_wanted: Callable[[str], bool]) -> None:
        entries = _word2vec(Path(source)) if Path(source).is_file() else _spacy(source)
        found: dict[str, Vector] = {}
        for word, vector in entries:
            if is_wanted(word) and vector.any():
                found.setdefault(word, vector)
                if len(found) == _MOST_WORDS:
                    break
        if not found:
            raise FstnormError(f"{source} has no vector for any standard word of this language")
        self._words = list(found)
        self._rows = {word: row for row, word in enumerate(found)}
        self._vectors = np.stack(list(found.values()))
        self._vectors /= np.linalg.norm(self._vectors, axis=1, keepdims=True)
        self.neighbours: Cache[str, list[str]] = Cache(self._nearest)

    def _nearest(self, word: str) -> list[str]:
        if (own := self._rows.get(word)) is None:
            return []
        similarities = self._vectors @ self._vectors[own]
        near = np.flatnonzero(similarities >= LEAST_SIMILARITY)
        ranked = near[np.argsort(-similarities[near], kind="stable")]
        return [self._words[row] for row in ranked if row != own][:_MOST_NEIGHBOURS]


def _word2vec(path: Path) -> Iterator[tuple[str, Vector]]:
    width = None
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        word, *values = line.strip(" \t").replace("\t", " ").split(" ")
        # The first line may give the number of words and their width.
        if width is None and len(values) == 1 and word.isdigit():
            continue
        width = width or len(values)
        try:
            vector = np.array(values, np.float32)
        except ValueError:
            vector = np.array([], np.float32)
        if not width or len(vector) != width or not np.isfinite(vector).all():
            raise FstnormError(
                f"{path}, line {number}: expected a word and {width or 'its'} numbers,"
                " as in word2vec's text format"
            )
        yield word, vector


def _spacy(name: str) -> Iterator[tuple[str, Vector]]:
    """A pipeline's rare words borrow a common word's row. Only the row's own word is taken, as
    the others would all seem to be the same word."""
    try:
        import spacy

        vocabulary = spacy.load(name).vocab
    except ImportError:
        raise FstnormError(f"{name} is not a file, and spaCy is not installed") from None
    except (OSError, ValueError):
        raise FstnormError(f"{name} is neither a file nor an installed spaCy pipeline") from None
    owners: dict[int, int] = {}
    for key, row in vocabulary.vectors.key2row.items():
        owners.setdefault(row, key)
    for row, key in sorted(owners.items()):
        yield vocabulary.strings[key], np.asarray(vocabulary.vectors.data[row])
