"""The search against brute force: every path is listed, and scored whole by KenLM itself."""

import atexit
import math
import shutil
import tempfile
from collections import defaultdict
from itertools import islice
from pathlib import Path

import kenlm
import pytest
from fstnorm._core import Vocabulary
from fstnorm._lattice.language_model import LanguageModel
from fstnorm._lattice.search import Choice, Composition, Weights
from fstnorm._pack import Pack, write_manifest
from fstnorm._training.lm.kneser_ney import write_arpa
from fstnorm._training.ranker.rows import examiner_of
from hypothesis import given
from hypothesis import strategies as st


def with_a_class_model(pack):
    """The built-in packs have none, and those that were adapted from format 1 do."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    for name in pack.manifest["files"]:
        (folder / name).symlink_to(pack.folder / name)
    words = Vocabulary(pack.language, pack.evidence)
    sentences = ["il y a de la place", "je ne sais pas , c'est à manger", "il a mangé"]
    classes = (" ".join(map(words.model_class, words.model_words(each))) for each in sentences)
    write_arpa(classes, 3, 0, folder / "classes.arpa")
    write_manifest(folder, pack.manifest | {"class_model": "classes.arpa"})
    return Pack(folder)


PACK = with_a_class_model(Pack.find("fr"))
MODEL = LanguageModel(PACK, Vocabulary(PACK.language, PACK.evidence))
WEIGHTS = Weights(words=0.8, classes=0.3, context=0.0)
MIXTURE = {
    kenlm.Model(str(PACK.file(n))): share for n, share in PACK.manifest["word_models"].items()
}
CLASSES = kenlm.Model(str(PACK.file(PACK.manifest["class_model"])))
TEXTS = [
    "je",
    "il y a",
    "a",
    "à",
    "mangé",
    "manger",
    "de la",
    "pas",
    "zzzz",
    ",",
    "",
    "</s>",
    "c'est",
]


def column(position, length):
    def choices(options):
        (kept, _, _), *changes = options
        return (
            Choice(kept, 0, 0.0),
            *(Choice(t, 1, c, min(s, length - position)) for t, c, s in changes),
        )

    option = st.tuples(st.sampled_from(TEXTS), st.floats(-3, 6), st.sampled_from([1, 1, 2]))
    sizes = st.sampled_from([1, 1, 1, 2, 3])
    return sizes.flatmap(
        lambda n: st.lists(option, min_size=n, max_size=n, unique_by=lambda o: o[0])
    ).map(choices)


END = (Choice("</s>", 0, 0.0),)
LATTICES = st.integers(0, 10).flatmap(
    lambda n: st.tuples(*(column(i, n) for i in range(n)), st.just(END))
)


def every_path(columns, position=0):
    if position == len(columns):
        yield ()
        return
    for choice in columns[position]:
        for rest in every_path(columns, position + choice.span):
            yield ((position, choice), *rest)


def sentence_cost(units):
    text = " ".join(unit.word for unit in units)
    by_model = [
        [10**score * share for score, _, _ in m.full_scores(text)] for m, share in MIXTURE.items()
    ]
    word_cost = -sum(math.log(sum(each)) for each in zip(*by_model, strict=True))
    classes = [unit.word_class for unit in units]
    priors = sum(CLASSES.score(each, bos=False, eos=False) for each in [*classes, "</s>"])
    class_cost = (priors - CLASSES.score(" ".join(classes))) * math.log(10)
    return WEIGHTS.words * word_cost + WEIGHTS.classes * class_cost


def path_cost(path):
    cost, sentence = sum(choice.cost for _, choice in path), []
    for unit in (unit for _, choice in path for unit in MODEL.units(choice.text)):
        if unit.word != "</s>":
            sentence.append(unit)
        elif sentence:
            cost += sentence_cost(sentence)
            sentence = []
    return cost


def as_path(steps):
    return tuple((step.position, step.choice) for step in steps)


@given(columns=LATTICES)
def test_best_paths_and_posteriors_match_brute_force(columns):
    costs = {path: path_cost(path) for path in every_path(columns)}
    ranked = sorted(costs.values())
    composition = Composition(columns, MODEL, WEIGHTS)

    assert costs[as_path(composition.best_path())] == pytest.approx(ranked[0], abs=1e-3)
    best = list(islice(composition.paths(), 6))
    assert [costs[as_path(steps)] for steps in best] == pytest.approx(ranked[:6], abs=1e-3)
    assert len(set(map(as_path, best))) == len(best)
    assert [sum(step.cost for step in steps) for steps in best] == pytest.approx(
        ranked[:6], abs=1e-3
    )

    total = sum(math.exp(ranked[0] - cost) for cost in ranked)
    expected = defaultdict(float)
    for path, cost in costs.items():
        for position, choice in path:
            expected[position, choice.span, choice.text] += math.exp(ranked[0] - cost) / total
    for key, probability in expected.items():
        assert composition.posteriors[key] == pytest.approx(probability, abs=1e-3)


def test_an_elided_word_needs_a_vowel_after_it():
    elided, whole = (MODEL.advance(MODEL.sentence_start, f"{je} zozote")[0] for je in ("j'", "je"))
    assert elided > whole + 10


NATIVE = examiner_of(PACK)
WORDS = "je j' ne sais pas qu'est-ce que l'été il y a 12 paris zzz , ? </s> <other> <unk>"
KEYS = st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join)


@given(before=KEYS, option=KEYS)
def test_the_cores_costs_equal_kenlms(before, option):
    state, tokens = MODEL.advance(MODEL.sentence_start, before)[2], [before, "x", ""]
    (costs,) = NATIVE.costs_in(tokens, tokens, [(1, 1, [option])])
    assert costs[:2] == pytest.approx(MODEL.advance(state, option)[:2], abs=1e-4)
