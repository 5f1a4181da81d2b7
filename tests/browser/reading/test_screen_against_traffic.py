"""What the wire says decides what counts of the text on the screen. The widget draws each event's `text`."""

import pytest

from tests.support.site import NEW_BUBBLE
from tests.wire.streams import FOUND, TEXT, THOUGHT, WORDS, choice, typed

TOKENS = [choice(content=one) | {"text": one} for one in WORDS]


@pytest.mark.parametrize(
    ("habits", "script"),
    [
        ("", [choice(reasoning=THOUGHT) | {"text": THOUGHT}, NEW_BUBBLE, *TOKENS, choice("stop")]),
        ("", [typed("tool_result", text=FOUND), NEW_BUBBLE, *WORDS]),
        ("", [f"<think>{THOUGHT}</think> ", *WORDS]),
        ("html", [f"<think>{THOUGHT}</think> ", *WORDS]),
        ("socket", [choice("tool_calls"), *TOKENS, choice("stop")]),
    ],
)
def test_only_the_answer_is_read(open_chat, site, habits, script):
    site.scripts = {"the question": script}

    reply = open_chat(f"?{habits}").ask("the question")

    assert (reply.outcome, reply.text) == ("answered", TEXT), reply.finished_because


@pytest.mark.parametrize(
    ("script", "outcome", "reason"),
    [
        (TOKENS, "unfinished", "without the event that marks"),
        ([*TOKENS, choice("content_filter")], "unfinished", "content_filter"),
        ([*TOKENS, choice("tool_calls")], "unreadable", "call a tool"),
        ([typed("reasoning", text=THOUGHT)], "unreadable", "only what the server sent as reasoning"),
    ],
)
def test_a_whole_sentence_is_not_enough(open_chat, site, script, outcome, reason):
    site.scripts = {"the question": script}

    reply = open_chat(quietTime=150).ask("the question")

    assert reply.outcome == outcome
    assert reason in reply.finished_because
