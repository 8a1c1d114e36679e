"""The Rust distance against PanPhon, and the index against a scan."""

from functools import cache

import panphon.distance
import pytest
from fstnorm._core import HomophoneIndex, Metric, Table
from fstnorm._pack import Pack
from fstnorm._sound.phonetics import Phonetics
from fstnorm._training.lexicon.sounds import panphon_inventory
from hypothesis import given
from hypothesis import strategies as st

LANGUAGES = ["fr", "nl"]
PANPHON = panphon.distance.Distance()


@cache
def phonetics(language, phonetizer="g2p"):
    return Phonetics(Pack.find(language), phonetizer)


@cache
def indexed_entries(language):
    pack = Pack.find(language)
    keys = Table(pack.file("pronunciations.fst")).completions("")
    return [
        (word, ipa) for word, ipa in (key.split("\t") for key, _ in keys) if word in pack.lexicon
    ]


def words_of(phones):
    return st.lists(st.sampled_from(sorted(phones)), max_size=12).map("".join)


@pytest.mark.parametrize("language", LANGUAGES)
@given(data=st.data())
def test_distance_equals_panphons(language, data):
    words = words_of(Pack.find(language).read_json("phones.json")["features"])
    a, b = data.draw(words), data.draw(words)
    expected = PANPHON.weighted_feature_edit_distance(a, b)
    assert phonetics(language).metric.distance(a, b) == expected


@given(data=st.data())
def test_distance_equals_panphons_for_any_of_its_segments(data):
    segments = st.sampled_from([segment for segment, _ in PANPHON.fm.segments])
    a, b = (data.draw(st.lists(segments, max_size=6).map("".join)) for _ in range(2))
    read = [PANPHON.fm.ipa_segs(word) for word in (a, b)]
    inventory = panphon_inventory(read[0] + read[1])
    metric = Metric(list(inventory["features"].items()), inventory["weights"])
    assert metric.distance(*map(" ".join, read)) == PANPHON.weighted_feature_edit_distance(a, b)


def test_symbols_that_start_alike_are_told_apart():
    metric = Metric([("t", [1]), ("s", [0]), ("tsh", [-1])], [1.0])
    pairs = [("tst", "t s t"), ("ts", ""), ("tsh", "")]
    assert [metric.distance(*pair) for pair in pairs] == [0, 2, 1]


@given(a=words_of("aeptksi"), b=words_of("aeptksi"), bound=st.integers(0, 300).map(lambda n: n / 8))
def test_bounded_distance_is_the_distance_or_nothing(a, b, bound):
    metric = phonetics("fr").metric
    whole = metric.distance(a, b)
    assert metric.distance(a, b, bound) == (whole if whole <= bound else None)


def test_a_symbol_that_panphon_would_drop_is_refused():
    with pytest.raises(ValueError, match="'g'"):
        phonetics("fr").metric.distance("ga", "ɡa")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("threshold", [0, 0.5, 2, 7.25])
def test_index_finds_what_a_scan_finds(language, threshold):
    sounds, entries = phonetics(language), indexed_entries(language)
    for _, query in entries[:: len(entries) // 12]:
        distances = [sounds.metric.distance(query, ipa) for _, ipa in entries]
        scanned = {(*e, d) for e, d in zip(entries, distances, strict=True) if d <= threshold}
        assert scanned
        assert set(sounds.index.search(sounds.metric, query, threshold)) == scanned


@given(
    entries=st.sets(st.tuples(st.text("xyé", min_size=1, max_size=2), words_of("aeəpb"))),
    query=words_of("aeəpb"),
    threshold=st.sampled_from([0, 0.25, 1, 4, 40]),
)
def test_index_agrees_with_a_scan_under_a_relaxed_metric(
    tmp_path_factory, entries, query, threshold
):
    metric = phonetics("fr").metric.relaxed(4, ["a e"], "ə", 0.25)
    path = tmp_path_factory.mktemp("index") / "index.fst"
    HomophoneIndex.write(path, metric, list(entries))
    near = {(word, ipa, metric.distance(query, ipa, threshold)) for word, ipa in entries}
    expected = {entry for entry in near if entry[2] is not None}
    assert set(HomophoneIndex(path).search(metric, query, threshold)) == expected


@pytest.mark.parametrize("phonetizer", ["g2p", "espeak"])
@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("fr", "kwa", "quoi"),
        ("fr", "bocou", "beaucoup"),
        ("nl", "sgool", "school"),
        ("nl", "teid", "tijd"),
    ],
)
def test_typed_spellings_sound_like_their_words(phonetizer, language, typed, meant):
    sounds = phonetics(language, phonetizer)
    assert meant in sounds.sounds_like(sounds.pronounce([typed])[0], threshold=0.5)
