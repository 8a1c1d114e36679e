"""Estimates an n-gram model: with KenLM's tools where they are given, else in Python."""

import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from fstnorm._errors import FstnormError
from fstnorm._segment.tokens import OTHER
from fstnorm._training.lm.kneser_ney import write_arpa
from fstnorm._training.privacy import shareable_runs

# A small model would otherwise give every word that it has not seen a generous probability.
WORD_VOCABULARY_SIZE = 300_000
_WORD_ORDER = 3


def spaced_letters(text: str) -> str:
    """A text as the model of spelling reads it."""
    return " ".join(text.replace(" ", "_"))


def estimate(
    sentences: Iterable[str],
    stem: Path,
    order: int,
    tools: Path | None,
    vocabulary_size: int = 0,
    prune: Sequence[int] = (),
) -> str:
    """Write the model to `stem` with an extension, and return that file's name.

    `tools` is the folder of `lmplz` and `build_binary`. Only they prune, and make a binary.
    """
    # Neither estimator takes an empty text.
    sentences = iter(sentences)
    sentences = chain([next(sentences, OTHER)], sentences)
    if not tools:
        write_arpa(sentences, order, vocabulary_size, stem.with_suffix(".arpa"))
        return stem.with_suffix(".arpa").name
    binary = stem.with_suffix(".klm")
    with tempfile.TemporaryDirectory() as scratch:
        text, arpa = Path(scratch, "text"), Path(scratch, "arpa")
        with text.open("w", encoding="utf-8") as file:
            file.writelines(sentence + "\n" for sentence in sentences)
        _run(
            *(tools / "lmplz", "--order", order, "--memory", "1G", "--temp_prefix", scratch),
            *("--discount_fallback", "--skip_symbols", "--vocab_pad", vocabulary_size),
            *("--text", text, "--arpa", arpa, *(("--prune", *prune) if prune else ())),
        )
        _run(tools / "build_binary", "-T", scratch, "-q", 8, "-b", 8, "trie", arpa, binary)
    return binary.name


def estimate_words(
    messages: Iterable[Sequence[str]], stem: Path, tools: Path | None, is_public: bool
) -> str:
    """The same for a model of words, from messages that are given as their sentences."""
    messages = list(messages)
    sentences = chain.from_iterable(messages)
    if is_public:
        return estimate(sentences, stem, _WORD_ORDER, tools, WORD_VOCABULARY_SIZE)
    # `lmplz` prunes by occurrences, and not by messages.
    arpa, only = stem.with_suffix(".arpa"), shareable_runs(messages, _WORD_ORDER)
    write_arpa(chain([OTHER], sentences), _WORD_ORDER, WORD_VOCABULARY_SIZE, arpa, only)
    return arpa.name


def _run(*command: object) -> None:
    finished = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if finished.returncode:
        raise FstnormError(f"{command[0]} failed: {' '.join(finished.stderr.splitlines()[-3:])}")
