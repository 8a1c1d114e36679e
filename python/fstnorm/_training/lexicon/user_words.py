"""The standard words of a user's language, from plain lists and Hunspell dictionaries."""

from collections.abc import Collection, Iterator
from pathlib import Path

from fstnorm._errors import FstnormError
from fstnorm._pack.language import word_key
from fstnorm._training.lexicon.word_lists import plain_words

_COMMONEST_WORDS = 120_000


def word_shares(code: str) -> dict[str, float]:
    """How often people write each of a language's commonest words, rightly or wrongly."""
    import wordfreq

    try:
        shares = wordfreq.get_frequency_dict(code)
    except (LookupError, ValueError):
        known = ", ".join(sorted(wordfreq.available_languages()))
        raise FstnormError(f"wordfreq has no language {code!r}; it has {known}") from None
    words = wordfreq.top_n_list(code, _COMMONEST_WORDS)
    return {word: shares[word] for word in words if word.isalpha() and word == word_key(word)}


def listed_words(path: Path, met: Collection[str]) -> Iterator[str]:
    """A Hunspell dictionary may have more forms than can be listed, so it is asked about `met`."""
    if path.suffix.lower() != ".dic":
        yield from plain_words(path)
        return
    from spylls.hunspell import Dictionary

    if not path.with_suffix(".aff").is_file():
        raise FstnormError(f"{path} needs {path.with_suffix('.aff').name} beside it")
    try:
        dictionary = Dictionary.from_files(str(path.absolute().with_suffix("")))
    except (ValueError, LookupError, TypeError, OSError) as error:
        raise FstnormError(f"{path} is not a Hunspell dictionary: {error}") from None
    # wordfreq writes `ß` as `ss`.
    stems = {word.stem.casefold(): word.stem for word in dictionary.dic.words}
    for word in met:
        forms = dict.fromkeys((word, word.capitalize(), stems.get(word, word)))
        yield from next(([form] for form in forms if dictionary.lookup(form)), ())
