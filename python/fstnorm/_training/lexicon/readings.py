"""Each word's usual readings, as one label: part of speech, person, number and verb form."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from fstnorm._errors import FstnormError
from fstnorm._pack.language import word_key
from fstnorm._training.lexicon.pronunciations import lexique_rows
from fstnorm._training.lexicon.word_lists import hunspell_forms

# A reading that is rarer than this, among a word's readings, does not shape its label.
_LEAST_READING_SHARE = 0.1
# A tagger is wrong more often than a dictionary.
_LEAST_TAG_SHARE = 0.2
_TAGGING_COMPONENTS = ["tok2vec", "tagger"]


def lexique_readings(path: Path) -> dict[str, str]:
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
    return _labels(frequencies, _LEAST_READING_SHARE)


def hunspell_readings(path: Path) -> dict[str, str]:
    """It has more words than Lexique, and does not say which of their readings are usual."""
    readings = defaultdict(set)
    for form, tags in hunspell_forms(path):
        # A verb's tag goes on to list its group and what objects it takes.
        own = (tag[:4] if tag.startswith("po:v") else tag for tag in tags)
        readings[form].add("/".join(tag for tag in own if tag.startswith(("po:", "is:"))))
    return {form: " ".join(sorted(own)) for form, own in readings.items()}


def tagged_readings(pipeline: str, lines: Iterable[str]) -> dict[str, str]:
    """From the fine tags that a spaCy pipeline gives the words of standard text."""
    import spacy

    if not spacy.util.is_package(pipeline):
        raise FstnormError(f"the recipe needs a tagger: python -m spacy download {pipeline}")
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for document in spacy.load(pipeline, enable=_TAGGING_COMPONENTS).pipe(_telling(lines)):
        for token in document:
            counts[word_key(token.text)][token.tag_] += 1
    return _labels(counts, _LEAST_TAG_SHARE)


def _telling(lines: Iterable[str]) -> Iterable[str]:
    """Tagging is slow, and most lines have only words that have been seen."""
    seen: Counter[str] = Counter()
    for line in lines:
        words = [word for word in line.split() if word.isalpha() and word.islower()]
        if sum(seen[word] < 2 for word in words) * 12 > len(words):
            seen.update(words)
            yield line


def _labels(frequencies: Mapping[str, Mapping[str, float]], least_share: float) -> dict[str, str]:
    return {
        word: " ".join(sorted(r for r, f in own.items() if f >= least_share * sum(own.values())))
        for word, own in frequencies.items()
    }
