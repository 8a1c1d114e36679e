"""`fstnorm train` on MultiLexNorm's other languages, with a dictionary and some text."""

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
from fstnorm._training.from_pairs import train_pack
from fstnorm._training.user_materials import Inputs

from bench.pages import Table

# Each one's code in wordfreq, and its Hunspell dictionaries as Debian names them.
LANGUAGES = {
    "hr": ("sh", ["hr_HR"]),
    "sr": ("sh", ["sr_Latn_RS"]),
    "sl": ("sl", ["sl_SI"]),
    "da": ("da", ["da_DK"]),
    "es": ("es", ["es_ES"]),
    "it": ("it", ["it_IT"]),
    "tr": ("tr", ["tr_TR"]),
    "trde": ("tr", ["tr_TR", "de_DE"]),
    "de": ("de", ["de_DE"]),
    "iden": ("id", ["id_ID", "en_US"]),
}
_DICTIONARIES = Path("/usr/share/hunspell")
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
    code, dictionaries = LANGUAGES[language]
    words = [_DICTIONARIES / f"{name}.dic" for name in dictionaries]
    corpora = sorted(data.glob(f"corpus/{code}/*.txt.xz"))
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
            train_pack(
                Inputs([pairs], corpora, words, [], are_public=True, language=code),
                pack,
                None,
                seed=0,
            )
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


def _saved(language: str, data: Path, folder: Path) -> list[float]:
    if not (path := folder / f"{language}.json").exists():
        path.write_text(json.dumps(measure(language, data)))
    return json.loads(path.read_text())


def other_languages(data: Path, folder: Path) -> Table:
    """Training takes a while, so the figures are kept in `folder` until it is deleted."""
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        measured = pool.map(partial(_saved, data=data, folder=folder), LANGUAGES)
        figures = dict(zip(LANGUAGES, measured, strict=True))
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
