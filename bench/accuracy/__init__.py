"""Measures the built-in packs, and writes docs/accuracy.md."""
