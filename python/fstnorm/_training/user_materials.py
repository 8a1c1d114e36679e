"""What a user's pack is made of, apart from what its pairs teach."""

import json
import logging
import re
import shutil
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from fstnorm._errors import FstnormError
from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import Pair
from fstnorm._pack import Pack
from fstnorm._pack.files import FILES
from fstnorm._pack.language import Language, word_key
from fstnorm._training.assemble import Materials
from fstnorm._training.data import corpus
from fstnorm._training.lexicon.pair_vocabulary import PairVocabulary
from fstnorm._training.lexicon.pronunciations import read_dictionary
from fstnorm._training.lexicon.sounds import panphon_inventory, write_sounds
from fstnorm._training.lexicon.user_words import listed_words, word_shares
from fstnorm._training.lexicon.vocabulary import (
    first_segmenter,
    flags_of,
    read_vocabulary,
    segmenter_with,
)
from fstnorm._training.lm.kneser_ney import write_unigrams
from fstnorm._training.lm.ngram_models import WORD_VOCABULARY_SIZE, estimate_words
from fstnorm._training.privacy import shareable_words

_LOG = logging.getLogger(__name__)
# The rules for slips grow with the square of the alphabet.
_MOST_LETTERS = 200
_ACCENT_COST = 3.0
_WORD = re.compile(r"[^\W\d_]+")
_REWRITTEN_WHEN_ADAPTING = {
    *(FILES.EVIDENCE, FILES.LEXICON, FILES.BLOCKED, FILES.REPLACEMENTS, FILES.MERGES),
    *(FILES.CAPITALS, FILES.RANKER, FILES.CASE, FILES.JUDGE, FILES.TAUGHT),
    *(FILES.SHORTLIST_OFFSETS, FILES.SHORTLIST_RECORDS),
}


class Inputs(NamedTuple):
    pairs: list[Path]
    text: list[Path]
    words: list[Path]
    pronunciations: list[Path]
    # Whether the pack may hold what only one message has, and the names of these files.
    are_public: bool = False
    # Messages that no one has corrected.
    corpus: Iterable[str] | None = None
    # The language's code in wordfreq.
    language: str | None = None


def materials_of(
    inputs: Inputs,
    pairs: list[Pair],
    base: Pack | None,
    name: str,
    scratch: Path,
) -> Materials:
    folder, grammar = scratch / "materials", scratch / "grammar"
    folder.mkdir()
    grammar.mkdir()
    text = [line for path in inputs.text for line in corpus.read_text(path)]
    shares = word_shares(inputs.language) if inputs.language else {}
    seen = Counter(
        w for line in {*text, *(p.gold for p in pairs)} for w in set(_WORD.findall(word_key(line)))
    )
    met = sorted(
        {*shares, *(word for word, count in seen.items() if count > 1 or inputs.are_public)}
    )
    listed = [word for path in inputs.words for word in listed_words(path, met)]
    if inputs.words and not listed:
        raise FstnormError(f"{inputs.words[0]} has no words")
    if base:
        for file_name in base.manifest["files"].keys() - _REWRITTEN_WHEN_ADAPTING:
            shutil.copyfile(base.file(file_name), folder / file_name)
        manifest = dict(base.manifest)
    else:
        _write_language(folder, grammar, pairs, listed)
        manifest = _new_manifest(name, open_vocabulary=not listed)
    shutil.copy(folder / FILES.LANGUAGE, grammar)
    language = Language.read(folder / FILES.LANGUAGE)
    suffix = f"-{len(manifest['grammars']) + 1}" if base else ""
    paths = (*inputs.pairs, *inputs.text, *inputs.words, *inputs.pronunciations)
    names = [path.name for path in paths] if inputs.are_public else ["private messages"]
    manifest["sources"] = [
        *manifest["sources"],
        *({"name": n, "licence": "not stated"} for n in names),
    ]

    flags = flags_of(listed, language)
    inherited = read_vocabulary(base.evidence) if base else {}
    segmenter = first_segmenter(
        language, {w: e.flags for w, e in inherited.items()} | flags, scratch
    )
    blocked = set(read_lines(base.file(FILES.BLOCKED))) if base else set()
    shareable = None if inputs.are_public else shareable_words([], text, segmenter)
    counts = corpus.count_words(text, segmenter).among(shareable)
    vocabulary = PairVocabulary(language, segmenter, flags, counts, inherited, blocked, shares)
    if text:
        _LOG.info("estimating a language model from the text")
        as_read = corpus.ModelText(segmenter_with(language, vocabulary.without_pairs, scratch))
        messages = (list(as_read.sentences([line])) for line in text)
        model = estimate_words(
            messages, folder / f"text{suffix}", _kenlm_tools(), inputs.are_public
        )
        shares = {other: 0.7 * share for other, share in manifest["word_models"].items()}
        manifest["word_models"] = shares | {model: round(1 - sum(shares.values()), 4)}
    if shares and not base:
        standard = {
            w: share
            for w, share in shares.items()
            if vocabulary.without_pairs[w].is_standard or not listed
        }
        write_unigrams(standard, WORD_VOCABULARY_SIZE, folder / "words.arpa")
        manifest["word_models"] = dict.fromkeys(manifest["word_models"], 0.6)
        manifest["word_models"]["words.arpa"] = 1 - sum(manifest["word_models"].values())
    if inputs.pronunciations:
        _add_pronunciations(folder, inputs.pronunciations, vocabulary, base)

    materials = Materials(
        folder, manifest, grammar, segmenter, 0.15 if base else 0.4, vocabulary.write, suffix
    )
    materials.private_text = None if inputs.are_public else text
    if base:
        remembered = base.table(FILES.REPLACEMENTS).completions("")
        materials.inherited_counts = Counter({key.partition("\t")[::2]: n for key, n in remembered})
        materials.inherited_capitals = dict(base.table(FILES.CAPITALS).completions(""))
        if base.has(FILES.TAUGHT):
            materials.inherited_taught = [k for k, _ in base.table(FILES.TAUGHT).completions("")]
    return materials


def _new_manifest(name: str, open_vocabulary: bool) -> dict[str, Any]:
    return {
        "language": name,
        "open_vocabulary": open_vocabulary,
        "pairs_replace_dialect": False,
        "word_models": {},
        "class_model": None,
        "sources": [],
    }


def _write_language(folder: Path, grammar: Path, pairs: list[Pair], listed: list[str]) -> None:
    """All that is known of a new language is its letters, and which of them bear accents."""
    texts = [word_key(text) for pair in pairs for text in (pair.raw, pair.gold)]
    seen = Counter(char for text in (*texts, *map(word_key, listed)) for char in text)
    in_words = (char for char, _ in seen.most_common() if unicodedata.category(char)[0] in "LM")
    letters = "".join(
        sorted(
            [char for char in in_words if "VARIATION" not in unicodedata.name(char, "")][
                :_MOST_LETTERS
            ]
        )
    )
    if not letters:
        raise FstnormError("the pairs have no letters, so there is nothing to learn")
    alone = {word for text in texts[1::2] for word in text.split() if len(word) == 1}
    settings = {"letters": letters, "one_letter_words": "".join(c for c in letters if c in alone)}
    lines = [
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
    ]
    (folder / FILES.LANGUAGE).write_text("".join(lines), encoding="utf-8")
    bare = {letter: unicodedata.normalize("NFD", letter)[0] for letter in letters}
    rows = [
        f"{base}\t{letter}\t{_ACCENT_COST}\n" for letter, base in bare.items() if base in letters
    ]
    (grammar / "diacritic.tsv").write_text("".join(rows), encoding="utf-8")


def _add_pronunciations(
    folder: Path, paths: list[Path], vocabulary: PairVocabulary, base: Pack | None
) -> None:
    _LOG.info("indexing the pronunciations")
    dictionaries = [read_dictionary(path, "wikipron") for path in paths]
    inherited: list[tuple[str, str]] = []
    if base and base.has(FILES.PHONES):
        inventory = base.read_json(FILES.PHONES)
        entries = base.table(FILES.PRONUNCIATIONS).completions("")
        inherited = [key.partition("\t")[::2] for key, _ in entries]
    else:
        counts = Counter(
            p for each in dictionaries for known in each.values() for k in known for p in k
        )
        inventory = panphon_inventory(phone for phone, _ in counts.most_common(255))
    if not any(
        set(k) <= inventory["features"].keys()
        for d in dictionaries
        for known in d.values()
        for k in known
    ):
        raise FstnormError(f"{paths[0]}: expected word TAB IPA phones with spaces between them")
    vocabulary.list_words(word for each in dictionaries for word in each)
    write_sounds(folder, inventory, dictionaries, inherited, vocabulary.writable_words())


def _kenlm_tools() -> Path | None:
    found = shutil.which("lmplz")
    return Path(found).parent if found and shutil.which("build_binary") else None
