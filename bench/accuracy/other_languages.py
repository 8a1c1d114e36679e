"""`fstnorm train` on MultiLexNorm's other languages, from their pairs alone."""

import json
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean

from fstnorm import Normalizer
from fstnorm._evaluate.measures import token_figures
from fstnorm._io.norm import Row
from fstnorm._io.pairs import read_gold_tokens
from fstnorm._io.tokenized import Tokenized
from fstnorm._training.from_pairs import Inputs, train_pack

from bench.accuracy.dev_sets import Table

LANGUAGES = ("hr", "sr", "sl", "da", "es", "it", "tr", "trde", "de", "iden")
_FOLDS = 3

Messages = list[list[Row]]


def _splits(folder: Path) -> list[tuple[Messages, Messages]]:
    train = list(read_gold_tokens(folder / "train.norm"))
    if (folder / "dev.norm").exists():
        return [(train, list(read_gold_tokens(folder / "dev.norm")))]
    cuts = [len(train) * n // _FOLDS for n in range(_FOLDS + 1)]
    return [(train[:a] + train[b:], train[a:b]) for a, b in pairwise(cuts)]


def _most_frequent_replacements(train: Messages) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in (row for message in train for row in message):
        counts[row.raw][row.gold or ""] += 1
    return {raw: golds.most_common(1)[0][0] for raw, golds in counts.items()}


def measure(language: str, data: Path) -> list[float]:
    """The number of splits, both ERRs, and the longest training time in seconds."""
    rows: list[Row] = []
    ours, theirs, seconds = [], [], []
    for train, test in (splits := _splits(data / "multilexnorm" / language)):
        with tempfile.TemporaryDirectory() as scratch:
            pairs, pack = Path(scratch, "train.norm"), Path(scratch, language)
            text = "\n".join(
                "".join(f"{r.raw}\t{r.gold or ''}\n" for r in message) for message in train
            )
            pairs.write_text(text, encoding="utf-8")
            started = time.perf_counter()
            train_pack(Inputs([pairs], [], [], []), pack, None, seed=0)
            seconds.append(time.perf_counter() - started)
            normalizer, remembered = (
                Normalizer(pack, case="restore"),
                _most_frequent_replacements(train),
            )
            for message in test:
                tokens = [row.raw for row in message]
                rows += message
                ours += Tokenized(tokens).normalized(normalizer.edits(" ".join(tokens)))
                theirs += [remembered.get(token, token) for token in tokens]
    raws, golds = [row.raw for row in rows], [row.gold or "" for row in rows]
    errs = [token_figures(raws, golds, outputs)["err"] or 0.0 for outputs in (theirs, ours)]
    return [len(splits), *errs, round(max(seconds))]


def other_languages(data: Path, saved: Path) -> Table:
    """Training takes a while, so the figures are kept in `saved` until that file is deleted."""
    if not saved.exists():
        with ProcessPoolExecutor() as pool:
            measured = list(pool.map(partial(measure, data=data), LANGUAGES))
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps(dict(zip(LANGUAGES, measured, strict=True))))
    figures = json.loads(saved.read_text())
    rows: Table = [
        [
            "Language",
            "Measured on",
            "Most frequent replacement",
            "fstnorm",
            "Gain",
            "Seconds to train",
        ]
    ]
    for language, (splits, theirs, ours, seconds) in sorted(figures.items()):
        method = "dev" if splits == 1 else f"{splits} folds"
        rows.append([language, method, theirs, ours, f"{ours - theirs:+.1f}", seconds])
    theirs, ours = (mean(each[column] for each in figures.values()) for column in (1, 2))
    return [*rows, ["mean", "", f"{theirs:.2f}", f"{ours:.2f}", f"{ours - theirs:+.1f}", ""]]
