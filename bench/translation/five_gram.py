"""A copy of the French pack whose only word model is a 5-gram, as the paper's was."""

import logging
import shutil
from pathlib import Path

from fstnorm import FstnormError
from fstnorm._io.output import replacing_folder
from fstnorm._pack import Pack, checksum, write_manifest
from fstnorm._pack.files import FILES
from fstnorm._segment import Segmenter
from fstnorm._training.data.recipe import Recipe
from fstnorm._training.lm.ngram_models import WORD_VOCABULARY_SIZE, estimate
from fstnorm._training.materials import model_sentences

_LOG = logging.getLogger(__name__)
_ORDER = 5
_MODEL = "five-gram.klm"


def five_gram_pack(recipe: Recipe, folder: Path) -> Path:
    """The model is estimated once for a vocabulary. The rest is copied afresh each time."""
    pack = Pack.find(recipe.language)
    model = folder / f"model-{checksum(pack.file('evidence.fst'))[:16]}" / _MODEL
    if not model.exists():
        _estimate(recipe, pack, model)
    with replacing_folder(folder / "pack") as copy:
        unused = shutil.ignore_patterns(FILES.MANIFEST, *pack.manifest["word_models"])
        shutil.copytree(pack.folder, copy, ignore=unused, dirs_exist_ok=True)
        shutil.copyfile(model, copy / _MODEL)
        write_manifest(copy, pack.manifest | {"word_models": {_MODEL: 1.0}})
    return folder / "pack"


def _estimate(recipe: Recipe, pack: Pack, model: Path) -> None:
    """The text and the pruning are those of the pack's general model."""
    tools = recipe.build_folder / "bin"
    if not (tools / "lmplz").exists():
        raise FstnormError(f"{tools / 'lmplz'} is missing; scripts/fetch-sources builds it")
    _LOG.info("estimating the 5-gram language model")
    general = recipe.settings["language_models"]["models"]["general"]
    segmenter = Segmenter(pack.language, pack.evidence)
    sentences = model_sentences(recipe, segmenter, general["corpora"])
    with replacing_folder(model.parent) as partial:
        stem = partial / model.stem
        estimate(sentences, stem, _ORDER, tools, WORD_VOCABULARY_SIZE, general["prune"])
