"""Sorts what became of each word by cause, which shows where the next gain is to be had."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from fstnorm._alignment import align
from fstnorm._edit import apply_edits, shifted
from fstnorm._engines import OWN_WEIGHTS
from fstnorm._evaluate.measures import percent
from fstnorm._evaluate.words import compared_words, language_of
from fstnorm._io.pairs import Pair
from fstnorm._kinds import KINDS, kind_names
from fstnorm._normalizer import Normalizer

MENDED = "mended"
NO_CANDIDATE = "no_candidate"
OUTRANKED = "outranked"
BROKEN = "right_word_broken"


class Verdict(NamedTuple):
    outcome: str
    typed: str
    gold: str
    written: str
    # None if no edit was made.
    confidence: float | None
    # The kinds of the right candidate, if one was proposed.
    kinds: frozenset[str] = frozenset()
    in_lattice: bool = False


def verdicts(normalizer: Normalizer, pair: Pair, language: str | None) -> Iterator[Verdict]:
    """One for each word that needed an edit or got one. Case is not considered."""

    def words(text: str) -> list[str]:
        # The added letter keeps an elided word's apostrophe in the comparison.
        return compared_words(text + " x", language)

    engine = normalizer._engine_for(pair.raw)
    if not engine:
        return
    aligned = align(pair, engine.segmenter)
    tokens = engine.segmenter.segment(pair.raw)
    columns = {start: column for (start, _), column in engine.native.lattice(pair.raw, engine)}
    edits = {edit.start: edit for edit in engine.edits([pair.raw])[0]}
    for position, (token, gold) in enumerate(zip(tokens, aligned.golds, strict=True)):
        if not gold:
            continue
        span = aligned.span(position)
        typed = pair.raw[token.start : tokens[position + span - 1].end]
        # Two words that the gold joins by a hyphen are also right if each is mended by itself.
        made = [edits[t.start] for t in tokens[position : position + span] if t.start in edits]
        written = apply_edits(typed, [shifted(edit, -token.start) for edit in made])
        confidence = min((edit.confidence for edit in made), default=None)
        wanted = words(gold)
        is_right = words(written) == wanted
        if words(typed) == wanted:
            if not is_right:
                yield Verdict(BROKEN, typed, gold, written, confidence)
            continue
        proposed = [choice[:2] for choice, _ in columns[token.start]]
        in_lattice = is_right or any(words(text) == wanted for text, _ in proposed)
        if engine.options.engine not in OWN_WEIGHTS and token.piece.editable:
            proposed += engine.candidates(token.piece.key).items()
        kinds = next((k for text, k in proposed if words(text) == wanted), 0)
        outcome = MENDED if is_right else OUTRANKED if kinds else NO_CANDIDATE
        yield Verdict(outcome, typed, gold, written, confidence, kind_names(kinds), in_lattice)


def breakdown(normalizer: Normalizer, pairs: list[Pair]) -> dict[str, Any]:
    language = language_of([pair.gold for pair in pairs])
    found = [verdict for pair in pairs for verdict in verdicts(normalizer, pair, language)]
    outcomes = Counter(verdict.outcome for verdict in found)
    needed = len(found) - outcomes[BROKEN]
    by_kind = {}
    for kind in KINDS:
        if own := [verdict for verdict in found if kind in verdict.kinds]:
            by_kind[kind] = {
                "proposed": len(own),
                "in_lattice": sum(verdict.in_lattice for verdict in own),
                MENDED: sum(verdict.outcome == MENDED for verdict in own),
            }
    return {
        "needed_an_edit": needed,
        **{outcome: outcomes[outcome] for outcome in (MENDED, NO_CANDIDATE, OUTRANKED, BROKEN)},
        "recall_proposed": percent(needed - outcomes[NO_CANDIDATE], needed),
        "recall_in_lattice": percent(sum(verdict.in_lattice for verdict in found), needed),
        "by_kind": by_kind,
    }
