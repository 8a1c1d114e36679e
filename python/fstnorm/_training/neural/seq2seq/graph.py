"""A small builder of ONNX graphs whose weights come from PyTorch's layers.

PyTorch's exporter would unroll `BothWays` into gathers and one-way layers, where ONNX has a
single operator that knows each row's length, and would store every weight in 32 bits.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from fstnorm._training.neural.seq2seq.network import BothWays

_OPERATOR_SET = 18
_IR_VERSION = 9
# PyTorch orders the gates as input, forget, cell, output; ONNX as input, output, forget, cell.
_GATE_ORDER = [0, 3, 1, 2]

# The element type and the shape of each input.
Inputs = Mapping[str, tuple[int, Sequence[int | str]]]


class Graph:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = [helper.make_tensor_value_info(n, *about) for n, about in inputs.items()]
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, values: Tensor | Sequence[int]) -> str:
        array = (
            values.detach().numpy() if isinstance(values, Tensor) else np.array(values, np.int64)
        )
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)

    def weights(self, matrix: Tensor, along: int = -1) -> str:
        """Stored in 8 bits, with a scale for each run `along` one axis, and widened on loading:
        arithmetic in 8 bits would make a word's result depend on the others in its batch."""
        small, scales = quantized(matrix, along)
        widened = self.add("Cast", self.constant(small), to=onnx.TensorProto.FLOAT)
        return self.add("Mul", widened, self.constant(scales))

    def columns(self, states: str, start: int, end: int) -> str:
        return self.add("Slice", states, *(self.constant([n]) for n in (start, end, -1)))

    def embed(self, numbers: str, table: nn.Embedding | nn.EmbeddingBag) -> str:
        return self.add("Gather", self.weights(table.weight), numbers)

    def linear(self, states: str, layer: nn.Linear) -> str:
        product = self.add("MatMul", states, self.weights(layer.weight.T, along=0))
        return self.add("Add", product, self.constant(layer.bias))

    def both_ways(self, states: str, layer: BothWays, lengths: str = "") -> str:
        """`states` is step by row by feature, and so is the result."""

        def stacked(name: str) -> Tensor:
            gates = [getattr(way, f"{name}_l0").unflatten(0, (4, -1)) for way in layer.ways]
            return torch.stack([each[_GATE_ORDER].flatten(0, 1) for each in gates])

        ways = self.add(
            "LSTM",
            *(states, self.weights(stacked("weight_ih")), self.weights(stacked("weight_hh"))),
            *(self.constant(torch.cat([stacked("bias_ih"), stacked("bias_hh")], -1)), lengths),
            direction="bidirectional",
            hidden_size=layer.ways[0].hidden_size,
        )
        side_by_side = self.add("Transpose", ways, perm=[0, 2, 1, 3])
        return self.add("Reshape", side_by_side, self.constant([0, 0, -1]))

    def save(self, path: Path, **outputs: str) -> None:
        self._nodes += [
            helper.make_node("Identity", [own], [name]) for name, own in outputs.items()
        ]
        results = [helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, None) for n in outputs]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, results, self._constants)
        operators = [helper.make_opsetid("", _OPERATOR_SET)]
        onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=_IR_VERSION), path)


def quantized(matrix: Tensor, along: int = -1) -> tuple[Tensor, Tensor]:
    """Whole numbers from -127 to 127, and the scales that turn them back."""
    scales = matrix.detach().abs().amax(along, keepdim=True).clamp(min=1e-12) / 127
    return (matrix.detach() / scales).round().to(torch.int8), scales
