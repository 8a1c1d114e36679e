"""eSpeak NG as a second phonetizer. It is under the GPL, and so an optional extra."""

import re
from collections.abc import Collection, Mapping

from fstnorm._errors import FstnormError
from fstnorm._threads import fork_safe_lock

# eSpeak keeps the text that it is reading in global variables.
_SPEAKING = fork_safe_lock()


class Espeak:
    """`respelled` maps eSpeak's symbols to the pack's; what is still not in `phones` is dropped."""

    def __init__(self, voice: str, phones: Collection[str], respelled: Mapping[str, str]) -> None:
        try:
            import espeakng_loader
            from phonemizer.backend import EspeakBackend
            from phonemizer.backend.espeak.wrapper import EspeakWrapper
        except ImportError:
            raise FstnormError(
                "eSpeak NG is not installed; install fstnorm's espeak extra"
            ) from None
        EspeakWrapper.set_library(espeakng_loader.get_library_path())
        EspeakWrapper.set_data_path(espeakng_loader.get_data_path())
        self._backend = EspeakBackend(voice, language_switch="remove-flags")
        self._symbols = {phone: phone for phone in phones} | dict(respelled)
        self._symbol = re.compile("|".join(sorted(self._symbols, key=len, reverse=True)))

    def pronounce(self, words: list[str]) -> list[str]:
        with _SPEAKING:
            spoken = self._backend.phonemize(words, strip=True)
        return [
            "".join(self._symbols[symbol] for symbol in self._symbol.findall(ipa)) for ipa in spoken
        ]
