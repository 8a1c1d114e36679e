import os
import subprocess
import sys

import pytest
from conftest import assert_one_line_error


def test_a_line_comes_out_for_each_line_in(command):
    typed = "\ufeffmerci bcp\r\n\n \0\u2028\x85\nkheb da ni\nmerci bcp"
    expected = "\ufeffmerci beaucoup\r\n\n \0\u2028\x85\nik heb dat niet\nmerci beaucoup"
    result = command("normalize", stdin=typed.encode(), env=os.environ | {"LC_ALL": "C"})
    assert (result.stdout.decode(), result.stderr) == (expected, b"")


def test_a_line_is_answered_before_the_next_arrives():
    line = [sys.executable, "-m", "fstnorm", "normalize", "-l", "fr"]
    with subprocess.Popen(
        line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        process.stdin.write(b"merci bcp\n")
        assert process.stdout.readline() == b"merci beaucoup\n"


def test_files_do_not_run_together_and_may_be_replaced(command, tmp_path):
    (tmp_path / "a.txt").write_text("merci bcp")
    (tmp_path / "b.txt").write_text("bjr\n")
    assert command("normalize", "-l", "fr", "a.txt", "-o", "a.txt", "b.txt").returncode == 0
    assert (tmp_path / "a.txt").read_text() == "merci beaucoup\nbonjour\n"


@pytest.mark.parametrize("gold", ["", "\tignored"])
def test_norm_files_keep_their_rows(command, gold):
    rows = ["jvais", "", "aujourd", "hui", "j", "ai", "faim", ":)", ""]
    typed = "".join(f"{row}{gold if row else ''}\n" for row in rows)
    result = command("normalize", "-l", "fr", "--format", "norm", stdin=typed.encode())
    assert result.stdout.decode() == (
        "jvais\tje vais\n\naujourd\taujourd'hui\nhui\t\nj\tj'ai\nai\t\nfaim\tfaim\n:)\t:)\n\n"
    )


def test_explain_marks_the_best_path(command):
    lines = command("explain", "merci bcp").stdout.decode().splitlines()
    assert (lines[0], lines[-1]) == ("language: fr", "result: merci beaucoup")
    (chosen,) = (line.split() for line in lines if "beaucoup" in line and line.startswith("*"))
    assert chosen[1:4] + chosen[-2:] == ["6-9", "bcp", "beaucoup", "/boku/", "abbreviation"]


def test_sounds_like_widens_with_the_threshold(command):
    exact = command("sounds-like", "kado", "-l", "fr").stdout.decode().splitlines()
    near = (
        command("sounds-like", "kado", "-l", "fr", "--threshold", "0.5")
        .stdout.decode()
        .splitlines()
    )
    assert exact[1] == "cadeau\t/kado/\t0"
    assert "gâteau\t/ɡato/\t0.5" in near
    assert set(exact) < set(near)


@pytest.mark.parametrize(
    ("arguments", "stdin", "causes"),
    [
        (["normalize", "-l", "xx"], b"", ["unknown language 'xx'", "fr"]),
        (["normalize", "absent.txt"], b"", ["absent.txt", "No such file"]),
        (["normalize", "."], b"", ["Is a directory"]),
        (["normalize"], b"ok\ncaf\xe9\n", ["line 2", "0xe9", "--encoding"]),
        (["normalize"], "slt\n".encode("utf-16"), ["line 1", "UTF-8"]),
        (["normalize", "-o", "nowhere/out.txt"], b"", ["cannot write nowhere/out.txt"]),
        (["normalize", "-o", "/dev/full"], b"slt\n", ["No space left"]),
        (["normalize", "--level", "high"], b"", ["--level", "careful"]),
        (["normalize", "--skip", "slang"], b"", ["unknown kind 'slang'"]),
        (["normalize", "--format", "norm"], b"a\tb\tc\n", ["line 1", "3 columns"]),
        (["normalize", "--encoding", "hex"], b"", ["unknown encoding 'hex'"]),
        (["normalize", "--field", "avis"], b"", ["--field is for", "--format"]),
        (["normalize", "--grammar", "absent.far"], b"", ["absent.far"]),
        (["sounds-like", "привет"], b"", ["cannot pronounce"]),
        (["sounds-like", "to", "-l", "en"], b"", ["without pronunciations"]),
        (["evaluate", "absent.tsv"], b"", ["absent.tsv"]),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(command, arguments, stdin, causes):
    assert_one_line_error(command(*arguments, stdin=stdin), *causes)


def test_an_overlong_line_is_refused(command):
    assert_one_line_error(
        command("normalize", stdin=b"ok\n" + b"a" * (17 << 20)), "line 2", "16 MiB"
    )


def test_a_failed_run_leaves_the_earlier_output(command, tmp_path):
    (tmp_path / "out.txt").write_text("earlier")
    assert command("normalize", "-o", "out.txt", stdin=b"slt\n\xff\n").returncode == 1
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("out.txt", "earlier")
    ]


def test_a_terminated_run_leaves_no_partial_file(tmp_path):
    line = [sys.executable, "-m", "fstnorm", "normalize", "-l", "en", "-o", "out.txt"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, cwd=tmp_path) as process:
        # More than a pipe holds, so the write returns only once the command is reading.
        process.stdin.write(b"\n" * (1 << 17))
        process.stdin.flush()
        process.terminate()
        assert process.wait() == 143
    assert not list(tmp_path.iterdir())


def test_a_closed_standard_input_is_named(command):
    result = command("normalize", preexec_fn=lambda: os.close(0))
    assert_one_line_error(result, "standard input is closed")


def test_normalizing_imports_nothing_from_training():
    script = (
        "import sys; from fstnorm._cli import main; main(['explain', 'pourkoi pa']);"
        "heavy = ('fstnorm._training', 'pynini', 'lightgbm');"
        "print([module for module in sys.modules if module.startswith(heavy)])"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).endswith(b"\n[]\n")


@pytest.mark.parametrize(
    "arguments",
    [
        ("review", "in.txt"),
        ("diff", "in.txt"),
        ("normalize", "--edits", "in.txt"),
        ("normalize", "--keep", "in.txt"),
        ("augment", "-l", "fr", "--text", "in.txt"),
        ("pronunciations", "in.txt"),
    ],
)
def test_an_input_is_not_replaced_by_another_kind_of_file(command, tmp_path, arguments):
    (tmp_path / "in.txt").write_bytes(b"bcp\n")
    assert_one_line_error(command(*arguments, "-o", "./in.txt"), "in.txt is also an input")
    assert (tmp_path / "in.txt").read_bytes() == b"bcp\n"


def test_it_does_not_read_its_own_output(tmp_path):
    (path := tmp_path / "in.txt").write_bytes(b"merci bcp\n")
    with path.open("ab") as appended:
        line = [sys.executable, "-m", "fstnorm", "normalize", path]
        result = subprocess.run(line, stdout=appended, stderr=subprocess.PIPE, timeout=60)
    assert_one_line_error(result, "standard output is also an input")


def test_a_dash_is_standard_output(command):
    assert command("normalize", "-o", "-", stdin=b"merci bcp").stdout == b"merci beaucoup"


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (("normalize", "-o", "a.xlsx"), b"", "cannot write a .xlsx file"),
        (("normalize",), b"\x1f\x8b\x08", "standard input is gzipped"),
        (("-l", "fr", "normalize"), b"", "the command comes first"),
    ],
)
def test_common_slips_are_named(command, arguments, stdin, cause):
    assert_one_line_error(command(*arguments, stdin=stdin), cause)
