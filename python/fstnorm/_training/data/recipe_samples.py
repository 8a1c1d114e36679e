"""All the training messages of a built-in pack, as its recipe lists them."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from random import Random
from typing import Any

from fstnorm._alignment import Aligned, align
from fstnorm._grammar import written_rewrites
from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import Pair
from fstnorm._pack import Pack
from fstnorm._pack.evidence import Evidence
from fstnorm._training.assemble import Materials, Sample
from fstnorm._training.data import corpus
from fstnorm._training.data.fragments import fragment_of
from fstnorm._training.data.hard_text import HardText
from fstnorm._training.data.labels import hash_of, read_labels
from fstnorm._training.data.plain_samples import (
    clean_samples,
    elides_as_spoken,
    unlisted_names,
    with_digits,
)
from fstnorm._training.data.recipe import Recipe
from fstnorm._training.data.slips import Slips, without_accents
from fstnorm._training.data.synthetic import synthetic_samples
from fstnorm._training.lexicon.vocabulary import Vocabulary, read_vocabulary

_COMMON_FIRST_NAMES = 4000
_FRAGMENT_SHARE = 0.45
_FLOODED = re.compile(r"(\w)\1\1")


def samples_of(recipe: Recipe, materials: Materials) -> list[Sample]:
    settings, pack = recipe.settings, Pack(materials.folder)
    samples = [s for source in settings["pairs"] for s in pairs_of(recipe, materials, source)]
    vocabulary, clean = read_vocabulary(pack.evidence), settings["clean_text"]
    wrong = _misspellings(recipe, vocabulary)
    lines = with_digits(_held_out(recipe, pack, clean, wrong, seed=0), clean.get("digits", {}))
    samples += clean_samples(
        lines, unlisted_names(vocabulary), materials.segmenter, clean["weight"]
    )
    for line in _hard_lines(recipe, pack, vocabulary, wrong):
        aligned = Aligned(line, [piece.text for _, piece in materials.segmenter.segment(line)])
        samples.append(Sample(aligned, settings["hard_text"]["weight"], 0, False, False, "hard"))
    slips = Slips(pack, written_rewrites(recipe.grammar_folder), rng := Random(0))
    for line in _held_out(recipe, pack, settings["slips"], wrong, seed=3):
        aligned = slips.typed(line.rstrip(". ") if rng.random() < 0.5 else line)
        samples.append(Sample(aligned, settings["slips"]["weight"], 0, False, False, "slips"))
    if synthetic := settings.get("synthetic"):
        standard = _held_out(recipe, pack, synthetic, wrong, seed=1)
        samples += synthetic_samples(standard, materials, synthetic["weight"])
    return samples


def pairs_of(recipe: Recipe, materials: Materials, source: dict[str, Any]) -> Iterator[Sample]:
    habits = {name: source[name] for name in Sample._fields if name in source}
    unjudged = set(source.get("unjudged", ()))
    name, rng = PurePath(source.get("path") or source["labels"]).stem, Random(0)

    def sample_of(pair: Pair, is_fragment: bool = False) -> Sample:
        aligned = align(pair, materials.segmenter)
        for at, (_, piece) in enumerate(materials.segmenter.segment(pair.raw)):
            if aligned.golds[at] == piece.text:
                is_flooded = unjudged and not piece.standard and _FLOODED.search(piece.key)
                is_unknown = piece.key in unjudged or bool(is_flooded)
            else:
                # What showed such a word to be wrong may have been cut off.
                is_unknown = is_fragment and (piece.standard or len(piece.key) == 1)
            if is_unknown:
                aligned.golds[at] = None
        return Sample(aligned, source=name, **habits)

    for pair in recipe.pairs(source):
        yield sample_of(pair)
        # It follows its message, so that both fall in the same fold.
        if rng.random() < _FRAGMENT_SHARE and (fragment := fragment_of(pair, rng)):
            yield sample_of(fragment, True)._replace(trust=0, mends_case=False)


def _misspellings(recipe: Recipe, vocabulary: Vocabulary) -> set[str]:
    """Words that a reader would mend, even where an old or a foreign text has them."""
    bare = (without_accents(w) for w, e in vocabulary.items() if e.is_standard and not w.isascii())
    rows = written_rewrites(recipe.grammar_folder)
    listed = (row.letters for row in rows if row.kind == "abbreviation")
    return {
        word
        for word in (*bare, *listed)
        if len(word) > 3 and not vocabulary.get(word, Evidence()).is_standard
    }


def _hard_lines(
    recipe: Recipe, pack: Pack, vocabulary: Vocabulary, wrong: set[str]
) -> Iterator[str]:
    settings, rng = recipe.settings["hard_text"], Random(0)

    def names(name: str) -> list[str]:
        return [line.split("\t")[0] for line in read_lines(recipe.path(f"{{data}}/names/{name}"))]

    rare = [
        w.title()
        for w, known in vocabulary.items()
        if known.capitalized > 9 and not known.is_standard
    ]
    rows = written_rewrites(recipe.grammar_folder)
    # A longer abbreviation is hardly ever a code as well.
    codes = sorted({r.letters for r in rows if r.kind == "abbreviation" and len(r.letters) == 2})
    hard = HardText(
        _held_out(recipe, pack, settings, wrong, seed=2),
        names("first.fr.tsv")[:_COMMON_FIRST_NAMES],
        [
            *names("last.fr.txt"),
            *rng.sample(names("communes.fr.txt"), 1500),
            *rng.choices(rare, k=4000),
        ],
        [brand for brand in names("brands.txt") if brand.isalpha()],
        [code for code in codes if code.isalpha()],
        [code for code in codes if code[0].isalpha() and code[1].isdigit()],
        [
            w
            for w, known in vocabulary.items()
            if known.is_foreign and not (known.is_standard or w in wrong)
        ],
        settings["determiners"],
        rng,
    )
    yield from hard.lines(settings["lines"])
    for name in settings["foreign"]:
        lines = corpus.lines_in(corpus.FOR_RANKER, recipe.path(f"{{data}}/corpus/{name}.txt.xz"))
        yield from rng.sample(lines, settings["lines"] // 100)


def _held_out(
    recipe: Recipe, pack: Pack, settings: dict[str, Any], wrong: set[str], seed: int
) -> list[str]:
    lines = []
    for path in recipe.corpus_paths(settings["corpora"]):
        own = corpus.lines_in(corpus.FOR_RANKER, path)
        lines += Random(seed).sample(own, min(len(own), settings["lines_from_each"]))
    # Corpora have mistakes, and these lines would teach the trees to leave them.
    of_corpora = (source["labels"] for source in recipe.settings["pairs"] if "corpora" in source)
    faulty = {h for each in of_corpora for h, own in read_labels(recipe.path(each)).items() if own}
    return [
        line
        for line in lines
        if not (elides_as_spoken(line, pack.language) or hash_of(line) in faulty)
        if wrong.isdisjoint(re.findall(r"\w+", line))
    ]
