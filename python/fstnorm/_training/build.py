"""Builds a built-in pack from its recipe. docs/packs.md says how to run it."""

import argparse
import json
import logging
import random
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import wordfreq

from fstnorm._alignment import align
from fstnorm._core import Table
from fstnorm._io.output import replacing_folder
from fstnorm._io.pairs import read_pairs
from fstnorm._pack import write_manifest
from fstnorm._pack.files import FILES
from fstnorm._pack.language import Language
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import Materials, Sample
from fstnorm._training.data import corpus
from fstnorm._training.data.plain_samples import clean_samples, unlisted_names, with_digits
from fstnorm._training.data.recipe import Recipe
from fstnorm._training.data.synthetic import synthetic_samples
from fstnorm._training.fit import Plan, fit_pack, out_of_fold_examples
from fstnorm._training.lexicon.vocabulary import read_vocabulary
from fstnorm._training.materials import build_sound_materials, build_text_materials
from fstnorm._training.ranker.boosting import Groups


def materials_of(recipe: Recipe) -> Materials:
    """Builds whichever of the two slow stages has no result in the work folder yet."""
    text, sound, folder = (recipe.work_folder / name for name in ("text", "sound", "materials"))
    if not text.exists():
        with replacing_folder(text) as partial:
            build_text_materials(recipe, partial)
    evidence = Table(text / FILES.EVIDENCE)
    if "g2p" in recipe.settings and not sound.exists():
        with replacing_folder(sound) as partial:
            shutil.copy(text / FILES.BLOCKED, partial)
            build_sound_materials(recipe, partial, read_vocabulary(evidence))
    with replacing_folder(folder) as partial:
        for stage in filter(Path.exists, (sound, text)):
            shutil.copytree(stage, partial, dirs_exist_ok=True)
        shutil.copyfile(recipe.grammar_folder / FILES.LANGUAGE, partial / FILES.LANGUAGE)
    manifest = {
        "language": recipe.language,
        "open_vocabulary": False,
        "pairs_replace_dialect": any(
            p.get("mends_dialect", True) for p in recipe.settings["pairs"]
        ),
        **json.loads((recipe.work_folder / "materials.json").read_bytes()),
        "sources": recipe.settings["sources"],
    }
    write_manifest(folder, manifest)
    segmenter = Segmenter(Language.read(folder / FILES.LANGUAGE), evidence)
    share = recipe.settings["language_models"]["pairs_share"]
    return Materials(folder, manifest, recipe.grammar_folder, segmenter, share)


def samples_of(recipe: Recipe, materials: Materials) -> list[Sample]:
    samples = [s for source in recipe.settings["pairs"] for s in _pairs(recipe, materials, source)]
    clean = recipe.settings["clean_text"]
    lines = with_digits(_held_out_lines(recipe, clean, seed=0), clean.get("digits", {}))
    names = unlisted_names(read_vocabulary(Table(materials.folder / FILES.EVIDENCE)))
    samples += clean_samples(lines, names, materials.language, materials.segmenter, clean["weight"])
    if synthetic := recipe.settings.get("synthetic"):
        standard = _held_out_lines(recipe, synthetic, seed=1)
        samples += synthetic_samples(standard, materials, synthetic["weight"])
    return samples


def borrowed_examples(recipe: Recipe) -> Iterator[Groups]:
    """The ranker's examples from other languages' pairs, each seen through its own materials."""
    for code, source in recipe.settings.get("borrowed_pairs", {}).items():
        lender = replace(recipe, grammar_folder=recipe.grammar_folder.with_name(code))
        materials = materials_of(lender)
        yield out_of_fold_examples(materials, list(_pairs(lender, materials, source)), seed=0)


def _pairs(recipe: Recipe, materials: Materials, source: dict[str, Any]) -> Iterator[Sample]:
    habits = {key: value for key, value in source.items() if key != "path"}
    for pair in read_pairs(path := recipe.path(source["path"])):
        yield Sample(align(pair, materials.segmenter), source=path.stem, **habits)


def _held_out_lines(recipe: Recipe, settings: dict[str, Any], seed: int) -> list[str]:
    lines = []
    for path in recipe.corpus_paths(settings["corpora"]):
        held_out = corpus.lines_in(corpus.FOR_RANKER, path)
        lines += random.Random(seed).sample(
            held_out, min(len(held_out), settings["lines_from_each"])
        )
    return lines


def plan_of(recipe: Recipe) -> Plan:
    tools, borrowed = recipe.build_folder / "bin", list(borrowed_examples(recipe))
    # Not the pack's own counts: they come partly from the tweets on which speed is measured.
    common = wordfreq.top_n_list(recipe.language, recipe.settings["words"]["shortlisted"])
    trees = recipe.settings["ranker"]
    return Plan(**trees, shortlisted_words=common, kenlm_tools=tools, borrowed=borrowed)


def _add_neural_model(folder: Path, recipe: Recipe, samples: list[Sample]) -> None:
    """The checkpoint of a finished run makes this quick, until the lessons change."""
    from fstnorm._training.neural.seq2seq.add_to_pack import Course, add_model
    from fstnorm._training.neural.seq2seq.from_recipe import lessons_of

    steps, checkpoint = (
        recipe.settings["seq2seq"]["steps"],
        recipe.work_folder / "seq2seq.checkpoint",
    )
    add_model(folder, lessons_of(recipe, samples), Course("context", steps, checkpoint=checkpoint))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path, help="a folder with a recipe.toml")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--build", type=Path, default=Path("build"), help="for sources and stages")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the pack to write")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("fstnorm").setLevel(logging.INFO)
    recipe = Recipe(arguments.grammar.resolve(), arguments.data, arguments.build)
    materials = materials_of(recipe)
    samples = samples_of(recipe, materials)
    with replacing_folder(arguments.output) as partial:
        fit_pack(partial, materials, samples, plan_of(recipe))
        if "seq2seq" in recipe.settings:
            _add_neural_model(partial, recipe, samples)


if __name__ == "__main__":
    main()
