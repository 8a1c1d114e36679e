"""Which of the ranker's columns each of its trees may read.

A tree that reads no setting is scored once for a word, or when the pack is built. The others are
scored in each setting, so they are few, and a shortlist stores only the columns that they read.
"""

from fstnorm._core import RANKER_COLUMNS, SETTING_COLUMNS
from fstnorm._training.ranker.boosting import View

_BESIDE_SETTING = (
    "word_common",
    "word_name",
    "word_typed_frequency",
    "word_standard_frequency",
    "word_capitalized",
    "word_foreign_excess",
    "word_length",
    "word_parts",
    "word_digits",
    "word_best_memory_cost",
    "is_kept",
    "candidate_parts",
    "accent_gain",
    "apostrophe_gain",
    "length_gain",
    "bare_distance",
    "same_first_letter",
    "table_cost",
    "memory_cost",
    "sound_cost",
)
VIEWS = (
    View(tuple(name for name in RANKER_COLUMNS if name not in SETTING_COLUMNS), turns=3),
    View((*_BESIDE_SETTING, *SETTING_COLUMNS), turns=1),
)
