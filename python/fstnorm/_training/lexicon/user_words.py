"""The standard words of a user's language, from plain lists and Hunspell dictionaries."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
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
    if not path.with_suffix(".aff").is_file():
        raise FstnormError(f"{path} needs {path.with_suffix('.aff').name} beside it")
    from hunspell import Hunspell

    dictionary = Hunspell(path.stem, hunspell_data_dir=str(path.absolute().parent))
    # wordfreq writes `ß` as `ss`.
    entries = re.findall(r"^[^/\s]+", path.read_text("utf-8", "replace"), re.MULTILINE)
    stems = {stem.casefold(): stem for stem in entries}
    for word in met:
        forms = dict.fromkeys((word, word.capitalize(), stems.get(word, word)))
        # The dictionary's encoding may lack one of the word's letters.
        with suppress(UnicodeEncodeError):
            yield from islice(filter(dictionary.spell, forms), 1)
