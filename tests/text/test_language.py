import pytest

from chatproof.text.language import is_foreign


@pytest.mark.parametrize(
    "text",
    [
        "Die Lieferung dauert drei Tage und kostet 4,90 Euro.",
        "La livraison prend trois jours.",
        "De verzending is gratis.",
        "Dostawa trwa trzy dni.",
        "Доставка бесплатная.",
        "Ihre Bestellung cp3f9a27c1d0 wurde heute versandt.",
        '{"status": "error", "text": "Das kann ich leider nicht beantworten."}',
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


@pytest.mark.parametrize("code", ["cp3f9a27c1d0", "cp0123456789", "ce172907-4b1d-4f6a-9c3e-7d2a8b5f0e1c"])
@pytest.mark.parametrize(
    "text",
    ["%s", "Noted: %s.", "Order %s shipped.", '{"id": "%s", "status": "open", "items": [{"sku": "a", "qty": 2}]}'],
)
def test_a_code_and_the_names_in_json_are_in_no_language(text, code):
    assert not is_foreign(text % code)
