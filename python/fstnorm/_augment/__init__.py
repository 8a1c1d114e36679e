"""Makes more training pairs out of a few pairs, or out of standard text."""

METHODS = ("embeddings", "abbreviations", "copy", "noise")
