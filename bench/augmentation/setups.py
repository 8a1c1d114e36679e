"""Trains the paper's model in each setup, and runs it and our engines on the test messages."""

import json
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from random import Random
from typing import NamedTuple

from fstnorm import Normalizer
from fstnorm._augment.augmenter import Augmenter, Methods
from fstnorm._engines.neural import DECODER_FILE, ENCODER_FILE
from fstnorm._engines.neural.message_model import MessageModel
from fstnorm._io.pairs import Pair, read_pairs
from fstnorm._pack import Pack
from fstnorm._training.data import corpus
from fstnorm._training.neural.seq2seq.export import export
from fstnorm._training.neural.seq2seq.message_model import SIZES, train_message_model

_SMALL_SHARE = 0.2
_FOLDS = 10
_COPIES = 20
_STANDARD_LINES = 20_000
# In steps. The first two are about 25 passes over their pairs.
_FOR_A_FOLD, _FOR_THE_PAIRS, _FOR_AUGMENTED_PAIRS = 80, 500, 900


class Result(NamedTuple):
    name: str
    training_pairs: int | None
    raws: list[str]
    golds: list[str]
    outputs: list[str]


class Experiment:
    """A setup's result is kept in `work`, so that an interrupted run goes on where it was."""

    def __init__(self, data: Path, vectors: str, work: Path) -> None:
        self._data, self._vectors, self._work = data, vectors, work
        self._train = read_pairs(data / "multilexnorm/nl/train.norm")
        self._test = read_pairs(data / "multilexnorm/nl/dev.norm")
        work.mkdir(parents=True, exist_ok=True)

    def results(self) -> Iterator[Result]:
        def augmented(*names: str) -> list[Pair]:
            return self._augmented(self._train, Methods(names, _COPIES, vectors=self._vectors))

        def with_text(name: str) -> list[Pair]:
            made = self._augmented(self._text, Methods((name,)))[len(self._text) :]
            return self._train * (_COPIES // 2) + made

        yield self._kept("0: a small share", self._cross_validated)
        yield self._setup("1: all pairs", lambda: self._train, _FOR_THE_PAIRS)
        yield self._setup("2: + embeddings", lambda: augmented("embeddings"))
        yield self._setup("3: + abbreviations", lambda: augmented("embeddings", "abbreviations"))
        yield self._setup("1 + copied text", lambda: with_text("copy"))
        yield self._setup("1 + our noise", lambda: with_text("noise"))
        yield self._setup("1 in characters", lambda: self._train, _FOR_THE_PAIRS, "characters")
        for engine in ("seq2seq", "lattice", "hybrid"):
            normalizer = Normalizer("nl", engine=engine, level="standard")
            outputs = normalizer.normalize_many(pair.raw for pair in self._test)
            yield _result(f"fstnorm's {engine}", None, self._test, outputs)

    @cached_property
    def _text(self) -> list[Pair]:
        lines = list(corpus.lines_for_models([self._data / "corpus/nl/tatoeba.txt.xz"]))
        # The pairs are tokenized, and the model must not tell the two apart by that.
        spaced = str.maketrans({mark: f" {mark}" for mark in ".,?!:"})
        return [Pair(line.translate(spaced)) for line in Random(0).sample(lines, _STANDARD_LINES)]

    def _augmented(self, pairs: list[Pair], methods: Methods) -> list[Pair]:
        augment = Augmenter(Pack.find("nl"), methods).augment
        return pairs + [new for number, pair in enumerate(pairs) for new in augment(pair, number)]

    def _setup(
        self,
        name: str,
        training_pairs: Callable[[], list[Pair]],
        steps: int = _FOR_AUGMENTED_PAIRS,
        units: str = "words",
    ) -> Result:
        def run(name: str) -> Result:
            pairs = training_pairs()
            return _result(name, len(pairs), self._test, _outputs(pairs, self._test, units, steps))

        return self._kept(name, run)

    def _cross_validated(self, name: str) -> Result:
        share = Random(0).sample(self._train, round(_SMALL_SHARE * len(self._train)))
        tested, outputs = [], []
        for fold in range(_FOLDS):
            others = [pair for number, pair in enumerate(share) if number % _FOLDS != fold]
            tested += share[fold::_FOLDS]
            outputs += _outputs(others, share[fold::_FOLDS], "words", _FOR_A_FOLD)
        return _result(name, len(others), tested, outputs)

    def _kept(self, name: str, run: Callable[[str], Result]) -> Result:
        path = self._work / f"{''.join(filter(str.isalnum, name))}.json"
        if not path.exists():
            path.write_text(json.dumps(run(name)), encoding="utf-8")
        return Result(*json.loads(path.read_bytes()))


def _result(name: str, training_pairs: int | None, test: list[Pair], outputs: list[str]) -> Result:
    return Result(name, training_pairs, [p.raw for p in test], [p.gold for p in test], outputs)


def _outputs(train: list[Pair], test: list[Pair], units: str, steps: int) -> list[str]:
    """As in the paper: in lower case, and with nothing between the model and the measure."""
    pairs = [(pair.raw.lower().split(), pair.gold.lower().split()) for pair in train]
    network, settings = train_message_model(pairs, units, SIZES, steps, seed=0, checkpoint=None)
    with tempfile.TemporaryDirectory() as folder:
        export(network, settings, Path(folder))
        model = MessageModel(Path(folder, ENCODER_FILE), Path(folder, DECODER_FILE), settings)
    found = model.translate([pair.raw.lower().split() for pair in test])
    return [" ".join(each[0]) if each else "" for each in found]
