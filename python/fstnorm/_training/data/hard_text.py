"""Correct text that looks wrong: fragments, names, products, codes, formulas and other languages.

Corpora are made of whole, tidy sentences, and users' correct text is not.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from string import ascii_lowercase

_DIGITS = ("1", "2", "2", "3", "4", "5", "7", "8", "10", "12", "20", "55", "100")
_NAME_ENDINGS = ("a", "i", "o", "y", "z", "an", "el", "er", "in")
_MARKS = ("- ", "* ", "1. ", "• ", "a) ", "> ")
_PLACEHOLDERS = ("%s", "« %s »", "{0}", "%d", '"%s"', "<b>", "…", "$1")


@dataclass
class HardText:
    sentences: Sequence[str]
    first_names: Sequence[str]
    # Of people and of places.
    last_names: Sequence[str]
    brands: Sequence[str]
    # Short spellings that chat also uses, without a digit and with one, and foreign words.
    codes: Sequence[str]
    rebuses: Sequence[str]
    loanwords: Sequence[str]
    determiners: Sequence[str]
    rng: Random
    # So that the rarer short words get their turn.
    _line_ends: Counter[str] = field(default_factory=Counter)

    def lines(self, count: int) -> Iterator[str]:
        kinds: dict[Callable[[], str], int] = {
            self._wrapped: 30,
            self._label: 26,
            self._person: 8,
            self._with_person: 7,
            self._with_product: 14,
            self._query: 5,
            self._with_code: 12,
            self._with_loanword: 6,
        }
        for make in self.rng.choices(list(kinds), list(kinds.values()), k=count):
            yield make()

    def _words(self) -> list[str]:
        return self.rng.choice(self.sentences).split()

    def _stretch(self, most: int) -> list[str]:
        words = self._words()
        start = self.rng.randrange(len(words))
        return words[start : start + self.rng.randint(1, most)]

    def _wrapped(self) -> str:
        words = [*self._words(), *self._words()]
        start = self.rng.randrange(len(words) // 2)
        words = words[start : start + self.rng.randint(7, 14)]
        # A line ends as readily in a short word as in any other, and there it looks most wrong.
        short = [at for at in range(5, len(words)) if len(words[at]) < 4]
        if short and self.rng.random() < 0.5:
            last = min(short, key=lambda at: self._line_ends[words[at]])
            self._line_ends[words[last]] += 1
            words = words[: last + 1]
        return " ".join(words)

    def _label(self) -> str:
        words = self._stretch(6)
        # A label seldom ends in a short, grammatical word, and often has no article.
        while len(words) > 1 and len(words[-1]) < 4:
            words.pop()
        if self.rng.random() < 0.3:
            words = [word for word in words if word.lower() not in self.determiners] or words
        if self.rng.random() < 0.2:
            words.insert(self.rng.randint(1, len(words)), self.rng.choice(_PLACEHOLDERS))
        text = " ".join(words).strip(",.;")
        text = text[:1].upper() + text[1:] if self.rng.random() < 0.6 else text
        return self.rng.choice(_MARKS) * (self.rng.random() < 0.1) + text

    def _person(self) -> str:
        first, last = self.rng.choice(self.first_names), self.rng.choice(self.last_names)
        if self.rng.random() < 0.25:
            # Many surnames are two words run together.
            last = "".join(re.findall(r"[^\W\d]+", " ".join(self._stretch(2)))).title() or last
        elif self.rng.random() < 0.2 and (word := max(self._stretch(3), key=len)).isalpha():
            # And many are a word with another ending.
            last = (word[:-1] + self.rng.choice(_NAME_ENDINGS)).title()
        initials = self.rng.choice(self.codes)[:2].upper()
        forms = (
            f"{first} {last}",
            f"{last} {first}",
            f"{first} {last.upper()}",
            f"{initials} {last}",
        )
        return self.rng.choices([*forms, first, last], (8, 1, 1, 2, 1, 1))[0]

    def _with_person(self) -> str:
        words, name = self._words(), self._person()
        capitalized = [
            at for at, word in enumerate(words) if at and word.istitle() and word.isalpha()
        ]
        if not capitalized:
            return self.rng.choice((f"{' '.join(words)} {name}", f"{name}: {' '.join(words)}"))
        words[self.rng.choice(capitalized)] = name
        return " ".join(words)

    def _product(self) -> str:
        code, digit = self.rng.choice(self.codes), self.rng.choice(_DIGITS)
        brand, letter = self.rng.choice(self.brands), self.rng.choice(ascii_lowercase)
        model = self.rng.choice((letter + digit, self.rng.choice(self.rebuses)))
        forms = (brand, f"{brand} {digit}", f"{code} {digit}", f"{brand} {code}", model)
        name = self.rng.choices([*forms, f"{brand} {model}"], (8, 2, 3, 1, 3, 1))[0]
        return name.lower() if self.rng.random() < 0.75 else name

    def _with_product(self) -> str:
        return self._at_a_noun(self._product(), is_tidy=self.rng.random() < 0.4)

    def _query(self) -> str:
        words = [word.lower() for word in self._words() if len(word) > 4 and word.isalpha()]
        parts = [self._product(), *self.rng.sample(words, min(len(words), self.rng.randint(1, 2)))]
        return " ".join(self.rng.sample(parts, len(parts)))

    def _with_code(self) -> str:
        letters = "".join(self.rng.choices(ascii_lowercase, k=self.rng.randint(2, 4)))
        code, digit = self.rng.choice(self.codes), self.rng.choice(_DIGITS)
        forms = (
            code.upper(),
            letters.upper(),
            letters,
            letters[0],
            digit,
            f"{digit} {code.upper()}",
        )
        return self._at_a_noun(self.rng.choices(forms, (5, 2, 3, 3, 2, 1))[0], is_tidy=True)

    def _with_loanword(self) -> str:
        words = self.rng.choices(self.loanwords, k=self.rng.randint(1, 2))
        return self._at_a_noun(" ".join(words), is_tidy=self.rng.random() < 0.6)

    def _at_a_noun(self, name: str, is_tidy: bool) -> str:
        """In its place, or after it."""
        words = self._words()
        nouns = [at for at in range(1, len(words)) if words[at - 1].lower() in self.determiners]
        at = self.rng.choice(nouns or range(len(words)))
        noun = words[at].rstrip(",.?!")
        words[at] = self.rng.choice((name, f"{noun} {name}")) + words[at][len(noun) :]
        return " ".join(words) if is_tidy else " ".join(words).rstrip(". ")
