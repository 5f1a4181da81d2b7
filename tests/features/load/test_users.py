"""What one user puts on record, in this process and without Locust."""

from chatproof.features.load.protocol import LoadAttempt, LoadJob, LoadNotice, LoadPlan
from chatproof.features.load.users import SimulatedUsers
from chatproof.model.settings import Settings
from chatproof.redaction.secrets import Secrets
from tests.features.load.test_command import endpoint
from tests.support.backend import completion, hub_backend, piece

COOKIE = "f3e54fd246f474a4fea5a2d293326f60"


def first(kind, answer):
    with endpoint(lambda _: answer) as server:
        return first_over("http", {"url": server.flags[-1], "buttons": "buttons"}, kind)


def first_over(channel, wire, kind):
    """Return the first event of one attempt. A doubt must have halted the users by itself."""
    events, halted, scripts = [], [], [("one", [("Hello", False)])]
    plan = LoadPlan(scripts=scripts, users=1, duration_s=60, ramp_up_s=0, think_s=0, drain_s=0)

    def emit(event):
        events.append(event)
        if isinstance(event, LoadAttempt):
            halted.append(users.is_halted)
            users.halt()

    settings = Settings.model_validate({"chat": {channel: wire}})
    users = SimulatedUsers(LoadJob(channel, settings, None, [], []), plan, Secrets(), emit)
    users.play(0)
    assert isinstance(events[0], kind), events
    assert halted == [events[0].kind == "doubt"]
    return events[0]


def test_a_conversations_secret_in_a_button_is_passed_on_to_be_redacted():
    answer = 200, {"Set-Cookie": f"sid={COOKIE}; HttpOnly"}, {"text": "Hello", "buttons": [f"Resume {COOKIE}"]}

    assert first(LoadAttempt, answer).secrets == [COOKIE]


def test_a_redirect_to_a_host_that_was_not_confirmed_stops_it():
    with endpoint(lambda _: "Hello") as other:
        notice = first(LoadNotice, (307, {"Location": f"http://other.localhost:{other.server_port}/chat"}, {}))

    assert (notice.kind, other.heard) == ("doubt", [])
    assert "pass --confirm-host other.localhost" in notice.text


def test_a_greeting_is_on_record_as_it_may_hold_anothers_marker(monkeypatch):
    monkeypatch.setattr("chatproof.features.load.users._SLOW_OPENING_S", 600)
    greeting = ["{}\x1e" + piece("Welcome back, cpabc") + piece("defabcd.", is_complete=True)]

    with hub_backend([piece("Hi.", is_complete=True), completion()], on_connect=greeting) as hub:
        attempt = first_over("signalr", {"url": hub.url, "skipNegotiation": True}, LoadAttempt)

    assert (attempt.unasked, attempt.reply.text) == (["Welcome back, cpabcdefabcd."], "Hi.")


def test_a_long_retry_after_is_on_record():
    assert first(LoadAttempt, (429, {"Retry-After": "31"}, {})).extra_pause_s == 30


def test_a_slow_opening_is_told_as_no_figure_has_it(monkeypatch):
    monkeypatch.setattr("chatproof.features.load.users._SLOW_OPENING_S", -1)

    assert "opening a conversation took over" in first(LoadNotice, "Hello").text
