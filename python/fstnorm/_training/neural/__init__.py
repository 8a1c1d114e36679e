"""The networks that PyTorch trains and ONNX Runtime runs."""
