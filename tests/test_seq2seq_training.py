"""Tiny networks: the two runtimes agree, the beam finds the best, and training resumes."""

import copy
from itertools import product
from random import Random

import numpy as np
import pytest
import torch
from conftest import assert_one_line_error
from fstnorm import FstnormError, Normalizer
from fstnorm._engines.neural import DECODER_FILE, ENCODER_FILE, READER_FILE
from fstnorm._engines.neural.beam_search import BeamSearch, Request
from fstnorm._engines.neural.features import GROUPS, SLOTS
from fstnorm._engines.neural.message_model import MessageModel
from fstnorm._engines.neural.units import END
from fstnorm._onnx import open_session
from fstnorm._training.from_pairs import train_pack
from fstnorm._training.neural.seq2seq import loop, message_model
from fstnorm._training.neural.seq2seq.add_to_pack import Course
from fstnorm._training.neural.seq2seq.export import export
from fstnorm._training.neural.seq2seq.graph import quantized
from fstnorm._training.neural.seq2seq.losses import sequence_loss
from fstnorm._training.neural.seq2seq.message_model import train_message_model
from fstnorm._training.neural.seq2seq.network import Seq2Seq, Sizes
from fstnorm._training.user_materials import Inputs

TINY = Sizes(16, 32, 1, 32, feature_rows=500, feature_width=8, context=16, reader_layers=2)
SOURCES = [(4, 5, 6, 4, 4, END), (END,), (6, 5, END)]
SHORT = {"mo": "mo", "tu": "tu", "pls": "palas", "kv": "ki va", "salo": "salo"}
torch.set_num_threads(1)


def exported(folder, reads):
    """A random network, with its weights rounded as the export rounds them."""
    torch.manual_seed(0)
    network = Seq2Seq(TINY._replace(encoder_layers=2), 7, 7, reads)
    with torch.no_grad():
        for weights in network.parameters():
            if weights.ndim == 2:
                weights.copy_(torch.mul(*quantized(3 * weights)))
    export(network, {}, folder)
    return network


def search(folder, width):
    return BeamSearch(folder / ENCODER_FILE, folder / DECODER_FILE, width, margin=0.0)


@pytest.mark.parametrize("reads", [False, True])
def test_the_two_runtimes_give_the_same_costs(tmp_path, reads):
    network = exported(tmp_path, reads)
    contexts = torch.randn(3, TINY.context) if reads else None
    targets = [(END,), (5, END), (5, 6, 4, 4, 5, 6, END)]
    requests = [Request(source, 3, scored=targets) for source in SOURCES]
    found = search(tmp_path, 2).run(requests, contexts.numpy() if reads else None)
    for (row, source), target in product(enumerate(SOURCES), targets):
        own = contexts[row : row + 1] if reads else None
        expected = sequence_loss(network, [(source, target)], 0.0, own).item()
        assert found[row][target] == pytest.approx(expected, abs=1e-4)


def test_the_two_runtimes_read_a_line_alike_whatever_pads_it(tmp_path):
    reader = exported(tmp_path, reads=True).reader
    features = torch.randint(0, 50, (1, 9, GROUPS, SLOTS))
    expected = reader(features, torch.tensor([6]), 0.0)
    found = open_session(tmp_path / READER_FILE).run(
        None, {"features": features[0, :6].int().numpy()}
    )
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs[0, :6].detach(), atol=1e-4)


def test_a_wide_beam_finds_the_cheapest_target_of_all(tmp_path):
    network = exported(tmp_path, reads=False)
    with torch.no_grad():
        # Else the empty target is always the cheapest.
        network.output.bias[END] -= 2
    export(network, {}, tmp_path)
    units = [unit for unit in range(7) if unit != END]
    every = [(*each, END) for length in range(4) for each in product(units, repeat=length)]
    listed = search(tmp_path, 1).run([Request(source, 3, scored=every) for source in SOURCES])
    searched = search(tmp_path, 300).run([Request(source, 3) for source in SOURCES])
    for costs, found in zip(listed, searched, strict=True):
        assert min(found, key=found.get) == min(costs, key=costs.get)


def word_pairs(count):
    rng = Random(0)
    messages = [rng.sample(sorted(SHORT), rng.randint(1, 3)) for _ in range(count)]
    return [(words, " ".join(map(SHORT.get, words)).split()) for words in messages]


@pytest.mark.parametrize("model", ["words", "characters"])
def test_the_model_of_whole_messages_learns(tmp_path, monkeypatch, model):
    monkeypatch.setitem(message_model._BATCH_UNITS, model, 300)
    network, settings = train_message_model(word_pairs(400), model, TINY, 250, 0, None)
    export(network, settings, tmp_path)
    trained = MessageModel(tmp_path / ENCODER_FILE, tmp_path / DECODER_FILE, settings)
    found = trained.translate([["mo", "pls"], ["kv"]])
    assert [words for words, _ in found] == [["mo", "palas"], ["ki", "va"]]


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    def weights(checkpoint, steps=8):
        network, _ = train_message_model(word_pairs(50), "words", TINY, steps, 0, checkpoint)
        return copy.deepcopy(network.state_dict())

    def interrupted(*arguments):
        if (tmp_path / "saved").exists():
            raise KeyboardInterrupt
        return sequence_loss(*arguments)

    unbroken = weights(None)
    monkeypatch.setattr(loop, "_STEPS_BETWEEN_SAVES", 3)
    with monkeypatch.context() as patch:
        patch.setattr(message_model, "sequence_loss", interrupted)
        with pytest.raises(KeyboardInterrupt):
            weights(tmp_path / "saved")
    assert torch.load(tmp_path / "saved")["steps_done"] == 3
    torch.testing.assert_close(weights(tmp_path / "saved"), unbroken, rtol=0, atol=0)

    with pytest.raises(FstnormError, match="other data or settings"):
        weights(tmp_path / "saved", steps=9)
    whole = (tmp_path / "saved").read_bytes()
    for damaged in (b"", b"text", whole[: len(whole) // 2]):
        (tmp_path / "saved").write_bytes(damaged)
        with pytest.raises(FstnormError, match="not a whole checkpoint"):
            weights(tmp_path / "saved")


@pytest.fixture
def pairs_file(tmp_path):
    rows = (f"{' '.join(typed)}\t{' '.join(gold)}\n" for typed, gold in word_pairs(300))
    (tmp_path / "pairs.tsv").write_text("".join(rows))
    return tmp_path / "pairs.tsv"


def test_a_trained_pack_serves_both_neural_engines(pairs_file, tmp_path):
    course = Course("context", 120, sizes=TINY._replace(decoder=64))
    train_pack(Inputs([pairs_file], [], [], []), tmp_path / "xx", None, 0, course)
    for engine in ("seq2seq", "hybrid"):
        assert Normalizer(tmp_path / "xx", engine=engine).normalize("Mo pls @kv") == "Mo palas @kv"


def test_the_command_trains_the_papers_model(pairs_file, command, tmp_path):
    flags = "--seq2seq", "words", "--steps", 40, "--checkpoint", "saved"
    assert command("train", "--pairs", pairs_file, "-o", "xx", *flags).returncode == 0
    assert (tmp_path / "saved").exists()
    result = command("normalize", "-l", "xx", "--engine", "seq2seq", stdin=b"Tu  kv\n")
    assert result.stdout == b"Tu  ki va\n"
    refused = command("normalize", "-l", "xx", "--engine", "hybrid")
    assert_one_line_error(refused, "whole messages", "--seq2seq context")
