"""The address of a backend, and which host gets which credentials."""

import json
import shutil
import ssl
import subprocess

import pytest

from chatproof.errors import InputError
from chatproof.loading.config import load_suite
from tests.support.backend import Response, chat_with, http_backend

YES = Response([json.dumps({"text": "Yes"})])
SITE = {"use": {"baseURL": "https://www.example.com/help"}}


def load(folder, channel, url=None, **settings):
    return load_suite(folder.write("playwright.config.json", settings), url, channel=channel)


@pytest.mark.parametrize(
    ("configured", "url", "address"),
    [
        ("/hub", None, "https://www.example.com/hub"),
        ("wss://api.example.com/hub", None, "https://api.example.com/hub"),
        ("https://api.example.com/hub?v=2", "http://localhost:81", "http://localhost:81/hub?v=2"),
        ("/hub", "ws://localhost:81/other", "http://localhost:81/other"),
        (None, "http://localhost:81/", "http://localhost:81/"),
    ],
)
def test_the_address(folder, configured, url, address):
    assert load(folder, "signalr", url, **SITE, chat={"signalr": {"url": configured}}).address == address


@pytest.mark.parametrize(
    ("http", "problem"),
    [
        ({}, "pass its http:// or https:// address as --url, or set chat.http.url"),
        ({"url": "api/chat"}, "chat.http.url: must be a path on the site"),
        ({"body": {"q": "question"}}, "body: the question has no place"),
        ({"method": "GET", "url": "/chat"}, "url: the question has no place"),
        ({"body": {"q": "{question}", "s": "{session}"}}, r"body: \{session} stands for nothing"),
        ({"text": "a[*].b"}, "chat.http.text: is no path"),
        ({"text": "/a/b"}, "chat.http.text: is no path"),
        ({"error": "type == 'error'"}, "chat.http.error: must be a path"),
        ({"error": {"type": []}}, "chat.http.error: no event can fit the empty list of type"),
        ({"body": '{"q": "{question}"}'}, "chat.http.body: is JSON in quotes, or a form"),
        ({"body": "q={question}"}, "chat.http.body: is JSON in quotes, or a form"),
        ({"body": {"q": "{{question}}"}}, "body: {{question}} would be sent within braces"),
        ({"start": {"url": "/new", "body": ["{question}"]}}, "start: there is no {question} yet"),
        ({"keep": {"session-id": "id"}}, "keep.session-id: cannot be a placeholder"),
        ({"headers": {"X-Name": "☕"}}, "the value of X-Name has a character that no header can hold"),
        ({"done": True}, "chat.http.done: must be a path"),
        ({"headers": {"X-Key": "${NOT_SET_ANYWHERE}"}}, "NOT_SET_ANYWHERE is not set"),
    ],
)
def test_a_faulty_section_is_explained(folder, http, problem):
    with pytest.raises(InputError, match=problem):
        load(folder, "http", **SITE, chat={"http": http})


def test_a_token_of_two_lines_is_refused_and_not_shown(folder):
    with pytest.raises(InputError, match="accessToken: has a line break") as raised:
        load(folder, "signalr", **SITE, chat={"signalr": {"url": "/hub", "accessToken": "plum\n4711"}})

    assert "plum" not in str(raised.value)


def test_secrets_are_needed_and_hidden_only_on_their_channel(folder, monkeypatch):
    chat = {
        "signalr": {
            "url": "/hub",
            "accessToken": "${HUB_PASS_X}",
            "arguments": ["{question}", {"apiKey": "k3y-in-a-body"}],
        },
        "http": {"headers": {"Authorization": "Bearer ${UNSET_X}"}},
    }
    assert load(folder, "browser", **SITE, chat=chat).settings.chat.signalr.url == "/hub"
    monkeypatch.setenv("HUB_PASS_X", "plum-4711")

    secrets = load(folder, "signalr", **SITE, chat=chat).secrets

    assert secrets.redact("plum-4711 k3y-in-a-body {question}") == "[redacted] [redacted] {question}"


def test_credentials_do_not_follow_a_redirect_to_another_origin():
    use = {"extraHTTPHeaders": {"X-Pass": "p"}, "httpCredentials": {"username": "u", "password": "p"}}
    with (
        http_backend(YES) as other,
        http_backend(Response([], status=307, headers={"Location": other.url})) as own,
        chat_with("http", own.url, use=use, headers={"X-Key": "k"}) as chat,
    ):
        reply = chat.ask("?")

    names = {"X-Pass", "X-Key", "Authorization"}
    assert (reply.text, other.heard[0].body) == ("Yes", own.heard[0].body)
    assert (names & set(own.heard[0].headers), names & set(other.heard[0].headers)) == (names, set())
    assert own.heard[0].headers["User-Agent"].startswith("chatproof/")


def test_nothing_is_sent_to_an_address_that_is_not_allowed():
    with (
        http_backend(YES) as other,
        http_backend(Response([], status=307, headers={"Location": other.url})) as own,
        chat_with("http", own.url, may_reach=lambda url: url == own.url) as chat,
    ):
        assert (chat.ask("?").outcome, other.heard) == ("unreadable", [])


def test_goes_through_the_proxy():
    with http_backend(YES) as proxy:
        use = {"proxy": {"server": proxy.url.removesuffix("/chat"), "username": "u", "password": "p@"}}
        with chat_with("http", "http://bot.invalid/chat", use=use) as chat:
            chat.ask("?")

    assert [(one.path, one.headers["Proxy-Authorization"]) for one in proxy.heard] == [
        ("http://bot.invalid/chat", "Basic dTpwQA==")
    ]


def test_a_backend_that_is_down_is_named_without_its_query(dead_url):
    with chat_with("http", f"{dead_url}chat?key=hidden") as chat:
        reply = chat.ask("?")

    assert reply.outcome == "unreadable"
    assert reply.finished_because.startswith(f"{dead_url}chat cannot be reached (Connection refused)")


@pytest.mark.skipif(not shutil.which("openssl"), reason="it makes the certificate")
def test_a_certificate_is_checked_unless_that_is_turned_off(tmp_path):
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key", "-out", "certificate"]
    subprocess.run(["openssl", "req", "-x509", "-subj", "/CN=bot", *key], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")

    with (
        http_backend(YES, tls=tls) as server,
        chat_with("http", server.url) as strict,
        chat_with("http", server.url, use={"ignoreHTTPSErrors": True}) as lenient,
    ):
        assert "use.ignoreHTTPSErrors" in strict.ask("?").finished_because
        assert lenient.ask("?").text == "Yes"
