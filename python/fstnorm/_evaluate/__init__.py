"""Measures a normalizer against a gold file, or against text that it should leave alone."""

from pathlib import Path
from typing import Any

from fstnorm._errors import FstnormError
from fstnorm._evaluate.breakdown import breakdown
from fstnorm._evaluate.measures import clean_figures, message_figures, token_figures
from fstnorm._evaluate.operations import operation_figures
from fstnorm._evaluate.words import language_of, nearest
from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import Pair, read_gold_tokens, read_pairs
from fstnorm._io.tokenized import Tokenized
from fstnorm._normalizer import Normalizer


def figures_of(pairs: list[Pair], outputs: list[str]) -> dict[str, Any]:
    language = language_of([pair.gold for pair in pairs])
    raws, raw_golds = [p.raw for p in pairs], [nearest(p, p.raw, language).gold for p in pairs]
    golds = [nearest(pair, text, language).gold for pair, text in zip(pairs, outputs, strict=True)]
    return message_figures(raws, golds, outputs, raw_golds)


def evaluate(normalizer: Normalizer, path: Path, with_breakdown: bool = True) -> dict[str, Any]:
    pairs = read_pairs(path)
    raws, language = [pair.raw for pair in pairs], language_of([pair.gold for pair in pairs])
    written = normalizer.normalize_many(raws)
    figures = figures_of(pairs, written)
    pairs = [nearest(pair, text, language) for pair, text in zip(pairs, written, strict=True)]
    if path.suffix.lower() == ".norm":
        messages = list(read_gold_tokens(path))
        outputs = [
            cell
            for rows, raw in zip(messages, raws, strict=True)
            for cell in Tokenized([row.raw for row in rows]).normalized(normalizer.edits(raw))
        ]
        rows = [row for message in messages for row in message]
        figures |= token_figures(
            [row.raw for row in rows], [row.gold or "" for row in rows], outputs
        )
    figures |= operation_figures(raws, [pair.gold for pair in pairs], written)
    return {**figures, "errors": breakdown(normalizer, pairs)} if with_breakdown else figures


def evaluate_clean(normalizer: Normalizer, path: Path) -> dict[str, Any]:
    if not (lines := list(read_lines(path))):
        raise FstnormError(f"{path} has no text")
    return clean_figures(lines, normalizer.normalize_many(lines))
