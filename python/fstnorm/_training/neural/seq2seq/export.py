"""Writes a trained network as the ONNX graphs that `fstnorm._engines.neural` runs."""

import json
from pathlib import Path
from typing import Any

from onnx import TensorProto

from fstnorm._engines.neural import DECODER_FILE, ENCODER_FILE, READER_FILE, SETTINGS_FILE
from fstnorm._engines.neural.features import GROUPS, SLOTS
from fstnorm._training.neural.seq2seq.graph import Graph
from fstnorm._training.neural.seq2seq.network import Reader, Seq2Seq

_FLOAT, _INT32, _INT64 = TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64


def export(network: Seq2Seq, settings: dict[str, Any], folder: Path) -> None:
    if network.reader:
        _write_reader(network.reader, folder / READER_FILE)
        settings = settings | {"feature_rows": network.reader.features.num_embeddings}
    _write_encoder(network, folder / ENCODER_FILE)
    _write_decoder(network, folder / DECODER_FILE)
    text = json.dumps(settings, ensure_ascii=False)
    (folder / SETTINGS_FILE).write_text(text + "\n", encoding="utf-8")


def _write_reader(reader: Reader, path: Path) -> None:
    """For one line."""
    graph = Graph({"features": (_INT32, ["tokens", GROUPS, SLOTS])})
    rows = graph.embed("features", reader.features)
    groups = graph.add("ReduceSum", rows, graph.constant([2]), keepdims=0)
    states = graph.add("Reshape", groups, graph.constant([0, 1, -1]))
    states = graph.add("Relu", graph.linear(states, reader.mix))
    for layer in reader.layers:
        states = graph.add("Add", states, graph.both_ways(states, layer))
    scale, shift = graph.constant(reader.norm.weight), graph.constant(reader.norm.bias)
    states = graph.add("Squeeze", states, graph.constant([1]))
    states = graph.add("LayerNormalization", states, scale, shift, epsilon=reader.norm.eps)
    doubts = graph.add("Squeeze", graph.linear(states, reader.doubt), graph.constant([1]))
    graph.save(path, doubts=doubts, contexts=states)


def _write_encoder(network: Seq2Seq, path: Path) -> None:
    inputs = {"source": (_INT64, ["rows", "steps"]), "lengths": (_INT32, ["rows"])}
    context = network.context
    graph = Graph(
        inputs | ({"context": (_FLOAT, ["rows", context.in_features])} if context else {})
    )
    narrow, wide = network.source.embedding_dim, network.keys.in_features
    projected = graph.linear("context", context) if context else None

    states = graph.embed(graph.add("Transpose", "source"), network.source)
    if projected:
        states = graph.add("Add", states, graph.columns(projected, 0, narrow))
    for layer in network.encoder:
        states = graph.both_ways(states, layer, "lengths")
    if projected:
        states = graph.add("Add", states, graph.columns(projected, narrow, narrow + wide))

    first = graph.add("Squeeze", graph.add("Gather", states, zero := graph.constant([0])), zero)
    hidden = graph.add("Tanh", graph.linear(first, network.bridge))
    nothing_fed = graph.add("Sub", first, first)
    graph.save(
        path,
        memory=graph.add("Transpose", states, perm=[1, 0, 2]),
        keys=graph.add("Transpose", graph.linear(states, network.keys), perm=[1, 2, 0]),
        state=graph.add("Concat", nothing_fed, hidden, hidden, axis=-1),
    )


def _write_decoder(network: Seq2Seq, path: Path) -> None:
    """One step. A state is what was fed, the hidden vector and the cell, side by side, and `owner`
    says which row of the encoder's output each hypothesis attends to."""
    wide, size = network.keys.in_features, network.keys.out_features
    graph = Graph({
        "previous": (_INT64, ["hypotheses"]),
        "owner": (_INT64, ["hypotheses"]),
        "state": (_FLOAT, ["hypotheses", wide + 2 * size]),
        "memory": (_FLOAT, ["rows", "steps", wide]),
        "keys": (_FLOAT, ["rows", size, "steps"]),
        "mask": (_FLOAT, ["rows", 1, "steps"]),
    })  # fmt: skip
    add, second_axis = graph.add, graph.constant([1])
    embedded = graph.embed("previous", network.target)
    joined = add("Concat", embedded, graph.columns("state", 0, wide + size), axis=-1)
    gates = graph.linear(joined, network.gates)
    admit, emit, keep, new = (
        add(squash, graph.columns(gates, n * size, (n + 1) * size))
        for n, squash in enumerate(("Sigmoid", "Sigmoid", "Sigmoid", "Tanh"))
    )
    cell = graph.columns("state", wide + size, wide + 2 * size)
    cell = add("Add", add("Mul", keep, cell), add("Mul", admit, new))
    hidden = add("Mul", emit, add("Tanh", cell))

    memory, keys, mask = (add("Gather", name, "owner") for name in ("memory", "keys", "mask"))
    matches = add("MatMul", add("Unsqueeze", hidden, second_axis), keys)
    attention = add("Softmax", add("Add", matches, mask))
    attended = add("Squeeze", add("MatMul", attention, memory), second_axis)
    fed = add("Tanh", graph.linear(add("Concat", attended, hidden, axis=-1), network.combine))
    graph.save(
        path,
        scores=add("LogSoftmax", graph.linear(fed, network.output)),
        next_state=add("Concat", fed, hidden, cell, axis=-1),
    )
