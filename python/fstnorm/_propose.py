"""Stage 2: opens a pack's sources of candidates, for `rust/core/src/propose` to consult."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from fstnorm._core import Grammar, HomophoneIndex, Metric, Models, Proposer, Table, Vetter
from fstnorm._io.lines import read_lines
from fstnorm._pack import LEXICON_UNITS_PER_NAT, Pack
from fstnorm._sound.phonetics import Phonetics

# The first two mark their own kinds. Any other rule is named after its one kind.
STACKED_RULE = "stacked"
OPEN_RULE = "open"
SLIP_RULE = "typo"
# Spellers hardly tell a language's alike phones apart; any other difference counts in full.
_DISTANCE_SCALE = 4.0
_SLIGHT = 0.25

# A FAR, and the name of one of its rules.
Rule = tuple[Grammar, str]
_Sounds = tuple[Table, HomophoneIndex, Metric, Callable[[list[str]], list[str]]]


class Limits(NamedTuple):
    """See `Limits` in `rust/core/src/walk/mod.rs`."""

    rewrites: int
    grammar_cost: float
    beam: float
    steps: int
    lexicon_weight: float = 0.7 / LEXICON_UNITS_PER_NAT


class Sources(NamedTuple):
    lexicon: Table
    rules: list[Rule]
    replacements: Table
    merges: Table
    sounds: _Sounds | None
    vetter: Vetter
    spelling_model: Path
    pairs_replace_dialect: bool
    open_vocabulary: bool
    ignored: list[str]


def open_proposer(
    pack: Pack, models: Models, without: Collection[str] = (), own_rules: Sequence[Rule] = ()
) -> Proposer:
    """`without` names columns to leave empty, for measuring what each source is worth."""
    grammars = [Grammar(pack.file(name)) for name in pack.manifest["grammars"]]
    sources = Sources(
        pack.lexicon,
        [*((grammar, name) for grammar in grammars for name in grammar.rule_names), *own_rules],
        Table(pack.file("replacements.fst")),
        Table(pack.file("merges.fst")),
        _sounds(pack) if pack.has("phones.json") else None,
        open_vetter(pack),
        pack.file(pack.manifest["spelling_model"]),
        pack.manifest["pairs_replace_dialect"],
        pack.manifest["open_vocabulary"],
        list(without),
    )
    return Proposer(sources, models)


def open_vetter(pack: Pack) -> Vetter:
    return Vetter(pack.language.native, list(read_lines(pack.file("blocked.txt"))))


def _sounds(pack: Pack) -> _Sounds:
    phonetics, language = Phonetics(pack), pack.language
    metric = phonetics.metric.relaxed(
        _DISTANCE_SCALE, language.alike_phones, language.optional_phones, _SLIGHT
    )
    return phonetics.dictionary, phonetics.index, metric, phonetics.guess
