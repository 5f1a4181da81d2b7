"""A reply that is too large, or never ends, is stopped at a limit that the reason names."""

import pytest

from chatproof.browser.completion import turn
from chatproof.wire.limits import MOST_CHARACTERS, MOST_ELEMENTS, MOST_MARKUP, MOST_RESPONSE, OPENING
from tests.support.site import HANG


def words(length):
    return " ".join(f"word{number}" for number in range(length // 6))[: length - 1] + "."


def test_a_reply_at_the_limit_is_read_exactly(open_chat, site):
    site.scripts = {"the question": words(MOST_CHARACTERS)}

    reply = open_chat().ask("the question")

    assert (reply.outcome, reply.text == words(MOST_CHARACTERS)) == ("answered", True)


@pytest.mark.parametrize(
    ("habits", "script", "limit"),
    [
        ("", lambda: [words(MOST_CHARACTERS + 1), HANG], "100,000 characters"),
        ("socket", lambda: [words(MOST_CHARACTERS * 3), HANG], "100,000 characters"),
        ("html", lambda: ["Hello there." + "<i></i>" * (MOST_ELEMENTS + 1), HANG], "10,000 elements"),
        ("html", lambda: [f'<p title="{"." * MOST_MARKUP}">Hello to all of you.</p>'], "2,000,000 characters"),
        ("event-source", lambda: ["Hello there.", {"padding": "." * MOST_RESPONSE}, HANG], "10 MB"),
    ],
)
def test_a_reply_over_a_limit_is_unfinished_and_stored_in_part(open_chat, site, habits, script, limit):
    site.scripts = {"the question": script()}

    reply = open_chat(f"?{habits}", quietTime=100).ask("the question")

    assert (reply.outcome, reply.finished_because.endswith(f"limit of {limit}")) == ("unfinished", True)
    assert max(map(len, [reply.text, reply.raw, *reply.bubbles])) <= OPENING


def test_a_flood_is_stopped_though_the_page_no_longer_answers(open_chat, site, monkeypatch):
    monkeypatch.setattr(turn, "_BUSY_S", 0.5)
    site.scripts = {"the question": [words(MOST_CHARACTERS * 6), HANG]}
    # Blocks the page without using a core.
    site.around = """<script>show = () => { const wait = new XMLHttpRequest(); wait.open("POST", "/chat", false);
        wait.send('{"question": "hang"}'); }</script>"""
    site.scripts["hang"] = [HANG]

    reply = open_chat("?socket", quietTime=100).ask("the question")

    assert (reply.outcome, reply.finished_because) == (
        "unfinished",
        "the reply ran past the limit of 100,000 characters",
    )


def test_a_fast_stream_without_end_stops_at_the_time_out(open_unaided, site):
    site.scripts = {"the question": ["word ", 0.01] * 60_000}

    reply = open_unaided("?socket", replyTimeout=1500).ask("the question")

    assert (reply.outcome, "chat.replyTimeout" in reply.finished_because) == ("unfinished", True)
