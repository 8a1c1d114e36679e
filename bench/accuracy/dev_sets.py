"""The built-in packs on the dev files: results, harm, causes of error, and ablations."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from fstnorm import KINDS, Normalizer
from fstnorm._evaluate import evaluate
from fstnorm._evaluate.measures import clean_figures
from fstnorm._io.lines import read_lines
from fstnorm._training.data import corpus

Table = list[list[Any]]


class DevSet(NamedTuple):
    name: str
    language: str
    path: str
    options: dict[str, Any]

    def normalizer(self, language: str | None = None, **options: Any) -> Normalizer:
        return Normalizer(language or self.language, **self.options | options)

    def score(self, normalizer: Normalizer, data: Path) -> float:
        figures = evaluate(normalizer, data / self.path, with_breakdown=False)
        return float(figures.get("err", figures["reduction"]))


DEV_SETS = [
    DevSet("French SMS", "fr", "measure/fr/sms.dev.tsv", {}),
    DevSet("French social", "fr", "measure/fr/social.dev.tsv", {}),
    DevSet("Dutch", "nl", "multilexnorm/nl/dev.norm", {"level": "standard", "case": "restore"}),
    DevSet("English", "en", "multilexnorm/en/dev.norm", {"level": "standard"}),
]
_CONVERSATION = {"fr": ["tatoeba", "fredsum"], "nl": ["tatoeba"], "en": ["tatoeba"]}
_SOURCES = {
    "the context scorer": "context",
    "tables": "table_cost",
    "stacked rules": "stacked_cost",
    "sound": "sound_cost",
    "remembered replacements": "memory_cost",
    "merges": "merge_cost",
}


def results(data: Path) -> Table:
    rows: Table = [["Set", "Options", "Reduction or ERR", "Harm", "WER", "CER", "Without `-l`"]]
    for each in DEV_SETS:
        figures = evaluate(each.normalizer(), data / each.path, with_breakdown=False)
        rows.append([
            each.name,
            " ".join(f"`--{name} {value}`" for name, value in each.options.items()),
            figures.get("err", figures["reduction"]),
            figures["harm"],
            *(f"{figures[f'{rate}_raw']} → {figures[rate]}" for rate in ("wer", "cer")),
            each.score(each.normalizer("auto"), data),
        ])  # fmt: skip
    return rows


def harm_to_clean_text(data: Path) -> Table:
    rows: Table = [["Text", "Words", "Changed", "With `--level careful`", "Lines touched"]]
    for language, name, lines in _clean_texts(data):
        usual, careful = (
            clean_figures(lines, Normalizer(language, level=level).normalize_many(lines))
            for level in ("spelling", "careful")
        )
        figures = usual["changed"], careful["changed"], usual["touched"]
        rows.append([f"{language}, {name}", f"{usual['words']:,}", *figures])
    return rows


def _clean_texts(data: Path) -> Iterator[tuple[str, str, list[str]]]:
    for language, names in _CONVERSATION.items():
        yield language, "news", list(read_lines(data / f"measure/{language}/clean.dev.txt"))
        for name in names:
            path = data / f"corpus/{language}/{name}.txt.xz"
            yield language, name, corpus.lines_in(corpus.FOR_MEASURING, path)


def baseline(data: Path) -> Table:
    sets = DEV_SETS[:3]
    rows: Table = [["`--engine phonetic`", *(each.name for each in sets), "French news changed"]]
    news = list(read_lines(data / "measure/fr/clean.dev.txt"))
    variants: list[dict[str, Any]] = [{}, {"phonetizer": "espeak"}, {"threshold": 0.25}]
    for options in variants:
        flags = " ".join(f"`--{name} {value}`" for name, value in options.items()) or "defaults"
        scores = (_score_and_harm(each, data, engine="phonetic", **options) for each in sets)
        changed = _changed(news, Normalizer("fr", engine="phonetic", **options))
        rows.append([flags, *scores, changed])
    return rows


def neural_engines(data: Path) -> Table:
    sets = DEV_SETS[:3]
    news = {code: list(read_lines(data / f"measure/{code}/clean.dev.txt")) for code in ("fr", "nl")}
    rows: Table = [["`--engine`", *(each.name for each in sets), "News changed, fr", "nl"]]
    for engine in ("lattice", "hybrid", "seq2seq"):
        scores = (_score_and_harm(each, data, engine=engine) for each in sets)
        changed = (_changed(lines, Normalizer(code, engine=engine)) for code, lines in news.items())
        rows.append([f"`{engine}`", *scores, *changed])
    return rows


def _score_and_harm(dev_set: DevSet, data: Path, **options: Any) -> str:
    figures = evaluate(dev_set.normalizer(**options), data / dev_set.path, with_breakdown=False)
    return f"{figures.get('err', figures['reduction'])}, harm {figures['harm']}"


def _changed(lines: list[str], normalizer: Normalizer) -> float:
    return clean_figures(lines, normalizer.normalize_many(lines))["changed"]


def causes_and_kinds(data: Path) -> tuple[Table, Table]:
    found = [evaluate(each.normalizer(), data / each.path)["errors"] for each in DEV_SETS]
    names = [each.name for each in DEV_SETS]
    causes = [
        [f"`{key}`", *(errors[key] for errors in found)] for key in found[0] if key != "by_kind"
    ]
    kinds = []
    for kind in KINDS:
        counts = [errors["by_kind"].get(kind) for errors in found]
        if any(counts):
            kinds.append([kind, *(" / ".join(map(str, c.values())) if c else "" for c in counts)])
    return [["Words", *names], *causes], [["Kind", *names], *kinds]


def ablations(data: Path) -> Table:
    rows: Table = [["Without", *(each.name for each in DEV_SETS)]]
    for name in _SOURCES:
        rows.append([name])
        for each in DEV_SETS:
            normalizer = each.normalizer()
            normalizer._open(each.language, replace(normalizer._options, without=(_SOURCES[name],)))
            rows[-1].append(each.score(normalizer, data))
    return rows
