"""Pronunciations from a dump of the French Wiktionary, which marks them with a template.

    == {{langue|fr}} ==
    '''geler''' {{pron|ʒ(ə).le|fr}}     →   geler: ʒ ə l e, and ʒ l e

The same template also transcribes examples, other forms and regional accents. So it is read in two
places only: after the headword in bold, and where it opens the list of a pronunciation section.
"""

import bz2
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

import mwparserfromhell
import regex
from mwparserfromhell.nodes import Node, Tag, Template, Text, Wikilink

from fstnorm._errors import FstnormError
from fstnorm._io.lines import open_bytes

# Parsing whole pages is slow, so these find the few lines that are worth parsing.
_COMMENT = regex.compile(r"<!--.*?(?:-->|\Z)", regex.DOTALL)
_LANGUAGE_HEADING = regex.compile(r"^==([^=].*)==[ \t]*$", regex.MULTILINE)
# The second form in each is that of old dumps.
_LANGUAGE = regex.compile(r"\{\{\s*langue\s*\|\s*([^|}]+?)\s*[|}]|\{\{=([^=]+)=\}\}")
_PRONUNCIATION_HEADING = regex.compile(
    r"=+\s*\{\{\s*S\s*\|\s*pron(?:onciations?)?\s*[|}]|\{\{-pron-\}\}"
)

_TEMPLATES = ("pron", "phono")
_SEPARATORS = {"", ",", "ou", ", ou"}
_OPTIONAL = regex.compile(r"\(([^()]*)\)")
# PanPhon knows the IPA's ɡ and ː, and not the ASCII signs that people type for them.
_TO_PHONES = str.maketrans("g:", "ɡː", ".ˈˌ'‿-() \u00a0")
_PHONE = regex.compile(r"(?:[\p{Ll}\p{Lo}]\p{M}*[\u035c\u0361])?[\p{Ll}\p{Lo}][\p{M}\p{Lm}˞]*")


def pronunciations(dump: Path, language: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each word of `language` with its IPA phones, once for each of its pronunciations."""
    found = False
    for word, text in _articles(dump):
        # Phrases and affixes are not words that a pack could write.
        if len(word.split()) != 1 or word != word.strip("-"):
            continue
        transcriptions = _transcriptions(word, _section(text, language), language)
        for phones in dict.fromkeys(each for ipa in transcriptions for each in _readings(ipa)):
            found = True
            yield word, phones
    if not found:
        raise FstnormError(
            f"{dump} has no pronunciation for the language {language!r};"
            " expected a dump of the French Wiktionary's articles, and one of its language codes"
        )


def _articles(dump: Path) -> Iterator[tuple[str, str]]:
    with open_bytes(dump) as file:
        try:
            with bz2.open(file) if file.peek(3).startswith(b"BZh") else file as xml:
                yield from _main_pages(xml, dump)
        except EOFError:
            raise FstnormError(f"{dump} is cut short; download it again") from None
        except OSError as error:
            raise FstnormError(f"cannot read {dump}: {error.strerror or error}") from None
        # The last two are for an encoding that the parser does not have.
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise FstnormError(
                f"{dump} is cut short, or is not a dump in .xml or .xml.bz2: {error}"
            ) from None


def _main_pages(xml: IO[bytes] | bz2.BZ2File, dump: Path) -> Iterator[tuple[str, str]]:
    """The title and latest text of each page in the main namespace."""
    events = ElementTree.iterparse(xml, ("start", "end"))
    _, root = next(events)
    if (name := _local_name(root)) != "mediawiki":
        raise FstnormError(f"{dump} is not a dump: expected <mediawiki>, found <{name}>")
    other_namespaces: tuple[str, ...] = ()
    text = ""
    for event, element in events:
        name = _local_name(element) if event == "end" else ""
        if name == "namespace" and element.text:
            other_namespaces += (f"{element.text}:",)
        elif name == "revision":
            text = element.findtext("{*}text", "")
            element.clear()
        elif name == "page":
            title = element.findtext("{*}title", "").strip()
            # Schemas before 0.6 have no <ns>, and tell a namespace by the title alone.
            namespace = element.findtext("{*}ns", "0").strip()
            if namespace == "0" and not title.startswith(other_namespaces):
                yield unicodedata.normalize("NFC", title), unicodedata.normalize("NFC", text)
            text = ""
            root.clear()


def _local_name(element: ElementTree.Element) -> str:
    """Without the XML namespace, which changes with the schema's version."""
    return element.tag.rpartition("}")[2]


def _section(text: str, language: str) -> Iterator[str]:
    """The lines under the language's heading."""
    parts = _LANGUAGE_HEADING.split(_COMMENT.sub("", text))
    for heading, body in zip(parts[1::2], parts[2::2], strict=True):
        if (found := _LANGUAGE.search(heading)) and language in found.groups():
            yield from body.split("\n")


def _transcriptions(word: str, lines: Iterator[str], language: str) -> Iterator[str]:
    headword = f"'''{word}'''".replace("’", "'")
    before_list = False
    for line in lines:
        if line.replace("’", "'").startswith(headword):
            yield from _after_headword(line[len(headword) :], language)
        elif line.startswith(("=", "{{-")):
            before_list = bool(_PRONUNCIATION_HEADING.match(line))
        elif before_list and line.startswith("*"):
            before_list = False
            # One with a space is of a phrase that has the word in it.
            yield from (ipa for ipa in _leading(line.lstrip("*"), language) if " " not in ipa)


def _after_headword(markup: str, language: str) -> Iterator[str]:
    for node in mwparserfromhell.parse(markup).nodes:
        # From here on the line is about another word, such as the plural.
        if isinstance(node, Wikilink) or _is_template(node, "lien", "l") or _is_tag(node, "b"):
            return
        yield from _ipa(node, language)


def _leading(markup: str, language: str) -> Iterator[str]:
    """The transcriptions that come before any label, such as a region's name."""
    for node in mwparserfromhell.parse(markup).nodes:
        if _is_template(node, *_TEMPLATES):
            yield from _ipa(node, language)
        elif not _is_tag(node, "ref", "small") and not (
            isinstance(node, Text) and node.value.strip() in _SEPARATORS
        ):
            return


def _is_template(node: Node, *names: str) -> bool:
    return isinstance(node, Template) and node.name.strip() in names


def _is_tag(node: Node, *names: str) -> bool:
    return isinstance(node, Tag) and str(node.tag) in names


def _ipa(node: Node, language: str) -> Iterator[str]:
    if isinstance(node, Template) and _is_template(node, *_TEMPLATES):
        values = {each.name.strip(): each.value.strip() for each in node.params}
        if (values.get("lang") or values.get("2") or language) == language:
            yield values.get("1", "")


def _readings(ipa: str) -> Iterator[tuple[str, ...]]:
    """The phones with the sounds in brackets, and without them. What is not IPA gives nothing."""
    for reading in (_OPTIONAL.sub(r"\1", ipa), _OPTIONAL.sub("", ipa)):
        signs = unicodedata.normalize("NFC", reading.translate(_TO_PHONES))
        phones = tuple(_PHONE.findall(signs))
        # A liaison form is not how the word sounds by itself.
        if phones and "".join(phones) == signs and not reading.endswith("‿"):
            yield phones
