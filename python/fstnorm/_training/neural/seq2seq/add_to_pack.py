"""Trains a neural model for a finished pack, and adds it to the pack's folder."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from fstnorm._alignment import Aligned, align
from fstnorm._augment.corrupter import Corrupter
from fstnorm._engines.neural import MODEL_FILES
from fstnorm._engines.neural.message_model import message_words
from fstnorm._pack import Pack, write_manifest
from fstnorm._pack.language import word_key
from fstnorm._segment import Segmenter
from fstnorm._training.neural.seq2seq import message_model
from fstnorm._training.neural.seq2seq.context_model import Lessons, train_context_model
from fstnorm._training.neural.seq2seq.export import export
from fstnorm._training.neural.seq2seq.network import Sizes


class Course(NamedTuple):
    """`model` is one of `fstnorm._engines.neural.MODELS`."""

    model: str
    steps: int
    seed: int = 0
    checkpoint: Path | None = None
    # By default, those that suit the model.
    sizes: Sizes | None = None


def add_model(folder: Path, lessons: Lessons, course: Course) -> None:
    pack = Pack(folder)
    model, steps, seed, checkpoint, sizes = course
    if model == "context":
        trained = train_context_model(pack, lessons, sizes or Sizes(), steps, seed, checkpoint)
    else:
        pairs = list(_word_pairs(pack, lessons, seed))
        trained = message_model.train_message_model(
            pairs, model, sizes or message_model.SIZES, steps, seed, checkpoint
        )
    for name in MODEL_FILES:
        (folder / name).unlink(missing_ok=True)
    export(*trained, folder)
    write_manifest(folder, pack.manifest)


def _word_pairs(pack: Pack, lessons: Lessons, seed: int) -> Iterator[message_model.WordPair]:
    segmenter, rng = Segmenter(pack.language, pack.evidence), Random(seed)
    corrupter = Corrupter.of_pack(pack)
    synthetic = (align(corrupter.corrupt(line, rng), segmenter) for line in lessons.text)
    return (_word_pair(aligned, segmenter) for aligned in (*lessons.pairs, *synthetic))


def _word_pair(aligned: Aligned, segmenter: Segmenter) -> message_model.WordPair:
    tokens = segmenter.segment(aligned.raw)
    typed = message_words(tokens)
    golds = (
        word_key(gold) if piece.editable and gold is not None else word
        for word, (_, piece), gold in zip(typed, tokens, aligned.golds, strict=False)
    )
    return typed, " ".join(golds).split()
