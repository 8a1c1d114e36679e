"""Refuses what a neural model invents, and names the kinds of the rest."""

from itertools import groupby

from rapidfuzz.distance import LCSseq, Levenshtein

from fstnorm._engines.engine import Engine
from fstnorm._kinds import BIT, kind_by_spelling
from fstnorm._pack.evidence import REGIONAL, Evidence
from fstnorm._segment.tokens import Token


class Guard:
    def __init__(self, engine: Engine) -> None:
        pack = engine.pack
        self._language = pack.language
        self._lexicon = pack.lexicon
        self._evidence = pack.evidence
        self._may_write = engine.native.may_write
        self._pairs_replace_dialect: bool = pack.manifest["pairs_replace_dialect"]

    def admits(self, tokens: list[Token], position: int, text: str) -> bool:
        key = tokens[position].piece.key
        before, after = tokens[position - 1].piece.key, tokens[position + 1].piece.key
        if not (words := self._language.split(text)) or text.strip("-") != text:
            return False
        if len(words) > 1 and (words[0] == before or words[-1] == after):
            return False
        if text.endswith("'") and not self._language.starts_elided(words[-1] + after):
            return False
        if "-" in text and any("-" in part and part not in self._lexicon for part in text.split()):
            return False
        listed = all(word in self._lexicon or (word.isdigit() and word in key) for word in words)
        return listed and self._may_write(key, text)

    def kinds(self, key: str, text: str) -> int:
        """The model gives no reasons, so these are told from the two spellings."""
        if text.replace(" ", "") == key:
            return BIT["split"]
        if len(text) < len(key) and _without_repeats(key) == _without_repeats(text):
            return BIT["flooding"]
        kind = kind_by_spelling(key, text)
        known = Evidence.of(self._evidence, key)
        if known.flags & REGIONAL:
            return BIT[kind] | BIT["dialect"]
        if not known.is_standard or kind != "learned":
            return BIT[kind]
        if LCSseq.similarity(key, text) == len(text) or _differ_at_the_end(key, text):
            return BIT["ending"]
        return BIT[kind] | BIT["dialect"] * self._pairs_replace_dialect


def _without_repeats(text: str) -> str:
    return "".join(letter for letter, _ in groupby(text))


def _differ_at_the_end(key: str, text: str) -> bool:
    return len(key) > 3 and key[:-2] == text[: len(key) - 2] and Levenshtein.distance(key, text) < 4
