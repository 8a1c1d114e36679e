"""Trains the neural models in PyTorch, and exports them to ONNX."""
