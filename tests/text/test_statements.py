import pytest

from chatproof.text.sentences import split_sentences
from chatproof.text.statements import MOST_WORDS, as_statement, read_statements


def stated(text):
    return [one.whole for one in read_statements(text) if one.text and not one.is_lead]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Ask Dr. J. Smith at No. 5.", "He is in at 9 a.m. on weekdays."],
        ["We use .NET.", "It costs $4.90!", "Why?"],
        ["It is so.[1]", '"Really."', "42."],
        ["東京です。", "はい！"],
    ],
)
def test_sentences_keep_their_places(sentences):
    text = " ".join(sentences)

    assert [text[slice(*one.span)] for one in split_sentences(text)] == sentences


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        ("Hi there! Great question. It is free. Anything else I can help with?", ["It is free."]),
        ("Thanks for asking, the plan is free, and let me know if you need more.", ["the plan is free"]),
        ("Yes, it costs $5, would you like one?", ["it costs $5"]),
        ("Sorry, but we are closed.", ["we are closed."]),
        ("If you have more questions, just ask me. Have a nice day! 😊", []),
        ("We take:\n- **cards**\n- cash\nIt is quick.", ["We take: cards", "We take: cash", "It is quick."]),
        ("| Plan | Price |\n|---|---|\n| Solo | $9 |", ["Plan: Solo, Price: $9"]),
        ("Steps: 1. Log in 2. Pay", ["Steps: Log in", "Steps: Pay"]),
    ],
)
def test_courtesies_are_set_aside(text, statements):
    assert stated(text) == statements


@pytest.mark.parametrize(
    "text",
    [
        "Let me know if you want our 50% discount.",
        "Welcome drinks are included.",
        "Hope Street is our address.",
        "Enjoy unlimited data!",
        "Let me assure you that it cures colds.",
        "If you want more speed then buy the big one.",
        "Did you know that we won a prize?",
        "Thanks to this, nothing breaks.",
    ],
)
def test_a_claim_is_not_taken_for_a_courtesy(text):
    assert stated(text) == [text]


@pytest.mark.parametrize("text", ["word " * 1000 + "end", "字" * 3000])
def test_an_endless_sentence_is_cut_and_nothing_lost(text):
    parts = stated(text)

    assert "".join("".join(parts).split()) == "".join(text.split())
    assert max(part.count(" ") for part in parts) <= MOST_WORDS
    assert max(map(len, parts)) <= 500


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        ("Hi, do you ship to Norway?", "we ship to Norway.", "we do not ship to Norway."),
        ("Can I change my plan?", "you can change your plan.", "you can not change your plan."),
        ("Is parking free?", "parking is free.", "parking is not free."),
        ("Does the hotel have a spa", "the hotel does have a spa.", "the hotel does not have a spa."),
        ("Where are you?", None, None),
    ],
)
def test_what_a_yes_and_a_no_state(question, yes, no):
    assert (as_statement(question, True), as_statement(question, False)) == (yes, no)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Sie wurde am 7. November 1867 geboren.", "Im 19. Jahrhundert kostete das 2 Mio. Mark."],
        ["7. November 1867 ist das Datum."],
        ["It is free.【4:0†source】", "It is fast. \ue200cite\ue202turn0file3\ue201", "It is safe.[1, 2]", "Try it."],
    ],
)
def test_ordinals_and_citation_marks_keep_to_their_sentence(sentences):
    assert [one.text for one in split_sentences(" ".join(sentences))] == sentences
