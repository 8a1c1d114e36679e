"""Shows people what was changed, and why. Their text stays text in all of it."""
