"""Training, exporting and measuring the grapheme-to-phoneme model."""
