"""The text and the messages that a pack learns from."""
