"""Elision: a clitic loses its vowel only before a vowel or a mute h.

jarrive → j'arrive        jviens → je viens, and never j'viens
"""

import pynini


def extend(grammar) -> None:
    allowed = pynini.union(*grammar.language.elide_before)
    grammar.forbid("'", (grammar.character - allowed.optimize()) | " ")
