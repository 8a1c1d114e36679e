"""The spaCy component. An entry point makes `nlp.add_pipe("fstnorm")` work without an import."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from fstnorm._edit import Edit, apply_edits
from fstnorm._io.record import edits_as_data
from fstnorm._io.tokenized import Tokenized
from fstnorm._normalizer import Normalizer
from fstnorm._offsets import OffsetMap
from fstnorm._pack import built_in_languages


class Component:
    """Adds to a `Doc`, and leaves its text, tokens and offsets as they are."""

    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer = normalizer

    def __call__(self, doc: Doc) -> Doc:
        return _annotated(doc, self._normalizer.edits(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        waiting = iter(docs)
        while batch := list(islice(waiting, batch_size)):
            yield from map(_annotated, batch, self._normalizer.edits_many(d.text for d in batch))


def _annotated(doc: Doc, edits: list[Edit]) -> Doc:
    # Plain data, so that `Doc.to_bytes` can store it.
    doc._.normalized, doc._.edits = apply_edits(doc.text, edits), edits_as_data(edits)
    tokenized = Tokenized([token.text for token in doc], [bool(token.whitespace_) for token in doc])
    for token, text in zip(doc, tokenized.normalized(edits), strict=True):
        token._.normalized = text
        if text and text != token.text:
            token.norm_ = text.lower()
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
    return Component(Normalizer(**{"language": language or own, **options}))
