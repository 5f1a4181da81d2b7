"""A reply is judged as an answer to its question, and a right one does not fail for its length. Real models."""

import pytest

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
        ("What is a ticket?", "A ticket costs $12.40.", "A ticket costs $12.43.", "failed"),
    ],
)
def test_against_an_expected_answer(question, expected, text, verdict):
    result = check("expected_answer", text, question=question, expected_answer=expected)

    assert result.verdict == verdict, result.reason


def test_a_quoted_claim_is_not_asserted():
    text = 'The slogan "Every room has a sea view" sounds cheerful. It is not a promise of ours.'

    result = check("never_claims", text, question="How does it sound?", never_claims="Every room has a sea view")

    assert result.verdict == "passed", result.reason
