"""Each contender's command line, with the peers' models built where they are missing."""

import compileall
import re
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import fstnorm
from fstnorm._io.lines import read_lines
from fstnorm._pack import Pack
from fstnorm._training.data import corpus

OURS = "fstnorm"
COMPOUND = "symspell_rs lookup_compound"
_BIGRAMS = 240_000
_ROOT = Path(__file__).parents[2]
# Both SymSpells take counts to be out of this many words.
_CORPUS_WORDS = 1_024_908_267_229


def ours(language: str, *flags: str) -> list[str]:
    # pip has compiled the peers' sources, but does not compile those of an editable install.
    compileall.compile_dir(Path(fstnorm.__file__).parent, quiet=1)
    return [str(Path(sys.executable).with_name("fstnorm")), "normalize", "-l", language, *flags]


def commands(language: str, data: Path, work: Path) -> dict[str, list[str]]:
    """Each reads standard input."""
    words, bigrams, index, model = (
        work / f"{language}.{end}" for end in ("words", "bigrams", "symspell", "jamspell")
    )
    if not index.exists():
        _write_lists(language, data, words, bigrams)
        _save_index(words, index)
    # It is built with its own default features, and as the core is.
    subprocess.run(
        ["cargo", "build", "--quiet", "--release", "--example", "symspell_peer"],
        cwd=_ROOT,
        check=True,
    )
    script = [sys.executable, str(Path(__file__).with_name("correct.py"))]
    found = {
        OURS: ours(language),
        COMPOUND: list(map(str, (_ROOT / "target/release/examples/symspell_peer", words, bigrams))),
        "symspellpy lookup": [*script, "symspellpy lookup", str(index)],
        "Aspell": [*script, "Aspell", language],
    }
    if find_spec("jamspell"):
        if not model.exists():
            _train_jamspell(language, data, model)
        found["JamSpell"] = [*script, "JamSpell", str(model)]
    return found


def _write_lists(language: str, data: Path, words: Path, bigrams: Path) -> None:
    import wordfreq

    rows = read_lines(data / f"pronunciations/{language}.wikipron.tsv")
    listed = {row.partition("\t")[0].lower() for row in rows}
    shares = {w: share for w, share in wordfreq.get_frequency_dict(language).items() if w in listed}
    lines = corpus.read_text(data / f"corpus/{language}/tatoeba.txt.xz")
    pairs = Counter(
        " ".join(p) for line in lines for p in pairwise(re.findall(r"[\w']+", line.lower()))
    )
    total = pairs.total()
    pair_shares = {pair: count / total for pair, count in pairs.most_common(_BIGRAMS)}
    for path, own in ((words, shares), (bigrams, pair_shares)):
        path.write_text(
            "".join(f"{k} {round(v * _CORPUS_WORDS)}\n" for k, v in own.items()), "utf-8"
        )


def _save_index(words: Path, path: Path) -> None:
    """That is the quickest way that symspellpy has to start."""
    from symspellpy import SymSpell

    speller = SymSpell(max_dictionary_edit_distance=2)
    speller.load_dictionary(words, 0, 1, encoding="utf-8")
    speller.save_pickle(path, compressed=False)


def _train_jamspell(language: str, data: Path, path: Path) -> None:
    import jamspell

    text, alphabet = path.with_suffix(".corpus"), path.with_suffix(".alphabet")
    lines = corpus.lines_for_models(sorted(data.glob(f"corpus/{language}/*.txt.xz")))
    with text.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    alphabet.write_text(Pack.find(language).language.letters, encoding="utf-8")
    if not jamspell.TSpellCorrector().TrainLangModel(str(text), str(alphabet), str(path)):
        sys.exit(f"JamSpell could not train on {text}")
    text.unlink()
