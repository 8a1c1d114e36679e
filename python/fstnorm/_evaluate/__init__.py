"""Measures a normalizer against a gold file, or against text that it should leave alone."""

from pathlib import Path
from typing import Any

from fstnorm._errors import FstnormError
from fstnorm._evaluate.breakdown import breakdown
from fstnorm._evaluate.measures import clean_figures, message_figures, token_figures
from fstnorm._evaluate.operations import operation_figures
from fstnorm._evaluate.words import language_of, nearest
from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import read_gold_tokens, read_pairs
from fstnorm._io.tokenized import Tokenized
from fstnorm._normalizer import Normalizer


def evaluate(normalizer: Normalizer, path: Path, with_breakdown: bool = True) -> dict[str, Any]:
    pairs = read_pairs(path)
    raws = [pair.raw for pair in pairs]
    language = language_of([pair.gold for pair in pairs])
    raw_golds = [nearest(pair, pair.raw, language).gold for pair in pairs]
    written = normalizer.normalize_many(raws)
    pairs = [nearest(pair, text, language) for pair, text in zip(pairs, written, strict=True)]
    versions = raws, [pair.gold for pair in pairs], written
    figures: dict[str, Any] = message_figures(*versions, raw_golds)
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
    figures |= operation_figures(*versions)
    return {**figures, "errors": breakdown(normalizer, pairs)} if with_breakdown else figures


def evaluate_clean(normalizer: Normalizer, path: Path) -> dict[str, Any]:
    if not (lines := list(read_lines(path))):
        raise FstnormError(f"{path} has no text")
    return clean_figures(lines, normalizer.normalize_many(lines))
