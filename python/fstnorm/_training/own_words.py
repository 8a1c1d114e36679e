"""Learns a company's own words from its messages, which no one has corrected.

A mistake is typed less often than the right form, and the right form fits wherever it stands. A
product's name is neither.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from fstnorm._engines.engine import Engine
from fstnorm._io.lines import read_lines
from fstnorm._options import Options
from fstnorm._pack import Pack, write_manifest
from fstnorm._pack.evidence import COMMON, OWN, Evidence
from fstnorm._pack.files import FILES
from fstnorm._pack.language import word_key
from fstnorm._training.lexicon.vocabulary import (
    read_vocabulary,
    write_vocabulary,
    zipf_tenths,
)
from fstnorm._training.ranker.shortlists import add_shortlists

# More than the two that privacy asks for: two writers often make the same slip.
_LEAST_MESSAGES = 4
# In tenths of a Zipf unit: five times as common here as in the language at large.
_LEAST_EXCESS = 7
# A word whose edits are on average surer than this is a mistake, however common.
_MOST_CONFIDENCE = 0.92
_NEVER_OWN = frozenset(("diacritic", "clitic", "flooding", "merge"))
# A word is a slip for one that is a letter away, and this many times as common.
_SLIP_RATIO = 3
_SHORTEST_WITH_SLIPS = 5
_BATCH_MESSAGES = 1000


@dataclass
class _Use:
    messages: int = 0
    times: int = 0
    # As two words in a row.
    times_parted: int = 0
    confidence: float = 0.0
    became: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)


def learn_own_words(folder: Path, messages: Iterable[str]) -> dict[str, int]:
    """Adds them to the pack in `folder`, and returns in how many messages each is."""
    pack = Pack(folder)
    vocabulary, uses = read_vocabulary(pack.evidence), _uses(Engine(pack, Options()), messages)
    total = sum(use.times for use in uses.values())
    repeated = [word for word, use in uses.items() if use.messages >= _LEAST_MESSAGES]
    own = {}
    for word in repeated:
        known, frequency = vocabulary.get(word, Evidence()), zipf_tenths(uses[word].times / total)
        is_new = word.isalpha() and len(word) > 1 and not known.is_standard
        if is_new and not _is_mistake(
            word, uses, repeated, frequency - known.typed_frequency, pack
        ):
            own[word] = uses[word].messages
            # Too many strings are near to a short word for it to be a likely correction.
            frequency = frequency if len(word) >= _SHORTEST_WITH_SLIPS else 1
            vocabulary[word] = Evidence(COMMON | OWN, frequency, frequency)
    blocked = set(read_lines(pack.file(FILES.BLOCKED)))
    # They are mapped, and may be links to another pack's files.
    for name in (
        FILES.EVIDENCE,
        FILES.LEXICON,
        FILES.BLOCKED,
        FILES.SHORTLIST_OFFSETS,
        FILES.SHORTLIST_RECORDS,
    ):
        (folder / name).unlink(missing_ok=True)
    write_vocabulary(folder, vocabulary, blocked)
    write_manifest(folder, pack.manifest)
    add_shortlists(folder)
    return own


def _uses(engine: Engine, messages: Iterable[str]) -> dict[str, _Use]:
    uses: dict[str, _Use] = defaultdict(_Use)
    seen, waiting = set(), iter(messages)
    joined: Counter[str] = Counter()
    while batch := list(islice(waiting, _BATCH_MESSAGES)):
        for message, edits in zip(batch, engine.edits(batch), strict=True):
            words = [p.key for _, p in engine.segmenter.segment(message) if p.is_word]
            # Copies of a message count as one.
            if (fingerprint := hash(tuple(words))) in seen:
                continue
            seen.add(fingerprint)
            for word, times in Counter(words).items():
                uses[word].messages += 1
                uses[word].times += times
            joined.update(map("".join, pairwise(words)))
            for edit in edits:
                for word in word_key(edit.source).split():
                    uses[word].confidence += edit.confidence
                    uses[word].became[word_key(edit.replacement)] += 1
                    uses[word].kinds.update(edit.kinds)
    for word, use in uses.items():
        use.times_parted = joined[word]
    return dict(uses)


def _is_mistake(
    word: str, uses: dict[str, _Use], repeated: list[str], excess: int, pack: Pack
) -> bool:
    use = uses[word]
    if use.times_parted > use.times:
        return True
    if use.became:
        ((right, _),) = use.became.most_common(1)
        # A phrase is no commoner than its rarest word.
        right_times = min(uses.get(part, _Use()).times for part in pack.language.split(right))
        is_surely_wrong = use.confidence > _MOST_CONFIDENCE * use.times
        is_often_edited = use.became.total() > use.times / 2
        if is_surely_wrong or (is_often_edited and use.kinds.most_common(1)[0][0] in _NEVER_OWN):
            return True
        if excess < _LEAST_EXCESS or (is_often_edited and right_times > use.times):
            return True
    if len(word) < _SHORTEST_WITH_SLIPS:
        return False
    near = process.extract(word, repeated, scorer=OSA.distance, score_cutoff=1, limit=None)
    return any(uses[other].times >= _SLIP_RATIO * use.times for other, _, _ in near)
