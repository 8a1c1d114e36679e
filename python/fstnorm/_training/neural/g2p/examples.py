"""What the G2P model is trained on, and what is kept from it."""

import random
import re
import zlib
from dataclasses import dataclass

from fstnorm._io.grammar_tables import read_table
from fstnorm._io.lines import read_lines
from fstnorm._training.data.recipe import Recipe
from fstnorm._training.lexicon.pronunciations import Dictionary, Phones, read_dictionary

MAX_LETTERS = 30
PHONES_PER_LETTER = 2
_ONE_WORD_HELD_OUT_IN = 32
_RESPELLED_SHARE = 0.08

# The convention is the number of the dictionary whose transcription habits the phones follow.
Example = tuple[int, str, Phones]


def is_held_out(word: str) -> bool:
    return zlib.crc32(word.encode()) % _ONE_WORD_HELD_OUT_IN == 0


@dataclass
class TrainingSet:
    """The first dictionary sets the conventions; the others only lend their regularities."""

    letters: str
    dictionaries: list[Dictionary]
    respellings: list[tuple[re.Pattern[str], str, re.Pattern[str]]]

    @classmethod
    def read(cls, recipe: Recipe) -> "TrainingSet":
        settings = recipe.settings["g2p"]
        letters = settings["letters"]
        measured = {
            line.partition("\t")[0].lower()
            for path in settings["measured_on"]
            for line in read_lines(recipe.path(path))
        }
        dictionaries = [
            {
                word: [phones for phones in known if len(phones) <= PHONES_PER_LETTER * len(word)]
                for word, known in read_dictionary(
                    recipe.path(source["path"]), source["format"]
                ).items()
                if len(word) <= MAX_LETTERS and not word.strip(letters)
                if word not in measured and not is_held_out(word)
            }
            for source in recipe.settings["pronunciations"]
        ]
        rows = read_table(recipe.path(settings["respellings"]), ("letters", "typed", "phones"), 3)
        return cls(
            letters,
            [{word: known for word, known in each.items() if known} for each in dictionaries],
            [(re.compile(a), b, re.compile(c)) for a, b, c in (row.cells for row in rows)],
        )

    def phones(self) -> list[str]:
        return sorted(
            {p for each in self.dictionaries for known in each.values() for k in known for p in k}
        )

    def epoch(self, rng: random.Random, borrowed_share: float) -> list[Example]:
        """Every word of the first dictionary, with a sample of the others and of respellings."""
        own = [(0, word, rng.choice(known)) for word, known in self.dictionaries[0].items()]
        examples = list(own)
        for convention, dictionary in enumerate(self.dictionaries[1:], 1):
            count = min(len(dictionary), int(borrowed_share * len(own)))
            for word in rng.sample(list(dictionary), count):
                examples.append((convention, word, rng.choice(dictionary[word])))
        for _, word, phones in rng.sample(own, int(2 * _RESPELLED_SHARE * len(own))):
            typed = self._respell(word, "".join(phones), rng)
            if typed != word and typed not in self.dictionaries[0] and not is_held_out(typed):
                examples.append((0, typed, phones))
        return examples

    def _respell(self, word: str, ipa: str, rng: random.Random) -> str:
        """Spell a word as people type it, by rewrites that keep its sound."""
        for letters, typed, phones in self.respellings:
            if phones.search(ipa) and rng.random() < 0.7:
                word = letters.sub(typed, word)
        return word
