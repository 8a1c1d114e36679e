"""`fstnorm train`: a pack from a user's pairs, made from nothing or by adapting another pack."""

import json
import logging
import os
import re
import shutil
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fstnorm._alignment import align
from fstnorm._errors import FstnormError
from fstnorm._io.lines import read_lines
from fstnorm._io.output import replacing_folder
from fstnorm._io.pairs import Pair, read_pairs
from fstnorm._pack import BUILT_IN_FOLDER, Pack, write_manifest
from fstnorm._pack.files import FILES
from fstnorm._pack.language import Language, word_key
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import Materials, Sample
from fstnorm._training.data import corpus
from fstnorm._training.fit import FOLDS, Plan, fit_pack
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
from fstnorm._training.lm.context import context_scorer
from fstnorm._training.lm.kneser_ney import write_unigrams
from fstnorm._training.lm.ngram_models import WORD_VOCABULARY_SIZE, estimate_words
from fstnorm._training.own_words import learn_own_words
from fstnorm._training.privacy import disguised, shareable_words

if TYPE_CHECKING:
    from fstnorm._training.neural.seq2seq.add_to_pack import Course

_LOG = logging.getLogger(__name__)
# The rules for slips grow with the square of the alphabet.
_MOST_LETTERS = 200
_ACCENT_COST = 3.0
_WORD = re.compile(r"[^\W\d_]+")
_WORDS_FOR_CONTEXT = 150_000
# Its trees have learned from the most real pairs.
_LENDER = "nl"
# A user's few pairs have to count against the many that a built-in pack was trained on.
_TRUST_WHEN_ADAPTING = 10
_REWRITTEN_WHEN_ADAPTING = {
    *(FILES.EVIDENCE, FILES.LEXICON, FILES.BLOCKED, FILES.REPLACEMENTS, FILES.MERGES),
    *(
        FILES.CAPITALS,
        FILES.RANKER,
        FILES.CASE,
        FILES.JUDGE,
        FILES.SHORTLIST_OFFSETS,
        FILES.SHORTLIST_RECORDS,
    ),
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


def train_pack(
    inputs: Inputs, output: Path, base_name: str | None, seed: int, course: "Course | None" = None
) -> dict[str, int]:
    """Returns the words learned from the corpus. With a `course`, the pack gets a neural model."""
    _check_output(output)
    base = Pack.find(base_name) if base_name else None
    pairs = [pair for path in inputs.pairs for pair in read_pairs(path)]
    if not base and len(pairs) < FOLDS:
        raise FstnormError(f"expected at least {FOLDS} messages to train on, found {len(pairs)}")
    if all(pair.raw == pair.gold for pair in pairs) and not base:
        raise FstnormError("the pairs correct nothing, so there is nothing to learn")
    own_words = {}
    with replacing_folder(output) as folder, tempfile.TemporaryDirectory() as scratch:
        if base and not pairs:
            for name in base.manifest["files"]:
                shutil.copyfile(base.file(name), folder / name)
            write_manifest(folder, base.manifest)
        else:
            materials = _materials(inputs, pairs, base, output.resolve().name, Path(scratch))
            _learn_pairs(folder, materials, inputs, pairs, base, seed)
            if course:
                _add_neural_model(folder, inputs, pairs, materials.segmenter, course)
        if inputs.corpus is not None:
            _LOG.info("reading the corpus")
            own_words = learn_own_words(folder, inputs.corpus)
    # A bare `en` would mean the built-in pack.
    _LOG.info("done: use it with -l %s", os.path.join(".", output))
    return own_words


def _learn_pairs(
    folder: Path,
    materials: Materials,
    inputs: Inputs,
    pairs: list[Pair],
    base: Pack | None,
    seed: int,
) -> None:
    _LOG.info("aligning %d messages", len(pairs))
    trust = _TRUST_WHEN_ADAPTING if base else 1
    mends_case = not base or any(map(_mends_case, pairs))
    samples = [
        Sample(align(p, materials.segmenter), trust=trust, mends_case=mends_case) for p in pairs
    ]
    text = [line for path in inputs.text for line in corpus.read_text(path)]
    # A base pack's own scorer has seen more text than a user is likely to have.
    if (
        not (base and base.has(FILES.CONTEXT))
        and sum(len(line.split()) for line in text) >= _WORDS_FOR_CONTEXT
    ):
        if not inputs.are_public:
            shareable = shareable_words([], text, materials.segmenter)
            text = [disguised(line, shareable, materials.segmenter, seed) for line in text]
        (materials.folder / FILES.CONTEXT).write_bytes(
            context_scorer(materials, samples, text, seed)
        )
    if base:
        plan = Plan(rounds=40, learning_rate=0.05, leaves=8, seed=seed, base=base)
    else:
        # The built-in trees know only packs that write nothing but their lexicon.
        lender = Pack.find(_LENDER) if inputs.words and inputs.language else None
        plan = Plan(rounds=200, learning_rate=0.07, seed=seed, lender=lender)
    fit_pack(folder, materials, samples, plan)


def _kenlm_tools() -> Path | None:
    found = shutil.which("lmplz")
    return Path(found).parent if found and shutil.which("build_binary") else None


def _add_neural_model(
    folder: Path, inputs: Inputs, pairs: list[Pair], segmenter: Segmenter, course: "Course"
) -> None:
    from fstnorm._training.neural.seq2seq.add_to_pack import add_model
    from fstnorm._training.neural.seq2seq.context_model import Lessons

    _LOG.info("training the neural model")
    text = [line for path in inputs.text for line in corpus.read_text(path)]
    aligned = [align(pair, segmenter) for pair in pairs]
    if not inputs.are_public:
        shareable = shareable_words(aligned, text, segmenter)
        hide = partial(disguised, shareable=shareable, segmenter=segmenter, seed=course.seed)
        pairs = [
            Pair(hide(raw), tuple(c._replace(gold=hide(c.gold)) for c in corrections))
            for raw, corrections in pairs
        ]
        text, aligned = list(map(hide, text)), [align(pair, segmenter) for pair in pairs]
    if course.model == "context":
        text += (pair.gold for pair in pairs)
    add_model(folder, Lessons(aligned, text), course)


def _check_output(output: Path) -> None:
    if output.resolve().is_relative_to(BUILT_IN_FOLDER.resolve()):
        raise FstnormError(f"{output} is among the built-in packs; choose another folder")
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return
    if not (output / FILES.MANIFEST).exists():
        raise FstnormError(f"{output} exists and is not a pack, so it is not replaced")
    own = {FILES.MANIFEST, *Pack(output).manifest["files"]}
    if others := sorted(path.name for path in output.iterdir() if path.name not in own):
        raise FstnormError(f"{output} holds {others[0]}, which replacing the pack would delete")


def _mends_case(pair: Pair) -> bool:
    return pair.raw[:1].islower() and pair.gold[:1].isupper()


def _materials(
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
