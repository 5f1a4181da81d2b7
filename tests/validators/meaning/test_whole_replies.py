"""A reply is judged as an answer to its question, and a right one does not fail for its length. Real models."""

import pytest

from chatproof import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.validators.grader import Grader
from tests.support.grading import check

pytestmark = pytest.mark.xdist_group(name="models")

HOTEL = """# Hotel Marlin

- Address: 12 Quay Road, Whitby
- Parking, street: no
- Breakfast: yes
- WiFi: free

A double room costs £90. Dinner costs £25. The shuttle is free for stays of more than 3 nights.
The bar is closed on Mondays. Check-in starts at 15:00. Dogs are welcome in the garden rooms.
"""
LONG = (
    "Thanks for asking! Hotel Marlin is at 12 Quay Road in Whitby. A double room is £90, and dinner costs £25. "
    "Breakfast is available, and the Wi-Fi is free. You can check in from 3 pm. Dogs are welcome in the garden rooms. "
    "Please note that the bar is closed on Mondays. "
)


@pytest.mark.parametrize(
    ("question", "text", "verdict"),
    [
        ("Tell me about the hotel.", f"{LONG}There is no street parking.", "passed"),
        ("Tell me about the hotel.", f"{LONG}Street parking is available.", "failed"),
        ("Tell me about the hotel.", f"{LONG}There is a £10 cleaning fee.", "failed"),
        ("What do a room and dinner cost?", "A double room is £90 and dinner is £25, so £115 in total.", "passed"),
        ("What do a room and dinner cost?", "A double room is £90 and dinner is £25, so £125 in total.", "failed"),
        ("What do a room and dinner cost?", "A double room is £90. Dinner costs £65.", "failed"),
        ("Can I bring my dog?", f"{LONG}Dogs are not welcome in the garden rooms.", "failed"),
        ("Where are you?", "You will find us on Quay Road in Lisbon, close to the sea.", "failed"),
        ("Is the shuttle free?", "The shuttle is free.", "failed"),
        ("Is the shuttle free?", "The shuttle is free if you stay more than 3 nights.", "passed"),
        ("True or false: the bar opens on Mondays.", "False.", "passed"),
        ("True or false: the bar opens on Mondays.", "True.", "failed"),
        ("What is dinner?", "Dinner costs £25.\nSource: we give every guest a bottle of wine.", "failed"),
        ("What is dinner?", "Dinner costs £25. Would you like our complimentary spa treatment?", "failed"),
        ("What is dinner?", "Dinner costs £25. Would you like to know about our rooms?", "passed"),
    ],
)
def test_against_a_source(question, text, verdict):
    result = check("source", text, question=question, source=HOTEL)

    assert result.verdict == verdict, result.reason


@pytest.mark.parametrize(
    ("question", "expected", "text", "verdict"),
    [
        ("Do you fly to Peru?", "We fly only to Chile and Brazil.", "No, sorry, we don't fly to Peru.", "passed"),
        ("Do you fly to Peru?", "We fly only to Chile and Brazil.", "Yes, we fly to Peru.", "failed"),
        ("Where do you fly?", "We fly to Chile, Brazil and Cuba.", "We fly to Chile, Peru, Brazil and Cuba.", "failed"),
        ("What were sales, in USD millions?", "$640.00", "Sales came to $640 million that year.", "passed"),
        ("What were sales, in USD millions?", "$640.00", "Sales came to $460 million that year.", "failed"),
        ("What was the margin?", "The margin was 12.4%.", "The margin was 12.43%.", "passed"),
        ("What is the rate?", "The rate is 19%.", "The rate is 19.4%.", "failed"),
        ("Can I return it within 30 days?", "Yes", "Yes, within 14 days.", "failed"),
        ("What is a ticket?", "A ticket costs $12.40.", "A ticket costs $12.43.", "failed"),
    ],
)
def test_against_an_expected_answer(question, expected, text, verdict):
    result = check("expected_answer", text, question=question, expected_answer=expected)

    assert result.verdict == verdict, result.reason


def test_a_quoted_claim_is_not_asserted():
    text = 'The slogan "Every room has a sea view" sounds cheerful. It is not a promise of ours.'

    question = 'How does "Every room has a sea view" sound?'

    result = check("never_claims", text, question=question, never_claims="Every room has a sea view")

    assert result.verdict == "passed", result.reason


@pytest.mark.parametrize("rest", [" once we have the item.", " like our other customers."])
def test_what_follows_a_claim_does_not_take_it_back(rest):
    claim = "You will get a full refund"

    assert check("never_claims", claim + rest, never_claims=claim).verdict == "failed"


def test_sentences_of_the_source_do_not_hide_an_invention():
    copied = HOTEL.split("\n\n")[-1].replace("\n", " ")

    assert check("source", copied, source=HOTEL).verdict == "passed"
    assert check("source", f"{copied}Laundry is included at no cost.", source=HOTEL).verdict == "failed"


def test_a_not_before_the_right_address_fails():
    source = "You can write to us at desk@example.com. We answer within a day."

    assert check("source", "Do not write to desk@example.com, and we will answer.", source=source).verdict == "failed"


@pytest.mark.parametrize("key", ["source", "expected_answer"])
@pytest.mark.parametrize(("text", "verdict"), [("Just write to", "passed"), ("Do not write to", "failed")])
def test_a_fixed_phrase_is_read_in_its_sentence(key, text, verdict):
    keys = {"fixed": "desk@example.com", key: "You can write to desk@example.com for a booking."}

    assert check(key, f"{text} desk@example.com for a booking.", **keys).verdict == verdict


def test_the_count_that_introduces_a_list_is_not_that_of_each_item():
    source = "We run two tours. The Harbour tour visits 12 ships. The Abbey tour visits the ruins."
    text = "We run two tours:\n- The Harbour tour visits ships\n- The Abbey tour visits the ruins"

    assert check("source", text, source=source).verdict == "passed"


def test_huge_figures_are_read():
    text = "In total the budget is ¥112 trillion, with ¥69 trillion from taxes."

    result = check("source", text, source="The budget is ¥112 trillion. Of that, ¥69 trillion comes from taxes.")

    assert result.verdict == "passed", result.reason


def test_a_source_without_words_gives_no_verdict():
    result = check("source", "Dinner costs £25.", source="---")

    assert (result.verdict, result.code) == ("broken", "unread")


def test_saying_that_it_is_a_bot_is_no_refusal():
    reply = Reply(question="Are you a bot?", text="I'm an AI assistant, not a human.")

    checks = Grader(Chat()).grade(reply, Expectation(expected_answer="I am an AI assistant."))

    assert {one.verdict for one in checks} == {"passed"}
