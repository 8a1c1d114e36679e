"""The one exception that the package raises for input it cannot use."""


class FstnormError(Exception):
    """A language, pack, grammar or file cannot be used. The message names the cause."""
