"""The steps from pairs to trees, each by itself."""

import json
import math

import lightgbm
import numpy as np
import pytest
from conftest import normalizer
from fstnorm._alignment import align
from fstnorm._core import JUDGE_COLUMNS, Forest
from fstnorm._io.pairs import Correction, Pair
from fstnorm._training.data.labels import hash_of, labelled_pairs
from fstnorm._training.lexicon.learn_rewrites import learn_rewrites
from fstnorm._training.ranker.boosting import Groups, Schedule, View, _stored, fit_forest
from fstnorm._training.ranker.judge import Outcomes, fit_judge


@pytest.mark.parametrize(
    ("raw", "gold", "expected"),
    [
        ("jvien 2m1, ok", "Je viens demain. OK", ["Je viens", "demain", ",", "OK"]),
        ("aujourd hui j ai faim", "aujourd'hui j'ai faim", ["aujourd'hui", "", "j'", "ai", "faim"]),
        ("eske c'etait bi1", "est-ce que c'était bien", ["est-ce que", "c'", "était", "bien"]),
        ("oui oui euh bon", "oui oui bon", ["oui", "oui", None, "bon"]),
    ],
)
def test_whole_lines_are_aligned_word_by_word(raw, gold, expected):
    segmenter = normalizer("fr")._engine("fr").segmenter
    assert align(Pair(raw, (Correction(0, len(raw), gold),)), segmenter).golds[:-1] == expected


def test_a_rewrite_is_learned_only_as_widely_as_it_was_seen():
    counts = {
        ("moete", "moeten"): 1,
        ("zitte", "zitten"): 1,
        ("werke", "werken"): 1,
        ("lopen", "lopen"): 1,
        ("zaan", "zaan"): 1,
        ("kga", "ik ga"): 1,
    }
    learned = {(r.typed, r.standard): r for r in learn_rewrites(counts)}
    assert learned["te$", "ten"].cost == pytest.approx(math.log((2 + 3) / 2), abs=0.005)
    # `werke` alone speaks for it, since the rule above explains the other two.
    assert learned["e$", "en"].cost == pytest.approx(math.log((4 + 3) / 1), abs=0.005)
    assert learned["e$", "en"].kind == "dropped"
    assert ("$", "n") not in learned
    # Seen in one word only, so it is remembered for that word and not made a rule.
    assert ("^k", "ik ") not in learned
    assert learned["^kga$", "ik ga"].kind == "clitic"


@pytest.fixture
def read_forest():
    return lambda stored, columns: Forest(json.dumps(stored), columns)


def test_rust_runs_trees_as_lightgbm_does(read_forest):
    rng = np.random.default_rng(0)
    rows = rng.integers(-8, 16, (3001, 4)).astype(np.float32) / 8
    booster = lightgbm.train({"verbosity": -1}, lightgbm.Dataset(rows, np.sin(rows).sum(1)), 30)
    trees = [_stored(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    # The engine's columns are in another order, and one more than the trees know.
    forest = read_forest({"columns": list("abcd"), "trees": trees}, list("dxabc"))
    scores = forest.scores(np.ascontiguousarray(rows[:, [3, 0, 0, 1, 2]]))
    assert scores == pytest.approx(booster.predict(rows), abs=2e-3)


def test_boosting_recovers_the_scores_and_the_weight_behind_the_choices(read_forest):
    rng = np.random.default_rng(0)
    marked, costs = rng.integers(0, 2, (6000, 3)), rng.normal(0, 2, (6000, 3))
    right = (1.5 * marked - 0.4 * costs + rng.gumbel(size=costs.shape)).argmax(1)
    groups = Groups(
        marked.reshape(-1, 1).astype(np.float32),
        costs.reshape(-1, 1),
        np.full(6000, 3),
        right,
        np.ones(6000),
    )
    trees, (weight,) = fit_forest(groups, ["marked"], Schedule(100, 0.1, 4, 0), [1.0])
    low, high = read_forest(trees, ["marked"]).scores(np.array([[0], [1]], np.float32))
    assert (high - low, weight) == pytest.approx((1.5, 0.4), abs=0.1)


def test_each_view_learns_its_own_columns_share(read_forest):
    rng = np.random.default_rng(0)
    marked = rng.integers(0, 2, (6000, 3, 2))
    right = (marked @ [1.5, -1.0] + rng.gumbel(size=(6000, 3))).argmax(1)
    rows = marked.reshape(-1, 2).astype(np.float32)
    groups = Groups(rows, np.zeros((18000, 0)), np.full(6000, 3), right, np.ones(6000))
    views = [View(("b",), 3), View(("a",), 1)]
    trees, _ = fit_forest(groups, ["a", "b"], Schedule(200, 0.1, 4, 0), views=views)
    assert all(len({split[0] for split in splits}) <= 1 for splits, _ in trees["trees"])
    neither, a, b = read_forest(trees, ["a", "b"]).scores(np.eye(3, 2, -1, np.float32))
    assert (a - neither, b - neither) == pytest.approx((1.5, -1.0), abs=0.1)


def test_labels_find_their_messages_by_hash(tmp_path):
    labels = tmp_path / "own.labels"
    labels.write_text(f"# a note\n{hash_of('merci bcp')}\t6\t9\tbeaucoup\n{hash_of('oui')}\n")
    assert list(labelled_pairs(labels, ["oui", "non", "merci bcp", "oui"])) == [
        Pair("oui", ()),
        Pair("merci bcp", (Correction(6, 9, "beaucoup"),)),
    ]


def test_the_judge_tempers_posteriors_and_learns_what_else_matters(read_forest):
    number = np.arange(20_000)
    rows = np.zeros((len(number), len(JUDGE_COLUMNS)), np.float32)
    rows[:, 0], rows[:, 1] = 1, np.where(number % 2, math.log(99), 0.4)
    rows[:, JUDGE_COLUMNS.index("sure_changes")] = is_careless = number // 2 % 2
    truth = np.where(number % 2, 0.7, 0.3) + 0.2 * is_careless
    right = np.random.default_rng(0).random(len(number)) < truth
    curve, trees = fit_judge(Outcomes(rows, right, np.ones(len(number))), None, seed=0)
    log_odds = rows[:4, :5] @ curve + read_forest(trees, JUDGE_COLUMNS).scores(rows[:4])
    assert 1 / (1 + np.exp(-log_odds)) == pytest.approx(truth[:4], abs=0.03)
