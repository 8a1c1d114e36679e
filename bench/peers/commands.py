"""Each contender's command line, with the peers' models built where they are missing."""

import compileall
import sys
from pathlib import Path

import fstnorm
from fstnorm._io.lines import read_lines
from fstnorm._pack import Pack
from fstnorm._training.data import corpus

from bench.peers.correct import PEERS

OURS = "fstnorm"
COMPOUND = "symspellpy lookup_compound"
JAMSPELL = "JamSpell"


def ours(language: str, *flags: str) -> list[str]:
    # pip has compiled the peers' sources, but does not compile those of an editable install.
    compileall.compile_dir(Path(fstnorm.__file__).parent, quiet=1)
    return [str(Path(sys.executable).with_name("fstnorm")), "normalize", "-l", language, *flags]


def commands(language: str, data: Path, work: Path) -> dict[str, list[str]]:
    """Each reads standard input."""
    dictionary, model = work / f"{language}.symspell", work / f"{language}.jamspell"
    if not dictionary.exists():
        _build_symspell(language, data, dictionary)
    if not model.exists():
        _train_jamspell(language, data, model)
    models = {JAMSPELL: model, "Aspell": language}
    script = [sys.executable, str(Path(__file__).with_name("correct.py"))]
    peers = {name: [*script, name, str(models.get(name, dictionary))] for name in PEERS}
    return {OURS: ours(language), **peers}


def _build_symspell(language: str, data: Path, path: Path) -> None:
    """It is saved with its index, which is the quickest way that it has to start."""
    import wordfreq
    from symspellpy import SymSpell

    rows = read_lines(data / f"pronunciations/{language}.wikipron.tsv")
    listed = {row.partition("\t")[0].lower() for row in rows}
    speller = SymSpell(max_dictionary_edit_distance=2)
    for word, share in wordfreq.get_frequency_dict(language).items():
        if word in listed:
            # It takes counts to be out of this many words.
            speller.create_dictionary_entry(word, round(share * SymSpell.N))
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
