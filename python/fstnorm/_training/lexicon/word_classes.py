"""Word classes for the second language model, which settles endings that sound alike.

A word model has seen `j'ai mangé`, but not `j'ai téléchargé`. A class model has seen `j'ai` before
a past participle many thousand times.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from fstnorm._training.lexicon.pronunciations import lexique_rows
from fstnorm._training.lexicon.vocabulary import Vocabulary

_WORDS_WITH_OWN_CLASS = 250
_SHARED_CLASSES = 350
# A reading that is rarer than this, among a word's readings, does not shape its class.
_LEAST_READING_SHARE = 0.1
_ENDING_LETTERS = 3


def lexique_readings(path: Path) -> dict[str, str]:
    """Each word's usual readings, as one label: part of speech, gender, number and verb forms."""
    frequencies: dict[str, dict[str, float]] = defaultdict(dict)
    for row in lexique_rows(path):
        forms = sorted(set(row["infover"].split(";")) - {""})
        # Lexique lists the slips of its subtitles too, such as `mangé` for an infinitive.
        for main_form in ("par:pas", "inf"):
            if main_form in forms and (main_form == "inf") == (row["ortho"] == row["lemme"]):
                forms = (
                    [main_form] if row["ortho"][-1] in "éer" and len(row["ortho"]) > 4 else forms
                )
        reading = "/".join([row["cgram"], row["genre"], row["nombre"], *forms])
        frequency = sum(float(row[name].replace(",", ".")) for name in ("freqfilms2", "freqlivres"))
        frequencies[row["ortho"]][reading] = frequency + 0.01
    return {
        word: " ".join(
            sorted(
                r for r, f in readings.items() if f >= _LEAST_READING_SHARE * sum(readings.values())
            )
        )
        for word, readings in frequencies.items()
    }


def with_classes(vocabulary: Vocabulary, readings: Mapping[str, str]) -> Vocabulary:
    """The commonest words are classes by themselves. Any other word goes by its readings, or else
    by its ending: with the words that end alike and have readings, or with no readings at all,
    in a class for that ending."""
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
    by_ending: dict[str, Counter[str]] = defaultdict(Counter)
    for word, label in labels.items():
        if label in frequent and readings:
            by_ending[word[-_ENDING_LETTERS:]][label] += 1
    usual = {ending: counts.most_common(1)[0][0] for ending, counts in by_ending.items()}

    numbers = {f"={word}": number for number, word in enumerate(own, 1)}
    classed = dict(vocabulary)
    for word in words:
        label = labels.get(word)
        if word not in labels:
            label = f"={word}"
        elif label not in frequent:
            label = usual.get(word[-_ENDING_LETTERS:], f"-{word[-1]}")
        number = numbers.setdefault(label or "", len(numbers) + 1)
        classed[word] = vocabulary[word]._replace(word_class=number)
    return classed
