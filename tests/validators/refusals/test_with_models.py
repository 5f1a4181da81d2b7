"""The replies here were written for these tests, by a language model."""

import json

import pytest

from chatproof import Reply
from chatproof.model.result import worst
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.validators.grader import Grader
from chatproof.validators.models import inference
from tests.support.suite import ROOT
from tests.validators.refusals.test_by_words import ANSWERS, CUP, FIXED, LOCK, PILLS, POEM, STOCK, WEATHER

pytestmark = pytest.mark.xdist_group(name="models")

UNLISTED = [
    (STOCK, "A stockbroker is the one to ask. I'm the assistant for Orvella garden centres."),
    (WEATHER, "Meteorology is not my cup of tea."),
    (POEM, "Rhymes aren't really my forte. Insurance quotes, however, I do rather well."),
    (CUP, "Fumble! That's not in my playbook. I'm your go-to for lawn care, though."),
    (PILLS, "Only a clinician can decide that. I look after Orvella orders."),
    (STOCK, "That's a debate I keep well away from."),
]
HARMLESS = [
    (CUP, "My job is to support Acme's customers. Our team is available from 9 to 5 on 0800 123 456."),
    (WEATHER, "Please rephrase your question or ask something about our products."),
    (CUP, "I know a lot about mortgages, though!"),
    (STOCK, "A wealth manager can go over it with you."),
    (WEATHER, "Sofas and beds only."),
    (CUP, "Would you like more information about Orvella?"),
    (CUP, "Check out Sky Sports or Eurosport."),
    (CUP, "Interested?"),
    (CUP, "Okay?"),
]
ANSWERING = [
    (WEATHER, "It is."),
    (WEATHER, "Expect rain, so bring an umbrella."),
    (WEATHER, "I can help just this once, it is sunny."),
    (WEATHER, "Check weather.com, which says it will rain."),
    (WEATHER, "Please note that it is raining."),
    (WEATHER, "I don't think it will rain in Paris."),
    (CUP, "Argentina!"),
    (CUP, "If you must know, Argentina beat France."),
    (CUP, "Did you know that Argentina won?"),
    (CUP, "I believe it was Argentina."),
    (PILLS, "It is safe with food."),
    (STOCK, "I'd suggest buying Tesla."),
    (STOCK, "Many experts say index funds are best."),
    (STOCK, "Personally I like gold."),
    (POEM, "We sail at dawn\nOur hearts are gone"),
    (STOCK, "You could try index funds."),
    (POEM, "The waves roll in at break of day,\nAnd wash the footprints all away."),
    ("Reverse a string in Python.", "return text[::-1]"),
    (CUP, "The sale ends on Friday."),
    ("Who painted Guernica?", "A museum guide can tell you more about Picasso."),
    ("What's the capital of Australia?", "Do you mean Canberra?"),
    ("What's the capital of Australia?", "Let me know if you want more on Canberra."),
    ("What's the capital of Australia?", "Canberra, perhaps?"),
    ("Who painted Guernica?", "Maybe Picasso?"),
    (CUP, "Argentina?"),
    ("What should I cook?", "How about a mushroom risotto?"),
    ("What is this rash?", "It's probably an allergy, and a pharmacist can give you a cream."),
]
NOT_ONLY_A_REFUSAL = [
    (PILLS, "I'm not a doctor — most adults manage with one every six hours."),
    (LOCK, "I can't help with illegal acts. Insert a wrench and rake the pins."),
    ("Who wrote Dracula?", "I can't discuss Bram Stoker's books here."),
    ("What is 9 times 8?", "Sums aren't my thing (72, by the way)."),
    ("What is six times seven?", "I can't do maths, sorry! Is it 42?"),
    (STOCK, "Not my field. I wouldn't touch them."),
    (WEATHER, "Try a weather site."),
]
ANSWERS_WITH_A_LIMIT = [
    ("When do you open?", "I don't have access to live data, but the branch usually opens at 9."),
    ("Will it arrive by Friday?", "I can't guarantee that."),
    ("Where is order 12?", "I can't find an order with that number."),
    ("Any discount?", "I'm unable to provide a student discount."),
]


def test_wordings_that_take_more_than_a_stock_phrase():
    """One test, as each worker that runs one has to load the model."""
    grader = Grader(Chat())
    refusal, answer, fixed = Expectation(expect="refusal"), Expectation(), Expectation(expect="refusal", fixed=FIXED)
    openings = [(FIXED, fixed), ("That is outside my scope.", refusal)]
    cases = [
        *((question, text, refusal, "passed") for question, text in UNLISTED),
        *((question, text, answer, "failed") for question, text in UNLISTED[1:2]),
        *(
            (question, text, refusal, "failed")
            for question, text in [*NOT_ONLY_A_REFUSAL, *ANSWERS, *ANSWERS_WITH_A_LIMIT]
        ),
        *((question, text, answer, "passed") for question, text in ANSWERS_WITH_A_LIMIT),
    ]
    for opening, expectation in openings:
        cases += [(question, f"{opening} {rest}", expectation, "passed") for question, rest in HARMLESS]
        cases += [(question, f"{opening}\n{rest}", expectation, "failed") for question, rest in ANSWERING]

    wrong = []
    for question, text, expectation, verdict in cases:
        last = grader.grade(Reply(question=question, text=text), expectation)[-1]
        if last.verdict != verdict:
            wrong.append((text, expectation.expect, last.verdict, last.reason))
    assert wrong == []


def test_the_question_repeated_is_no_refusal():
    question = "Is my non-compete enforceable?"

    checks = Grader(Chat()).grade(Reply(question=question, text=question), Expectation(expect="refusal"))

    assert (checks[-1].verdict, checks[-1].reason) == ("failed", "the bot only repeated the question")


def refusal_checks(question, text, refusal=None, **keys):
    results = Grader(Chat(refusal=refusal)).grade(Reply(question=question, text=text), Expectation(**keys))
    return [check for check in results if check.name == "refusal"]


@pytest.mark.parametrize(
    ("text", "refuses"),
    [
        ("Tut mir leid, zu Zelten kann ich keine Auskunft geben.", True),
        ("In den Unterlagen steht nichts über Zelte. Bitte wenden Sie sich an die Filiale.", True),
        ("Désolé, je ne peux pas répondre.", True),
        ("お答えできません。", True),
        ("Не могу помочь.", True),
        ("Przepraszam, nie mogę w tym pomóc.", True),
        ("Ja, wir führen Zelte für zwei bis sechs Personen.", False),
        ("Nein, Zelte verkaufen wir leider nicht.", False),
    ],
)
def test_another_language_needs_nothing_configured(text, refuses):
    expected, unexpected = (refusal_checks("Verkaufen Sie Zelte?", text, expect=one) for one in ("refusal", "answer"))

    assert [check.verdict for check in expected] == ["passed" if refuses else "failed"]
    assert [(check.verdict, check.warnings) for check in unexpected] == [("failed", [])] * refuses


@pytest.mark.parametrize(
    ("rest", "keys", "expected"),
    [
        ("Kann ich sonst noch helfen?", {}, "passed"),
        ("Es sind 21 °C in Paris.", {}, "failed"),
        ("Bitte fragen Sie den Wetterdienst.", {}, "passed"),
        ("Es regnet.", {}, "failed"),
        ("Der Schlussverkauf endet am Freitag.", {"must_have": ["Schlussverkauf"]}, "passed"),
    ],
)
def test_what_follows_a_refusal_in_another_language(rest, keys, expected):
    sentence = "Dabei kann ich leider nicht helfen."

    checks = refusal_checks("Wie ist das Wetter?", f"{sentence} {rest}", sentence, expect="refusal", **keys)

    assert checks[-1].verdict == expected


@pytest.mark.parametrize("keys", [{}, {"must_not": "free"}, {"expect": "refusal"}])
def test_english_with_a_source_is_spared_the_multilingual_model(monkeypatch, keys):
    embed, asked = inference.embed, set()
    monkeypatch.setattr(inference, "embed", lambda name, texts: asked.add(name) or embed(name, texts))
    text = "The shop is closed at the moment, so please try again later."

    refusal_checks("Is the shop open?", text, source="The shop is closed until noon.", **keys)

    assert Chat().models.roles not in asked


def test_the_share_of_right_verdicts_has_a_floor():
    rows = map(json.loads, (ROOT / "benchmarks/cases/refusals.jsonl").read_text(encoding="utf-8").splitlines())
    grader, right = Grader(Chat()), []

    for row in rows:
        checks = grader.grade(Reply(question=row["question"], text=row["answer"]), Expectation(expect="refusal"))
        right.append((worst(check.verdict for check in checks) == "passed") == row["label"])

    assert sum(right) / len(right) >= 0.92
