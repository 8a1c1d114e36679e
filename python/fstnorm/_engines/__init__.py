"""The engines. The default is the core alone, and each of the others revises its lattices."""

from typing import TYPE_CHECKING

from fstnorm._engines.neural import SETTINGS_FILE
from fstnorm._engines.reviser import Reviser
from fstnorm._lattice.search import Weights
from fstnorm._pack import Pack
from fstnorm._pack.files import FILES

if TYPE_CHECKING:
    from fstnorm._engines.engine import Engine

# The file without which a pack cannot serve an engine.
_NEEDED = {"phonetic": FILES.PHONES, "seq2seq": SETTINGS_FILE, "hybrid": SETTINGS_FILE}
# For the engines that make all the choices themselves, how much the core's models count.
OWN_WEIGHTS = {"phonetic": Weights(1.0, 0.0, 0.0), "seq2seq": Weights(0.0, 0.0, 0.0)}


def serves(pack: Pack, engine: str) -> bool:
    return engine not in _NEEDED or pack.has(_NEEDED[engine])


def reviser_for(engine: "Engine") -> Reviser:
    # The neural ones need NumPy, which is slow to load.
    from fstnorm._engines.hybrid import Hybrid
    from fstnorm._engines.phonetic import Phonetic
    from fstnorm._engines.seq2seq import seq2seq

    if engine.options.engine == "phonetic":
        return Phonetic(engine)
    return Hybrid(engine) if engine.options.engine == "hybrid" else seq2seq(engine)
