"""Writes the trained network as an ONNX model that describes itself."""

import json
from collections.abc import Collection
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from fstnorm._training.neural.g2p.examples import MAX_LETTERS, TrainingSet
from fstnorm._training.neural.g2p.network import Network

_SMALLEST_HALVED_TENSOR = 1000


def export(
    network: Network, training_set: TrainingSet, phones: Collection[str], path: Path
) -> None:
    """The model never writes a phone that is not among `phones`."""
    learned = training_set.phones()
    with torch.no_grad():
        biases = network.slots.bias.view(-1, len(learned) + 1)
        biases[:, [n for n, phone in enumerate(learned, 1) if phone not in phones]] = -1e4
    shapes = {0: torch.export.Dim("words"), 1: torch.export.Dim("letters", max=MAX_LETTERS)}
    program = torch.onnx.export(
        network,
        (torch.ones(3, 7, dtype=torch.int64),),
        input_names=["letters"],
        output_names=["scores"],
        dynamic_shapes=(shapes,),
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    _store_weights_in_half_precision(model.graph)
    # The exporter notes source paths and stack traces on every part.
    graph = model.graph
    for part in (
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ):
        del part.metadata_props[:]
    about = {"letters": training_set.letters, "phones": learned, "max_letters": MAX_LETTERS}
    helper.set_model_props(model, {"fstnorm": json.dumps(about)})
    onnx.save(model, path)


def _store_weights_in_half_precision(graph: onnx.GraphProto) -> None:
    """Halves the file. The runtime casts them back on loading, and computes in full precision:
    quantized arithmetic would make a word's phones depend on the others in its batch."""
    for tensor in graph.initializer:
        values = numpy_helper.to_array(tensor)
        if values.dtype == np.float32 and values.size >= _SMALLEST_HALVED_TENSOR:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            cast = helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)
