"""The names of a pack's files, as `rust/core/src/pack/files.rs` has them."""

from types import SimpleNamespace

from fstnorm._core import FILES as _NAMES

FILES = SimpleNamespace(**dict(_NAMES))
