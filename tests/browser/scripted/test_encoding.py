"""What is taken for a question, and the shape of its answer, without a browser."""

import json
from collections import deque

import pytest

from chatproof.browser.scripted.encoding import http_response, hub_frames
from chatproof.browser.scripted.fake_backend import Endpoints
from chatproof.browser.scripted.script import FailureAnswer, ScriptedBot, TextAnswer
from chatproof.errors import BrokenError
from chatproof.model.backends import Http, SignalR
from chatproof.model.settings import Chat
from tests.support.backend import DROP, Response, chat_with, http_backend, hub_backend

TEXT, QUESTION = "We build web applications and mobile apps.", "What do you offer?"
WHOLE, DROPPED = TextAnswer(TEXT, None, is_dropped=False), TextAnswer(TEXT, None, is_dropped=True)
GRAPHQL = {"url": "/graphql", "body": {"variables": {"text": "{question}"}}}


@pytest.mark.parametrize(
    ("wire", "content_type"),
    [
        ({}, "application/json"),
        ({"text": "output[0].text"}, "application/json"),
        ({"done": "last"}, "application/x-ndjson"),
        ({"pieces": "replace"}, "application/x-ndjson"),
        ({"text": "delta", "when": {"type": "text"}, "done": {"type": ["end", "stop"]}}, "application/x-ndjson"),
        ({"text": "choices[0].delta.content"}, "text/event-stream"),
        ({"text": "$", "done": {"$": "[DONE]"}}, "text/event-stream"),
        ({"text": "value", "when": {"$event": "token"}, "done": {"$event": "end"}}, "text/event-stream"),
    ],
    ids=str,
)
def test_the_http_channel_reads_a_scripted_reply_by_the_same_configuration(wire, content_type):
    whole, dropped = (http_response(one, Http.model_validate(wire), "*/*", "") for one in (WHOLE, DROPPED))
    responses = Response(whole.chunks, whole.content_type), Response([*dropped.chunks, DROP], dropped.content_type)

    with http_backend(*responses) as server, chat_with("http", server.url, **wire) as chat:
        first, second = chat.ask(QUESTION), chat.ask(QUESTION)

    assert (whole.content_type, first.outcome, first.text) == (content_type, "answered", TEXT)
    assert second.outcome == "unfinished"


@pytest.mark.parametrize(
    "wire",
    [
        {},
        {"stream": True},
        {"event": None},
        {"error": {"$event": "OnError"}},
        {"event": "OnToken", "text": "[1]", "when": {"[0]": "bot"}, "done": {"$event": "OnFinished"}},
    ],
    ids=str,
)
def test_the_signalr_channel_reads_a_scripted_reply_by_the_same_configuration(wire):
    call = {"type": 4 if wire.get("stream") else 1, "target": "SendMessage", "invocationId": "ID"}
    turns = [hub_frames(one, call, SignalR.model_validate(wire)).chunks for one in (WHOLE, FailureAnswer(500, "Oh no"))]

    with hub_backend(*turns) as server, chat_with("signalr", server.url, skipNegotiation=True, **wire) as chat:
        first, second = chat.ask(QUESTION), chat.ask(QUESTION)

    assert (first.outcome, first.text, second.outcome) == ("answered", TEXT, "error")


@pytest.mark.parametrize(
    ("http", "request_line", "body", "is_question"),
    [
        ({}, "POST /any", {"q": QUESTION}, True),
        ({}, "POST /any", {"q": "other"}, False),
        ({}, "POST /analytics", {"q": QUESTION}, False),
        ({"url": "/chat"}, "POST /chat", {"sealed": "0f"}, True),
        ({"url": "/chat"}, "GET /chat", None, False),
        ({"url": "/chat"}, "POST /title", {"q": QUESTION}, False),
        ({"url": "/ask/{question}", "method": "get"}, "GET /ask/Why", None, True),
        ({"url": "/ask?q={question}", "method": "get"}, "GET /ask?q=0f", None, True),
        ({"url": "/ask?q={question}", "method": "get"}, "GET /ask?history=1", None, False),
        (GRAPHQL, "POST /graphql", {"variables": {"text": "0f"}}, True),
        (GRAPHQL, "POST /graphql", {"variables": {"id": 1}}, False),
    ],
    ids=str,
)
def test_which_request_is_a_question(http, request_line, body, is_question):
    endpoints = Endpoints(Chat.model_validate({"http": http}))

    assert endpoints.takes_as_question(*request_line.split(), json.dumps(body).encode(), QUESTION) == is_question


def test_the_first_question_shows_where_the_next_will_go():
    endpoints = Endpoints(Chat())
    bodies = [{"text": "Before"}, {"text": QUESTION}, {"text": "Typed by the test"}, {"rating": 5}]
    calls = [("Ask", "Before"), ("Ask", QUESTION), ("Ask", "Typed by the test"), ("Rate", 5)]
    records = [{"type": 1, "target": method, "arguments": [argument]} for method, argument in calls]

    over_http = [endpoints.takes_as_question("POST", "/api", json.dumps(one).encode(), QUESTION) for one in bodies]
    over_a_hub = [endpoints.takes_as_hub_question(one, QUESTION) for one in records]

    assert over_http == over_a_hub == [False, True, True, False]


@pytest.mark.parametrize(
    ("chat", "is_taken"),
    [
        ({}, True),
        ({"signalr": {"url": "/hub"}}, True),
        ({"signalr": {"url": "/bot"}}, False),
        ({"http": GRAPHQL}, False),
    ],
)
def test_a_hub_that_is_not_the_bots_is_left_alone(chat, is_taken):
    endpoints = Endpoints(Chat.model_validate(chat))

    assert endpoints.takes_as_negotiation("POST", "/hub/negotiate?negotiateVersion=1") == is_taken
    assert endpoints.is_hub("/hub?id=1") == is_taken


@pytest.mark.parametrize(
    ("method", "argument", "message"),
    [
        ("reply", {"text": "a"}, r"reply\(\): the text must be a str; give events or bytes to raw"),
        ("fail", 200, r"fail\(\): 200 is no error status"),
        ("raw", {"at": {1}}, r"raw\(\): .* cannot be sent"),
    ],
)
def test_an_answer_that_cannot_be_sent_is_refused_at_once(method, argument, message):
    with pytest.raises(BrokenError, match=message):
        getattr(ScriptedBot(deque()), method)(argument)
