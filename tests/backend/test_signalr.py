"""tests/compat/test_hub.py has the same channel against ASP.NET Core."""

import json
import time

import pytest

from chatproof.backend import signalr_connection
from chatproof.errors import BrokenError
from chatproof.redaction.secrets import Secrets
from tests.support.backend import (
    DROP,
    Response,
    chat_with,
    completion,
    event,
    http_backend,
    hub_backend,
    item,
    piece,
    record,
)
from tests.support.demo import demo_site

TEXT = "It is 42."
BEGUN = [piece("It is "), piece("42")]
END = piece(".", is_complete=True)
STREAM = {"stream": True}
SOON = {"chat": {"replyTimeout": 1500}}

READ = {
    "the last event has text": ([*BEGUN, END, completion()], {}),
    "all in one frame": (["".join([*BEGUN, record(type=6), END, completion()])], {}),
    "a record over many frames": ([*"".join([*BEGUN, END]), completion()], {}),
    "the method returns first": ([completion(result="message-7"), *BEGUN, END], {}),
    "closed after the end": ([*BEGUN, END, DROP], {}),
    "after an echo": ([piece("What is it?", is_complete=True), *BEGUN, END, completion()], {}),
    "from a worker, after an echo": ([piece("What is it?", is_complete=True), completion(), *BEGUN, END], {}),
    "an object as second argument": ([completion(), event("c1", {"Text": TEXT, "IsComplete": True})], {}),
    "beside other events": ([event("Searching", target="Note"), *BEGUN, END, completion()], {}),
    "bare words": ([event("It is "), event("42."), completion()], {}),
    "a flag as second argument": ([completion(), event("It is ", False), event("42.", True)], {}),
    "other names": (
        [event("me", "Hi", target="say"), event("bot", TEXT, target="say"), event(target="Over"), completion()],
        {"event": "Say", "text": "[1]", "when": {"[0]": "bot"}, "done": {"$event": "over"}},
    ),
    "a native stream": (
        [item("It is "), record(type=2, invocationId="0", item="x"), item("42."), completion()],
        STREAM,
    ),
    "a returned value": ([completion(result={"answer": TEXT})], {"event": None}),
}
NO_ANSWER = {
    "dropped": ([*BEGUN, DROP], {}, "unfinished", "closed during the reply"),
    "dropped at once": ([DROP], {}, "error", "before any reply"),
    "closed by the hub": ([*BEGUN, record(type=7, error="Going down")], {}, "unfinished", "Going down"),
    "a crash after a first message": ([*BEGUN, END, record(type=7, error="Crash")], {}, "unfinished", "Crash"),
    "a returned failure": ([*BEGUN, END, completion(result={"error": "It failed"})], {}, "error", "It failed"),
    "interrupted": ([event(TEXT), event(target="StreamInterrupted"), completion()], {}, "unfinished", "interrupted"),
    "only the echo": ([piece("What is it?", is_complete=True), completion()], SOON, "no_reply", "chat.signalr.when"),
    "dropped after the echo": ([piece("What is it?", is_complete=True), DROP], {}, "unfinished", "closed"),
    "an exception": ([*BEGUN, completion(error="It failed")], {}, "error", "It failed"),
    "an exception after the end": (
        [*BEGUN, END, completion(error="It failed")],
        {"chat": {"quietTime": 500}},
        "error",
        "It failed",
    ),
    "an error event": ([*BEGUN, event("No model", target="ReceiveError")], {}, "error", "No model"),
    "returned before its end": ([*BEGUN, completion()], SOON, "unfinished", "nothing marked"),
    "unmarked, from a worker": ([completion(), event(TEXT)], SOON, "unfinished", "chat.signalr.done"),
    "a stream that is dropped": ([item(TEXT), DROP], STREAM, "unfinished", "closed"),
    "a stream that fails": ([item(TEXT), completion(error="It failed")], STREAM, "error", "It failed"),
    "a stream without its mark": (
        [item({"text": "It", "isComplete": False}), completion()],
        STREAM,
        "unfinished",
        "mark",
    ),
    "an empty stream": ([completion()], STREAM, "no_reply", "without any text"),
    "only pings": ([record(type=6)] * 3, SOON, "no_reply", "chat.replyTimeout"),
    "blank": ([piece("", is_complete=True), completion()], {}, "empty", "nothing in it"),
    "another event": ([event(TEXT, target="Said"), completion()], SOON, "unreadable", "chat.signalr.event"),
    "two texts": ([event("bot", TEXT), completion()], {}, "unreadable", "chat.signalr.text"),
    "no such method": ([completion(error="HubException: Method does not exist.")], {}, "unreadable", "signalr.method"),
    "not allowed": ([completion(error="Failed to invoke 'X' because user is unauthorized")], {}, "blocked", "token"),
    "a damaged record": ([*BEGUN, "{oops\x1e", END], {}, "unreadable", "no JSON"),
}


def talk(*turns, on_connect=("{}\x1e",), **options):
    with (
        hub_backend(*turns, on_connect=on_connect) as server,
        chat_with("signalr", server.url, skipNegotiation=True, **options) as chat,
    ):
        return [chat.ask("What is it?") for _ in turns], chat, server


@pytest.mark.parametrize("case", READ)
def test_reads(case):
    frames, options = READ[case]

    (reply,), _, _ = talk(frames, **options)

    assert (reply.outcome, reply.text) == ("answered", TEXT), reply.finished_because


@pytest.mark.parametrize("case", NO_ANSWER)
def test_is_no_answer(case):
    frames, options, outcome, reason = NO_ANSWER[case]

    (reply,), _, _ = talk(frames, **options)

    assert reply.outcome == outcome, reply.finished_because
    assert reason in reply.finished_because


def test_each_complete_message_is_a_bubble_and_the_greeting_is_none():
    two = "".join([piece("One moment.", is_complete=True), *BEGUN, END, completion()])

    (reply,), _, _ = talk([two], on_connect=["{}\x1e" + piece("Welcome!", is_complete=True)], chat={"quietTime": 400})

    assert reply.bubbles == ["One moment.", TEXT]


@pytest.mark.parametrize(("rest", "options", "reason"), [([DROP], {}, "closed"), ([], SOON, "had not returned")])
def test_a_first_message_is_no_reply_where_the_method_is_known_to_return(rest, options, reason):
    first = [piece("One moment.", is_complete=True), *rest]

    (whole, part), _, _ = talk([*BEGUN, END, completion()], first, **options)

    assert (whole.outcome, part.outcome) == ("answered", "unfinished")
    assert reason in part.finished_because


def test_a_method_that_never_returns_is_warned_of():
    (reply,), chat, _ = talk([*BEGUN, END])

    assert (reply.outcome, reply.text) == ("answered", TEXT)
    assert "did not return" in chat.warnings[0]


def test_turns_share_a_connection_until_one_breaks():
    right = [*BEGUN, END, completion()]

    replies, chat, server = talk(right, [completion(error="No")], [*BEGUN, DROP], right, arguments=[7, "{question}"])

    calls = [(one["invocationId"], one["target"], one["arguments"]) for one in server.heard if "target" in one]
    assert [reply.text for reply in replies] == [TEXT, "", "It is 42", TEXT]
    assert calls == [(number, "SendMessage", [7, "What is it?"]) for number in "1234"]
    assert (len(server.requests), len(chat.warnings)) == (2, 1)


def test_pings_while_it_is_idle(monkeypatch):
    monkeypatch.setattr(signalr_connection, "_PING_EVERY_S", 0.01)

    with hub_backend() as server, chat_with("signalr", server.url, skipNegotiation=True):
        deadline = time.monotonic() + 20
        while len(server.heard) < 3 and time.monotonic() < deadline:
            time.sleep(0.01)

    assert server.heard[:3] == [{"protocol": "json", "version": 1}, {"type": 6}, {"type": 6}]


def test_follows_a_negotiation_to_another_server():
    secrets = Secrets()
    with demo_site() as url:
        onward = Response([json.dumps({"url": f"{url}hubs/chat?tenant=a", "accessToken": "Zx81kQ77pLm"})])
        with (
            http_backend(onward) as front,
            chat_with("signalr", f"{front.url}?v=2", accessToken="mine", secrets=secrets) as chat,
        ):
            reply = chat.ask("Hello")

    assert reply.text.startswith("Glad to have you here.")
    assert [(one.path, one.headers["Authorization"]) for one in front.heard] == [
        ("/chat/negotiate?v=2&negotiateVersion=1", "Bearer mine")
    ]
    assert "Zx81" not in secrets.redact("Zx81kQ77pLm")


def test_the_socket_gets_the_token_the_headers_and_the_cookies():
    state = {"cookies": [{"name": "sid", "value": "1", "domain": "127.0.0.1", "path": "/", "secure": True}]}

    _, _, server = talk(accessToken="a+b", headers={"X-Tenant": "t"}, state=state)

    (request,) = server.requests
    assert (request.path, request.headers["X-Tenant"], request.headers["Cookie"]) == (
        "/hub?access_token=a%2Bb",
        "t",
        "sid=1",
    )


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ([{"error": "Full"}], 'refused to negotiate: "Full"'),
        ([{"ProtocolVersion": "1.5"}], "classic ASP.NET"),
        ([{"url": "/chat"}] * 5, "still redirects"),
        ([{"url": "file:///etc/hosts"}], "no http"),
        ([{"connectionId": "a", "availableTransports": [{"transport": "LongPolling"}]}], "no WebSockets"),
        ([{"status": "fine"}], "names no connection"),
        ([{"connectionToken": "Secret123"}, {}], "answered the WebSocket with HTTP 200"),
    ],
)
def test_names_why_it_cannot_connect(answers, reason):
    with (
        http_backend(*(Response([json.dumps(one)], framing="sized") for one in answers)) as server,
        pytest.raises(BrokenError, match=reason) as raised,
        chat_with("signalr", server.url),
    ):
        pass

    assert "Secret123" not in str(raised.value)


@pytest.mark.parametrize(
    ("frames", "reason"), [([record(error="No json")], "No json"), ([DROP], "closed"), ([], "ready")]
)
def test_a_handshake_that_fails(frames, reason):
    with pytest.raises(BrokenError, match=reason):
        talk(on_connect=frames, **({} if frames else SOON))
