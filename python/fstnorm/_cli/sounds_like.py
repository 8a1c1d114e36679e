"""`fstnorm sounds-like`."""

from argparse import ArgumentParser, Namespace

from fstnorm._cli import flags
from fstnorm._cli.console import argument_text, write_lines
from fstnorm._errors import FstnormError
from fstnorm._options import Options
from fstnorm._pack import Pack, built_in_languages
from fstnorm._pack.files import FILES
from fstnorm._pack.language import word_key
from fstnorm._sound.phonetics import Phonetics

ABOUT = "list the words that sound like a word"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD")
    flags.add_language(parser)
    flags.add_sound_options(parser, "")


def run(arguments: Namespace) -> None:
    options = Options(
        engine="phonetic", threshold=arguments.threshold, phonetizer=arguments.phonetizer
    )
    key = word_key(argument_text(arguments.word))
    packs = [Pack.find(arguments.language)] if arguments.language != "auto" else [
        pack for pack in map(Pack.find, built_in_languages()) if pack.has(FILES.PHONES)
    ]  # fmt: skip
    lines = []
    for pack in packs:
        phonetics = Phonetics(pack, options.phonetizer)
        (pronunciations,) = phonetics.pronounce([key])
        if pronunciations:
            heard = " ".join(f"/{ipa}/" for ipa in pronunciations)
            lines.append(f"# {pack.manifest['language']}: {key} {heard}")
            near = phonetics.sounds_like(pronunciations, options.threshold)
            for word in sorted(near, key=lambda word: (near[word][0], pack.lexicon.get(word))):
                lines.append(f"{word}\t/{near[word][1]}/\t{near[word][0]:g}")
    if not lines:
        raise FstnormError(
            f"cannot pronounce {key!r}: expected one word, in the language's letters"
        )
    write_lines(lines)
