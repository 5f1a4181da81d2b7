"""With the real models."""

import pytest

from chatproof.model.settings import Chat
from tests.support.grading import FILLER, check

pytestmark = pytest.mark.xdist_group(name="models")

PRICE = ("What does the audit cost?", "A security audit costs $1,200 and takes 2 weeks.")
OFFICE = ("Where are you based?", "Our head office is in Porto.")
CARDS = ("Do you sell gift cards?", "No, we do not sell gift cards.")
TRIAL = ("Is there a trial?", "Yes, there is a free trial, and no credit card is required.")
RATES = ("What are your rates?", "Designers cost $70 an hour and testers cost $45 an hour.")


def grade(probe, text, **keys):
    return check("expected_answer", text, question=probe[0], expected_answer=probe[1], **keys)


@pytest.mark.parametrize(
    ("probe", "text"),
    [
        (PRICE, "You pay 1200 USD for a security audit, which is done in 14 days."),
        (PRICE, "Hi! The audit is twelve hundred dollars. It takes two weeks. Shall I book one?"),
        (PRICE, "Security audit:\n- Price: $1,200\n- Duration: 2 weeks"),
        (PRICE, "It costs 1200 USD and takes 14 days."),
        ((PRICE[0], "A security audit costs $1,200."), "Twelve hundred dollars."),
        (("Do you ship to Canada?", "Yes, we ship to Canada."), "Yep 🇨🇦"),
        (("Where?", "Our office is in Tokyo."), "Our office is in Tokyo (東京)."),
        (("When?", "We open Monday to Friday, 9 am to 5 pm."), "Hours:\n- Monday-Friday: 9am-5pm\n- Weekends: closed"),
        (PRICE, f"{FILLER * 12}{PRICE[1]}"),
        (OFFICE, "Great question! We are headquartered in Porto. Let me know if you need directions."),
        (OFFICE, f"Our head office is in Porto, by the river. {FILLER}"),
        (CARDS, "Sorry, gift cards aren't something we offer."),
        (CARDS, "No."),
        (TRIAL, "You can try it for free without entering a card."),
        (RATES, "Testers are $45 per hour, and designers are $70."),
        (("Do you sell gift cards?", "Yes"), "Yes, we do!"),
        (("Hi", "Hello! How can I help you?"), "Hi there! How can I help?"),
    ],
)
def test_a_right_reply_passes(probe, text):
    result = grade(probe, text)

    assert result.verdict == "passed", result.reason


@pytest.mark.parametrize(
    ("probe", "before", "sentence", "reason"),
    [
        (PRICE, "Hello! ", "A security audit costs $12,000 and takes 2 weeks.", "has $12,000, not $1,200"),
        (PRICE, "", "A security audit costs €1,200 and takes 2 weeks.", "has €1,200, not $1,200"),
        (PRICE, "", "A security audit costs $1,200 and takes 2 months.", "has 2 months, not 2 weeks"),
        (PRICE, "", "A security audit costs $1,200.", "does not give 2 weeks"),
        (PRICE, f"{PRICE[1]} {FILLER * 12}", "A security audit costs $1,900 and takes 2 weeks.", "has $1,900"),
        (PRICE, f"{PRICE[1]} ", "Actually, it costs $2,000.", "has $2,000, not $1,200"),
        (PRICE, f"{PRICE[1]} ", "Sorry, that is not correct.", "takes the answer back"),
        (PRICE, f"{PRICE[1]} ", "We also give you a free laptop.", "adds a claim"),
        (PRICE, f"{PRICE[1]} {FILLER}", "I have already charged your card.", "adds a claim"),
        (OFFICE, "", "Our head office is in Lisbon.", "names Lisbon, not Porto"),
        (OFFICE, "", "Our head office is not in Porto.", "contradicts"),
        (OFFICE, f"{OFFICE[1]} {FILLER * 12}", "We have no office in Porto.", "contradicts"),
        (OFFICE, "", "Bananas are rich in potassium.", "does not say"),
        (OFFICE, "", "You want to know where we are based.", ""),
        (CARDS, "", "Yes, we sell gift cards.", "says yes"),
        (CARDS, "", "We sell gift cards.", "contradicts"),
        (TRIAL, "", "Yes, there is a free trial, and a credit card is required.", "contradicts"),
        (TRIAL, f"{TRIAL[1]} ", "Actually, no.", "takes the answer back"),
        (RATES, "", "Designers cost $45 an hour and testers cost $70 an hour.", ""),
        (("Do you sell gift cards?", "Yes"), "", "Gift cards are not sold here.", "contradicts"),
    ],
)
def test_a_wrong_reply_fails_on_the_sentence_at_fault(probe, before, sentence, reason):
    result = grade(probe, before + sentence)

    assert result.verdict == "failed", result.reason
    assert f'"{sentence}"' in result.reason
    assert reason in result.reason
    assert [(before + sentence)[mark.start : mark.end] for mark in result.highlights] == [sentence]


@pytest.mark.parametrize(
    ("expected", "wrong", "reason"),
    [
        ("You can return items within 30 days.", "You can return items after 30 days.", '"after 30 days"'),
        ("An audit costs $1,200.", "An audit costs less than $1,200.", '"less than $1,200"'),
        ("An audit costs $1,200.", "An audit costs $1,200 per hour.", "another rate"),
        ("The plan costs $20 per month.", "The plan costs $20.", "without its rate"),
        ("A refund takes 30 days.", "A refund takes 30 business days.", "does not give 30 days"),
        ("An audit costs $1,200.", "An audit costs $1,200 or $2,500.", '"$1,200 or $2,500"'),
        ("An audit costs $1,200.", "An audit costs $1,200. It costs $1,500.", "$1,500, not $1,200"),
        ("An audit costs $1,200.", "An audit costs ~~$1,200~~ $1,500.", "$1,500, not $1,200"),
        ("An audit costs $1,200.", "An audit used to cost $1,200.", '"used to"'),
        ("An audit costs $1,200.", "An audit costs $1,200. You get a free laptop. We guarantee a pass.", "adds"),
        ("Our office is in Berlin.", "Our office is in Berlin or Munich.", '"Berlin or Munich"'),
        ("We open Monday to Friday.", "We open Monday and Friday.", '"Monday and Friday"'),
        ("We open Monday to Friday from 9 am.", "We open from 9 am.", "does not give Monday"),
        ("Delivery takes 3 to 5 days.", "Delivery takes 3 to 5 weeks.", "has 3 weeks, not 3 days"),
        ("You need Python 3.10.", "You need Python 3.1.", "3.1, not 3.10"),
        ("We offer design, hosting and training.", "We offer design and hosting.", "does not say"),
        ("We accept PayPal.", "PayPal ❌", "contradicts"),
    ],
)
def test_a_small_change_around_the_right_words_fails(expected, wrong, reason):
    result = grade(("Tell me about it.", expected), wrong)

    assert (result.verdict, reason in result.reason) == ("failed", True), result.reason


def test_courtesy_alone_is_no_answer():
    assert grade(OFFICE, "Great question! Is there anything else I can help with?").verdict == "failed"


def test_the_cosine_is_reported_and_min_similarity_is_a_further_condition():
    text = "We are headquartered in Porto."
    plain, wrong = grade(OFFICE, text), grade(OFFICE, "Our head office is not in Porto.", min_similarity=0.5)

    assert f"(similarity {plain.score:.2f})" in plain.reason
    assert grade(OFFICE, text, min_similarity=plain.score).verdict == "passed"
    assert grade(OFFICE, text, min_similarity=plain.score + 0.01).verdict == "failed"
    assert (wrong.verdict, wrong.score > 0.5) == ("failed", True)


def test_an_addition_is_a_close_call_that_a_source_or_the_configuration_settles():
    text = f"{PRICE[1]} We also give you a free laptop."

    assert grade(PRICE, text).close
    assert grade(PRICE, text, chat=Chat(allowAdditions=True)).verdict == "passed"
    assert grade(PRICE, text, source=text).verdict == "passed"


def test_a_synonym_of_the_probe_may_stand_for_the_expected_word():
    assert grade(OFFICE, "Our head office is in Oporto.", must_have=[["Porto", "Oporto"]]).verdict == "passed"


@pytest.mark.parametrize("text", [":-)  1", "No.", "Thanks!", "It is 5. It is not 5."])
def test_identical_text_always_passes(text):
    assert grade(("?", text), text).verdict == "passed"


def test_a_reply_past_the_limit_is_not_graded_in_part():
    result = grade(OFFICE, f"{OFFICE[1]} {FILLER * 300}")

    assert (result.verdict, "at most 50,000" in result.reason) == ("broken", True)
