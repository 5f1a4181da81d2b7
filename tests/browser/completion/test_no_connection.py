"""A question that never got to the site says nothing about the bot."""

import socket

import pytest

from tests.support.backend import chat_with
from tests.support.ports import spare_port


def lead_to_a_closed_port(page, path):
    """Has the widget use a closed port of this machine for that path."""
    page.add_init_script(f"""
        const moved = (url) => String(url).endsWith("{path}") ? "//127.0.0.1:{spare_port()}{path}" : url;
        const ownFetch = fetch;
        fetch = (url, options) => ownFetch(moved(url), options);
        WebSocket = class extends WebSocket {{ constructor(url) {{ super(moved(url)); }} }};
    """)


@pytest.mark.parametrize(("habits", "path"), [("", "/chat"), ("lazy-socket", "/socket"), ("socket", "/socket")])
def test_a_refused_connection_gives_no_verdict(open_chat, page, habits, path):
    lead_to_a_closed_port(page, path)

    reply = open_chat(f"?{habits}", replyTimeout=2000).ask("the question")

    assert reply.outcome == "unreadable"
    assert "could not connect to 127.0.0.1" in reply.finished_because


def test_analytics_that_cannot_be_reached_do_not_excuse_the_bot(open_chat, page, site):
    lead_to_a_closed_port(page, "/analytics?status=200")
    site.scripts = {"the question": [500]}

    assert open_chat("?analytics=200").ask("the question").outcome == "error"


def test_a_connection_that_is_never_made_gives_no_verdict_over_http():
    with socket.create_server(("127.0.0.1", 0)) as silent:  # it never answers the TLS handshake
        url = f"https://127.0.0.1:{silent.getsockname()[1]}/chat"
        with chat_with("http", url, chat={"replyTimeout": 300}) as chat:
            reply = chat.ask("?")

    assert reply.outcome == "unreadable"
    assert "cannot be reached" in reply.finished_because
