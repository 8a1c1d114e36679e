"""Standard text with the few mistakes that people make when they write with ordinary care."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from random import Random

from fstnorm._alignment import Aligned, align
from fstnorm._grammar.common_rules import neighbouring_keys
from fstnorm._io.pairs import Correction, Pair
from fstnorm._pack import Pack
from fstnorm._pack.evidence import COMMON, Evidence
from fstnorm._pack.rewrites import Rewrite
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import Piece, Shape
from fstnorm._training.lexicon.vocabulary import read_vocabulary

# Of the words of a line, as in real reviews.
_WRONG_SHARES = (0.04, 0.08, 0.16)
_MODERN_SHARE = 0.12
_MODERN_WRONG_SHARE = 0.5
_CONFUSION_KINDS = ("ending", "homophone")


def without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


class Slips:
    def __init__(self, pack: Pack, rewrites: Iterable[Rewrite], rng: Random) -> None:
        self._language, self._evidence, self._rng = pack.language, pack.evidence, rng
        self._segmenter = Segmenter(pack.language, pack.evidence)
        self._confusions = [row for row in rewrites if row.kind in _CONFUSION_KINDS]
        self._beside = defaultdict(list)
        for key, other in neighbouring_keys(pack.language.keyboards):
            self._beside[key].append(other)
        # Words that people type far more often than the corpora have them.
        self._modern = defaultdict(list)
        for word, known in read_vocabulary(pack.evidence).items():
            is_usual = known.typed_frequency > max(25, known.standard_frequency + 6)
            if is_usual and known.flags & COMMON and len(word) > 4 and word.isalpha():
                self._modern[self._sort_of(word)].append(word)

    def _sort_of(self, word: str) -> tuple[int, bool]:
        """Words of one sort fit in the same places."""
        return self._known(word).word_class, word[0] in self._language.elide_before

    def _modernized(self, line: str) -> tuple[str, set[str]]:
        added = set()
        for start, piece in reversed(self._segmenter.segment(line)):
            is_plain = piece.standard and piece.shape == Shape.LOWER and len(piece.key) > 4
            if is_plain and self._rng.random() < _MODERN_SHARE:
                alike = self._modern[self._sort_of(piece.key)]
                added.add(word := self._rng.choice(alike or [piece.text]))
                line = line[:start] + word + line[start + len(piece.text) :]
        return line, added

    def typed(self, line: str) -> Aligned:
        share, raw, copied, corrections = self._rng.choice(_WRONG_SHARES), "", 0, []
        line, modern = self._modernized(line)
        for (start, piece), (_, following) in pairwise(self._segmenter.segment(line)):
            chance = _MODERN_WRONG_SHARE if piece.key in modern else share
            is_plain = (
                piece.editable and piece.standard and (piece.shape == Shape.LOWER or not start)
            )
            if (
                is_plain
                and self._rng.random() < chance
                and (wrong := self._wrong(piece, following.key))
            ):
                raw += line[copied:start]
                wrong = wrong if piece.shape == Shape.LOWER else wrong.capitalize()
                corrections.append(Correction(len(raw), len(raw) + len(wrong.rstrip()), piece.text))
                raw, copied = raw + wrong, start + len(piece.text)
        return align(Pair(raw + line[copied:], tuple(corrections)), self._segmenter)

    def _wrong(self, piece: Piece, following: str) -> str | None:
        key = piece.key
        for whole, hosts in self._language.elided_only_before.items():
            if key == whole[:-1] + "'" and following in hosts:
                return whole + " "
        if key in self._language.elisions:
            return key[:-1] + self._rng.choice((" ", "e "))
        if "'" in key:
            moved = re.sub(*self._rng.choice(((r"(.)'", r"'\1"), (r"'(.)", r"\1'"))), key)
            is_moved = self._rng.random() < 0.15 and moved == moved.strip("'")
            return moved if is_moved else key.replace("'", "")
        if (bare := without_accents(key)) != key and self._rng.random() < 0.4:
            return bare
        if self._language.compounds and self._rng.random() < 0.6 and (parted := self._parted(key)):
            return parted
        if self._rng.random() < 0.55:
            return self._confused(key)
        # A slip that gives another word can seldom be told from what was meant.
        slip = self._slipped(key) if len(key) > self._rng.choice((2, 3, 4, 4)) else key
        return None if self._known(slip).is_standard else slip

    def _known(self, word: str) -> Evidence:
        return Evidence.of(self._evidence, word)

    def _parted(self, key: str) -> str | None:
        cuts = [
            (min(first >> 4, last & 15), at)
            for at in range(3, len(key) - 2)
            if (last := self._known(key[at:]).compound_uses)
            if (
                first := self._known(key[:at]).compound_uses
                or self._known(key[:at].removesuffix("s")).compound_uses
            )
        ]
        uses, at = max(cuts, default=(0, 0))
        return f"{key[:at]} {key[at:]}" if uses > 2 else None

    def _confused(self, key: str) -> str | None:
        """Another standard word, from which a rule leads back. Commoner ones are likelier."""
        found = {
            key.removesuffix(row.standard) + row.letters: row.cost
            for row in self._confusions
            if (
                key == row.standard
                if row.place == "word"
                else len(key) > 3 and key.endswith(row.standard)
            )
        }
        weights = {
            word: 2 ** (known.typed_frequency / 7 - cost)
            for word, cost in found.items()
            if (known := self._known(word)).is_standard and known.typed_frequency > 20
        }
        return self._rng.choices(list(weights), list(weights.values()))[0] if weights else None

    def _slipped(self, key: str) -> str:
        # Spellers are unsure of double letters, and of the vowels in a long word.
        if (double := re.search(r"(.)\1", key)) and self._rng.random() < 0.3:
            return key[: double.start()] + key[double.start() + 1 :]
        at = self._rng.randrange(self._rng.random() < 0.8, len(key))
        if key[at] in self._language.vowels and len(key) > 6 and self._rng.random() < 0.25:
            return key[:at] + self._rng.choice(self._language.vowels) + key[at + 1 :]
        before, own, after = key[:at], key[at], key[at + 1 :]
        other = self._rng.choice(self._beside.get(own, own))
        slips = (
            after[:1] + own + after[1:],
            after,
            own + own + after,
            other + after,
            own + other + after,
        )
        return before + self._rng.choices(slips, (5, 7, 2, 4, 2))[0]
