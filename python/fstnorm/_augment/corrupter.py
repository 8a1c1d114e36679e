"""Makes a training pair out of a standard line, by typing it as a careless writer might.

je suis déjà à la maison  →  jsuis deja a la maizon
"""

import unicodedata
from bisect import bisect
from collections.abc import Iterable, Mapping
from random import Random
from typing import NamedTuple

from fstnorm._augment.misspellings import Forms, Misspellings
from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import Correction, Pair
from fstnorm._pack import Pack
from fstnorm._pack.files import FILES
from fstnorm._pack.language import word_key
from fstnorm._pack.rewrites import Rewrite, read_rewrites
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import Shape, Token

# Each line gets one of these writers. 1 is as careless as the writers of the training pairs.
_CARELESSNESS = (0.05, 0.2, 0.5, 1.0, 2.0, 4.0)
_LONGEST_PHRASE_TOKENS = 4
_SHORTEST_REWRITTEN_AGAIN = 4
_FLOODING_ODDS = 0.006
_SLIP_ODDS_FOR_EACH_LETTER = 0.0015
_GLUE_ODDS = 0.003
# A writer who leaves out accents or apostrophes does so nearly every time.
_HABIT_ODDS = 0.4
_HABIT_STRENGTH = 0.85


class _Writer(NamedTuple):
    rng: Random
    carelessness: float
    drops_accents: bool
    # What this writer types for the apostrophe of an elided word.
    apostrophe: str

    def errs(self, odds: float) -> bool:
        return self.rng.random() * (1 + odds * self.carelessness) > 1

    def pick(self, forms: Forms | None) -> str | None:
        """One of `forms`, or None for the right one."""
        if not (forms and forms.texts and self.errs(forms.totals[-1])):
            return None
        return forms.texts[bisect(forms.totals, self.rng.random() * forms.totals[-1])]


class Corrupter:
    def __init__(
        self,
        pack: Pack,
        rewrites: Iterable[Rewrite],
        remembered: Mapping[tuple[str, str], int],
        noise: float = 1.0,
    ) -> None:
        self._language = pack.language
        self._segmenter = Segmenter(pack.language, pack.evidence)
        self._forms = Misspellings(pack, rewrites, remembered)
        self._blocked = frozenset(read_lines(pack.file(FILES.BLOCKED)))
        self._noise = noise
        letters = pack.language.letters
        self._bare = {ord(c): unicodedata.normalize("NFD", c)[0] for c in letters}
        self._keys = sorted(set(self._bare.values()))

    @classmethod
    def of_pack(cls, pack: Pack, noise: float = 1.0, dialect: bool = False) -> "Corrupter":
        """With all that the pack knows: its written rules, and what it learned from pairs."""
        rewrites = [each for each in rewrites_of(pack) if each.kind != "dialect" or dialect]
        counts = pack.table(FILES.REPLACEMENTS).completions("")
        return cls(pack, rewrites, {key.partition("\t")[::2]: n for key, n in counts}, noise)

    def corrupt(self, line: str, rng: Random) -> Pair:
        """A pair whose gold is `line`. What the normalizer protects is left as it is."""
        writer = _Writer(rng, self._noise * rng.choice(_CARELESSNESS), False, "'")
        apostrophe = rng.choice(("", "", " ")) if writer.errs(_HABIT_ODDS) else "'"
        writer = writer._replace(drops_accents=writer.errs(_HABIT_ODDS), apostrophe=apostrophe)
        tokens = self._segmenter.segment(line)
        raw, corrections, copied, position = "", [], 0, 0
        while position < len(tokens):
            if not (run := _run_at(line, tokens, position)):
                position += 1
                continue
            typed, span = self._typed(line, run, writer)
            start, end = run[0].start, run[span - 1].end
            if typed != word_key(line[start:end]) and typed not in self._blocked:
                typed = typed if run[0].piece.shape == Shape.LOWER else typed.capitalize()
                raw += line[copied:start]
                corrections.append(Correction(len(raw), len(raw) + len(typed), line[start:end]))
                raw, copied = raw + typed, end
            position += span
        return Pair(raw + line[copied:], tuple(corrections))

    def _typed(self, line: str, run: list[Token], writer: _Writer) -> tuple[str, int]:
        """How the first few words of `run` are typed, and how many they are."""
        forms, first = self._forms, run[0].piece.key
        for span in range(len(run), 1, -1):
            phrase = word_key(line[run[0].start : run[span - 1].end])
            if typed := writer.pick(forms.of_phrase.get(phrase)):
                return self._embellished(typed, writer), span
        elided = first in self._language.elisions
        if len(run) > 1:
            second = run[1].piece.key
            if elided and writer.rng.random() < _HABIT_STRENGTH and writer.apostrophe != "'":
                return first[:-1] + writer.apostrophe + self._word(second, writer), 2
            if clitic := writer.pick(forms.proclitics.get(first)):
                return clitic + self._word(second, writer), 2
            if clitic := writer.pick(forms.enclitics.get(second)):
                return self._word(first, writer) + clitic, 2
            if writer.errs(_GLUE_ODDS) and not elided:
                return self._word(first, writer) + self._word(second, writer), 2
        return first if elided else self._word(first, writer), 1

    def _word(self, key: str, writer: _Writer) -> str:
        typed = writer.pick(self._forms.of_word[key]) or key
        while typed != key and len(typed) >= _SHORTEST_REWRITTEN_AGAIN:
            if not (again := writer.pick(self._forms.by_rule[typed])) or writer.rng.random() < 0.5:
                break
            typed = again
        return self._embellished(typed, writer)

    def _embellished(self, typed: str, writer: _Writer) -> str:
        """The faults that need no table."""
        rng = writer.rng
        if writer.drops_accents and rng.random() < _HABIT_STRENGTH:
            typed = typed.translate(self._bare)
        if writer.errs(_FLOODING_ODDS) and typed.isalpha():
            for at in sorted({len(typed) - 1, rng.randrange(len(typed))}, reverse=True):
                typed = typed[:at] + typed[at] * rng.choice((1, 2, 2, 3, 4, 6)) + typed[at + 1 :]
        if len(typed) > 3 and writer.errs(_SLIP_ODDS_FOR_EACH_LETTER * len(typed)):
            at = rng.randrange(1, len(typed) - 1)
            a, b, key = typed[at], typed[at + 1], rng.choice(self._keys)
            slip = rng.choice((b, b, b + a, a + a + b, key + b, key + a + b))
            typed = typed[:at] + slip + typed[at + 2 :]
        return typed


def rewrites_of(pack: Pack) -> list[Rewrite]:
    """Without the learned whole words: the remembered replacements have those, with counts."""
    rewrites = []
    for name in sorted(pack.manifest["files"]):
        if name.startswith(("written", "learned")):
            rows = read_rewrites(pack.file(name), "learned")
            rewrites += [r for r in rows if r.place != "word" or name.startswith("written")]
    return rewrites


def _run_at(line: str, tokens: list[Token], position: int) -> list[Token]:
    """The standard words from `position` on that only a space or an elision parts."""
    run: list[Token] = []
    for token in tokens[position : position + _LONGEST_PHRASE_TOKENS]:
        piece = token.piece
        if not (piece.editable and piece.standard and piece.shape <= Shape.CAPITALIZED):
            break
        if run and (line[run[-1].end : token.start] not in ("", " ") or piece.shape != Shape.LOWER):
            break
        run.append(token)
    return run
