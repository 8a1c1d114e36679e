"""Compiles a grammar folder to a FAR with Pynini. docs/grammars.md describes both."""

import runpy
from collections.abc import Iterable
from pathlib import Path

from fstnorm._errors import FstnormError
from fstnorm._io.output import replacing
from fstnorm._pack.files import FILES
from fstnorm._pack.language import Language

try:
    import pynini
except ImportError:
    raise FstnormError("Pynini is not installed; install fstnorm's grammar extra") from None

from fstnorm._core import OPEN_RULE, SLIP_RULE, STACKED_RULE
from fstnorm._grammar.common_rules import add_common_rules, one_slip
from fstnorm._grammar.stack import Stack
from fstnorm._kinds import KINDS
from fstnorm._pack.rewrites import TABLE_KINDS, Rewrite, read_rewrites

_NOT_RULES = {"respellings.tsv"}


def compile_grammar(
    folder: Path,
    far: Path,
    learned: Iterable[Rewrite] = (),
    open_vocabulary: bool = False,
    learned_table: bool = False,
) -> None:
    """Write the rules of `folder` to `far`, with `learned` rewrites stacked among them.

    `open_vocabulary` adds a rule that needs no lexicon. `learned_table` makes the learned whole
    words a table as well, so that they weigh as much as the rows of a written one.
    """
    learned = list(learned)
    stack = Stack(Language.read(folder / FILES.LANGUAGE))
    rewrites = [*written_rewrites(folder), *learned]
    stack.add_rewrites(rewrites)
    rules = {OPEN_RULE: stack.stacked()} if open_vocabulary else {}
    add_common_rules(stack)
    for path in sorted(folder.glob("*.py")):
        _extend(stack, path)
    rules[STACKED_RULE] = stack.stacked()
    rules[SLIP_RULE] = one_slip(stack)
    for kind in TABLE_KINDS:
        if rows := [row for row in rewrites if row.kind == kind]:
            rules[kind] = stack.string_map(rows).optimize()
    if learned_table and (rows := [row for row in learned if row.place == "word"]):
        rules["learned"] = stack.string_map(rows).optimize()

    with replacing(far) as partial, pynini.Far(str(partial), "w", far_type="sttable") as archive:
        for name in sorted(rules):
            archive[name] = rules[name].arcsort("ilabel")


def _extend(stack: Stack, path: Path) -> None:
    try:
        extend = runpy.run_path(str(path)).get("extend")
    except SyntaxError as error:
        raise FstnormError(f"{path}, line {error.lineno}: {error.msg}") from None
    if not callable(extend):
        raise FstnormError(f"{path}: expected a function extend(grammar)")
    extend(stack)


def written_rewrites(folder: Path) -> Iterable[Rewrite]:
    for path in sorted(folder.glob("*.tsv")):
        if path.name.endswith(".cases.tsv") or path.name in _NOT_RULES:
            continue
        if (kind := path.name.partition(".")[0]) not in KINDS:
            raise FstnormError(
                f"{path}: a table is named after its kind, one of {', '.join(KINDS)}"
            )
        yield from read_rewrites(path, kind)
