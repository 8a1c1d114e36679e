"""Model-written cases, each of a kind of fault that users report in spelling tools."""

import pytest
from conftest import ROOT, normalizer, table_rows

KEEP = table_rows(ROOT / "tests/cases/keep.tsv")
FIX = table_rows(ROOT / "tests/cases/fix.tsv")
EVERYDAY = table_rows(ROOT / "tests/cases/everyday.tsv")


@pytest.mark.parametrize(("language", "text", "kind"), KEEP, ids=[row[-1] for row in KEEP])
def test_right_text_comes_back_byte_for_byte(language, text, kind):
    assert normalizer(language).normalize(text) == text


@pytest.mark.parametrize(
    ("language", "text", "expected", "kind"), FIX, ids=[row[-1] for row in FIX]
)
def test_wrong_text_is_mended(language, text, expected, kind):
    assert normalizer(language).normalize(text) == expected


@pytest.mark.parametrize(("is_right", "least_share"), [(True, 0.9), (False, 0.7)])
def test_most_everyday_cases_come_out_right(is_right, least_share):
    """A few of them are beyond what any context shows."""
    cases = [row for row in EVERYDAY if (row[1] == row[2]) == is_right]
    missed = [row for row in cases if normalizer(row[0]).normalize(row[1]) != row[2]]
    assert len(missed) <= (1 - least_share) * len(cases), missed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("j'pense que j'vais rester", "je pense que je vais rester"),
        ("dis-moi si elle vient et si ils restent", "dis-moi si elle vient et s'ils restent"),
        ("un évènement pour le maitre", "un évènement pour le maitre"),
        ("le cout est trop haut", "le cout est trop haut"),
        ("y'en a plein", "y en a plein"),
        ("aujourd hui merci", "aujourd'hui merci"),
        ("jen veux + que toi", "j'en veux plus que toi"),
        ("bonne soirée a+", "bonne soirée à plus"),
        ("\x1b[31mmerci bcp\x1b[0m", "\x1b[31mmerci beaucoup\x1b[0m"),
        ("le site m' indique une erreur", "le site m'indique une erreur"),
        ("le site m' indique une erreur .", "le site m' indique une erreur ."),
        ("livré dans les10 jours", "livré dans les 10 jours"),
        ("mon note10 est en panne", "mon note10 est en panne"),
        ("ajoute l'option -c au script", "ajoute l'option -c au script"),
        ("merci bcp!=)", "merci beaucoup!=)"),
        ("écrit par Nicolas Jaitou et Julie Lappli", "écrit par Nicolas Jaitou et Julie Lappli"),
        ("merci Nicolas Jai tout reçu", "merci Nicolas J'ai tout reçu"),
        ("génial !!!tres content", "génial !!!très content"),
        ("je viens pas parceque je suis malade", "je viens pas parce que je suis malade"),
        ("**merci bcp**, et **dsl** au con**", "**merci beaucoup**, et **désolé** au con**"),
        ("2 + 2 font 4", "2 + 2 font 4"),
        ("Paris + Lyon en train", "Paris + Lyon en train"),
        ("il reste 1 place", "il reste 1 place"),
        ("prends la ligne C puis le bus T", "prends la ligne C puis le bus T"),
    ],
)
def test_french_elisions_signs_and_labels(text, expected):
    assert normalizer("fr").normalize(text) == expected


@pytest.mark.parametrize(
    ("language", "typed", "longer"),
    [
        ("nl", "kwaliteit verhouding", "prijs-kwaliteitverhouding"),
        ("fr", "de france", "île-de-france"),
    ],
)
def test_a_merge_adds_no_word(language, typed, longer):
    assert longer not in normalizer(language)._engine(language).candidates(typed)


def test_a_word_is_not_doubled_unless_it_was_typed_twice():
    proposed = normalizer("fr")._engine("fr").candidates
    assert "je je sais" not in proposed("jchais")
    assert "non non" in proposed("nonnon")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("nl", "open t/m 5 mei, wij zoeken een kok (m/v/x)"),
        ("nl", "Het is écht zó leuk, héél mooi."),
        ("nl", "Prijs excl. btw, incl. verz., evt. ong. 3 dagen."),
        ("nl", "Hij vertrok om 7 uur ‘s morgens."),
        ("en", "They want to destabilise the harbour."),
        ("nl", "ik zag z 'n fiets"),
        ("fr", "c/o John"),
        ("fr", "a) du pain b) du lait c) des œufs"),
        ("fr", "Voir op. cit., t. 2, c.-à-d. la fin."),
        ("en", "n/a, says u/bob"),
        ("en", "I'm goin' home to rock 'n' roll"),
        ("en", "print(u, r, y)"),
    ],
)
def test_punctuation_and_stress_show_what_is_no_slip(language, text):
    assert normalizer(language).normalize(text) == text


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "merci pour ton mesasge", "merci pour ton message"),
        ("fr", "c'est absoulment faux", "c'est absolument faux"),
        ("fr", "C BON", "C'EST BON"),
        ("fr", "il a dit 'merci bcp'", "il a dit 'merci beaucoup'"),
        ("fr", "Dsl. jarrive", "Désolé. j'arrive"),
    ],
)
def test_slips_are_mended_beside_them(language, text, expected):
    assert normalizer(language).normalize(text) == expected
