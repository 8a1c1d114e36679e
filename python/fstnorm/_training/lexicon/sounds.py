"""Writes a pack's phone inventory, its pronunciation dictionary and its homophone index."""

import json
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from fstnorm._core import HomophoneIndex, Metric, Table
from fstnorm._pack.files import FILES
from fstnorm._training.lexicon.pronunciations import Dictionary


@cache
def _feature_table() -> Any:
    import panphon  # It takes two seconds to start.

    return panphon.FeatureTable()


def panphon_inventory(phones: Iterable[str]) -> dict[str, Any]:
    """PanPhon's features for those of `phones` that it reads as exactly one segment."""
    table = _feature_table()
    features = {
        phone: table.word_to_vector_list(phone, numeric=True)[0]
        for phone in sorted(set(phones))
        if table.seg_known(phone)
    }
    return {"features": features, "weights": list(table.weights)}


def write_sounds(
    folder: Path,
    inventory: Mapping[str, Any],
    dictionaries: Iterable[Dictionary],
    others: Iterable[tuple[str, str]],
    indexed_words: Collection[str],
) -> None:
    """`others` has more words with their IPA, which is in the inventory's phones already."""
    entries = {(word, ipa) for word, ipa in others if ipa} | {
        (word, "".join(phones))
        for dictionary in dictionaries
        for word, known in dictionary.items()
        for phones in known
        if all(phone in inventory["features"] for phone in phones) and " " not in word
    }
    (folder / FILES.PHONES).write_text(json.dumps(inventory, ensure_ascii=False), encoding="utf-8")
    Table.write(folder / FILES.PRONUNCIATIONS, {f"{word}\t{ipa}": 0 for word, ipa in entries})
    metric = Metric(list(inventory["features"].items()), inventory["weights"])
    indexed = [(word, ipa) for word, ipa in entries if word in indexed_words]
    HomophoneIndex.write(folder / FILES.HOMOPHONES, metric, indexed)
