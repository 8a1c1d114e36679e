"""Damaged packs, archives and tables get an error that names the file, and never a crash."""

import io
import json
import os
import shutil
from contextlib import contextmanager
from functools import cache

import pynini
import pytest
from conftest import with_spelling_model
from fstnorm import Edit, FstnormError, Normalizer
from fstnorm._io.reading import FORMATS, batches
from fstnorm._io.record import Request
from fstnorm._io.source import Source
from fstnorm._pack import BUILT_IN_FOLDER, Pack, write_manifest
from fstnorm._training.lm.kneser_ney import write_arpa
from fstnorm._training.lm.ngram_models import spaced_letters
from hypothesis import given, settings
from hypothesis import strategies as st

MESSAGE = "kheb da gwn ni gezien aan mrzkowitsj, a ook u cmd ref7"
# These overflow, or mean something special, as an integer or as a float.
EXTREMES = [b"\0" * 8, b"\xff" * 8, b"\xff\xff\xff\x7f", b"\0\0\x80\xff", b"\xff\xff\x7f\xff"]
ANY_BYTES = st.binary(min_size=1, max_size=3) | st.sampled_from(EXTREMES)
JSON_VALUES = st.sampled_from([None, "", "x", [], {}, 0, -1, 1, 255, 2**31 - 1, -(2**31), 1e38])


@st.composite
def damaged(draw, whole, fillers=ANY_BYTES):
    """Headers and footers are hit more often than the rest."""
    data, last = bytearray(whole), len(whole) - 1
    places = st.integers(0, last) | st.integers(0, min(150, last)) | st.integers(-40, -1)
    for at, filler in draw(st.lists(st.tuples(places, fillers), min_size=1, max_size=6)):
        start = at % len(whole)
        data[start : start + len(filler)] = filler
    return bytes(data[: draw(st.sampled_from([None, None, None, draw(places)]))])


@st.composite
def with_one_value_changed(draw, value):
    if not isinstance(value, dict | list) or not value or not draw(st.integers(0, 9)):
        return draw(JSON_VALUES)
    changed = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed[key] = draw(with_one_value_changed(value[key]))
    return changed


@contextmanager
def working_or_naming(name):
    try:
        yield
    except FstnormError as error:
        if name not in str(error):
            raise


@pytest.fixture(scope="module")
def replaced(tmp_path_factory):
    """Makes a built-in pack with one file replaced. If `sealed`, its checksums are right again."""
    folder = tmp_path_factory.mktemp("damaged") / "pack"

    def make(language, name, content, sealed=False):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(BUILT_IN_FOLDER / language, folder, copy_function=os.symlink)
        (folder / name).unlink()
        (folder / name).write_bytes(content)
        if sealed:
            manifest = Pack(folder).manifest
            (folder / "manifest.json").unlink()
            write_manifest(folder, manifest)
        return folder

    return make


@cache
def built_in(language, name):
    return (BUILT_IN_FOLDER / language / name).read_bytes()


@pytest.mark.parametrize(
    "name",
    # The tables are there for `train --from`, and normalizing does not read them.
    ["manifest.json", *(name for name in Pack.find("nl").manifest["files"] if ".tsv" not in name)],
)
def test_any_file_of_a_pack_that_is_cut_short_is_named(replaced, name):
    folder = replaced("nl", name, built_in("nl", name)[:-2])
    with pytest.raises(FstnormError, match=f"{name}.*; .*build the pack"):
        Normalizer(folder, engine="hybrid", case="restore").normalize(MESSAGE)


@given(data=st.data())
def test_any_change_to_a_manifest_is_refused(replaced, data):
    whole = Pack.find("en").manifest
    changed = data.draw(with_one_value_changed(whole).filter(lambda each: each != whole))
    with pytest.raises(FstnormError, match=r"manifest\.json"):
        Normalizer(replaced("en", "manifest.json", json.dumps(changed).encode()))


def test_a_manifest_may_be_laid_out_anew(replaced):
    text = json.dumps(Pack.find("en").manifest, indent=4, sort_keys=True).replace("\n", "\r\n")
    assert Normalizer(replaced("en", "manifest.json", text.encode())).normalize("thx") == "thanks"


@pytest.mark.parametrize(
    "name", ["pairs.klm", "spelling.klm", "language.toml", "ranker.json", "case.json"]
)
@settings(max_examples=settings().max_examples // 10)
@given(data=st.data())
def test_the_readers_do_not_rely_on_the_checksums(replaced, name, data):
    whole = built_in("en", name)
    if name.endswith(".json"):
        content = json.dumps(data.draw(with_one_value_changed(json.loads(whole)))).encode()
    else:
        content = data.draw(damaged(whole))
    with working_or_naming(name):
        subject = Normalizer(replaced("en", name, content, sealed=True), case="restore")
        assert subject.normalize("thx u, c u tmrw in londn 2 :)").endswith(":)")


@settings(max_examples=settings().max_examples // 10)
@given(seed=st.randoms(use_true_random=True), spacing=st.integers(3, 40))
def test_damaged_shortlists_cause_no_crash(replaced, seed, spacing):
    content = bytearray(built_in("en", "shortlists.bin"))
    content[::spacing] = seed.randbytes(len(content[::spacing]))
    subject = Normalizer(replaced("en", "shortlists.bin", content, sealed=True))
    typed = " ".join(seed.sample(built_in("en", "written.tsv").decode().split(), 100))
    assert subject.normalize(f"{typed} :)").endswith(":)")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    letters = pynini.union(*"adnu").closure()
    with pynini.Far(str(folder / "whole.far"), "w") as far:
        far["abbreviation"] = pynini.string_map([("cmd", "bestelling", "1"), ("u", "één", "-1")])
        far["stacked"] = (letters + pynini.string_map([("", "t", "2")]) + letters).optimize()
    write_arpa(map(spaced_letters, ["banaan", "ananas"]), 3, 0, folder / "whole.arpa")
    return folder


@settings(max_examples=settings().max_examples // 2)
@given(data=st.data())
def test_a_damaged_far_is_named_or_walked_to_an_end(small, data):
    (path := small / "own.far").write_bytes(data.draw(damaged((small / "whole.far").read_bytes())))
    with working_or_naming("own.far"):
        assert Normalizer("en", grammar=path).normalize(f"{MESSAGE} :)").endswith(":)")


@given(data=st.data())
def test_a_damaged_arpa_file_is_named_or_scores(small, data):
    fillers = st.sampled_from([b"\n", b"\t", b" ", b"9", b"a", b"\\", b"nan", b"\xff", b"="])
    content = data.draw(damaged((small / "whole.arpa").read_bytes(), fillers))
    with working_or_naming("own.arpa"):
        pack = with_spelling_model(small / "with-arpa", "own.arpa", content)
        assert Normalizer(pack.folder).lattice("banaan x").arcs


PIECES = [
    *(b"text", b"Text", b"bcp", b"1", b"1-2", b"1.1", b"_", b"#", b"=", b"\xc3\xa9", b"\xff"),
    *(b",", b";", b"|", b"\t", b"\t_" * 8, b'"', b'""', b" ", b"\n", b"\n", b"\r\n", b"\r", b"\0"),
    *(b'{"text":', b'"bcp"', b"}", b"{}", b"[", b"null", b"1e999", b'"\\ud800"', b"\xef\xbb\xbf"),
]


@pytest.mark.parametrize(
    "file_format", [name for name, own in FORMATS.items() if not own.is_binary]
)
@given(
    content=st.lists(st.sampled_from(PIECES), max_size=20).map(b"".join),
    asked=st.builds(
        Request, st.tuples(st.sampled_from([None, "text", "1", "2", "", "²"])), st.booleans()
    ),
)
def test_any_bytes_are_read_or_refused_by_line(file_format, content, asked):
    def edits(text):
        at = text.find("bcp")
        return [Edit(at, at + 3, "bcp", "beaucoup", frozenset(), 1.0)] * (at >= 0)

    with working_or_naming("input, line "):
        found = batches(Source(io.BytesIO(content), "input"), file_format, asked)
        written = "".join(r.write(*map(edits, r.texts)) for batch in found for r in batch).encode()
        if file_format != "norm" and not asked.with_edits:
            assert written.count(b"bcp") + written.count(b"beaucoup") >= content.count(b"bcp")
