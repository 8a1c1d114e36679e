"""What may not be written in place of a word, whichever source proposes it."""

from itertools import pairwise

from fstnorm._lines import read_lines
from fstnorm._pack import Pack


class Vetter:
    def __init__(self, pack: Pack) -> None:
        self._language = pack.language
        self._blocked = frozenset(read_lines(pack.file("blocked.txt")))

    def may_write(self, key: str, text: str) -> bool:
        if key in self._language.elisions and not text.endswith("'"):
            return False
        if text.isalpha():
            return text not in self._blocked
        if text.replace("-", " ") == key.replace("-", " ") or text != " ".join(text.split()):
            return False
        words = self._language.split(text)
        # Two rules may each supply the same word: `nonnon` has it twice, `jchais` only once.
        if any(word == after and key.count(word[0]) < 2 for word, after in pairwise(words)):
            return False
        return bool(text) and self._blocked.isdisjoint(words)
