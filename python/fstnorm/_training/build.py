"""Builds a built-in pack from its recipe. docs/packs.md says how to run it."""

import argparse
import json
import logging
import shutil
from pathlib import Path

import wordfreq

from fstnorm._core import Table
from fstnorm._io.output import replacing_folder, writing
from fstnorm._pack import write_manifest
from fstnorm._pack.files import FILES
from fstnorm._pack.language import Language
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import Materials, Sample
from fstnorm._training.data.corpus import lines_for_models
from fstnorm._training.data.recipe import Recipe
from fstnorm._training.data.recipe_samples import samples_of
from fstnorm._training.fit import Plan, fit_pack
from fstnorm._training.lexicon.vocabulary import read_vocabulary
from fstnorm._training.lm.context import context_scorer
from fstnorm._training.lm.hyphens import hyphen_weights
from fstnorm._training.materials import build_sound_materials, build_text_materials, model_sentences

_LOG = logging.getLogger("fstnorm._training.build")


def materials_of(recipe: Recipe, g2p: Path | None = None) -> Materials:
    """Builds whichever of the two slow stages has no result in the work folder yet."""
    text, sound, folder = (recipe.work_folder / name for name in ("text", "sound", "materials"))
    if not text.exists():
        with replacing_folder(text) as partial:
            build_text_materials(recipe, partial)
    evidence = Table(text / FILES.EVIDENCE)
    if "g2p" in recipe.settings and not sound.exists():
        with replacing_folder(sound) as partial:
            shutil.copy(text / FILES.BLOCKED, partial)
            build_sound_materials(recipe, partial, read_vocabulary(evidence), g2p)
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


def add_context_scorer(recipe: Recipe, materials: Materials, samples: list[Sample]) -> None:
    """Trains it, unless the work folder has it."""
    if not (path := recipe.work_folder / FILES.CONTEXT).exists():
        corpora = recipe.settings["context"]["corpora"]
        sentences = list(model_sentences(recipe, materials.segmenter, corpora))
        with writing(path) as file:
            file.write(context_scorer(materials, samples, sentences, seed=0, is_as_read=True))
    shutil.copy(path, materials.folder)


def add_hyphens(recipe: Recipe, materials: Materials) -> None:
    """The same for the model of hyphens."""
    if not (path := recipe.work_folder / FILES.HYPHENS).exists():
        _LOG.info("learning where hyphens go")
        lines = lines_for_models(recipe.corpus_paths(recipe.settings["hyphens"]["corpora"]))
        Table.write(path, hyphen_weights(lines, materials.segmenter))
    shutil.copy(path, materials.folder)


def plan_of(recipe: Recipe) -> Plan:
    tools = recipe.build_folder / "bin"
    # Not the pack's own counts: they come partly from the tweets on which speed is measured.
    common = wordfreq.top_n_list(recipe.language, recipe.settings["words"]["shortlisted"])
    trees = recipe.settings["ranker"]
    return Plan(**trees, shortlisted_words=common, kenlm_tools=tools)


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
    parser.add_argument("--g2p", type=Path, help="a trained G2P model, to save training one")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("fstnorm").setLevel(logging.INFO)
    recipe = Recipe(arguments.grammar.resolve(), arguments.data, arguments.build)
    materials = materials_of(recipe, arguments.g2p)
    samples = samples_of(recipe, materials)
    add_context_scorer(recipe, materials, samples)
    if "hyphens" in recipe.settings:
        add_hyphens(recipe, materials)
    with replacing_folder(arguments.output) as partial:
        fit_pack(partial, materials, samples, plan_of(recipe))
        if "seq2seq" in recipe.settings:
            _add_neural_model(partial, recipe, samples)


if __name__ == "__main__":
    main()
