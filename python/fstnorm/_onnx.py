"""Opens a model in ONNX Runtime."""

from pathlib import Path
from typing import Any


def open_session(path: Path) -> Any:
    """On one thread: the models are small, and callers have their own threads and processes."""
    # Imported here because most text never needs a model.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
