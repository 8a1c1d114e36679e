"""Building packs. Nothing that normalizes imports from here."""
