import pytest
from conftest import normalizer
from fstnorm._core import HYPHEN_WEIGHT_SCALE
from fstnorm._pack import Pack
from fstnorm._segment import Segmenter
from fstnorm._training.lm.hyphens import hyphen_weights


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("est ce que vous livrez le samedi ?", "est-ce que vous livrez le samedi ?"),
        ("Bonjour, pouvez vous me rappeler", "Bonjour, pouvez-vous me rappeler"),
        ("y a t il un souci", "y a-t-il un souci"),
        ("c'est a dire rien", "c'est-à-dire rien"),
        ("je suis la bas", "je suis là-bas"),
        ("qu est ce que c est", "qu'est-ce que c'est"),
        ("il viendra peut etre demain", "il viendra peut-être demain"),
        ("dis moi quand", "dis-moi quand"),
        ("ce week end", "ce week-end"),
        ("QUE FAITES VOUS ICI", "QUE FAITES-VOUS ICI"),
    ],
)
def test_hyphens_are_put_in_beside_other_edits(text, expected):
    assert normalizer("fr").normalize(text) == expected
    assert normalizer("fr").lattice(text).best_path().text == expected


@pytest.mark.parametrize(
    "text",
    [
        "il peut être malade",
        "ce produit peut être utile",
        "quel est ce bruit",
        "c'est ce que je dis",
        "vous pouvez vous tromper",
        "veuillez vous adresser au guichet",
        "il donne le livre",
        "avez\nvous une solution ?",
    ],
)
def test_the_same_words_stay_apart_elsewhere(text):
    assert normalizer("fr").normalize(text) == text


def test_a_hyphen_is_a_merge_that_takes_the_space():
    (edit,) = normalizer("fr").edits("avez vous une solution ?")
    assert (edit.source, edit.replacement, edit.kinds) == ("avez ", "avez-", {"merge"})
    assert edit.confidence > 0.5


@pytest.mark.parametrize(
    "options",
    [
        {"skip": "merge"},
        {"level": "careful"},
        {"keep": ("vous",)},
        {"reject": (("avez", "avez-"),)},
    ],
)
def test_options_bar_it(options):
    text = "avez vous une solution ?"
    assert normalizer("fr", **options).normalize(text) == text


def test_it_is_not_put_beside_a_word_that_stays_wrong():
    assert normalizer("fr").normalize("cet apres midi") == "cet après-midi"
    assert normalizer("fr", skip="diacritic").normalize("cet apres midi") == "cet apres midi"


def test_the_model_learns_which_neighbours_call_for_one():
    pack = Pack.find("fr")
    segmenter = Segmenter(pack.language, pack.evidence)
    lines = ["Alors pouvez-vous venir ?", "Vous pouvez vous asseoir.", "Je vous vois."] * 30
    weights, zero = hyphen_weights(lines, segmenter), HYPHEN_WEIGHT_SCALE[1]

    def score(words):
        features = segmenter.vocabulary.hyphen_features(words.split())
        return sum(weights.get(name, zero) - zero for name in features)

    assert score("</s> alors pouvez vous venir ?") > 0 > score("</s> vous pouvez vous asseoir </s>")
    assert weights.keys().isdisjoint(segmenter.vocabulary.joint_features("je", "vous"))
