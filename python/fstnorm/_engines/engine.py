"""The way of a line through the five stages, for one language."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from fstnorm._confidence import confidence
from fstnorm._core import Grammar, Policy
from fstnorm._edit import Edit
from fstnorm._engines import chooser_for
from fstnorm._engines.chooser import Line
from fstnorm._engines.lattice import LatticeChooser
from fstnorm._kinds import BIT, kind_names
from fstnorm._lattice.language_model import LanguageModel, native_models
from fstnorm._lattice.search import UNBOUNDED, Beams, Choice, Composition
from fstnorm._options import Options
from fstnorm._overlay import Overlay
from fstnorm._pack import Pack
from fstnorm._segment import Segmenter
from fstnorm._sound.phonetics import Phonetics
from fstnorm._user_grammar import DirectRules, lexical_rules
from fstnorm._writing import Writer, in_shape

if TYPE_CHECKING:
    from fstnorm._case import CaseRestorer

_USER = BIT["user"]


class Change(NamedTuple):
    position: int
    choice: Choice
    posterior: float


class Engine:
    def __init__(self, pack: Pack, options: Options, grammars: Sequence[Grammar] = ()) -> None:
        self.pack = pack
        self.options = options
        self._barred_kinds = options.barred_kinds
        self.segmenter = Segmenter(pack.language, pack.evidence)
        self.models = native_models(pack)
        self.chooser = chooser_for(
            pack, self.models, self.segmenter, options, lexical_rules(grammars)
        )
        self._overlay = Overlay(options, self.segmenter)
        self._has_lists = bool(options.keep or options.replace)
        weight = self.chooser.weights.words
        self._direct_rules = DirectRules(grammars, pack, self.models, weight) if grammars else None
        restores_case = options.case == "restore" and "case" not in options.skip
        self._case_restorer = None
        if restores_case:
            from fstnorm._case import CaseRestorer  # It needs NumPy, which is slow to load.

            self._case_restorer = CaseRestorer(pack)

        # The core does all five stages by itself for the commonest options.
        is_plain = options.engine == "lattice" and not restores_case and not grammars
        chooser = self.chooser
        self.native = chooser.native if is_plain and isinstance(chooser, LatticeChooser) else None
        self._policy = Policy(
            self._barred_kinds,
            options.level == "careful",
            options.min_confidence,
            chooser.calibration,
            self._overlay.opening_keys,
        )

    @cached_property
    def phonetics(self) -> Phonetics | None:
        return (
            Phonetics(self.pack, self.options.phonetizer) if self.pack.has("phones.json") else None
        )

    @cached_property
    def _language_model(self) -> LanguageModel:
        return LanguageModel(self.pack)

    def edits(self, texts: list[str]) -> list[list[Edit]]:
        if not self.native:
            return self.edits_by_stages(texts)
        found = self.native.edits(texts, self._policy)
        # It leaves the lines that have one of the user's words.
        left = [text for text, edits in zip(texts, found, strict=True) if edits is None]
        others = iter(self.edits_by_stages(left) if left else ())
        return [
            next(others)
            if edits is None
            else [
                Edit(a, b, text[a:b], new, kind_names(kinds), sure)
                for a, b, new, kinds, sure in edits
            ]
            for text, edits in zip(texts, found, strict=True)
        ]

    def edits_by_stages(self, texts: list[str]) -> list[list[Edit]]:
        lines = self.prepare(texts)
        return list(map(self._edit, lines, self.search(lines)))

    def prepare(self, texts: list[str]) -> list[Line]:
        """Segment, then propose and weigh for the whole batch at once."""
        tokenized = list(map(self.segmenter.segment, texts))
        lines = self.chooser.choose(texts, tokenized)
        if self._has_lists:
            for line in lines:
                self._overlay.lay_over(line)
        if self._direct_rules:
            for line in lines:
                self._direct_rules.add_to(line)
        return lines

    def search(self, lines: list[Line]) -> list[list[Change]]:
        """What each line's best path changes."""
        found = self.models.changes([line.columns for line in lines], self.chooser.weights)
        return [
            [Change(at, line.columns[at][number], posterior) for at, number, posterior in changes]
            for line, changes in zip(lines, found, strict=True)
        ]

    def compose(self, line: Line, beams: Beams = UNBOUNDED) -> Composition:
        """The same search in Python. Without beams it has every path."""
        return Composition(line.columns, self._language_model, self.chooser.weights, beams)

    def permits(self, line: Line, position: int, choice: Choice) -> bool:
        """Whether the options let `choice` be written.

        One that they bar stays in the lattice and leaves the word as it is. Taking it out would
        hand its place to a worse reading, and mislead the language model about the neighbours.
        """
        if not choice.kinds or choice.kinds & self._barred_kinds:
            return False
        if self.options.level != "careful" or choice.kinds == _USER:
            return True
        pieces = [piece for _, piece in line.tokens[position : position + choice.span]]
        lone = any(len(piece.key) == 1 for piece in pieces)
        return not lone and not all(piece.standard for piece in pieces)

    def write(self, writer: Writer, position: int, choice: Choice) -> tuple[int, int, str]:
        """The start, end and replacement of a choice."""
        if choice.kinds == _USER:
            return writer.write_listed(position, choice.span, self._overlay.entry)
        return writer.write(position, choice.span, choice.text)

    def _edit(self, line: Line, changes: list[Change]) -> list[Edit]:
        edits: dict[int, Edit] = {}
        keys: dict[int, str] = {}
        writer = Writer(line.text, line.tokens, self.pack.language)
        for position, choice, posterior in changes:
            standard = line.tokens[position].piece.standard
            sureness = confidence(self.chooser.calibration, posterior, standard, choice.cost)
            sureness = 1.0 if choice.kinds == _USER else sureness
            if self.permits(line, position, choice) and sureness >= self.options.min_confidence:
                start, end, replacement = self.write(writer, position, choice)
                if replacement != (source := line.text[start:end]):
                    kinds = kind_names(choice.kinds)
                    edits[position] = Edit(start, end, source, replacement, kinds, sureness)
                    keys[position] = choice.text
        if self._case_restorer:
            self._restore_case(self._case_restorer, line, edits, keys)
        return [edits[position] for position in sorted(edits)]

    def _restore_case(
        self, restorer: "CaseRestorer", line: Line, edits: dict[int, Edit], keys: dict[int, str]
    ) -> None:
        for position, (shape, probability) in restorer.shapes(line.tokens, keys).items():
            token = line.tokens[position]
            merged = position - 1 in edits and edits[position - 1].end > token.start
            if merged or token.piece.claimed:
                continue
            text = token.piece.text
            edit = edits.get(position) or Edit(token.start, token.end, text, text, frozenset(), 1.0)
            replacement = in_shape(edit.replacement, shape, self.pack.language)
            sureness = edit.confidence * probability
            if (
                replacement not in (edit.replacement, edit.source)
                and sureness >= self.options.min_confidence
            ):
                kinds = edit.kinds | {"case"}
                edits[position] = Edit(
                    edit.start, edit.end, edit.source, replacement, kinds, sureness
                )
