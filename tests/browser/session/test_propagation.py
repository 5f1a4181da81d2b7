"""The traceparent that a page's requests carry."""

import pytest
from aiohttp import web

from chatproof.browser.session.propagation import Propagation
from chatproof.browser.traffic.listener import Traffic
from chatproof.model.settings import Settings
from tests.support.backend import completion, hub_backend
from tests.support.site import Site

QUESTION = "What does a project cost?"


@pytest.fixture
def elsewhere():
    started = Site()
    yield started
    started.close()


def opened(page, site, **traces):
    settings = Settings.model_validate({"use": {"baseURL": site.url}, "chat": {"traces": traces}})
    Traffic.on(page).last_question = QUESTION
    (propagation := Propagation(page, settings)).of_the_connection("connection")
    site.pages["blank"] = ""
    page.goto(f"{site.url}pages/blank")
    return propagation


def test_reaches_an_api_on_another_origin_that_does_not_allow_it_and_no_third_party(page, site, elsewhere):
    heard = []

    def respond(request):
        heard.append((request.method, request.path, request.headers.get("traceparent")))
        return web.Response(
            headers={"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "content-type"}
        )

    site.answers["/own"] = elsewhere.answers["/api"] = elsewhere.answers["/ads"] = respond
    elsewhere.answers["/closed"] = lambda _: web.Response()
    post = "([url, body]) => fetch(url, {method: 'POST', body, headers: {'Content-Type': 'application/json'}})"
    propagation = opened(page, site)

    def send(traceparent, url, body):
        propagation.of_the_turn(traceparent)
        return page.evaluate(f"{post}.then(() => 'sent', () => 'refused')", [url, body])

    sent = [send("1", "/own", ""), send("2", f"{elsewhere.url}api", QUESTION), send("3", f"{elsewhere.url}ads", "")]

    assert sent == ["sent"] * 3
    assert [one[1:] for one in heard if one[0] == "POST"] == [("/own", "1"), ("/api", "2"), ("/ads", None)]
    assert send("4", f"{elsewhere.url}closed", QUESTION) == "refused"  # as it is for a visitor


@pytest.mark.parametrize(("propagate", "in_the_handshake"), [("auto", None), ("handshake", "connection")])
def test_a_signalr_invocation_carries_the_turns(page, site, propagate, in_the_handshake):
    invocation = {"type": 1, "invocationId": "1", "target": "Send", "arguments": ["é"], "headers": {"own": "kept"}}
    exchange = (
        "(record) => new Promise((heard) => [socket.onmessage = heard, socket.send(JSON.stringify(record) + '\\x1e')])"
    )

    with hub_backend([completion()]) as hub:
        propagation = opened(page, site, propagate=propagate)
        page.evaluate("(url) => new Promise((open) => (socket = new WebSocket(url)).onopen = open)", hub.url)
        propagation.of_the_turn("turn")
        for record in ({"protocol": "json", "version": 1}, invocation):
            page.evaluate(exchange, record)
        page.close()

    assert hub.heard == [
        {"protocol": "json", "version": 1},
        invocation | {"headers": {"own": "kept", "traceparent": "turn"}},
    ]
    assert hub.requests[0].headers.get("traceparent") == in_the_handshake
