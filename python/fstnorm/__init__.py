"""A finite-state-first normalizer for what people type in messages.

The names in `__all__` are the public interface. Every module is private.
"""

from fstnorm._edit import Edit
from fstnorm._errors import FstnormError
from fstnorm._kinds import KINDS
from fstnorm._lattice import Arc, Lattice, Path
from fstnorm._normalizer import Normalizer
from fstnorm._offsets import OffsetMap

__all__ = ["KINDS", "Arc", "Edit", "FstnormError", "Lattice", "Normalizer", "OffsetMap", "Path"]
