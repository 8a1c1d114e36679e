"""Works out the shortlists of a pack's commonest words, so that normalizing need not."""

from collections.abc import Iterable
from heapq import nlargest
from pathlib import Path

from fstnorm._engines.lattice import LatticeChooser
from fstnorm._lattice.language_model import native_models
from fstnorm._pack import SHORTLIST_FILES, Pack
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import write_manifest
from fstnorm._training.lexicon.vocabulary import read_vocabulary

_COMMONEST_WORDS = 10_000


def add_shortlists(folder: Path, words: Iterable[str] | None = None) -> None:
    """By default, of the words that are commonest by the pack's own counts."""
    pack = Pack(folder)
    segmenter = Segmenter(pack.language, pack.evidence)
    pieces = (piece for word in words or _commonest(pack) for _, piece in segmenter.segment(word))
    keys = sorted({piece.key for piece in pieces if piece.editable})
    chooser = LatticeChooser(pack, native_models(pack), segmenter)
    chooser.native.write_shortlists(keys, *(folder / name for name in SHORTLIST_FILES))
    write_manifest(folder, pack.manifest)


def _commonest(pack: Pack) -> list[str]:
    vocabulary = read_vocabulary(pack.evidence)
    return nlargest(
        _COMMONEST_WORDS,
        vocabulary,
        key=lambda word: max(vocabulary[word].typed_frequency, vocabulary[word].standard_frequency),
    )
