"""What a pack knows about a spelling. `rust/core/src/pack/evidence.rs` has the layout."""

from typing import NamedTuple

from fstnorm._core import Table, pack_evidence, unpack_evidence

COMMON = 1
NAME = 2
INFORMAL = 4
REGIONAL = 8
OWN = 16


class Evidence(NamedTuple):
    """Frequencies are in tenths of a Zipf unit: 30 is once in a million words."""

    flags: int = 0
    typed_frequency: int = 0
    standard_frequency: int = 0
    foreign_frequency: int = 0
    # 0 if unknown, else 1 to 11 for a capital in none to all of its uses in mid-sentence.
    capitalized: int = 0
    word_class: int = 0
    compound_uses: int = 0

    @classmethod
    def of(cls, table: Table, word: str) -> "Evidence":
        return cls.unpack(table.get(word) or 0)

    @classmethod
    def unpack(cls, value: int) -> "Evidence":
        return cls._make(unpack_evidence(value))

    def pack(self) -> int:
        return pack_evidence(self)

    @property
    def is_standard(self) -> bool:
        """Whether it is right in lower case."""
        return bool(self.flags & (COMMON | INFORMAL))

    @property
    def is_foreign(self) -> bool:
        """Whether it is common in the other language, and ten times as common there as here."""
        return self.foreign_frequency >= max(35, self.typed_frequency + 10)
