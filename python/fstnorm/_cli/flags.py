"""The flags that several subcommands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from fstnorm._io.word_lists import read_keep, read_reject, read_replace
from fstnorm._kinds import KINDS
from fstnorm._normalizer import Normalizer
from fstnorm._options import CASES, ENGINES, LEVELS, Options
from fstnorm._pack import built_in_languages
from fstnorm._sound.phonetics import PHONETIZERS


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"expected a whole number of 1 or more, found {text!r}")
    return int(text)


def _output(name: str) -> Path | None:
    return None if name == "-" else Path(name)


def add_output(parser: ArgumentParser) -> None:
    about = "replaced only when the run is complete (default: standard output)"
    parser.add_argument("-o", "--output", type=_output, metavar="FILE", help=about)


def add_files(parser: ArgumentParser, flag: str, about: str, required: bool = False) -> None:
    parser.add_argument(
        flag,
        type=Path,
        action="append",
        default=[],
        required=required,
        metavar="FILE",
        help=f"{about}; may be repeated",
    )


def add_language(parser: ArgumentParser) -> None:
    names = "|".join(["auto", *built_in_languages(), "PACK"])
    parser.add_argument("-l", "--language", default="auto", metavar=names, help="default: auto")


def add_choice(
    parser: ArgumentParser, flag: str, choices: Sequence[str], default: str, about: str
) -> None:
    parser.add_argument(
        flag, choices=choices, default=default, help=f"{about} (default: {default})"
    )


def add_sound_options(parser: ArgumentParser, scope: str) -> None:
    about = f"{scope}the greatest phonetic distance (default: 0)"
    parser.add_argument("--threshold", type=float, default=0.0, metavar="DISTANCE", help=about)
    add_choice(parser, "--phonetizer", PHONETIZERS, "g2p", f"{scope}what reads unlisted words")


def add_normalizer_options(parser: ArgumentParser) -> None:
    add_language(parser)
    about = "careful: only non-standard words; spelling: homophones too; standard: dialect too"
    add_choice(parser, "--level", LEVELS, "spelling", about)
    add_choice(parser, "--case", CASES, "keep", "keep the writer's capitals, or mend them")
    about = "make only the edits that are at least this likely to be right"
    parser.add_argument("--min-confidence", type=float, default=0.0, metavar="P", help=about)
    about = f"make no edit of this kind; may be repeated: {', '.join(KINDS)}"
    parser.add_argument("--skip", action="append", default=[], metavar="KIND", help=about)
    add_files(parser, "--keep", "words never to touch, one a line")
    add_files(parser, "--keep-exact", "the same, but only in the letter case given")
    add_files(parser, "--reject", "source TAB replacement lines, never applied")
    add_files(parser, "--replace", "source TAB replacement lines, always applied")
    add_files(parser, "--grammar", "a FAR of your own Pynini rules")
    about = "hybrid adds a slower neural model; phonetic and seq2seq follow published methods"
    add_choice(parser, "--engine", ENGINES, "lattice", about)
    add_sound_options(parser, "for --engine phonetic: ")


def kept_words(arguments: Namespace) -> list[str]:
    return [word for path in arguments.keep for word in read_keep(path)]


def normalizer_of(arguments: Namespace) -> Normalizer:
    options = {f.name: getattr(arguments, f.name) for f in fields(Options) if f.name in arguments}
    options |= {
        "keep": kept_words(arguments),
        "keep_exact": [word for path in arguments.keep_exact for word in read_keep(path, True)],
        "replace": read_replace(*arguments.replace),
        "reject": read_reject(*arguments.reject),
    }
    return Normalizer(arguments.language, **options)
