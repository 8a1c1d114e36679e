"""The part of a built-in pack that does not depend on training pairs, built from its recipe."""

import json
import logging
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import wordfreq

from fstnorm._core import Table
from fstnorm._io.lines import read_lines
from fstnorm._pack.evidence import COMMON, INFORMAL, REGIONAL, Evidence
from fstnorm._pack.files import FILES
from fstnorm._pack.language import Language, word_key
from fstnorm._pack.rewrites import read_rewrites
from fstnorm._segment import Segmenter
from fstnorm._sound.g2p import G2P
from fstnorm._training.data import corpus
from fstnorm._training.data.recipe import Recipe
from fstnorm._training.lexicon.compounds import with_compound_uses
from fstnorm._training.lexicon.pronunciations import read_dictionary
from fstnorm._training.lexicon.readings import hunspell_readings, lexique_readings, tagged_readings
from fstnorm._training.lexicon.sounds import panphon_inventory, write_sounds
from fstnorm._training.lexicon.vocabulary import (
    Vocabulary,
    first_segmenter,
    flags_of,
    lexicon_of,
    vocabulary_of,
    write_vocabulary,
)
from fstnorm._training.lexicon.word_classes import with_classes
from fstnorm._training.lexicon.word_lists import READERS, plain_words
from fstnorm._training.lm.ngram_models import WORD_VOCABULARY_SIZE, estimate, spaced_letters

_LOG = logging.getLogger(__name__)
_TYPED_WORDS = 150_000
_FOREIGN_WORDS = 50_000
# Word lists have every two-letter symbol and unit. Those rarer than this in text are not words.
_RAREST_SHORT_WORD_SHARE = 4e-6
# In tenths of a Zipf unit. Rarer words are still reached by the grammar, but not by their sound.
_RAREST_INDEXED_WORD = 20
_RAREST_WORD_FOR_SPELLING = 27


def build_text_materials(recipe: Recipe, folder: Path) -> None:
    """The lexicon, the evidence and the language models, and `materials.json` beside `folder`."""
    language = Language.read(recipe.grammar_folder / FILES.LANGUAGE)
    shutil.copyfile(recipe.grammar_folder / FILES.LANGUAGE, folder / FILES.LANGUAGE)
    vocabulary = _vocabulary(recipe, language)
    write_vocabulary(folder, vocabulary, set(plain_words(recipe.grammar_folder / FILES.BLOCKED)))

    tools, models = recipe.build_folder / "bin", recipe.settings["language_models"]["models"]
    segmenter = Segmenter(language, Table(folder / FILES.EVIDENCE))
    manifest: dict[str, Any] = {"word_models": {}, "class_model": None}
    for name, model in models.items():
        _LOG.info("estimating the %s language model", name)
        sentences = model_sentences(recipe, segmenter, model["corpora"])
        file_name = estimate(
            sentences, folder / name, model["order"], tools, WORD_VOCABULARY_SIZE, model["prune"]
        )
        manifest["word_models"][file_name] = model["share"]
    spellings = (
        spaced_letters(word)
        for word, known in vocabulary.items()
        if known.flags & COMMON and known.typed_frequency >= _RAREST_WORD_FOR_SPELLING
    )
    manifest["spelling_model"] = estimate(spellings, folder / "spelling", 4, tools)
    (folder.parent / "materials.json").write_text(json.dumps(manifest), encoding="utf-8")


def model_sentences(recipe: Recipe, segmenter: Segmenter, corpora: list[str]) -> Iterator[str]:
    sentences = corpus.ModelText(segmenter).sentences(
        corpus.lines_for_models(recipe.corpus_paths(corpora))
    )
    return corpus.as_typed(sentences, recipe.settings["language_models"].get("spoken_forms", []))


def build_sound_materials(
    recipe: Recipe, folder: Path, vocabulary: Vocabulary, g2p: Path | None
) -> None:
    """The G2P model, unless one is given, the pronunciations and the homophone index."""
    dictionaries = [
        read_dictionary(recipe.path(source["path"]), source["format"])
        for source in recipe.settings["pronunciations"]
        if source["same_phones"]
    ]
    inventory = panphon_inventory(p for known in dictionaries[0].values() for k in known for p in k)
    inventory["espeak"] = recipe.settings["espeak"]
    if g2p:
        shutil.copyfile(g2p, folder / FILES.G2P)
    else:
        _train_g2p(recipe, inventory["features"], folder / FILES.G2P)

    _LOG.info("pronouncing the words that the dictionaries lack")
    indexed = {
        word
        for word in lexicon_of(vocabulary, set(read_lines(folder / FILES.BLOCKED)))
        if max(vocabulary[word].typed_frequency, vocabulary[word].standard_frequency)
        >= _RAREST_INDEXED_WORD
        or any(word in dictionary for dictionary in dictionaries)
    }
    unlisted = sorted(indexed.difference(*dictionaries))
    guessed = zip(unlisted, G2P(folder / FILES.G2P).pronounce(unlisted), strict=True)
    write_sounds(folder, inventory, dictionaries, guessed, indexed)


def _train_g2p(recipe: Recipe, features: dict[str, Any], path: Path) -> None:
    from fstnorm._training.neural.g2p.examples import TrainingSet
    from fstnorm._training.neural.g2p.export import export
    from fstnorm._training.neural.g2p.train import train

    training_set = TrainingSet.read(recipe)
    export(train(recipe, training_set), training_set, features, path)


def _vocabulary(recipe: Recipe, language: Language) -> Vocabulary:
    _LOG.info("reading the word lists and counting the corpus")
    settings = recipe.settings["words"]
    listed = (
        w for each in settings["lists"] for w in READERS[each["format"]](recipe.path(each["path"]))
    )
    flags = flags_of([*listed, *language.elisions, *language.one_letter_words], language)
    informal = flags_of(plain_words(recipe.grammar_folder / "keep.txt"), language)
    segmenter = first_segmenter(language, flags | informal, recipe.work_folder)
    counts = corpus.count_words(corpus.lines_for_models(recipe.corpus_paths(["*"])), segmenter)

    rarest = _RAREST_SHORT_WORD_SHARE * counts.everywhere.total()
    for word in flags:
        in_lower_case = counts.in_mid_sentence[word] - counts.capitalized_there[word]
        if len(word) == 2 and word.isalpha() and in_lower_case < rarest:
            flags[word] &= ~COMMON
    for word in settings.get("not_standard", []):
        flags[word] &= ~COMMON
    for word in informal:
        flags[word] |= 0 if flags[word] & COMMON else INFORMAL
    for row in read_rewrites(recipe.grammar_folder / "dialect.tsv", "dialect"):
        flags[row.letters] |= REGIONAL

    typed = _frequent_words(recipe.language, _TYPED_WORDS, language)
    for path in settings.get("messages", []):
        seen = corpus.count_words(read_lines(recipe.path(path)), segmenter).everywhere
        total = seen.total()
        for word, count in seen.items():
            if count > 1:
                typed[word] = max(typed.get(word, 0), (count - 1) / total)
    foreign = _frequent_words(settings["borrows_from"], _FOREIGN_WORDS, language)
    vocabulary = vocabulary_of(flags, counts, typed, foreign)
    if language.compounds:
        vocabulary = with_compound_uses(vocabulary, language)
    if "tagger" in settings:
        _LOG.info("tagging the corpus")
        lines = corpus.lines_for_models(recipe.corpus_paths(["*"]))
        readings = tagged_readings(settings["tagger"], lines)
    else:
        readings = lexique_readings(recipe.path(settings["readings"]))
    path = settings.get("other_readings")
    known = {word: each for word, each in vocabulary.items() if each != Evidence()}
    return with_classes(known, readings, path and hunspell_readings(recipe.path(path)))


def _frequent_words(code: str, count: int, language: Language) -> dict[str, float]:
    shares = wordfreq.get_frequency_dict(code)
    own_characters = language.letters + "0123456789'"
    return {
        word: shares[word]
        for word in wordfreq.top_n_list(code, count)
        if word == word_key(word) and not word.strip(own_characters)
    }
