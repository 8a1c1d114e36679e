"""What each subcommand does. The ones that need an extra import it only when they run."""

import gc
import json
import logging
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from fstnorm._errors import FstnormError
from fstnorm._formats.streams import FORMATS
from fstnorm._language import word_key
from fstnorm._lines import open_bytes
from fstnorm._normalizer import Normalizer
from fstnorm._options import Options
from fstnorm._output import replacing
from fstnorm._pack import Pack, built_in_languages
from fstnorm._phonetics import Phonetics


def normalize(arguments: Namespace) -> None:
    names = arguments.files or ["-"]
    if "-" in names and not sys.stdin:
        raise FstnormError("standard input is closed")
    for name in names:
        # A file that cannot be read is reported before any output; a pipe can be opened only once.
        if name != "-" and not Path(name).is_fifo():
            open_bytes(Path(name)).close()
    # Normalizing makes no reference cycles, and looking for them takes a twentieth of the time.
    gc.disable()
    normalizer = _normalizer(arguments)
    with ExitStack() as stack:
        output = sys.stdout.buffer
        if arguments.output:
            output = stack.enter_context(
                stack.enter_context(replacing(arguments.output)).open("wb")
            )
        for text in _normalized_files(normalizer, names, arguments.format):
            output.write(text.encode())
            output.flush()


def _normalized_files(
    normalizer: Normalizer, names: list[str], chosen: str | None
) -> Iterator[str]:
    separator = ""
    for name in names:
        file_format = chosen or ("norm" if name.lower().endswith(".norm") else "text")
        # The last line, or message, of one file must not run into the first of the next.
        yield separator
        ending = "\n\n"
        with (
            cast(BufferedIOBase, sys.stdin.buffer)
            if name == "-"
            else open_bytes(Path(name)) as stream
        ):
            for text in FORMATS[file_format](
                normalizer, stream, "standard input" if name == "-" else name
            ):
                ending = (ending + text[-4:].replace("\r", ""))[-2:]
                yield text
        separator = "" if ending.endswith("\n\n" if file_format == "norm" else "\n") else "\n"


def explain(arguments: Namespace) -> None:
    normalizer = _normalizer(arguments)
    text = _argument_text(arguments.text)
    lines = [str(normalizer.lattice(text))]
    if arguments.case == "restore" or arguments.min_confidence:
        lines.append(f"after --case and --min-confidence: {normalizer.normalize(text)}")
    _print("\n".join(lines))


def sounds_like(arguments: Namespace) -> None:
    options = Options(
        engine="phonetic", threshold=arguments.threshold, phonetizer=arguments.phonetizer
    )
    key = word_key(_argument_text(arguments.word))
    packs = [Pack.find(arguments.language)] if arguments.language != "auto" else [
        pack for pack in map(Pack.find, built_in_languages()) if pack.has("phones.json")
    ]  # fmt: skip
    lines = []
    for pack in packs:
        phonetics = Phonetics(pack, options.phonetizer)
        (pronunciations,) = phonetics.pronounce([key])
        if pronunciations:
            heard = " ".join(f"/{ipa}/" for ipa in pronunciations)
            lines.append(f"# {pack.manifest['language']}: {key} {heard}")
            near = phonetics.sounds_like(pronunciations, options.threshold)
            for word in sorted(near, key=lambda word: (near[word][0], pack.lexicon.get(word))):
                lines.append(f"{word}\t/{near[word][1]}/\t{near[word][0]:g}")
    if not lines:
        raise FstnormError(
            f"cannot pronounce {key!r}: expected one word, in the language's letters"
        )
    _print("\n".join(lines))


def compile_folder(arguments: Namespace) -> None:
    from fstnorm._grammar import compile_grammar

    compile_grammar(arguments.folder, arguments.output)


def evaluate(arguments: Namespace) -> None:
    from fstnorm import _evaluate

    measure = _evaluate.evaluate_clean if arguments.clean else _evaluate.evaluate
    _print(json.dumps(measure(_normalizer(arguments), arguments.gold), indent=2))


def train(arguments: Namespace) -> None:
    try:
        from fstnorm._training.from_pairs import Inputs, train_pack
    except ImportError as error:
        raise FstnormError(
            f"{error.name} is not installed; install fstnorm's train extra"
        ) from None

    logging.basicConfig(format="%(message)s")
    logging.getLogger("fstnorm").setLevel(logging.INFO)
    inputs = Inputs(arguments.pairs, arguments.text, arguments.words, arguments.pronunciations)
    train_pack(inputs, arguments.output, arguments.base, arguments.seed)


def _normalizer(arguments: Namespace) -> Normalizer:
    names = ("level", "case", "engine", "min_confidence", "skip", "threshold", "phonetizer")
    return Normalizer(arguments.language, **{name: getattr(arguments, name) for name in names})


def _argument_text(text: str) -> str:
    try:
        return text.encode(errors="surrogateescape").decode()
    except UnicodeDecodeError:
        raise FstnormError("the text on the command line is not valid UTF-8") from None


def _print(text: str) -> None:
    """In UTF-8, whatever the locale."""
    sys.stdout.buffer.write(text.encode() + b"\n")
