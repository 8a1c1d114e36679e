"""Opens a model in ONNX Runtime."""

from pathlib import Path
from typing import Any


def open_session(path: Path, is_seldom_run: bool = False) -> Any:
    """On one thread: the models are small, and callers have their own threads and processes."""
    # Imported here because most text never needs a model.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    if is_seldom_run:
        # These hold several megabytes, for little speed.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
