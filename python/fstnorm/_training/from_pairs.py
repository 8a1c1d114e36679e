"""`fstnorm train`: a pack from a user's pairs, made from nothing or by adapting another pack."""

import logging
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fstnorm._alignment import align
from fstnorm._errors import FstnormError
from fstnorm._io.output import replacing_folder
from fstnorm._io.pairs import Pair, read_pairs
from fstnorm._pack import BUILT_IN_FOLDER, Pack, write_manifest
from fstnorm._pack.files import FILES
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import Materials, Sample
from fstnorm._training.data import corpus
from fstnorm._training.fit import FOLDS, Plan, fit_pack
from fstnorm._training.lm.context import context_scorer
from fstnorm._training.own_words import learn_own_words
from fstnorm._training.privacy import disguised, shareable_words
from fstnorm._training.user_materials import Inputs, materials_of

if TYPE_CHECKING:
    from fstnorm._training.neural.seq2seq.add_to_pack import Course

_LOG = logging.getLogger(__name__)
_WORDS_FOR_CONTEXT = 150_000
# Its trees have learned from the most real pairs.
_LENDER = "nl"
# Borrowed trees gain two points on 60 messages, and lose as many or more on 400.
_PAIRS_TO_STAND_ALONE = 150
# A user's few pairs have to count against the many that a built-in pack was trained on.
_TRUST_WHEN_ADAPTING = 10


def train_pack(
    inputs: Inputs, output: Path, base_name: str | None, seed: int, course: "Course | None" = None
) -> dict[str, int]:
    """Returns the words learned from the corpus. With a `course`, the pack gets a neural model."""
    _check_output(output)
    base = Pack.find(base_name) if base_name else None
    pairs = [pair for path in inputs.pairs for pair in read_pairs(path)]
    if not base and len(pairs) < FOLDS:
        raise FstnormError(f"expected at least {FOLDS} messages to train on, found {len(pairs)}")
    if all(pair.raw == pair.gold for pair in pairs) and not base:
        raise FstnormError("the pairs correct nothing, so there is nothing to learn")
    own_words = {}
    with replacing_folder(output) as folder, tempfile.TemporaryDirectory() as scratch:
        if base and not pairs:
            for name in base.manifest["files"]:
                shutil.copyfile(base.file(name), folder / name)
            write_manifest(folder, base.manifest)
        else:
            materials = materials_of(inputs, pairs, base, output.resolve().name, Path(scratch))
            _learn_pairs(folder, materials, inputs, pairs, base, seed)
            if course:
                _add_neural_model(folder, inputs, pairs, materials.segmenter, course)
        if inputs.corpus is not None:
            _LOG.info("reading the corpus")
            own_words = learn_own_words(folder, inputs.corpus)
    # A bare `en` would mean the built-in pack.
    _LOG.info("done: use it with -l %s", os.path.join(".", output))
    return own_words


def _learn_pairs(
    folder: Path,
    materials: Materials,
    inputs: Inputs,
    pairs: list[Pair],
    base: Pack | None,
    seed: int,
) -> None:
    _LOG.info("aligning %d messages", len(pairs))
    trust = _TRUST_WHEN_ADAPTING if base else 1
    mends_case = not base or any(map(_mends_case, pairs))
    samples = [
        Sample(align(p, materials.segmenter), trust=trust, mends_case=mends_case) for p in pairs
    ]
    text = [line for path in inputs.text for line in corpus.read_text(path)]
    # A base pack's own scorer has seen more text than a user is likely to have.
    if (
        not (base and base.has(FILES.CONTEXT))
        and sum(len(line.split()) for line in text) >= _WORDS_FOR_CONTEXT
    ):
        if not inputs.are_public:
            shareable = shareable_words([], text, materials.segmenter)
            text = [disguised(line, shareable, materials.segmenter, seed) for line in text]
        (materials.folder / FILES.CONTEXT).write_bytes(
            context_scorer(materials, samples, text, seed)
        )
    if base:
        plan = Plan(rounds=40, learning_rate=0.05, leaves=8, seed=seed, base=base)
    else:
        # The built-in trees know only packs that write nothing but their lexicon.
        borrows = inputs.words and inputs.language and len(pairs) < _PAIRS_TO_STAND_ALONE
        lender = Pack.find(_LENDER) if borrows else None
        plan = Plan(rounds=200, learning_rate=0.07, seed=seed, lender=lender)
    fit_pack(folder, materials, samples, plan)


def _add_neural_model(
    folder: Path, inputs: Inputs, pairs: list[Pair], segmenter: Segmenter, course: "Course"
) -> None:
    from fstnorm._training.neural.seq2seq.add_to_pack import add_model
    from fstnorm._training.neural.seq2seq.context_model import Lessons

    _LOG.info("training the neural model")
    text = [line for path in inputs.text for line in corpus.read_text(path)]
    aligned = [align(pair, segmenter) for pair in pairs]
    if not inputs.are_public:
        shareable = shareable_words(aligned, text, segmenter)
        hide = partial(disguised, shareable=shareable, segmenter=segmenter, seed=course.seed)
        pairs = [
            Pair(hide(raw), tuple(c._replace(gold=hide(c.gold)) for c in corrections))
            for raw, corrections in pairs
        ]
        text, aligned = list(map(hide, text)), [align(pair, segmenter) for pair in pairs]
    if course.model == "context":
        text += (pair.gold for pair in pairs)
    add_model(folder, Lessons(aligned, text), course)


def _check_output(output: Path) -> None:
    if output.resolve().is_relative_to(BUILT_IN_FOLDER.resolve()):
        raise FstnormError(f"{output} is among the built-in packs; choose another folder")
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return
    if not (output / FILES.MANIFEST).exists():
        raise FstnormError(f"{output} exists and is not a pack, so it is not replaced")
    own = {FILES.MANIFEST, *Pack(output).manifest["files"]}
    if others := sorted(path.name for path in output.iterdir() if path.name not in own):
        raise FstnormError(f"{output} holds {others[0]}, which replacing the pack would delete")


def _mends_case(pair: Pair) -> bool:
    return pair.raw[:1].islower() and pair.gold[:1].isupper()
