"""A pack's KenLM models as one: a mixture over words, and a model over word classes.

`rust/core/src/lm` reads the same files and is tested against this.
"""

import math
from typing import Any, NamedTuple

from fstnorm import _core
from fstnorm._cache import Cache
from fstnorm._pack import Pack
from fstnorm._segment.tokens import OTHER, STOP

# KenLM's own entry for a word that it has not seen.
UNKNOWN = "<unk>"
_NATS_PER_LOG10 = math.log(10)

# One KenLM state for each model, and then whether the last word was elided.
State = tuple[Any, ...]


class Unit(NamedTuple):
    """One word as the models see it."""

    word: str
    word_class: str
    elided: bool
    allows_elision: bool


class LanguageModel:
    def __init__(self, pack: Pack, vocabulary: _core.Vocabulary) -> None:
        import kenlm  # Only inspecting a lattice needs it.

        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        shares: dict[str, float] = pack.manifest["word_models"]
        names = filter(None, [*shares, pack.manifest["class_model"]])
        models = [kenlm.Model(str(pack.file(name)), config) for name in names]

        self._language = pack.language
        self._vocabulary = vocabulary
        self._new_state = kenlm.State
        self._mixture = list(zip(models, shares.values(), strict=False))
        self._classes: kenlm.Model | None = models[-1] if len(models) > len(shares) else None
        self.sentence_start: State = (*(kenlm.State() for _ in models), False)
        for model, start in zip(models, self.sentence_start, strict=False):
            model.BeginSentenceWrite(start)
        self._units: Cache[str, tuple[Unit, ...]] = Cache(self.units)

    def units(self, key: str) -> tuple[Unit, ...]:
        language, units = self._language, []
        for typed in language.split(key):
            (word,) = self._vocabulary.model_words(typed)
            word_class = self._vocabulary.model_class(word)
            allows_elision = typed[0] in language.elide_before or typed in (OTHER, UNKNOWN)
            units.append(Unit(word, word_class, typed in language.elisions, allows_elision))
        return tuple(units)

    def prior(self, key: str) -> float:
        """The sum of the costs of each word of `key` by itself, in nats."""
        return -sum(
            math.log(
                sum(share * 10.0 ** m.score(unit.word, False, False) for m, share in self._mixture)
            )
            for unit in self._units[key]
        )

    def advance(self, state: State, key: str) -> tuple[float, float, State]:
        """The word cost and the class cost of `key`, in nats, and the state after it.

        The class cost is relative to the class's prior: the words have already paid for being rare.
        """
        word_cost = class_cost_log10 = 0.0
        for word, word_class, elided, allows_elision in self._units[key]:
            if word == STOP and state is self.sentence_start:
                continue
            if state[-1] and not allows_elision:
                word_cost += _core.BAD_ELISION_NATS
            after = [self._new_state() for _ in state[1:]]
            word_cost -= math.log(
                sum(
                    share * 10.0 ** model.BaseScore(state[n], word, after[n])
                    for n, (model, share) in enumerate(self._mixture)
                )
            )
            if self._classes:
                class_cost_log10 += self._classes.score(word_class, bos=False, eos=False)
                class_cost_log10 -= self._classes.BaseScore(state[-2], word_class, after[-1])
            state = self.sentence_start if word == STOP else (*after, elided)
        return word_cost, class_cost_log10 * _NATS_PER_LOG10, state
