"""Where the command writes, and what it must not write over."""

import signal
import subprocess
import sys

import pytest
from conftest import ROOT, assert_one_line_error

NORMALIZE = [sys.executable, "-m", "fstnorm", "normalize", "-l", "fr"]


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_standard_output_by_another_name_is_added_to(tmp_path, name):
    (tmp_path / "link").symlink_to("/dev/stdout")
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("ab") as file:
        subprocess.run([*NORMALIZE, "-o", name], input=b"bjr\n", stdout=file, cwd=tmp_path)
    assert log.read_text() == "earlier\nbonjour\n"


def test_a_gold_column_is_not_written_over(command, tmp_path):
    (gold := tmp_path / "gold.norm").write_text("bjr\tours\n\n")
    assert_one_line_error(command("normalize", "-lfr", gold, "-o", gold), "gold column")
    assert gold.read_text() == "bjr\tours\n\n"


def test_a_read_only_file_is_not_written_over(command, tmp_path):
    (target := tmp_path / "out.txt").write_text("ours")
    target.chmod(0o444)
    assert_one_line_error(command("normalize", "-lfr", "-o", target, stdin=b"bjr"), "read-only")
    assert target.read_text() == "ours"


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet", "out.tsv.gz", "out.docx"])
def test_the_extension_of_another_format_is_refused(command, tmp_path, name):
    (tmp_path / "in.csv").write_text("text\nbjr\n")
    assert_one_line_error(command("normalize", "in.csv", "-o", name), "the output is csv")
    assert not (tmp_path / name).exists()


def test_a_loop_of_links_is_reported(command, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert_one_line_error(command("normalize", "-lfr", "-o", "loop"), "cannot write loop")


def test_a_hang_up_leaves_no_partial_file(tmp_path):
    line = [*NORMALIZE, "-o", "out.txt"]

    def with_hang_ups():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with subprocess.Popen(
        line, stdin=subprocess.PIPE, cwd=tmp_path, preexec_fn=with_hang_ups
    ) as run:
        # More than a pipe holds, so the command has started to write.
        run.stdin.write(b"bjr\n" * 50_000)
        run.stdin.flush()
        assert list(tmp_path.iterdir())
        run.send_signal(signal.SIGHUP)
        assert run.wait() == 128 + signal.SIGHUP
    assert not list(tmp_path.iterdir())


def test_git_converts_no_line_ending_of_a_pack(tmp_path):
    name = "python/fstnorm/packs/en/language.toml"
    (tmp_path / name).parent.mkdir(parents=True)
    for each in (name, ".gitattributes"):
        (tmp_path / each).write_bytes((ROOT / each).read_bytes())
    git = ["git", "-c", "core.autocrlf=true"]
    for step in (["init", "-q"], ["add", "."], ["checkout-index", "-a", "--prefix=copy/"]):
        subprocess.run([*git, *step], cwd=tmp_path, check=True)
    assert (tmp_path / "copy" / name).read_bytes() == (ROOT / name).read_bytes()
