import pytest

from chatproof.validators.prose.language import is_foreign


@pytest.mark.parametrize(
    "text",
    [
        "Die Lieferung dauert drei Tage und kostet 4,90 Euro.",
        "La livraison prend trois jours.",
        "De verzending is gratis.",
        "Dostawa trwa trzy dni.",
        "Доставка бесплатная.",
    ],
)
def test_another_language(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    ["Free shipping worldwide.", "Los Angeles, El Paso, Las Vegas", "21°C", 'The episode is "Ménage à Troi".', ""],
)
def test_english_and_what_has_no_language(text):
    assert not is_foreign(text)
