"""Trains a pack's context scorer. `rust/core/src/context` has the network."""

import logging
import tempfile
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from itertools import islice
from pathlib import Path

from fstnorm import _core
from fstnorm._pack import Pack
from fstnorm._pack.files import FILES
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import Materials, Sample, assemble
from fstnorm._training.data.corpus import ModelText
from fstnorm._training.lexicon.vocabulary import read_vocabulary
from fstnorm._training.ranker.rows import describe, examiner_of

_LOG = logging.getLogger(__name__)
_COMMONEST_WORDS = 70_000
_SENTENCES_FOR_PAIRS = 150_000
_MOST_RIVALS = 7
_PROMISE = _core.RANKER_COLUMNS.index("promise")
# A small text is read several times, up to this many words in all.
_ENOUGH_WORDS = 10_000_000
_MOST_PASSES = 4


def context_scorer(
    materials: Materials,
    samples: list[Sample],
    text: list[str],
    seed: int,
    is_as_read: bool = False,
) -> bytes:
    """`text` is standard. Without `is_as_read`, its words are not yet those of the models."""
    with tempfile.TemporaryDirectory(dir=materials.folder.parent) as scratch:
        _LOG.info("finding the words that could be typed for each other")
        assemble(Path(scratch), materials, samples, tools=None)
        pack = Pack(Path(scratch))
        segmenter = Segmenter(pack.language, pack.evidence)
        vocabulary = segmenter.vocabulary
        sentences = text if is_as_read else list(ModelText(segmenter).sentences(text))
        groups = [
            [" ".join(vocabulary.model_words(text)) for text in texts]
            for texts in _confusable(pack, sentences)
        ]
    words = sum(sentence.count(" ") + 1 for sentence in sentences)
    passes, tenths = max(1, min(_MOST_PASSES, round(_ENOUGH_WORDS / words))), set()

    def report(done: float, loss: float) -> None:
        if int(10 * done) not in tenths:
            tenths.add(int(10 * done))
            _LOG.info("training the context scorer: %d%%, loss %.3f", 100 * done, loss)

    return _core.train_context_scorer(vocabulary, sentences, groups, (passes, seed), report)


def _confusable(pack: Pack, sentences: list[str]) -> Iterator[list[str]]:
    """Each common spelling, right or wrong, with its likeliest candidates."""
    examiner, known = examiner_of(pack), read_vocabulary(pack.evidence)
    words = nlargest(
        _COMMONEST_WORDS,
        known,
        lambda w: max(known[w].typed_frequency, known[w].standard_frequency),
    )
    step = len(sentences) // _SENTENCES_FOR_PAIRS + 1
    pairs = Counter(
        key
        for each in islice(sentences, 0, None, step)
        for _, key, _ in examiner.questions(each)
        if " " in key
    )
    remembered = (key for key, _ in pack.table(FILES.MERGES).completions(""))
    keys = [*words, *(key for key, count in pairs.items() if count > 1), *remembered]
    for _, (texts, _, rows) in describe(examiner, keys):
        likeliest = rows[1:, _PROMISE].argsort(kind="stable")[:_MOST_RIVALS]
        yield [texts[0], *(texts[1 + number] for number in likeliest)]
