"""Runs a pack's grapheme-to-phoneme model in ONNX Runtime."""

import json
from collections import defaultdict
from itertools import groupby
from pathlib import Path

import numpy as np

from fstnorm._onnx import open_session

_BATCH_WORDS = 32


class G2P:
    def __init__(self, path: Path) -> None:
        self._session = open_session(path, is_seldom_run=True)
        about = json.loads(self._session.get_modelmeta().custom_metadata_map["fstnorm"])
        self._letters = {letter: number for number, letter in enumerate(about["letters"], 1)}
        self._phones: list[str] = ["", *about["phones"]]
        self._max_letters: int = about["max_letters"]

    def pronounce(self, words: list[str]) -> list[str]:
        """IPA for each word; empty for a word that is too long or has an unknown letter."""
        by_length = defaultdict(list)
        for word in dict.fromkeys(words):
            if 0 < len(word) <= self._max_letters and all(c in self._letters for c in word):
                by_length[len(word)].append(word)
        found = {}
        for group in by_length.values():
            for start in range(0, len(group), _BATCH_WORDS):
                batch = group[start : start + _BATCH_WORDS]
                letters = np.array([[self._letters[c] for c in word] for word in batch], np.int64)
                (scores,) = self._session.run(None, {"letters": letters})
                for word, slots in zip(batch, scores.argmax(-1).tolist(), strict=True):
                    # CTC: a phone that fills several slots in a row is one phone.
                    found[word] = "".join(self._phones[slot] for slot, _ in groupby(slots))
        return [found.get(word, "") for word in words]
