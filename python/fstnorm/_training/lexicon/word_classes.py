"""Word classes, by which the networks know a word that they have seldom seen.

They have seen `j'ai mangé`, but not `j'ai téléchargé`; and `j'ai` before a past participle many
thousand times.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

from fstnorm._training.lexicon.vocabulary import Vocabulary

_WORDS_WITH_OWN_CLASS = 250
_SHARED_CLASSES = 350
_ENDING_LETTERS = 3


def with_classes(
    vocabulary: Vocabulary, readings: Mapping[str, str], likenesses: Mapping[str, str] | None = None
) -> Vocabulary:
    """The commonest words are classes by themselves. Any other word goes by its readings, or else
    with the words that have readings and share its likeness or its ending. With no readings at
    all, each ending is a class."""

    def kin(word: str) -> list[str]:
        likeness = (likenesses or {}).get(word)
        return [*filter(None, [likeness]), word[-_ENDING_LETTERS:]]

    words = sorted(
        (word for word, known in vocabulary.items() if known.is_standard and "-" not in word),
        key=lambda word: -vocabulary[word].standard_frequency - vocabulary[word].typed_frequency,
    )
    own, shared = words[:_WORDS_WITH_OWN_CLASS], words[_WORDS_WITH_OWN_CLASS:]
    labels = {word: readings.get(word) if readings else word[-_ENDING_LETTERS:] for word in shared}
    mass: Counter[str] = Counter()
    for word, label in labels.items():
        if label:
            mass[label] += round(10 ** (vocabulary[word].standard_frequency / 10))
    frequent = {label for label, _ in mass.most_common(_SHARED_CLASSES)}
    by_kin: dict[str, Counter[str]] = defaultdict(Counter)
    for word, label in labels.items():
        if label in frequent and readings:
            for each in kin(word):
                by_kin[each][label] += 1
    usual = {each: counts.most_common(1)[0][0] for each, counts in by_kin.items()}

    numbers = {f"={word}": number for number, word in enumerate(own, 1)}
    classed = dict(vocabulary)
    for word in words:
        label = labels.get(word)
        if word not in labels:
            label = f"={word}"
        elif label not in frequent:
            label = next(filter(None, map(usual.get, kin(word))), f"-{word[-1]}")
        number = numbers.setdefault(label or "", len(numbers) + 1)
        classed[word] = vocabulary[word]._replace(word_class=number)
    return classed
