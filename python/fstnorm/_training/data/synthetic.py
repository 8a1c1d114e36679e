"""Training messages made by corrupting standard text with a grammar's written rules."""

from collections.abc import Iterable, Iterator
from random import Random

from fstnorm._alignment import align
from fstnorm._augment.corrupter import Corrupter
from fstnorm._grammar import written_rewrites
from fstnorm._pack import Pack
from fstnorm._training.assemble import Materials, Sample

_NOISE = 0.5
_UNTIDY_SHARE = 0.7


def synthetic_samples(
    lines: Iterable[str], materials: Materials, weight: float
) -> Iterator[Sample]:
    """What was learned from pairs is left out, as it would leak into the folds that lack them."""
    rewrites = [r for r in written_rewrites(materials.grammar_folder) if r.kind != "dialect"]
    corrupter, rng = Corrupter(Pack(materials.folder), rewrites, {}, _NOISE), Random(0)
    for line in lines:
        pair = corrupter.corrupt(line.rstrip(". ") if rng.random() < _UNTIDY_SHARE else line, rng)
        yield Sample(align(pair, materials.segmenter), weight, 0, False, False, "synthetic")
