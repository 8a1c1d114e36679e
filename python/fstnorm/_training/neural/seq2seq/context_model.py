"""Trains the model that rewrites one word in its context: on synthetic noise, then on pairs."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch

from fstnorm._alignment import Aligned, align
from fstnorm._augment.corrupter import Corrupter
from fstnorm._engines.neural.features import TokenFeatures
from fstnorm._engines.neural.units import Units
from fstnorm._pack import Pack
from fstnorm._pack.language import word_key
from fstnorm._segment import Segmenter
from fstnorm._training.data.plain_samples import unlisted_names
from fstnorm._training.lexicon.vocabulary import read_vocabulary
from fstnorm._training.neural.seq2seq.batches import batches_of_like_length, fingerprint
from fstnorm._training.neural.seq2seq.loop import Run, train
from fstnorm._training.neural.seq2seq.losses import Labelled, words_loss
from fstnorm._training.neural.seq2seq.network import Seq2Seq, Sizes

_BATCH_WORDS = 2000
# Near enough to the segmenter's tokens to sort lines by, and far quicker.
_TOKEN = re.compile(r"\w+|[^\w\s'’]")
_LONGEST_GOLD_CHARS = 30
_TUNING_SHARE = 0.3
_TUNING_EPOCHS = 8
_TUNING_DROPOUT = 0.1
_UNTOUCHED_SHARE = 0.15
_RENAMED_SHARE = 0.2
_JOINED_SHARE = 0.25
_LOWER_CASE_SHARE = 0.35
_UNPUNCTUATED_SHARE = 0.4


class Lessons(NamedTuple):
    """What the model learns from. A pair or a line that is listed twice counts twice."""

    pairs: Sequence[Aligned]
    text: Sequence[str]


def train_context_model(
    pack: Pack, lessons: Lessons, sizes: Sizes, steps: int, seed: int, checkpoint: Path | None
) -> tuple[Seq2Seq, dict[str, Any]]:
    """Returns the network, and the settings to export with it."""
    segmenter = Segmenter(pack.language, pack.evidence)
    features = TokenFeatures(pack.evidence, sizes.feature_rows)
    units = Units(pack.language.letters + "0123456789'- +")
    corrupter = Corrupter.of_pack(pack, dialect=pack.manifest["pairs_replace_dialect"])
    names = unlisted_names(read_vocabulary(pack.evidence))
    torch.manual_seed(seed)
    network = Seq2Seq(sizes, len(units), len(units), reads=True)

    rng = Random(seed)
    messages = _as_messages(lessons.text, names, rng)
    standard = batches_of_like_length(messages, lambda m: len(_TOKEN.findall(m)), _BATCH_WORDS, rng)
    tuning_steps = round(steps * _TUNING_SHARE)
    real = [_labelled(aligned, segmenter) for aligned in lessons.pairs] * _TUNING_EPOCHS
    real_words = min(_BATCH_WORDS, sum(len(tokens) for tokens, _ in real) // max(1, tuning_steps))
    tuning = batches_of_like_length(real, lambda each: len(each[0]), real_words, rng)

    def loss_at(step: int, rng: Random) -> torch.Tensor:
        lines = [
            _labelled(align(corrupter.corrupt(line, rng), segmenter), segmenter)
            if rng.random() > _UNTOUCHED_SHARE
            else _labelled(Aligned(line, [p.text for _, p in segmenter.segment(line)]), segmenter)
            for line in standard[step % len(standard)]
        ]
        if step < steps - tuning_steps or not tuning:
            return words_loss(network, [lines], features, units, 0.0) / _BATCH_WORDS
        mixed = [lines, tuning[step % len(tuning)]]
        return words_loss(network, mixed, features, units, _TUNING_DROPOUT) / _BATCH_WORDS

    known_by = fingerprint("context", lessons, sizes, steps, seed)
    train(network, loss_at, Run(steps, 2 * _TUNING_SHARE, seed, checkpoint, known_by))
    return network, {"model": "context", "source_units": units.known}


def _labelled(aligned: Aligned, segmenter: Segmenter) -> Labelled:
    """The model rewrites single words, so a merge teaches it nothing."""
    tokens = segmenter.segment(aligned.raw)
    return tokens, [
        word_key(gold)
        if gold and piece.editable and aligned.span(at) == 1 and len(gold) <= _LONGEST_GOLD_CHARS
        else None
        for at, ((_, piece), gold) in enumerate(zip(tokens, aligned.golds, strict=True))
    ]


def _as_messages(text: Sequence[str], names: list[str], rng: Random) -> list[str]:
    """Edited text lacks the run-on lines, lower case and unlisted words that are no mistakes."""
    messages = []
    for line in text:
        if rng.random() < _JOINED_SHARE:
            line = f"{line} {rng.choice(text)}"
        if names and rng.random() < _RENAMED_SHARE:
            words, name = line.split(" "), rng.choice(names)
            words.insert(rng.randint(0, len(words)), rng.choice((name, name.title())))
            line = " ".join(words)
        if rng.random() < _UNPUNCTUATED_SHARE:
            line = line.rstrip(". ").replace(", ", " ").replace(". ", " ")
        messages.append(line.lower() if rng.random() < _LOWER_CASE_SHARE else line)
    return messages
