"""The engines. They differ only in how they arrive at each token's choices and their costs."""

from collections.abc import Sequence

from fstnorm._core import Models
from fstnorm._engines.chooser import Chooser
from fstnorm._engines.lattice import LatticeChooser
from fstnorm._engines.neural import SETTINGS_FILE
from fstnorm._engines.phonetic import PhoneticChooser
from fstnorm._options import Options
from fstnorm._pack import Pack
from fstnorm._propose import Rule
from fstnorm._segment import Segmenter

# The file without which a pack cannot serve an engine.
_NEEDED = {"phonetic": "phones.json", "seq2seq": SETTINGS_FILE, "hybrid": SETTINGS_FILE}


def serves(pack: Pack, engine: str) -> bool:
    return engine not in _NEEDED or pack.has(_NEEDED[engine])


def chooser_for(
    pack: Pack, models: Models, segmenter: Segmenter, options: Options, own_rules: Sequence[Rule]
) -> Chooser:
    if options.engine == "lattice":
        return LatticeChooser(pack, models, segmenter, own_rules)
    if options.engine == "phonetic":
        return PhoneticChooser(pack, models, options)
    # These need NumPy, which is slow to load.
    from fstnorm._engines.hybrid import HybridChooser
    from fstnorm._engines.seq2seq import seq2seq_chooser

    return (
        HybridChooser(pack, models, segmenter, own_rules)
        if options.engine == "hybrid"
        else seq2seq_chooser(pack)
    )
