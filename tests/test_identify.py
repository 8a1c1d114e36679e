import pytest
from conftest import normalizer


@pytest.mark.parametrize(
    ("language", "text"),
    [
        *(
            ("fr", text)
            for text in ["slt cv", "bjr", "a 2m1", "jtm", "MERCI BCP", "tkt c ok", "pk pa"]
        ),
        ("fr", "@nick_the_best http://example.com/the/best/of dsl"),
        *(
            ("nl", text)
            for text in ["kheb da ni", "mss wel", "w8 ff", "idd", "tis goe", "Oké, tot straks"]
        ),
        *(("en", text) for text in ["see u 2moro", "i dont know", "thx for ur help"]),
    ],
)
def test_short_messages_are_told_apart(language, text):
    assert normalizer().lattice(text).language == language


@pytest.mark.parametrize(
    "text",
    [
        "Das ist ni so schlimm, wir sehen uns morgen",
        "no se que hacer pa la cena de esta noche",
        "ci vediamo domani sera a casa mia",
        "eu nao sei se ele vem de carro",
        "jag vet inte om han kommer i morgon",
        "nie wiem co mam teraz zrobic",
        "aku tidak tahu dia di mana",
        "ons het gister baie lekker by die see gekuier",
        "sabi pas se vendrà deman amb sos amics",
        "mwen pa konnen si l ap vini demen",
        "привет, как дела",
        "12:30 :-) 😂",
    ],
)
def test_other_languages_are_left_alone(text):
    assert normalizer().lattice(text).language is None
    assert normalizer().normalize(text) == text
