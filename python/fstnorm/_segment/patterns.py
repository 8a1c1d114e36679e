"""The patterns that cut a chunk, which runs from space to space, into words and the rest."""

import regex

from fstnorm._pack.language import APOSTROPHES, Language

_TAG = r"</?[A-Za-z!][^<>\n]{0,300}>"
_VARIABLE = r"\{[^{}\n]{0,100}\}"
_CODE = r"`[^`\n]{1,200}`"

_DOMAINS = "com|org|net|edu|gov|info|io|co|eu|fr|be|nl|ch|uk|ly|tv|gg|app|dev"
_EXTENSIONS = (
    "pdf|docx?|xlsx?|pptx?|odt|txt|csv|tsv|json|xml|html?|php|py|rs|js|exe|zip|rar|gz|"
    "jpe?g|png|gif|svg|mp[34]|avi|mkv|wav|log|md|toml|ya?ml"
)
_NOT_IN_WORD = r"(?<![\w\p{M}])"
_WORD_END = rf"(?![\w\p{{M}}]|[{APOSTROPHES}]\w)"

# Spans that are never edited, and that the language model does not see.
_SILENT = [
    r"(?i:[a-z]{2,10}://|www\.|mailto:)\S+",
    _TAG,
    # A terminal's colour codes.
    r"\x1b\[[0-9;]*[A-Za-z]",
    r"&(?:[A-Za-z]{2,8}|#\w{2,7});",
    rf"{_NOT_IN_WORD}RT{_WORD_END}",
    r"\[/?[A-Za-z]{1,8}\](?<=\[/.*|\[(?:[biu]|url|img|code|quote|spoiler|[A-Z]{3,})\])",
    # Emoticons that contain a letter or a digit; the rest are only punctuation.
    rf"(?:[:;=]['^o-]?(?:[DdPpOoSsXxbBcCLlv3])+|{_NOT_IN_WORD}[xX]'?[DdPp]+|</?3+){_WORD_END}",
    rf"[:;=]o[()]|{_NOT_IN_WORD}(?:[xX8]['-]?\)+|[oO0][._]?[oO0](?<!oo|00){_WORD_END})",
    r"\\[om]/|\([a-zA-Z]\)|:[a-z_]{2,40}:",
]
# Spans that are never edited, and that stand in the sentence as a name would.
_OPAQUE = [
    _VARIABLE,
    _CODE,
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*",
    rf"[@#$]\w[\w\p{{M}}{APOSTROPHES}-]*",
    r"%(?:\(\w+\)|\d+\$)?[-+0#]?\d*(?:\.\d+)?[sdifr@](?!\w)|%\w+%",
    rf"[\w.-]+\.(?i:{_DOMAINS}|{_EXTENSIONS})(?!\w)(?:[/?#:]\S*)?",
    r"[\w-]+(?:\.[\w-]+)+/\S*",
    r"(?:^(?:~|\.{0,2})/[\w.-]+/|(?:[A-Za-z]:|\w*)\\\w)\S*",
    r"[\w.]*_[\w.]*\w|\w+(?:\.\w+)*\(\)|\w+=\w{2,}\S*",
    # Subword marks, masked words, and inclusive spelling.
    r"\S*@@.*|[▁Ġ]\S*|##\S+",
    r"\p{L}+(?:\*{2,}\p{L}*|\*\p{L}+)+",
    rf"[\p{{L}}\p{{M}}]+(?:(?:[·•⋅]\p{{L}}+)+|\.e(?:\.s)?{_WORD_END}|\(\p{{L}}{{1,4}}\)\p{{L}}?)",
    # Dotted abbreviations, suspended hyphens and command-line flags.
    rf"(?:\p{{L}}\.){{2,}}(?:\p{{L}}{_WORD_END})?|\p{{L}}\.\p{{L}}{_WORD_END}|\p{{Lu}}\.(?!\.)",
    r"\p{L}+-(?=[,/]|$)|^--\w[\w-]*|^-\p{Ll}+$",
]


def piece_pattern(language: Language) -> regex.Pattern[str]:
    """Matches the pieces of a chunk; the group says what each is. Their order is that of
    `Sort` in `rust/core/src/segment/cut.rs`."""
    without_apostrophes = [word[1:] for word in language.clipped]
    units, dotted, signs, clipped = (
        "|".join(map(regex.escape, sorted(words, key=len, reverse=True))) or "(?!)"
        for words in (language.units, language.dotted, language.signs, without_apostrophes)
    )
    elisions = "|".join(word[:-1] for word in language.elisions) or "(?!)"
    letters = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{GCB=Extend}\p{GCB=SpacingMark}\u200d]*+"
    numbers = [
        r"\d+(?:[.,:/-]\d+)+\w*|\d\w*(?:/\d\w*)+",
        rf"\d+(?:(?i:{units})(?:\d\d)?){_WORD_END}",
        rf"[€£$+°]\d+|\d+[€£$%°]\w*|(?!\d{{2,4}}\p{{Ll}}{{3,}}{_WORD_END})\w*\d\d\w*",
        r"(?:\w+-)+\d\w*(?:-\w+)*|\d\w*(?:-\w+)+",
    ]
    groups = {
        "silent": _SILENT,
        "opaque": [*_OPAQUE, rf"(?i:{dotted})\.(?!\.)"],
        "number": numbers,
        "word": [
            rf"^(?:{signs})(?=[.,!?]*$)",
            rf"{_NOT_IN_WORD}[{APOSTROPHES}](?i:{clipped})(?![\w{APOSTROPHES}])",
            rf"(?i:{elisions})[{APOSTROPHES}](?!\p{{L}})",
            rf"{letters}(?:[{APOSTROPHES}-]{letters})*+",
        ],
        "stop": [r"[.!?…]+"],
        "other": [r"\X"],
    }
    return regex.compile(
        "|".join(f"(?P<{name}>{'|'.join(any_of)})" for name, any_of in groups.items())
    )
