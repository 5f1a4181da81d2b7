"""A turn that went wrong is told from one that only looks so."""

import pytest

from chatproof.browser.traffic.listener import Traffic
from tests.support.site import DROP, HANG, NEW_BUBBLE


@pytest.mark.parametrize(
    ("habits", "script", "outcome", "reason"),
    [
        ("", [NEW_BUBBLE], "empty", "still blank"),
        ("", [HANG], "no_reply", "typing indicator was still showing"),
        ("", ["It began", HANG], "unfinished", "/chat was still open"),
        ("", ["It began", 0.3, DROP], "unfinished", "broke off"),
        ("socket", ["It began", 0.1, DROP], "unfinished", "WebSocket closed"),
        ("", [500, "A polite apology."], "error", "HTTP 500"),
        ("", [413, "That is too long."], "not_sent", "HTTP 413"),
        ("", [429], "blocked", "HTTP 429"),
        ("", [403], "blocked", "HTTP 403"),
        ("", [{"notice": "Could not deliver."}], "error", "Could not deliver."),
        ("", ["Oops! Something went wrong."], "error", "Something went wrong"),
        ("", ["Our assistant is resting."], "error", "is resting"),
        ("", ["Thinking…"], "empty", "still blank"),
        ("html", ["<time>10:42</time>"], "empty", "still blank"),
        ("", ["It began", 0.1, "\nAn error occurred while answering."], "error", "An error occurred"),
        ("html", ['It began <b>!</b><p class="text-error">No luck.</p>'], "error", 'shows "No luck."'),
        ("html", ['<p role="alert">We are unavailable.</p>'], "error", "unavailable"),
        ("", ["It began", {"toast": "Our assistant is resting."}], "error", "is resting"),
        ("lazy-socket", ["It began", 0.1, DROP], "unfinished", "WebSocket closed"),
        ("two-step", ["It began", 0.3, DROP], "unfinished", "/events broke off"),
        ("times-out", ["It began", HANG], "unfinished", "the page cancelled the request"),
        ("analytics=200", [500, "A polite apology."], "error", "HTTP 500"),
    ],
)
def test_names_what_went_wrong(open_chat, site, habits, script, outcome, reason):
    site.scripts = {"the question": script}

    chat = open_chat(f"?{habits}", replyTimeout=6000, quietTime=600, errorTexts=["assistant is resting"])
    reply = chat.ask("the question")

    assert reply.outcome == outcome
    assert reason in reply.finished_because


@pytest.mark.parametrize(
    ("habits", "script"),
    [
        ("", ['If you see "Something went wrong", reload the page.']),
        ("", ["Something went wrong with your order? Write to us."]),
        ("html", ['<p role="alert">Note: prices are net.</p>']),
        ("html", ['Write <code><span class="token error">x</span></code>.']),
        ("", ["The answer.", {"toast": "Your basket was saved."}]),
        ("analytics=403", ["The whole ", "answer."]),
        ("analytics=503", ["The whole ", "answer."]),
        ("lazy-socket", ["The answer."]),
    ],
)
def test_a_right_reply_is_no_error(open_chat, site, habits, script):
    site.scripts = {"the question": script}

    reply = open_chat(f"?{habits}", quietTime=600).ask("the question")

    assert reply.outcome == "answered", reply.finished_because


@pytest.mark.parametrize(
    ("script", "outcome"), [([500, "A polite apology."], "error"), ([403], "blocked"), (["The answer."], "answered")]
)
def test_a_status_counts_though_it_is_told_after_the_end_of_its_request(open_chat, site, monkeypatch, script, outcome):
    on_response, on_end, held = Traffic._on_response, Traffic._on_end, {}

    def end_first(traffic, request):
        on_end(traffic, request)
        if request in held:
            on_response(traffic, held.pop(request))

    monkeypatch.setattr(Traffic, "_on_response", lambda _, response: held.update({response.request: response}))
    monkeypatch.setattr(Traffic, "_on_end", end_first)
    site.scripts = {"the question": script}

    assert open_chat(replyTimeout=6000).ask("the question").outcome == outcome


def test_blank_input_that_fails_out_of_sight_was_sent(open_chat, site):
    site.scripts = {"": [500]}

    assert open_chat("?posts-blank", quietTime=1000).ask("").outcome == "error"
