"""Users' files, as they really save them, through `fstnorm normalize`."""

import csv
import gzip
import io
import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import conllu
import pytest
from conftest import assert_one_line_error, normalized, normalizer
from fstnorm import FstnormError
from fstnorm._io import source as source_module
from fstnorm._io.reading import batches
from fstnorm._io.record import Request
from fstnorm._io.source import Source
from hypothesis import given
from hypothesis import strategies as st

NORMALIZE = [sys.executable, "-m", "fstnorm", "normalize", "-l", "fr"]


@pytest.mark.parametrize(
    ("typed", "texts"),
    [("un\rdeux\r\rtrois", ["un", "deux", "", "trois"]), ("un\rdeux\na\rb", ["un\rdeux", "a\rb"])],
)
def test_cr_ends_lines_only_where_no_newline_does(typed, texts):
    source = Source(io.BytesIO(typed.encode()), "input")
    found = batches(source, "text", Request([None]))
    assert [text for batch in found for record in batch for text in record.texts] == texts
    assert normalized(typed, "text") == typed


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("id,Avis\n1,merci bcp\n", "id,Avis,normalized\n1,merci bcp,merci beaucoup\n"),
        (
            'Export, mai;;\r\n;;\r\n\r\nid;" AVIS ";x\r\n1;"slt;\r\nmerci bcp";"a"\r\n;;\r\n2',
            'Export, mai;;\r\n;;\r\n\r\nid;" AVIS ";x;normalized\r\n'
            '1;"slt;\r\nmerci bcp";"a";"salut;\r\nmerci beaucoup"\r\n;;\r\n2;;;',
        ),
        ("Avis\nid|avis\n1|bjr\n", "Avis\nid|avis|normalized\n1|bjr|bonjour\n"),
        ("id,avis\r1,bjr\r", "id,avis,normalized\r1,bjr,bonjour\r"),
        ("id,avis\n1,bjr,,\n", "id,avis,normalized\n1,bjr,bonjour\n"),
        ("avis\nslt, toi\n", 'avis;normalized\nslt, toi;"salut, toi"\n'),
        ('avis\n"slt, toi"\n', 'avis,normalized\n"slt, toi","salut, toi"\n'),
        ("avis,Normalized\nbjr,x\n", "avis,Normalized,normalized_2\nbjr,x,bonjour\n"),
        ("", ""),
    ],
)
def test_a_table_keeps_its_form(typed, expected):
    assert normalized(typed, "csv", "avis") == expected


def test_tabs_with_or_without_quoting_and_a_column_by_its_number():
    typed = 'a\t"bjr\nbjr"\n"Oh" b\t"merci bcp\nc\tdis "bjr"\n'
    assert normalized(typed, "tsv", "2") == (
        'a\t"bjr\nbjr"\t"bonjour\nbonjour"\n'
        '"Oh" b\t"merci bcp\t"merci beaucoup\n'
        'c\tdis "bjr"\tdis "bonjour"\n'
    )


@pytest.mark.parametrize(
    ("file_format", "fields", "typed", "expected"),
    [
        ("csv", ["1"], "bjr,1\nslt,0\n", "bjr,1,bonjour\nslt,0,salut\n"),
        ("csv", ["2026"], "id,2026\n1,bjr\n", "id,2026,normalized\n1,bjr,bonjour\n"),
        (
            "csv",
            [],
            'id,"Note\n(5)",text\n1,2,bjr',
            'id,"Note\n(5)",text,normalized\n1,2,bjr,bonjour',
        ),
        (
            "csv",
            [],
            "Le,2026-05-01\nid,text\n1,bjr",
            "Le,2026-05-01\nid,text,normalized\n1,bjr,bonjour",
        ),
        ("csv", [], "sep=;\ntext\nbjr\n", "sep=;\ntext;normalized\nbjr;bonjour\n"),
        ("csv", ["1"], "sep=;\nbjr\n", "sep=;\nbjr;bonjour\n"),
        (
            "tsv",
            [],
            'id\ttext\n1\t"bjr\n2\tslt\n3\tbjr"\n',
            'id\ttext\tnormalized\n1\t"bjr\t"bonjour\n2\tslt\tsalut\n3\tbjr"\tbonjour"\n',
        ),
        ("csv", ["a", "b"], "b,a\nbjr,slt", "b,a,normalized_a,normalized_b\nbjr,slt,salut,bonjour"),
        (
            "jsonl",
            ["a", "b.c"],
            '{"a": "slt", "b": {"c": "bjr"}}',
            '{"a": "slt", "b": {"c": "bjr"}, "normalized_a": "salut", "normalized_b.c": "bonjour"}',
        ),
        ("jsonl", [], '{"text": 1e400}', '{"text": 1e400, "normalized": 1e400}'),
    ],
)
def test_the_right_fields_are_read(file_format, fields, typed, expected):
    assert normalized(typed, file_format, *fields) == expected


def test_json_lines_may_lack_the_key_for_long():
    found = normalized('{"id": 1}\n' * 20_000 + '{"a": "bjr"}', "jsonl", "a").splitlines()
    assert [json.loads(line)["normalized"] for line in found] == [None] * 20_000 + ["bonjour"]


def test_the_formula_guard_can_be_turned_off(command):
    for flags, added in (([], b"'@marie bonjour"), (["--verbatim"], b"@marie bonjour")):
        result = command("normalize", "-lfr", "--format=csv", *flags, stdin=b"text\n@marie bjr")
        assert result.stdout.endswith(b"," + added)


@pytest.mark.parametrize(
    ("typed", "likely"),
    [
        ("id,text\n1,bjr\n", "csv"),
        ("Export\nid\ttext\n1\tbjr\n", "tsv"),
        ('{"id": "bjr"}', "jsonl"),
    ],
)
def test_a_table_is_not_taken_for_lines_of_text(command, typed, likely):
    assert_one_line_error(command("normalize", stdin=typed.encode()), f"--format {likely}")
    forced = command("normalize", "-lfr", "--format=text", stdin=f"{typed}\nslt".encode())
    assert forced.stdout.endswith(b"\nsalut")


def test_prose_with_a_comma_is_no_table(command):
    assert command("normalize", "-lfr", stdin=b"bjr, message").stdout == b"bonjour, message"


@pytest.mark.parametrize(
    ("name", "cause"), [("a.docx", ".docx"), ("a.xlsm", ".xlsm"), ("a.txt", "ZIP archive")]
)
def test_a_binary_file_is_named_for_what_it_is(command, tmp_path, name, cause):
    (tmp_path / name).write_bytes(b"PK\x03\x04\xff")
    assert_one_line_error(command("normalize", name), cause)


CELLS = st.lists(st.sampled_from([*'=+-@＝",;|\t\r\n\0 ', "bcp", "é", "\u2028"])).map("".join)


@given(st.lists(st.tuples(CELLS, CELLS)), st.sampled_from(",;\t"), st.sampled_from([0, 1]))
def test_any_table_reads_back_whole_and_no_added_cell_is_a_formula(rows, delimiter, quoting):
    typed = io.StringIO()
    csv.writer(typed, delimiter=delimiter, quoting=quoting).writerows([("n", "text"), *rows])
    output = io.StringIO(normalized(typed.getvalue(), "csv"), newline="")
    _, *found = csv.reader(output, delimiter=delimiter)
    assert [tuple(row[:2]) for row in found] == rows
    for _, text, added in (row for row in found if "".join(row).strip()):
        assert not added.lstrip(" ").startswith(tuple("=+-@＝"))
        assert added.removeprefix("'") == normalizer("fr").normalize(text)


def test_json_lines_keep_what_they_had():
    typed = '{"n":1.10,"TEXT":"merci bcp \\ud83d"} \r\n\n{"text":null}\n{}\n{"text":7}'
    assert normalized(typed, "jsonl") == (
        '{"n":1.10,"TEXT":"merci bcp \\ud83d", "normalized": "merci beaucoup \\ud83d"} \r\n\n'
        '{"text":null, "normalized": null}\n{"normalized": null}\n{"text":7, "normalized": 7}'
    )


@pytest.mark.parametrize(
    ("file_format", "typed", "edits_in"),
    [
        ("text", "merci bcp\n", lambda output: json.loads(output)["edits"]),
        ("norm", "merci\nbcp\n\n", lambda output: json.loads(output)["edits"]),
        ("jsonl", '{"text": "merci bcp"}', lambda output: json.loads(output)["edits"]),
        (
            "csv",
            "text\nmerci bcp\n",
            lambda output: json.loads(next(csv.DictReader(io.StringIO(output)))["edits"]),
        ),
    ],
)
def test_edits_are_written_in_every_format(file_format, typed, edits_in):
    (edit,) = edits_in(normalized(typed, file_format, with_edits=True))
    assert 0.9 < edit.pop("confidence") <= 1
    assert edit == {
        **{"start": 6, "end": 9, "source": "bcp", "replacement": "beaucoup"},
        "kinds": ["abbreviation"],
    }


def test_conllu_follows_the_convention_for_typos():
    rows = [
        ("1", "j", "_", "_"),
        ("2", "ai", "Mood=Ind|VerbForm=Fin", "_"),
        ("3", "deja", "Polarity=Pos|VerbForm=X", "_"),
        ("3.1", "bcp", "_", "_"),
        ("4-5", "du", "_", "_"),
        ("4", "d", "_", "_"),
        ("5", "l", "_", "_"),
        ("6", "tps", "_", "SpaceAfter=No"),
        ("7", ",", "_", "_"),
        ("8", "bcp", "_", "CorrectForm=ours"),
    ]
    lines = [f"{n}\t{form}\t_\tX\t_\t{feats}\t0\tdep\t_\t{misc}\n" for n, form, feats, misc in rows]
    typed = "# sent_id = 1\n" + "".join(lines) + "\n"
    (before,), (after,) = conllu.parse(typed), conllu.parse(normalized(typed, "conllu"))
    assert after.metadata == before.metadata
    changed = [
        (b["form"], b["feats"], b["misc"]) for a, b in zip(before, after, strict=True) if a != b
    ]
    assert changed == [
        ("j", {"Typo": "Yes"}, {"CorrectForm": "j'", "CorrectSpaceAfter": "No"}),
        ("deja", {"Polarity": "Pos", "Typo": "Yes", "VerbForm": "X"}, {"CorrectForm": "déjà"}),
        ("tps", {"Typo": "Yes"}, {"SpaceAfter": "No", "CorrectForm": "temps"}),
    ]
    assert list(changed[1][1]) == ["Polarity", "Typo", "VerbForm"]


TREEBANK = """# sent_id = 1
# text = l'tps passe bcp, jsuis dla
1	l'	le	DET	_	_	2	det	_	SpaceAfter=No
2	tps	temps	NOUN	_	_	3	nsubj	_	_
3	passe	passer	VERB	_	_	0	root	_	_
4	bcp	beaucoup	ADV	_	Abbr=Yes	3	advmod	_	SpaceAfter=No
5	,	,	PUNCT	_	_	7	punct	_	_
6-7	jsuis	_	_	_	_	_	_	_	_
6	j	je	PRON	_	Typo=Yes	7	nsubj	_	CorrectForm=je
7	suis	suivre	VERB	_	_	3	parataxis	_	_
8	dla	là	ADV	_	_	7	advmod	_	_

"""


def test_a_valid_treebank_stays_valid(tmp_path):
    written = normalized(TREEBANK, "conllu")
    for text in (TREEBANK, written):
        (tmp_path / "a.conllu").write_text(text, encoding="utf-8")
        line = [Path(sys.executable).with_name("udvalidate"), "--lang=fr", "--level=3", "a.conllu"]
        result = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
    (tokens,) = conllu.parse(written)
    assert [token["misc"]["CorrectForm"] for token in tokens[:2]] == ["le", "temps"]
    assert tokens[0]["misc"]["CorrectSpaceAfter"] == "Yes"
    assert (tokens[3]["feats"], tokens[3]["misc"]["CorrectForm"]) == ({"Abbr": "Yes"}, "beaucoup")
    assert tokens[5]["feats"] is None


@pytest.mark.parametrize(
    ("file_format", "typed", "field", "cause"),
    [
        ("csv", "id;avis\n1;a\n", "note", "no column is named 'note'; found 'id', 'avis'"),
        ("csv", "id;avis\n1;a\n", None, "name the column to normalize with --field"),
        ("csv", "id,text\n1,a\n2,a,b\n", None, "line 3: expected 2 cell"),
        ("csv", 'id,text\n1,"a\n2,b\n', None, "line 2: a quoted cell is not closed"),
        ("csv", "id,body,type\n1,merci bcp,text\n", None, "name the column .* 'body'"),
        ("csv", "id,body,type\na,merci bcp,text\n", None, "name the column .* 'body'"),
        ("csv", "id,body,type\n1,merci bcp,text\n", "text", "no column is named 'text'"),
        ("tsv", 'text\n"slt\nbjr\nbcp"\n', None, "line 2: a quote opens here"),
        ("tsv", "a\tb\n", "3", "no column 3"),
        ("jsonl", '{"avis": "a"}\n', None, "found 'avis'"),
        ("jsonl", '{"text": "a"}\n[\n', None, "line 2: expected one JSON object"),
        ("jsonl", "[" * 100_000, None, "line 1: expected one JSON object"),
        ("jsonl", '{"text": ["a"]}\n', None, "nested"),
        ("jsonl", '{"text": "a"}\r{"text": "b"}\r', None, "line 1: .* found CR"),
        ("conllu", "# a\r1\ta" + "\t_" * 8 + "\r\r", None, "line 1: .* found CR"),
        ("conllu", "# a\n1 a _\n", None, "line 2: expected CoNLL-U's 10 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_names_the_cause(file_format, typed, field, cause):
    with pytest.raises(FstnormError, match=cause):
        normalized(typed, file_format, field)


class Endless(io.BufferedIOBase):
    def __init__(self, start, filler):
        self.block, self.filler, self.given = start, filler, 0

    def read1(self, size):
        block, self.block = self.block, self.filler * (size // len(self.filler))
        self.given += len(block)
        return block


@pytest.mark.parametrize(
    ("file_format", "start", "filler"),
    [
        ("text", b"a\n", "é".encode()),
        ("jsonl", b'{"text": "a"}\n', b" "),
        ("csv", b'id,text\n1,"', b"a" * 999 + b"\n"),
        ("conllu", b"\n", b"a" * 999 + b"\n"),
        ("norm", b"\n", b"a" * 999 + b"\n"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_record_over_the_limit_is_refused_without_reading_on(file_format, start, filler):
    stream = Endless(start, filler)
    with pytest.raises(FstnormError, match=r"line 2: .* limit of 16 MiB"):
        list(batches(Source(stream, "input"), file_format, Request()))
    assert stream.given < 17 << 20


@pytest.mark.parametrize("read_bytes", [1, 3, 1000])
def test_a_bad_byte_is_placed_however_the_stream_is_cut(monkeypatch, read_bytes):
    monkeypatch.setattr(source_module, "_READ_BYTES", read_bytes)
    with pytest.raises(FstnormError, match=r"line 3: byte 0xe9 .* --encoding"):
        list(Source(io.BytesIO("é\n€\n".encode() + b"caf\xe9 \nx\n"), "input"))


def test_the_format_follows_the_extension_and_gzip_goes_both_ways(command, tmp_path):
    (tmp_path / "in.CSV.gz").write_bytes(gzip.compress("\ufeffText;n\r\nbjr;1\r\n".encode()))
    assert command("normalize", "-l", "fr", "in.CSV.gz", "-o", "in.CSV.gz").stderr == b""
    packed = (tmp_path / "in.CSV.gz").read_bytes()
    assert gzip.decompress(packed).decode() == "\ufeffText;n;normalized\r\nbjr;1;bonjour\r\n"
    (tmp_path / "cut.csv.gz").write_bytes(packed[:-12])
    assert_one_line_error(command("normalize", "cut.csv.gz"), "cut.csv.gz is cut short")


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [("cp1252", "déjà ma sœur\n"), ("utf-16", "déjà ma sœur\n"), ("latin-1", "déjà ma sœur\n")],
)
def test_the_output_has_the_encoding_of_the_input(command, tmp_path, encoding, expected):
    (tmp_path / "own.tsv").write_text("sister\tsœur\n", encoding="utf-8")
    typed = "déja ma sister\n".encode(encoding)
    result = command(
        "normalize", "-l", "fr", "--encoding", encoding, "--replace", "own.tsv", stdin=typed
    )
    assert result.stdout.decode(encoding) == (
        expected.replace("sœur", "sister") if encoding == "latin-1" else expected
    )


@pytest.mark.parametrize(
    ("file_format", "exchanges"),
    [
        (
            "csv",
            [
                ("Title\nid;text\n", "Title\n"),
                ("", "id;text;normalized\n"),
                ("1;bjr\n", "1;bjr;bonjour\n"),
            ],
        ),
        ("jsonl", [('{"text": "bjr"}\n', '{"text": "bjr", "normalized": "bonjour"}\n')]),
        ("norm", [("bjr\n\n", "bjr\tbonjour\n")]),
    ],
)
def test_a_record_is_answered_before_the_next_arrives(file_format, exchanges):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*NORMALIZE, "--format", file_format], **pipes) as process:
        for typed, answer in exchanges:
            process.stdin.write(typed.encode())
            assert process.stdout.readline().decode() == answer


@pytest.mark.parametrize(("ending", "status"), [("interrupt", 130), ("close", 141)])
def test_an_interrupt_or_a_closed_pipe_ends_quietly(ending, status):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(NORMALIZE, bufsize=0, **pipes) as process:
        process.stdin.write(b"bjr\n")
        process.stdout.readline()
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            process.stdin.write(b"bjr\n")
        assert (process.wait(), process.stderr.read()) == (status, b"")


def test_progress_shows_on_a_terminal(tmp_path):
    (tmp_path / "in.txt").write_text("bjr\n")
    script = (
        "from fstnorm._cli import main, progress; progress._QUIET_SECONDS = 0;"
        "main(['normalize', '-l', 'en', 'in.txt', '-o', 'out.txt'])"
    )
    ours, theirs = pty.openpty()
    pty.tty.tcsetwinsize(theirs, (24, 80))
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, stderr=theirs, check=True)
    os.write(theirs, b"end")
    assert b"in.txt:   0%" in os.read(ours, 1000)
