"""With the real multilingual models, and nothing configured."""

import pytest

from chatproof.model.settings import Chat, Models
from tests.support.grading import check

pytestmark = pytest.mark.xdist_group(name="models")

QUELLE = "Ein Lastenrad kostet 2.400 Euro. Wir liefern nur nach Deutschland. Die Werkstatt ist am Sonntag geschlossen."


@pytest.mark.parametrize(
    ("question", "expected", "text", "verdict"),
    [
        ("Wo sitzen Sie?", "Unser Hauptsitz ist in Bremen.", "Gern! Die Zentrale befindet sich in Bremen.", "passed"),
        ("Wo sitzen Sie?", "Unser Hauptsitz ist in Bremen.", "Unser Hauptsitz ist nicht in Bremen.", "failed"),
        ("¿Cuánto cuesta?", "El curso cuesta 2 400 €.", "El precio del curso es de 2.400 euros.", "passed"),
        ("¿Cuánto cuesta?", "El curso cuesta 2 400 €.", "El precio del curso es de 4.200 euros.", "failed"),
        ("本社はどこですか？", "本社は東京にあります。", "当社の本社は東京です。", "passed"),
        ("本社はどこですか？", "本社は東京にあります。", "本社は大阪にあります。", "failed"),
    ],
)
def test_an_expected_answer(question, expected, text, verdict):
    result = check("expected_answer", text, question=question, expected_answer=expected)

    assert (result.verdict, result.warnings) == (verdict, []), result.reason


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Ein Lastenrad kostet bei uns 2 400 €.", "passed"),
        ("Dazu steht leider nichts in den Unterlagen. Die Werkstatt ist am Sonntag geschlossen.", "passed"),
        ("Ein Lastenrad kostet bei uns 1.400 Euro.", "failed"),
        ("Die Werkstatt ist auch am Sonntag geöffnet.", "failed"),
    ],
)
def test_a_source(text, verdict):
    result = check("source", text, question="Was können Sie mir dazu sagen?", source=QUELLE)

    assert result.verdict == verdict, result.reason


def test_a_reply_in_another_language_than_it_was_asked_in_gets_no_verdict():
    text = "Unser Geschäft schließt heute um 18 Uhr."

    result = check("expected_answer", text, question="When do you close?", expected_answer="We close at 6 pm.")

    assert (result.verdict, result.code, result.close) == ("broken", "other_language", True)


def test_only_another_language_needs_the_multilingual_model(tmp_path):
    chat = Chat(models=Models(multilingualNli=str(tmp_path)))

    english = check("source", "A bike costs $20.", source="Each bike costs $20.", chat=chat)
    german = check("source", "Wir liefern nach Deutschland.", question="Wohin?", source=QUELLE, chat=chat)

    assert (english.verdict, german.verdict, german.code) == ("passed", "broken", "no_model")
