"""The command line's subcommands and flags."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from fstnorm._cli import commands
from fstnorm._formats.streams import FORMATS
from fstnorm._kinds import KINDS
from fstnorm._options import CASES, ENGINES, LEVELS
from fstnorm._pack import built_in_languages
from fstnorm._phonetics import PHONETIZERS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version  # Slow to import, and seldom needed.

        print(f"fstnorm {version('fstnorm')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    # Without abbreviations, a new flag can never change what an existing command line means.
    parser = _Parser(
        prog="fstnorm", description="Mend the spelling of messages.", allow_abbrev=False
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[argparse.Namespace], None], about: str) -> _Parser:
        subparser = subparsers.add_parser(name, help=about, description=about, allow_abbrev=False)
        subparser.set_defaults(run=run)
        return subparser

    normalize = command("normalize", commands.normalize, "write a normalized line for each line")
    normalize.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    normalize.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    normalize.add_argument(
        "--format", choices=FORMATS, help="default: norm for .norm files, else text"
    )
    _add_normalizer_options(normalize)

    explain = command("explain", commands.explain, "show the readings considered for a message")
    explain.add_argument("text", metavar="TEXT")
    _add_normalizer_options(explain)

    sounds = command("sounds-like", commands.sounds_like, "list the words that sound like a word")
    sounds.add_argument("word", metavar="WORD")
    _add_language(sounds)
    _add_sound_options(sounds, "")

    compiler = command("compile", commands.compile_folder, "compile a grammar folder to a FAR")
    compiler.add_argument("folder", type=Path, metavar="FOLDER")
    compiler.add_argument("-o", "--output", type=Path, metavar="FAR", required=True)

    evaluate = command("evaluate", commands.evaluate, "measure against a gold file, as JSON")
    evaluate.add_argument(
        "gold", type=Path, metavar="GOLD", help="a .norm file, or raw TAB gold lines"
    )
    evaluate.add_argument("--clean", action="store_true", help="GOLD is standard text, to be kept")
    _add_normalizer_options(evaluate)

    _add_training_options(command("train", commands.train, "make a pack from corrected messages"))
    return parser


def _add_language(parser: _Parser) -> None:
    names = "|".join(["auto", *built_in_languages(), "PACK"])
    parser.add_argument("-l", "--language", default="auto", metavar=names, help="default: auto")


def _add_choice(
    parser: _Parser, flag: str, choices: Sequence[str], default: str, about: str
) -> None:
    parser.add_argument(
        flag, choices=choices, default=default, help=f"{about} (default: {default})"
    )


def _add_sound_options(parser: _Parser, scope: str) -> None:
    about = f"{scope}the greatest phonetic distance (default: 0)"
    parser.add_argument("--threshold", type=float, default=0.0, metavar="DISTANCE", help=about)
    _add_choice(parser, "--phonetizer", PHONETIZERS, "g2p", f"{scope}what reads unlisted words")


def _add_normalizer_options(parser: _Parser) -> None:
    _add_language(parser)
    about = "careful: only non-standard words; spelling: homophones too; standard: dialect too"
    _add_choice(parser, "--level", LEVELS, "spelling", about)
    _add_choice(parser, "--case", CASES, "keep", "keep the writer's capitals, or mend them")
    about = "make only the edits that are at least this likely to be right"
    parser.add_argument("--min-confidence", type=float, default=0.0, metavar="P", help=about)
    about = f"make no edit of this kind; may be repeated: {', '.join(KINDS)}"
    parser.add_argument("--skip", action="append", default=[], metavar="KIND", help=about)
    _add_choice(parser, "--engine", ENGINES, "lattice", "phonetic is a published baseline")
    _add_sound_options(parser, "for --engine phonetic: ")


def _add_training_options(parser: _Parser) -> None:
    files = {
        "--pairs": "a .norm file, or raw TAB gold lines",
        "--text": "standard text, a sentence a line",
        "--words": "standard words, one a line",
        "--pronunciations": "word TAB IPA phones, with spaces between them",
    }
    for flag, about in files.items():
        parser.add_argument(
            flag,
            type=Path,
            action="append",
            default=[],
            required=flag == "--pairs",
            metavar="FILE",
            help=f"{about}; may be repeated",
        )
    parser.add_argument("-o", "--output", type=Path, metavar="PACK", required=True)
    parser.add_argument("--from", dest="base", metavar="LANG", help="adapt this language or pack")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
