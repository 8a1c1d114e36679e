"""Writes all of a pack but its trees, from fixed materials and some training pairs.

It is run once for each fold and once for the whole, so that the ranker is always trained on
messages that the pack's tables, rewrites and smallest language model have not seen.
"""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from fstnorm._alignment import Aligned
from fstnorm._core import CASE_COUNT_BITS, Table, Vocabulary, shape_of
from fstnorm._grammar import compile_grammar, written_rewrites
from fstnorm._pack import write_manifest
from fstnorm._pack.evidence import Evidence
from fstnorm._pack.files import FILES
from fstnorm._pack.language import Language, word_key
from fstnorm._pack.rewrites import write_rewrites
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import STOP, Shape, Token
from fstnorm._training.lexicon.learn_rewrites import learn_rewrites
from fstnorm._training.lm.ngram_models import estimate_words
from fstnorm._training.privacy import shareable_words


class Sample(NamedTuple):
    """A training message."""

    aligned: Aligned
    weight: float = 1.0
    # How many times its words count in the pack's tables. With 0 it only trains the trees.
    trust: int = 1
    # Whether its gold also replaces dialect, and also mends capitals.
    mends_dialect: bool = True
    mends_case: bool = True
    source: str = ""
    # Whether the pack may hold its n-grams.
    ships_ngrams: bool = True


@dataclass
class Materials:
    """What a pack is made of, apart from its pairs."""

    # Files that every fold shares, and the part of the manifest that describes them.
    folder: Path
    manifest: dict[str, Any]
    grammar_folder: Path
    segmenter: Segmenter
    # The share of the pairs' own language model in the mixture.
    pairs_model_share: float
    # Writes the files that depend on the pairs, if the lexicon does, and names the spelling model.
    write_vocabulary: Callable[[Path, list[Sample], set[str] | None], str | None] | None = None
    # Distinguishes the files of these pairs from those of a pack that is being adapted.
    suffix: str = ""
    inherited_counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    inherited_capitals: dict[str, int] = field(default_factory=dict)
    inherited_taught: list[str] = field(default_factory=list)
    # Standard text that is as private as the pairs. None if all may go into the pack.
    private_text: list[str] | None = None

    @property
    def language(self) -> Language:
        return Language.read(self.folder / FILES.LANGUAGE)


def gold_keys(aligned: Aligned, tokens: list[Token]) -> list[str]:
    """What the language model should see in the place of each token."""
    return [
        word_key(gold) if gold is not None and piece.is_word else piece.key
        for (_, piece), gold in zip(tokens, aligned.golds, strict=True)
    ]


def assemble(folder: Path, materials: Materials, samples: list[Sample], tools: Path | None) -> None:
    samples = [sample for sample in samples if sample.trust]
    own_manifest = shutil.ignore_patterns(FILES.MANIFEST)
    shutil.copytree(
        materials.folder, folder, False, own_manifest, _link_or_copy, dirs_exist_ok=True
    )
    manifest = dict(materials.manifest)
    shareable, write_vocabulary = None, materials.write_vocabulary
    if materials.private_text is not None:
        pairs = (sample.aligned for sample in samples)
        shareable = shareable_words(pairs, materials.private_text, materials.segmenter)
    if write_vocabulary and (spelling := write_vocabulary(folder, samples, shareable)):
        manifest["spelling_model"] = spelling
    language, suffix = materials.language, materials.suffix
    tokenized = [materials.segmenter.segment(sample.aligned.raw) for sample in samples]

    counts = _writable(_count_replacements(samples, tokenized), folder, language)
    capitals = _count_capitals(samples, materials.segmenter)
    if shareable is not None:
        counts = Counter({p: n for p, n in counts.items() if p[0] != p[1] or p[0] in shareable})
        capitals = {word: packed for word, packed in capitals.items() if word in shareable}
    remembered = counts + materials.inherited_counts
    Table.write(folder / FILES.REPLACEMENTS, {"\t".join(pair): n for pair, n in remembered.items()})
    Table.write(folder / FILES.MERGES, {typed: 0 for typed, _ in remembered if " " in typed})
    if suffix:
        taught = {*materials.inherited_taught, *_taught(counts, Table(folder / FILES.EVIDENCE))}
        Table.write(folder / FILES.TAUGHT, dict.fromkeys(taught, 0))
    Table.write(folder / FILES.CAPITALS, materials.inherited_capitals | capitals)

    rewrites = learn_rewrites(counts)
    write_rewrites(folder / f"learned{suffix}.tsv", rewrites, "learned from training pairs")
    # The FAR cannot be read backwards, as making synthetic noise needs.
    written = written_rewrites(materials.grammar_folder)
    write_rewrites(folder / f"written{suffix}.tsv", written, "of the grammar's tables")
    far = folder / f"grammar{suffix}.far"
    compile_grammar(
        materials.grammar_folder, far, rewrites, manifest["open_vocabulary"], bool(suffix)
    )
    manifest["grammars"] = [*manifest.get("grammars", []), far.name]

    sentences = _gold_sentences(samples, tokenized, language, Table(folder / FILES.EVIDENCE))
    model = estimate_words(sentences, folder / f"pairs{suffix}", tools, shareable is None)
    others = manifest.get("word_models", {})
    share = materials.pairs_model_share if others else 1.0
    manifest["word_models"] = {name: round(own * (1 - share), 4) for name, own in others.items()}
    manifest["word_models"][model] = share
    write_manifest(folder, manifest)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def _count_replacements(
    samples: list[Sample], tokenized: list[list[Token]]
) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for sample, tokens in zip(samples, tokenized, strict=True):
        for position, gold in enumerate(sample.aligned.golds):
            pieces = [
                piece for _, piece in tokens[position : position + sample.aligned.span(position)]
            ]
            if gold and all(piece.editable for piece in pieces):
                counts[" ".join(piece.key for piece in pieces), word_key(gold)] += sample.trust
                # Else each half of `aujourd hui` would be mended by itself, and outbid the merge.
                for piece in pieces if len(pieces) > 1 else ():
                    counts[piece.key, piece.key] += sample.trust
    return counts


def _writable(
    counts: Counter[tuple[str, str]], folder: Path, language: Language
) -> Counter[tuple[str, str]]:
    """Whatever the gold says, only words of the lexicon are learned as replacements."""
    lexicon = Table(folder / FILES.LEXICON)
    return Counter({
        (typed, gold): count
        for (typed, gold), count in counts.items()
        if typed == gold or gold in lexicon or all(word in lexicon for word in language.split(gold))
    })  # fmt: skip


def _taught(counts: Counter[tuple[str, str]], evidence: Table) -> Iterator[str]:
    """The words that are not standard, and that the pairs always correct in one way."""
    readings = Counter(typed for typed, _ in counts)
    for typed, gold in counts:
        is_wrong = typed != gold and " " not in typed
        if is_wrong and readings[typed] == 1 and not Evidence.of(evidence, typed).is_standard:
            yield f"{typed}\t{gold}"


def _count_capitals(samples: list[Sample], segmenter: Segmenter) -> dict[str, int]:
    counts: Counter[tuple[str, int]] = Counter()
    for sample in filter(lambda sample: sample.mends_case, samples):
        for position, in_mid_sentence, _ in segmenter.native.case_rows(
            sample.aligned.raw, {}, None
        ):
            if in_mid_sentence and (gold := sample.aligned.golds[position]):
                word = gold.partition(" ")[0]
                counts[word_key(word), shape_of(word)] += 1
    packed: Counter[str] = Counter()
    for (word, shape), count in counts.items():
        if shape <= Shape.UPPER:
            packed[word] += min(count, (1 << CASE_COUNT_BITS) - 1) << CASE_COUNT_BITS * shape
    return dict(packed)


def _gold_sentences(
    samples: list[Sample], tokenized: list[list[Token]], language: Language, evidence: Table
) -> Iterator[list[str]]:
    vocabulary = Vocabulary(language, evidence)
    for sample, tokens in zip(samples, tokenized, strict=True):
        if not sample.ships_ngrams:
            continue
        line = " ".join(vocabulary.model_words(" ".join(gold_keys(sample.aligned, tokens))))
        yield list(filter(None, map(str.strip, line.split(STOP))))
