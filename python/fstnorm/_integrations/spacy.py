"""The spaCy component. An entry point makes `nlp.add_pipe("fstnorm")` work without an import."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from fstnorm._edit import Edit, apply_edits
from fstnorm._io.record import edits_as_data
from fstnorm._io.tokenized import Tokenized
from fstnorm._normalizer import Normalizer
from fstnorm._offsets import OffsetMap
from fstnorm._pack import built_in_languages

_LISTS = ("keep", "replace")


class Component:
    """Adds to a `Doc`, and leaves its text, tokens and offsets as they are."""

    def __init__(self, tokenize: Callable[[str], Doc], options: dict[str, Any]) -> None:
        self._tokenize, self._options = tokenize, options
        self._normalizer = Normalizer(**options)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated(doc, self._normalizer.edits(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        waiting = iter(docs)
        while batch := list(islice(waiting, batch_size)):
            edits = self._normalizer.edits_many(doc.text for doc in batch)
            yield from map(self._annotated, batch, edits)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The word lists, since spaCy doubles each `$` in the configuration that it saves."""
        return json.dumps({k: v for k, v in self._options.items() if k in _LISTS}).encode()

    def from_bytes(self, saved: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._options = self._options | json.loads(saved)
        self._normalizer = Normalizer(**self._options)
        return self

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        path.write_bytes(self.to_bytes())

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(path.read_bytes()) if path.exists() else self

    def _annotated(self, doc: Doc, edits: list[Edit]) -> Doc:
        # Plain data, so that `Doc.to_bytes` can store it.
        doc._.normalized, doc._.edits = apply_edits(doc.text, edits), edits_as_data(edits)
        tokenized = Tokenized([t.text for t in doc], [bool(t.whitespace_) for t in doc])
        for token, text in zip(doc, tokenized.normalized(edits), strict=True):
            token._.normalized = text
        for first, last, text in tokenized.corrections(edits):
            tokens = doc[first : last + 1]
            norms = [token._.normalized.lower() for token in tokens]
            # `do` and `nt` are the two tokens that spaCy makes of `don't`.
            if len(tokens) > 1 and len(again := self._tokenize(text)) == len(tokens):
                norms = [token.norm_ for token in again]
            for token, norm in zip(tokens, norms, strict=True):
                token.norm_ = norm or token.norm_
        return doc


def _normalized_span(span: Span) -> str | None:
    if (normalized := span.doc._.normalized) is None:
        return None
    offsets = OffsetMap(Edit(**edit) for edit in span.doc._.edits)
    return str(normalized[slice(*offsets.to_output(span.start_char, span.end_char))])


Doc.set_extension("normalized", default=None, force=True)
Doc.set_extension("edits", default=None, force=True)
Token.set_extension("normalized", default=None, force=True)
Span.set_extension("normalized", getter=_normalized_span, force=True)


@Language.factory(
    "fstnorm",
    default_config={"language": None, "options": {}},
    assigns=["doc._.normalized", "doc._.edits", "token._.normalized", "token.norm"],
)
def make_component(
    nlp: Language, name: str, language: str | None, options: dict[str, Any]
) -> Component:
    """`options` are the keyword arguments of `Normalizer`."""
    own = nlp.lang if nlp.lang in built_in_languages() else "auto"
    return Component(nlp.make_doc, {"language": language or own, **options})
