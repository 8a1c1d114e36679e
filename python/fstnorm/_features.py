"""The row of numbers by which the ranker knows a word and one of its candidates."""

from typing import NamedTuple

import numpy as np

from fstnorm import _core
from fstnorm._forest import Rows
from fstnorm._kinds import KINDS
from fstnorm._pack import Pack
from fstnorm._propose import NOT_PROPOSED, Candidate
from fstnorm._propose.source import COLUMNS as SOURCE_COLUMNS
from fstnorm._propose.source import MEMORY, SOUND
from fstnorm._segment.settings import Setting

_OWN_COLUMNS = (
    "is_kept",
    "cost_alone",
    "cost_alone_gain",
    "promise",
    "promise_behind_best",
    "best_promise",
    "candidate_count",
    "word_memory_cost",
    "word_best_memory_cost",
    "word_oddness",
    "oddness_gain",
)
COLUMNS = (
    *_core.FEATURE_NAMES,
    *SOURCE_COLUMNS,
    *(f"is_{kind}" for kind in KINDS),
    *_OWN_COLUMNS,
    *Setting._fields,
)
COST_ALONE = COLUMNS.index("cost_alone")
_COST_OF_A_HOMOPHONE = 6.0


class Described(NamedTuple):
    """A word's candidates, and a row for each that lacks only the setting's columns."""

    texts: tuple[str, ...]
    kinds: tuple[int, ...]
    rows: Rows


def spaced_letters(text: str) -> str:
    """A text as the model of spelling reads it."""
    return " ".join(text.replace(" ", "_"))


class Describer:
    def __init__(self, pack: Pack, models: _core.Models) -> None:
        self._evidence = pack.evidence
        self._models = models
        self._spelling = _core.SpellingModel(pack.file(pack.manifest["spelling_model"]))
        self._writes_unlisted_words: bool = pack.manifest["open_vocabulary"]

    def describe(self, candidates: list[list[Candidate]]) -> list[Described]:
        """`candidates` has a list for each word, which starts with the word itself."""
        texts = [tuple(candidate.text for candidate in each) for each in candidates]
        flat = [candidate for each in candidates for candidate in each]
        flat_texts = [candidate.text for candidate in flat]
        sizes = np.array([len(each) for each in candidates])
        starts = sizes.cumsum() - sizes
        word_of = np.repeat(np.arange(len(sizes)), sizes)
        kept = starts[word_of]
        is_kept = kept == np.arange(len(flat))

        costs = np.array([candidate.source_costs for candidate in flat], np.float32)
        kinds = np.array([candidate.kinds for candidate in flat])
        alone = np.array(self._models.costs_alone(flat_texts))
        # A first guess at each candidate's worth, so that the trees can see how its rivals stand.
        channel = costs + _COST_OF_A_HOMOPHONE * (np.arange(costs.shape[1]) == SOUND)
        promise = np.where(is_kept, 2 * NOT_PROPOSED, channel.min(1) + alone)
        best_promise = np.minimum.reduceat(promise, starts)[word_of]
        changed_memory = np.where(is_kept, NOT_PROPOSED, costs[:, MEMORY])
        word_oddness = np.array(self._spelling.oddness([each[0] for each in texts]))[word_of]
        oddness = word_oddness
        if self._writes_unlisted_words:
            oddness = np.array(self._spelling.oddness(flat_texts))

        own = (
            is_kept,
            alone,
            alone - alone[kept],
            promise,
            promise - best_promise,
            best_promise,
            sizes[word_of],
            costs[kept, MEMORY],
            np.minimum.reduceat(changed_memory, starts)[word_of],
            word_oddness,
            oddness - word_oddness,
        )
        spelling = _core.describe(self._evidence, [(each[0], each) for each in texts])
        kind_flags = kinds[:, None] >> np.arange(len(KINDS)) & 1
        rows = np.column_stack([spelling, costs, kind_flags, *own]).astype(np.float32)
        return [
            Described(each_text, tuple(c.kinds for c in each), rows[start : start + len(each)])
            for each_text, each, start in zip(texts, candidates, starts.tolist(), strict=True)
        ]


def with_settings(described: list[Described], settings: list[Setting]) -> Rows:
    """The whole rows of each word in its setting, end to end."""
    sizes = [len(each.texts) for each in described]
    rows = np.empty((sum(sizes), len(COLUMNS)), np.float32)
    width = len(Setting._fields)
    if described:
        np.concatenate([each.rows for each in described], out=rows[:, :-width])
        rows[:, -width:] = np.repeat(np.array(settings, np.float32), sizes, axis=0)
    return rows
