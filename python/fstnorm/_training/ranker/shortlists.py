"""Works out the shortlists of a pack's commonest words, so that normalizing need not."""

from collections.abc import Iterable
from heapq import nlargest
from pathlib import Path

from fstnorm._pack import Pack, write_manifest
from fstnorm._segment import Segmenter
from fstnorm._training.lexicon.vocabulary import read_vocabulary
from fstnorm._training.ranker.rows import examiner_of

_COMMONEST_WORDS = 10_000


def add_shortlists(folder: Path, words: Iterable[str] | None = None) -> None:
    """By default, of the words that are commonest by the pack's own counts."""
    pack = Pack(folder)
    segmenter = Segmenter(pack.language, pack.evidence)
    pieces = (piece for word in words or _commonest(pack) for _, piece in segmenter.segment(word))
    keys = sorted({piece.key for piece in pieces if piece.editable})
    fingerprint = examiner_of(pack).write_shortlists(pack.native, keys)
    write_manifest(folder, pack.manifest | {"shortlist_fingerprint": fingerprint})


def _commonest(pack: Pack) -> list[str]:
    vocabulary = read_vocabulary(pack.evidence)
    return nlargest(
        _COMMONEST_WORDS,
        vocabulary,
        key=lambda word: max(vocabulary[word].typed_frequency, vocabulary[word].standard_frequency),
    )
