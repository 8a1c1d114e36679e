"""Runs one peer as a command that maps lines to lines: `correct.py NAME MODEL < IN > OUT`.

Each imports only its own library, so that its start-up is its own.
"""

import re
import sys
from collections.abc import Callable

Corrector = Callable[[str], str]

_DISTANCE = 2
# As their users would, this spares the word-by-word peers links, mentions and elided words.
_WORD = re.compile(r"\S*[@#/<]\S*|\w+['’]|([^\W\d_]{2,})\b|\w+")


def _word_by_word(correct: Corrector) -> Corrector:
    return lambda line: _WORD.sub(lambda found: correct(found[1]) if found[1] else found[0], line)


def _symspell(model: str) -> Corrector:
    from symspellpy import SymSpell, Verbosity

    speller = SymSpell(_DISTANCE)
    speller.load_pickle(model, compressed=False)
    return _word_by_word(
        lambda word: speller.lookup(word.lower(), Verbosity.TOP, _DISTANCE, True)[0].term
    )


def _jamspell(model: str) -> Corrector:
    import jamspell

    speller = jamspell.TSpellCorrector()
    if not speller.LoadLangModel(model):
        sys.exit(f"JamSpell cannot load {model}")
    return speller.FixFragment


def _piped(*command: str) -> Corrector:
    """Aspell or Hunspell. Takes its first suggestion. A line goes through the pipe whole."""
    from subprocess import PIPE, Popen

    process = Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8")
    process.stdout.readline()

    def correct(line: str) -> str:
        print("^", *filter(None, _WORD.findall(line)), file=process.stdin, flush=True)
        answers = iter(process.stdout.readline, "\n")
        found = (re.match(r"& (\S+) \d+ \d+: ([^,\n]+)", answer) for answer in answers)
        best = dict(each.groups() for each in found if each)
        return _word_by_word(lambda word: best.get(word, word))(line)

    return correct


def _grammalecte(language: str) -> Corrector:
    """Takes the first suggestion of each grammar rule. Those of its speller make text worse."""
    from grammalecte import GrammarChecker

    checker = GrammarChecker(language)

    def correct(line: str) -> str:
        free = len(line)
        for error in sorted(checker.getParagraphErrors(line)[0], key=lambda each: -each["nStart"]):
            if error["aSuggestions"] and error["nEnd"] <= free:
                free = error["nStart"]
                line = line[:free] + error["aSuggestions"][0] + line[error["nEnd"] :]
        return line

    return correct


PEERS: dict[str, Callable[[str], Corrector]] = {
    "symspellpy lookup": _symspell,
    "JamSpell": _jamspell,
    "Aspell": lambda code: _piped("aspell", "pipe", f"--lang={code}", "--encoding=utf-8"),
    "Hunspell": lambda name: _piped("hunspell", "-a", "-i", "utf-8", "-d", name),
    "Grammalecte": _grammalecte,
}

if __name__ == "__main__":
    correct = PEERS[sys.argv[1]](sys.argv[2])
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(f"{correct(line.decode().rstrip())}\n".encode())
