"""Text that is safe to put before someone's eyes."""

import re

# These would steer a terminal, reorder what follows them, or be refused in XML or UTF-8.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
