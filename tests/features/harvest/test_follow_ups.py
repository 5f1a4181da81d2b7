import pytest

from chatproof.features.harvest.questions.follow_ups import turns_needed

COURTESIES = ["Hi there!", "Thanks a lot, bye", "ok great 👍", "???", "No, that's all", "Thank you for your help!"]
FOLLOW_UPS = [
    *("and how much is that?", "How long does it take?", "What about Spain?", "Why?", "yes please", "in blue?"),
    *("Thanks! Can I return them?", "Which one is cheaper?", "Tell me more", "What is the price of that?"),
    *("Is the delivery included in it?", "Do you ship there?", "how much does that cost"),
]
STANDALONE = [
    *("Hi, what does an audit cost?", "Is it possible to pay by card?", "How long does it take to get a refund?"),
    *("I lost my card, can you block it?", "Is there a plan that includes support?", "Are you open this weekend?"),
    *("History of the company", "Testing services?", "pricing", "Do you sell gift cards and how do they work?"),
    *("No confirmation email arrived", "For how long is a gift card valid?", "Do you do IT consulting?"),
]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [*((one, None) for one in COURTESIES), *((one, [0, 1]) for one in FOLLOW_UPS), *((one, [1]) for one in STANDALONE)],
)
def test_the_turn_before_is_kept_only_where_it_is_needed(question, wanted):
    assert turns_needed(["Do you do audits?", question], ["We do. Anything else?", ""]) == [[0], wanted]


def test_a_follow_up_without_its_context_cannot_be_played():
    assert turns_needed(["And how much is that?", "Why?", "How much does it cost?"], [""] * 3) == [[], [], []]
    assert turns_needed(["How much does it cost?", *["Why?"] * 6], [""] * 7)[-2:] == [[0, 1, 2, 3, 4, 5], []]


def test_the_context_reaches_back_to_a_question_that_stands_alone():
    turns = {
        "My budget is $5,000": "Noted.",
        "Do you ship?": "Yes. To which country?",
        "France": "We do.",
        "thanks": "You are welcome.",
        "How much is it?": "$5.",
        "What was my budget?": "$5,000.",
    }

    assert turns_needed(list(turns), list(turns.values())) == [[0], [1], [1, 2], None, [1, 2, 4], [0, 1, 2, 4, 5]]
