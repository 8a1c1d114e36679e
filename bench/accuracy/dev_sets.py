"""The built-in packs on the dev files: results, harm, causes of error, and ablations."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from fstnorm import Normalizer
from fstnorm._evaluate import evaluate
from fstnorm._evaluate.measures import clean_figures
from fstnorm._io.lines import read_lines

from bench.pages import Table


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
    DevSet("French everyday", "fr", "measure/fr/everyday.dev.inline", {}),
    DevSet("Dutch everyday", "nl", "measure/nl/everyday.dev.inline", {}),
    DevSet("French SMS", "fr", "measure/fr/sms.dev.tsv", {}),
    DevSet("French social", "fr", "measure/fr/social.dev.tsv", {}),
    DevSet(
        "Dutch chat", "nl", "multilexnorm/nl/dev.norm", {"level": "standard", "case": "restore"}
    ),
    DevSet("English tweets", "en", "multilexnorm/en/dev.norm", {"level": "standard"}),
    DevSet("English everyday", "en", "measure/en/everyday.dev.inline", {}),
]
_SOURCES = {
    "the context scorer": "context",
    "tables": "table_cost",
    "stacked rules": "stacked_cost",
    "sound": "sound_cost",
    "remembered replacements": "memory_cost",
    "merges": "merge_cost",
}


def benchmarks(data: Path) -> Table:
    rows: Table = [["MultiLexNorm", "Options", "ERR", "With default options"]]
    for each in filter(lambda each: each.options, DEV_SETS):
        flags = " ".join(f"`--{name} {value}`" for name, value in each.options.items())
        rows.append(
            [
                each.name,
                flags,
                *(each.score(n, data) for n in (each.normalizer(), Normalizer(each.language))),
            ]
        )
    return rows


def baseline(data: Path) -> Table:
    sets = DEV_SETS[2:5]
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
    sets = DEV_SETS[:5]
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


def causes(data: Path) -> Table:
    found = [evaluate(each.normalizer(), data / each.path)["errors"] for each in DEV_SETS]
    rows = [
        [f"`{key}`", *(errors[key] for errors in found)] for key in found[0] if key != "by_kind"
    ]
    return [["Words", *(each.name for each in DEV_SETS)], *rows]


def ablations(data: Path) -> Table:
    rows: Table = [["Without", *(each.name for each in DEV_SETS)]]
    for name in _SOURCES:
        rows.append([name])
        for each in DEV_SETS:
            normalizer = each.normalizer()
            normalizer._open(each.language, replace(normalizer._options, without=(_SOURCES[name],)))
            rows[-1].append(each.score(normalizer, data))
    return rows
