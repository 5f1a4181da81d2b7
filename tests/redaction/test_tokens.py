"""What counts as a token in an address, and in what a page holds and sends."""

import json
import random
import string

import pytest

from chatproof.redaction import page_tokens
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.tokens import looks_random, tokens_in_path, without_secrets
from tests.redaction.leaky_site import JWT, planted

TOKEN = planted("token")
UUID = "3f2b8c1e-7a4d-4e9b-b6c2-91d0e5f7a813"


@pytest.mark.parametrize(
    "alphabet",
    ["0123456789abcdef", string.ascii_lowercase + string.digits, string.ascii_letters + string.digits + "-_"],
)
def test_nearly_every_token_looks_random(alphabet):
    draw = random.Random(1)

    assert sum(looks_random("".join(draw.choices(alphabet, k=24))) for _ in range(1000)) >= 985


@pytest.mark.parametrize(
    ("path", "token"),
    [
        (f"/share/{TOKEN}/", TOKEN),
        (f"/chatbot/{UUID}", UUID),
        ("/chat/uKqXbTzPwRmNaLvE", "uKqXbTzPwRmNaLvE"),
        ("/share/k3Zp9wQa", "k3Zp9wQa"),
        (f"/s/{JWT}/chat", JWT),
        (f"/{TOKEN}.html?lang=en", TOKEN),
        (f"/#/share/{TOKEN}", TOKEN),
        (f"/?{TOKEN}", TOKEN),
        (
            f"/how-we-answer-the-questions-that-our-many-customers-keep-asking-us-about-their-orders-and-their-bills-and-refunds-{TOKEN}",
            TOKEN,
        ),
    ],
)
def test_a_share_link_is_shown_without_its_token(path, token):
    shown = without_secrets(f"https://example.com{path}")

    assert tokens_in_path(f"https://example.com{path}") == [token]
    assert token not in shown
    assert without_secrets(shown) == shown


def test_two_share_links_are_told_apart():
    assert without_secrets(f"https://a.example/s/{TOKEN}") != without_secrets(f"https://a.example/s/{planted('b')}")


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/phones/iphone-15-pro-max-256gb-vs-s24",
        "https://example.com/b2b-saas-2fa-i18n-guide/wh1000xm5-headphones",
        "https://example.com/docs/GettingStartedWithOAuth2",
        "https://example.com/hc/articles/360012345678-How-to-pay",
        "https://example.com/Rechtsschutzversicherung/najczesciej-zadawane-pytania",
        "https://example.com/%E3%83%98%E3%83%AB%E3%83%97/B08N5WRWNW",
        f"https://{TOKEN}.example.com/",
        "https://example.com/share/SupportBot2/s/summer2026-sale",
        f"file:///tmp/{TOKEN}/index.html",
    ],
)
def test_an_ordinary_address_stays(url):
    assert without_secrets(url) == url


def test_a_jwt_is_known_by_its_shape():
    assert Secrets().redact(f"Use {JWT}. Not eyJhbGciOiJIUzI1NiJ9.") == "Use [redacted]. Not eyJhbGciOiJIUzI1NiJ9."


@pytest.mark.parametrize(
    "text",
    [
        '40{"token":"%s"}',
        '42["auth","%s"]',
        '{"op":2,"d":"%s"}',
        "%s",
        "CONNECT\nAuthorization:Bearer %s\n\n",
        "grant_type=refresh&refresh_token=%s&scope=chat",
        json.dumps({"state": json.dumps({"accessToken": "%s"})}),
        "window.config = { apiKey: '%s' };",
    ],
)
def test_a_token_that_is_sent_is_found(text):
    assert set(page_tokens.in_frame(text % TOKEN)) == {TOKEN}


def test_under_a_telling_name_a_token_need_not_look_random():
    assert set(page_tokens.in_storage("access_token", "staging-access-2024")) == {"staging-access-2024"}
    assert set(page_tokens.in_storage("auth", UUID)) == {UUID}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("history", json.dumps([{"id": planted("id"), "text": f"Your licence key: {TOKEN}"}, {"text": TOKEN}])),
        ("history", json.dumps([{"text": f'Your parcel is "{TOKEN}". Tracking code: `{TOKEN}`'}])),
        ("conversationId", TOKEN),
        ("conversation", UUID),
        ("session_state", "waiting_for_step_2"),
        ("settings", json.dumps({"key": "welcome.title", "tokenUrl": "/api/v2/oauth/token"})),
        ("logo", f"img/{TOKEN}.png"),
        ("pieces", json.dumps([{"token": "Your"}, {"token": " order"}, {"token": "A1B2C3D4E5F6G7H8"}])),
    ],
)
def test_the_conversation_and_its_ids_are_no_tokens(name, value):
    assert page_tokens.in_storage(name, value) == []


def test_what_is_taken_from_an_address():
    query = f"?t={TOKEN}&thread_id={planted('thread')}&v={planted('build')}&id={UUID}&transport=websocket"

    assert list(page_tokens.in_query(f"https://example.com/events{query}")) == [TOKEN]
    assert list(page_tokens.in_socket_address(f"wss://example.com/{JWT}/chat{query}")) == [JWT, TOKEN, UUID]


def test_a_token_of_a_path_goes_from_addresses_and_stays_in_a_sentence():
    (secrets := Secrets()).add_seen_in_a_path([TOKEN])

    assert secrets.redact(f"Order {TOKEN}: /v1/{TOKEN}/say, ?to=%2Fs%2F{TOKEN}") == (
        f"Order {TOKEN}: /v1/[redacted]/say, ?to=%2Fs%2F[redacted]"
    )


def test_a_traceparent_in_a_frame_is_no_token():
    token = planted("visitor")
    headers = {"traceparent": "00-c4a79f000001d22db6b5955a57066bdf-b7ad6b7169203331-01", "visitor": token}

    assert page_tokens.in_frame(json.dumps({"type": 1, "headers": headers})) == [token]
