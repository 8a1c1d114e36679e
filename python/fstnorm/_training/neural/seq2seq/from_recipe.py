"""The lessons of a built-in pack's neural model, from the `seq2seq` section of its recipe."""

import re
from random import Random

from fstnorm._training.assemble import Sample
from fstnorm._training.data import corpus
from fstnorm._training.data.recipe import Recipe
from fstnorm._training.neural.seq2seq.context_model import Lessons

_LONGEST_LINE_WORDS = 40
_SPOKEN_SHARE = 0.6


def lessons_of(recipe: Recipe, samples: list[Sample]) -> Lessons:
    settings, rng = recipe.settings["seq2seq"], Random(0)
    golds = [pair.gold for source in recipe.settings["pairs"] for pair in recipe.pairs(source)]
    text = golds * settings["times_each_gold"]
    for name, count in settings["lines"].items():
        lines = corpus.lines_for_models(recipe.corpus_paths([name]))
        short = [line for line in lines if line.count(" ") < _LONGEST_LINE_WORDS]
        text += short * (count // len(short)) + rng.sample(short, count % len(short))
    for pattern, spoken in settings.get("spoken_forms", []):
        rewrite = re.compile(pattern).sub
        text = [rewrite(spoken, line) if rng.random() < _SPOKEN_SHARE else line for line in text]
    return Lessons([sample.aligned for sample in samples for _ in range(sample.trust)], text)
