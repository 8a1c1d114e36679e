"""How a pack's words sound: its dictionary, a phonetizer for the rest, and the homophone index."""

from functools import cached_property
from typing import TYPE_CHECKING

from fstnorm._core import HomophoneIndex, Metric, Table
from fstnorm._errors import FstnormError
from fstnorm._pack import Pack
from fstnorm._pack.files import FILES

if TYPE_CHECKING:
    from fstnorm._sound.espeak import Espeak
    from fstnorm._sound.g2p import G2P

PHONETIZERS = ("g2p", "espeak")


class Phonetics:
    def __init__(self, pack: Pack, phonetizer: str = "g2p") -> None:
        if not pack.has(FILES.PHONES):
            raise FstnormError(f"the pack {pack.folder} was built without pronunciations")
        self._pack = pack
        self._phonetizer_name = phonetizer
        self._inventory = pack.read_json(FILES.PHONES)
        self.metric = Metric(list(self._inventory["features"].items()), self._inventory["weights"])

    # The core has these two open already, and the default engine needs only `guess`.
    @cached_property
    def dictionary(self) -> Table:
        return self._pack.table(FILES.PRONUNCIATIONS)

    @cached_property
    def index(self) -> HomophoneIndex:
        return HomophoneIndex(self._pack.file(FILES.HOMOPHONES))

    @cached_property
    def _phonetizer(self) -> "G2P | Espeak | None":
        # Imported here because NumPy is slow to load, and most messages need no phonetizer.
        from fstnorm._sound.espeak import Espeak
        from fstnorm._sound.g2p import G2P

        if self._phonetizer_name == "g2p":
            return G2P(self._pack.file(FILES.G2P)) if self._pack.has(FILES.G2P) else None
        if not (espeak := self._inventory.get("espeak")):
            raise FstnormError(f"the pack {self._pack.folder} names no eSpeak voice")
        return Espeak(espeak["voice"], self._inventory["features"], espeak["respelled"])

    def guess(self, words: list[str]) -> list[str]:
        """The phonetizer's IPA for each word, which is empty where it has none."""
        return self._phonetizer.pronounce(words) if self._phonetizer else [""] * len(words)

    def pronounce(self, words: list[str]) -> list[list[str]]:
        """Each word's pronunciations in IPA. Only unlisted words are phonetized."""
        listed = [[ipa for ipa, _ in self.dictionary.completions(word + "\t")] for word in words]
        unlisted = [position for position, known in enumerate(listed) if not known]
        if unlisted:
            guesses = self.guess([words[position] for position in unlisted])
            for position, ipa in zip(unlisted, guesses, strict=True):
                listed[position] = [ipa] if ipa else []
        return listed

    def sounds_like(
        self, pronunciations: list[str], threshold: float, metric: Metric | None = None
    ) -> dict[str, tuple[float, str]]:
        """The words within `threshold` of any of the pronunciations, with distance and IPA."""
        nearest: dict[str, tuple[float, str]] = {}
        for ipa in pronunciations:
            for word, other, distance in self.index.search(metric or self.metric, ipa, threshold):
                if word not in nearest or distance < nearest[word][0]:
                    nearest[word] = (distance, other)
        return nearest
