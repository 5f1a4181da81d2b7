"""The SignalR channel against ASP.NET Core itself."""

import json
import time

import pytest

from chatproof.errors import BrokenError
from chatproof.tracing.spans.correlation import new_conversation_id, traceparent
from tests.compat.dotnet import real_hub
from tests.support.backend import chat_with

pytestmark = pytest.mark.xdist_group("hub")
TOKEN = "t0ken-9f8e7d6c"
STREAM = {"method": "StreamMessage", "stream": True}
WORKER = {
    "start": {"method": "Join", "arguments": ["{conversation}"]},
    "method": "Post",
    "arguments": [{"room": "{conversation}", "message": "{question}"}],
    "event": "OnToken",
    "text": "[1]",
}
WAYS = {
    "events": ("/chat", {}),
    "no negotiation": ("/chat", {"skipNegotiation": True}),
    "a native stream": ("/chat", STREAM),
    "a returned value": ("/chat", {"method": "Answer", "event": None}),
    "a worker and a group": ("/chat", WORKER),
    "a token": ("/secure", {"accessToken": TOKEN}),
    "a redirect": ("/front", {}),
    "a greeting": ("/greeting", {"chat": {"quietTime": 1500}}),
}


@pytest.fixture(scope="module")
def url():
    with real_hub() as address:
        yield address


@pytest.mark.parametrize("way", WAYS)
def test_reads_each_reply(url, way):
    path, options = WAYS[way]
    long = " ".join(f"w{number}" for number in range(3000))

    with chat_with("signalr", url + path, **options) as chat:
        replies = [chat.ask(question) for question in ["Café **☕** 👍 <b>日本語</b> \x1f & C#", long]]

    assert [(reply.outcome, reply.text.replace("\x1f ", "")) for reply in replies] == [
        ("answered", "Café ☕ 👍 日本語 & C#"),
        ("answered", long),
    ]


def test_a_hubs_method_continues_the_turns_trace(url):
    with chat_with("signalr", f"{url}/chat", method="Trace", event=None) as chat:
        chat.of_the_turn(traceparent(trace_id := new_conversation_id()))

        assert chat.ask("Which trace?").text == trace_id


@pytest.mark.parametrize("options", [{}, STREAM])
@pytest.mark.parametrize(
    ("word", "outcome", "reason"),
    [("THROW", "error", "An"), ("REFUSE", "error", "overloaded"), ("ABORT", "unfinished", "closed")],
)
def test_a_reply_that_breaks_off_is_no_answer(url, options, word, outcome, reason):
    with chat_with("signalr", f"{url}/chat", **options) as chat:
        broken, following = chat.ask(f"It is 42. {word} more"), chat.ask("Still there")

    assert (broken.outcome, broken.text, following.text) == (outcome, "It is 42.", "Still there")
    assert reason in broken.finished_because


@pytest.mark.parametrize(
    ("options", "question", "outcome", "reason"),
    [
        ({"method": "Missing"}, "Hi", "unreadable", "chat.signalr.method"),
        ({"method": "StreamMessage"}, "Hi", "unreadable", "chat.signalr.stream"),
        ({"stream": True}, "Hi", "unreadable", "chat.signalr.stream"),
        ({"arguments": ["me", "{question}"]}, "Hi", "error", "chat.signalr.arguments"),
        ({"event": "Other", "chat": {"replyTimeout": 2000}}, "Hi", "unreadable", "chat.signalr.event"),
        ({}, "long " * 8000, "error", "closed the connection"),
    ],
    ids=["method", "streaming", "not streaming", "arguments", "event", "too long"],
)
def test_names_what_the_hub_did_not_take(url, options, question, outcome, reason):
    with chat_with("signalr", f"{url}/chat", **options) as chat:
        reply = chat.ask(question)

    assert reply.outcome == outcome
    assert reason in reply.finished_because


@pytest.mark.parametrize(
    ("path", "outcome", "reason"),
    [
        ("/secure", "blocked", "HTTP 401"),
        ("/polling", "unreadable", "no WebSockets"),
        ("/no", "unreadable", "HTTP 404"),
    ],
)
def test_names_why_it_cannot_connect(url, path, outcome, reason):
    with pytest.raises(BrokenError, match=reason) as raised, chat_with("signalr", url + path):
        pass

    assert raised.value.outcome == outcome


def test_pings_keep_a_connection_past_the_hubs_time_out(url):
    """The hub drops a client 30 s after its last ping."""
    with (
        chat_with("signalr", f"{url}/chat") as idle,
        chat_with("signalr", f"{url}/chat", chat={"replyTimeout": 90_000}) as waiting,
    ):
        idle.ask("Remember this")
        began = time.monotonic()
        assert waiting.ask("Before PAUSE after").text == "Before after"
        assert time.monotonic() - began > 45
        assert (idle.ask("again").text, idle.warnings) == ("Remember this", [])


def test_a_run_and_a_load_test_need_only_the_address(url, folder):
    turns = ["My code is {marker}", {"question": "again", "must_have": "{marker}"}]
    folder.write("right.json", [{"id": "recalls", "turns": turns}])
    folder.write("wrong.json", [{"id": "throws", "question": "It is 42. THROW", "must_have": "42"}])
    hub = ["--channel", "signalr", "--url", f"{url}/chat"]

    run = folder.chatproof("run", "right.json", "wrong.json", *hub)
    load = folder.chatproof("load", "right.json", *hub, "--users", "20", "--duration", "5", "--json")

    assert (run.status, folder.verdicts()) == (1, {"recalls": "passed", "throws": "failed"}), run.output
    assert (load.status, json.loads(load.stdout)["format"]) == (0, 1), load.output
