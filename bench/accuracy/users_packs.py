"""What a user's corpus adds to a built-in pack, and what the privacy rule costs a new one."""

import re
import tempfile
import time
from collections.abc import Container
from pathlib import Path

from fstnorm import Normalizer
from fstnorm._evaluate import evaluate, figures_of
from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import Correction, Pair, read_pairs
from fstnorm._training.from_pairs import train_pack
from fstnorm._training.user_materials import Inputs

from bench.pages import Table


def _with_a_slip(line: str, products: Container[str]) -> Pair | None:
    """Two letters of the first product in a right line change places."""
    for word in re.finditer(r"\b\w{6,}\b", line):
        if word[0].lower() in products and line[at := word.start() + 3] != line[at + 1]:
            raw = line[:at] + line[at + 1] + line[at] + line[at + 2 :]
            return Pair(raw, (Correction(*word.span(), word[0]),))
    return None


def own_words(data: Path) -> Table:
    def scores(language: str | Path, pairs: list[Pair]) -> str:
        found = figures_of(pairs, Normalizer(language).normalize_many(p.raw for p in pairs))
        return f"{found['reduction']:.1f}, {found['precision']:.1f}"

    rows: Table = [["Errors removed, precision", "Built-in pack", "With `--corpus`"]]
    for code, name in (("fr", "French"), ("nl", "Dutch")):
        corpus = list(read_lines(data / f"raw/{code}.everyday.txt"))
        pairs = read_pairs(data / f"measure/{code}/everyday.dev.inline")
        with tempfile.TemporaryDirectory() as scratch:
            pack, started = Path(scratch, code), time.perf_counter()
            learned = train_pack(Inputs([], [], [], [], corpus=corpus), pack, code, seed=0)
            seconds = time.perf_counter() - started
            slipped = [own for pair in pairs if (own := _with_a_slip(pair.gold, learned))]
            texts = {
                f"{name} everyday; {len(learned)} words learned in {seconds:.0f} s": pairs,
                f"{len(slipped)} of its corrected messages, with a slip in a learned word": slipped,
            }
            rows += ([text, scores(code, own), scores(pack, own)] for text, own in texts.items())
    return rows


def privacy(data: Path) -> Table:
    rows: Table = [["ERR from pairs alone", "Default", "`--public`"]]
    for code in ("de", "nl"):
        folder = data / "multilexnorm" / code
        rows.append([code])
        for are_public in (False, True):
            with tempfile.TemporaryDirectory() as scratch:
                inputs = Inputs([folder / "train.norm"], [], [], [], are_public)
                train_pack(inputs, pack := Path(scratch, code), None, seed=0)
                trained = Normalizer(pack, case="restore")
                rows[-1].append(evaluate(trained, folder / "dev.norm", with_breakdown=False)["err"])
    return rows
