"""The G2P models' share of words right, on words that they were not trained on."""

from pathlib import Path

from fstnorm._sound.g2p import G2P
from fstnorm._training.lexicon.pronunciations import Dictionary, read_dictionary
from fstnorm._training.neural.g2p.examples import is_held_out


def _words_right(model: G2P, dictionary: Dictionary) -> str:
    """A word is right if the model gives any one of its listed pronunciations, exactly."""
    guesses = model.pronounce(list(dictionary))
    right = sum(
        guess in map("".join, known)
        for guess, known in zip(guesses, dictionary.values(), strict=True)
    )
    return f"{100 * right / len(dictionary):.1f}% of {len(dictionary):,}"


def g2p_row(language: str, model_path: Path, data: Path) -> list[str]:
    model = G2P(model_path)
    listed = read_dictionary(data / f"pronunciations/{language}.wikipron.tsv", "wikipron")
    held_out = {word: known for word, known in listed.items() if is_held_out(word)}
    test = read_dictionary(data / f"measure/{language}/g2p.test.tsv", "wikipron")
    return [language, _words_right(model, held_out), _words_right(model, test)]
