"""A pack's words: their frequencies, classes, sounds and rewrites."""
