"""The command line's subcommands. Each is a module with `ABOUT`, `add_arguments` and `run`."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from fstnorm._cli import (
    augment,
    compile_grammar,
    diff,
    evaluate,
    explain,
    normalize,
    pronunciations,
    review,
    sounds_like,
    train,
)

_COMMANDS = {
    "normalize": normalize,
    "diff": diff,
    "review": review,
    "explain": explain,
    "sounds-like": sounds_like,
    "evaluate": evaluate,
    "train": train,
    "augment": augment,
    "pronunciations": pronunciations,
    "compile": compile_grammar,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version  # Slow to import, and seldom needed.

        print(f"fstnorm {version('fstnorm')}")
        parser.exit()


def parse(argv: Sequence[str]) -> argparse.Namespace:
    # Without abbreviations, a new flag can never change what an existing command line means.
    parser = _Parser(
        prog="fstnorm", description="Mend the spelling of messages.", allow_abbrev=False
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, command in _COMMANDS.items():
        about = command.ABOUT
        subparser = subparsers.add_parser(name, help=about, description=about, allow_abbrev=False)
        subparser.set_defaults(run=command.run)
        command.add_arguments(subparser)
    # Only a subcommand's own parser lets file names stand on both sides of a flag. It loses a `--`.
    if argv and argv[0] in _COMMANDS and "--" not in argv:
        return subparsers.choices[argv[0]].parse_intermixed_args(argv[1:])
    if argv and argv[0] not in (*_COMMANDS, "-h", "--help") and _COMMANDS.keys() & argv:
        parser.error("the command comes first, and its flags after it")
    return parser.parse_args(argv)
