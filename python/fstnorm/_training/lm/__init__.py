"""The models of words in context."""
