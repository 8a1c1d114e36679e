"""A user's own FAR. docs/grammars.md has its contract."""

from collections.abc import Sequence
from pathlib import Path

from fstnorm._cache import Cache
from fstnorm._core import KINDS_BY_RULE, Grammar, Models
from fstnorm._engines.chooser import Line
from fstnorm._errors import FstnormError
from fstnorm._kinds import BIT, KINDS
from fstnorm._lattice.search import Choice
from fstnorm._pack import Pack
from fstnorm._pack.language import word_key
from fstnorm._propose import SLIP_RULE, STACKED_RULE, Limits, Rule, open_vetter

# These rewrite any letters, and need the lexicon and the trees to make sense of the result.
_LEXICAL_RULES = (STACKED_RULE, SLIP_RULE)
_DIRECT_RULES = tuple(kind for kind in KINDS if kind not in (SLIP_RULE, "case", "user"))
# A rewrite of weight 0 is this many nats cheaper than keeping the word or any other reading of it.
_HEAD_START = 10.0
_LIMITS = Limits(rewrites=6, grammar_cost=100, beam=100, steps=200)


def open_user_grammar(path: Path) -> Grammar:
    grammar = Grammar(path)
    for name in grammar.rule_names:
        if name not in (*_LEXICAL_RULES, *_DIRECT_RULES):
            raise FstnormError(
                f"{path}: rule {name!r}: expected a rule to be named after its kind of edit,"
                f" one of {', '.join(_DIRECT_RULES)}"
            )
    return grammar


def lexical_rules(grammars: Sequence[Grammar]) -> list[Rule]:
    return [(g, name) for g in grammars for name in g.rule_names if name in _LEXICAL_RULES]


class DirectRules:
    """Their rewrites go straight into the lattice, whether or not the lexicon has them."""

    def __init__(
        self, grammars: Sequence[Grammar], pack: Pack, models: Models, weight: float
    ) -> None:
        self._rules = [
            (g, name) for g in grammars for name in g.rule_names if name in _DIRECT_RULES
        ]
        self._vetter = open_vetter(pack)
        self._models = models
        self._model_weight = weight
        self._rewrites: Cache[str, list[Choice]] = Cache(self._rewritten)

    def add_to(self, line: Line) -> None:
        for at, (_, piece) in enumerate(line.tokens):
            if piece.editable and (rewrites := self._rewrites[piece.key]):
                texts = {choice.text for choice in rewrites}
                others = [c for c in line.columns[at] if c.text not in texts]
                least = min(self._outlooks(others))
                line.columns[at] = (*others, *(c._replace(cost=c.cost + least) for c in rewrites))

    def _outlooks(self, choices: list[Choice]) -> list[float]:
        """Each choice's cost out of context."""
        alone = self._models.costs_alone([choice.text for choice in choices])
        return [c.cost + self._model_weight * own for c, own in zip(choices, alone, strict=True)]

    def _rewritten(self, key: str) -> list[Choice]:
        """The language model may say how well a rewrite fits, but not that it is a rare word."""
        found: dict[str, Choice] = {}
        for grammar, name in self._rules:
            for written, cost, marks, _ in grammar.walk(name, key, None, _LIMITS):
                text = word_key(written)
                if text != key and text.isprintable() and self._vetter.may_write(key, text):
                    (rarity,) = self._outlooks([Choice(text, 0, 0.0)])
                    kinds = marks & KINDS_BY_RULE | BIT[name]
                    choice = Choice(text, kinds, cost - _HEAD_START - rarity)
                    found[text] = min(choice, found.get(text, choice), key=lambda each: each.cost)
        return list(found.values())
