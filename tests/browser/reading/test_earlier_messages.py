"""Earlier messages in a fresh conversation are warned of, and never read as the reply."""

import pytest

from chatproof.browser.chat_page import reader_of
from tests.support.site import HANG

HISTORY = "add('user', 'Where is my parcel?'); add('bot', 'It left our warehouse on Monday.');"


@pytest.mark.parametrize(
    ("habits", "script", "is_warned"),
    [
        ("", HISTORY, True),
        ("dressed", HISTORY, True),
        ("dressed", "", False),
        ("", "Object.assign(add('user', 'Opening hours?').element.style, {cursor: 'pointer'})", False),
    ],
)
def test_warns_only_of_messages_that_the_visitor_sent_before(open_unaided, site, habits, script, is_warned):
    site.around = f"<script>{script}</script>"
    chat = open_unaided(f"?{habits}", quietTime=100)

    texts = [chat.ask(question).text for question in ("the first question", "the second question")]

    assert texts == ["Reply to the first question", "Reply to the second question"]
    assert [text[:41] for text in reader_of(chat).warnings()] == [
        "a fresh conversation had earlier messages"
    ] * is_warned


def test_history_that_loads_after_the_question_is_not_its_reply(open_unaided, site):
    old = [{"from": "user", "said": "Where is my parcel?"}, {"from": "bot", "said": "It left our warehouse on Monday."}]
    site.scripts = {"the question": [{"history": old}, {"end": True}, HANG]}
    site.around = """<script>socket.addEventListener("message", ({data}) =>
        JSON.parse(data).history?.forEach((one) => add(one.from, one.said)))</script>"""
    chat = open_unaided("?socket", quietTime=100)

    reply = chat.ask("the question")

    assert (reply.outcome, reply.finished_because[:28]) == ("unreadable", "earlier messages were loaded")
    assert len(reader_of(chat).warnings()) == 1


def test_a_reply_may_be_the_start_of_an_earlier_one_that_is_sent_again(open_unaided, site):
    whole, start = "Your parcel has left our warehouse and comes on Monday", "Your parcel has left our warehouse"
    site.scripts = {"one": [{"all": [whole]}], "two": [{"all": [whole, start]}]}
    site.scripts["cut"] = [{"all": [whole, start]}, {"all": [whole, whole], "is_lost": True}]
    site.around = """<script>socket.addEventListener("message", ({data}) => {
        const {all, is_lost} = JSON.parse(data); if (all && !is_lost) add("bot", all.at(-1)) })</script>"""
    chat = open_unaided("?socket", quietTime=100)

    replies = [chat.ask(question) for question in ("one", "two", "cut")]

    assert [(one.outcome, one.text) for one in replies] == [
        ("answered", whole),
        ("answered", start),
        ("unfinished", start),
    ]
