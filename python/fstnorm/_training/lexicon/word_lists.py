"""Lists of standard words, with their capitals."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from fstnorm._io.lines import read_lines
from fstnorm._training.lexicon.pronunciations import lexique_rows

# Lexique is drawn from subtitles, and its shortest entries include their abbreviations.
_SHORTEST_FROM_LEXIQUE = 4


def plain_words(path: Path) -> Iterator[str]:
    return (line.strip() for line in read_lines(path) if line.strip() and line[0] != "#")


def _lexique(path: Path) -> Iterator[str]:
    return (
        row["ortho"] for row in lexique_rows(path) if len(row["ortho"]) >= _SHORTEST_FROM_LEXIQUE
    )


def hunspell_forms(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Every suffixed form of a dictionary with two-letter flags, which `unmunch` cannot read, and
    its morphological tags.

    Prefixes are left out: in the French dictionary they are elisions and multiples of units.
    """
    suffixes = defaultdict(list)
    special = {}
    for line in read_lines(path.with_suffix(".aff")):
        match line.split():
            case ["SFX", flag, strip, add, condition, *tags]:
                strip, add = (part.partition("/")[0].removeprefix("0") for part in (strip, add))
                suffixes[flag].append((strip, add, re.compile(f"(?:{condition})$"), tags))
            case [("NEEDAFFIX" | "FORBIDDENWORD") as name, flag]:
                special[name] = flag
    for line in list(read_lines(path))[1:]:
        entry, *own_tags = line.split()
        stem, _, flag_text = entry.partition("/")
        flags = re.findall("..", flag_text)
        if special["FORBIDDENWORD"] in flags:
            continue
        if special["NEEDAFFIX"] not in flags:
            yield stem, own_tags
        for flag in flags:
            for strip, add, ending, tags in suffixes[flag]:
                if stem.endswith(strip) and ending.search(stem):
                    yield stem.removesuffix(strip) + add, own_tags + tags


READERS: dict[str, Callable[[Path], Iterator[str]]] = {
    "plain": plain_words,
    "lexique": _lexique,
    "hunspell": lambda path: (form for form, _ in hunspell_forms(path)),
}
