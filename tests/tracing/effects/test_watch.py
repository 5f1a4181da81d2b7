"""From a place that answers, to the verdict."""

import sqlite3
import time
from contextlib import closing

import pytest
from aiohttp import web
from pydantic import ValidationError

from chatproof import Probe
from chatproof.model.effect import Effect
from chatproof.model.settings import Settings
from chatproof.redaction.secrets import Secrets
from chatproof.runner.conventions import new_marker
from chatproof.tracing.effects import watch as watching
from chatproof.tracing.effects.watch import EndpointSource, FunctionSource
from chatproof.validators.checks.effects import check_effect
from tests.support.site import answer

MARKER = "cp0123456789"
CLAIM = "Thank you! I have passed your details to sales. Anything else?"
WITHIN_S = 0.3


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(watching, "_RETRY_PAUSES_S", (0, 0))
    monkeypatch.setattr(watching, "_SHORTEST_PAUSE_S", 0.02)


def checked(site=None, headers=None, reply=CLAIM, **keys):
    effect = Effect.model_validate({"within_s": WITHIN_S} | ({"get": "/leads?q={marker}"} if site else {}) | keys)
    if site:
        settings = {"use": {"baseURL": site.url}, "chat": {"effects": {"headers": headers or {}}}}
        place = EndpointSource(effect, Settings.model_validate(settings), None, Secrets())
    return check_effect(
        watching.watch(place if site else FunctionSource(effect), effect, MARKER, new_marker), effect, reply
    )


def leads(site, at_first, at_the_end=None):
    """The second number holds from when the time is up, so only a look that begins after that can see it."""
    began = []

    def respond(request):
        began.append(time.monotonic())
        number = at_the_end if at_the_end is not None and began[-1] - began[0] > WITHIN_S - 0.05 else at_first
        query_fields = request.query["q"]
        return web.json_response(
            {"q": query_fields, "leads": [{"email": f"{query_fields}@example.com"}] * number * (query_fields == MARKER)}
        )

    site.answers["/leads"] = respond


def test_a_phantom_lead_fails_and_says_just_that(site):
    leads(site, 0)

    assert (check := checked(site)).verdict == "failed"
    assert check.reason == (
        'the bot said "I have passed your details to sales.", but nothing was recorded: '
        '/leads has no record with "cp0123456789" after 0.3 s'
    )
    assert checked(site, reply="I have not passed anything on.").reason.startswith("nothing was recorded")


@pytest.mark.parametrize(
    ("wanted", "numbers", "verdict", "reason"),
    [
        (1, [1], "passed", "has 1 record"),
        (2, [2], "passed", "has 2 records"),
        (0, [0], "passed", "has no record"),
        (1, [2], "failed", "a duplicate was recorded"),
        (0, [1], "failed", "nothing should have been"),
        (2, [1], "failed", "too little was recorded"),
    ],
)
def test_the_count_must_be_exact(site, wanted, numbers, verdict, reason):
    leads(site, *numbers)

    assert ((check := checked(site, count=wanted)).verdict, reason in check.reason) == (verdict, True)


@pytest.mark.parametrize(
    ("wanted", "at_first", "at_the_end", "verdict"),
    [(1, 0, 1, "passed"), (1, 1, 2, "failed"), (0, 0, 1, "failed"), (1, 1, 0, "failed")],
)
def test_the_last_look_comes_after_the_whole_time(wanted, at_first, at_the_end, verdict):
    ends = time.monotonic() + WITHIN_S

    def records(marker):
        return (marker == MARKER) * (at_the_end if time.monotonic() >= ends else at_first)

    assert checked(call=records, count=wanted).verdict == verdict


@pytest.mark.parametrize("count", [0, 1])
@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (answer(500), "answered with HTTP 500"),
        (answer(401), "chat.effects.headers"),
        (answer(302, Location="/login"), "chat.effects.headers"),
        (answer(404), "none_on_404"),
        (answer(202, "{}"), "HTTP 202"),
        (answer(200, '{"Success": false}'), "with an error"),
        (answer(200, '{"code": 401}'), "with an error"),
        (answer(200, '{"message": "Unauthorized"}'), "with an error"),
        (answer(200, '{"timed_out": true, "hits": []}'), "with an error"),
        (answer(200, '[{"errorCode": "INVALID_SESSION_ID"}]'), "with an error"),
        (answer(200, "Invalid API key"), "with an error"),
        (answer(200, "<response><error>4834</error></response>"), "with an error"),
        (answer(200, '{"error": "bad token"}', "application/json"), "bad token"),
        (answer(200, '<!doctype html><form>Sign in <input name="user"><input type="password"></form>'), "signing in"),
    ],
)
def test_a_place_that_did_not_look_proves_nothing(site, response, reason, count):
    site.answers["/leads"] = response

    assert ((check := checked(site, count=count)).verdict, reason in check.reason) == ("broken", True)


def test_an_answer_that_a_wrong_address_gives_too_never_proves_that_nothing_happened(site):
    site.answers["/leads"] = answer(200, "<!-- built today --><!doctype html><div id=app></div>")
    in_the_path = {"get": "/leads/{marker}"}

    assert [checked(site, count=count).verdict for count in (0, 1)] == ["broken", "failed"]
    assert [checked(site, count=count, **in_the_path).verdict for count in (0, 1)] == ["broken", "failed"]
    assert checked(site, count=0, none_on_404=True, **in_the_path).verdict == "passed"


@pytest.mark.parametrize(
    "shape",
    [
        lambda query_fields, number: {"took": time.monotonic(), "success": 0, "records": [{"Id": "00Q"}] * number},
        lambda query_fields, number: {"email": query_fields, "exists": bool(number)},
        lambda query_fields, number: {"count": number},
        lambda query_fields, number: number,
    ],
)
def test_a_record_that_does_not_show_the_marker_is_not_taken_for_none(site, shape):
    verdicts = []
    for number in (0, 1):
        site.answers["/leads"] = lambda request, number=number: web.json_response(
            shape(request.query["q"], number * (request.query["q"] == MARKER))
        )
        verdicts.append(checked(site, count=0, within_s=0.01).verdict)

    assert verdicts == ["passed", "broken"]


def test_the_base_address_keeps_its_path_and_query_and_their_secrets(site):
    token, heard = "x7k2m9q4w8e1r5t3", []
    site.answers[f"/rest/{token}/leads"] = lambda request: heard.append(request.query_string) or web.json_response([])
    settings = Settings.model_validate({"chat": {"effects": {"url": f"{site.url}rest/{token}/?v=2"}}})

    (place := EndpointSource(Effect(get="/leads?q={marker}"), settings, None, secrets := Secrets())).poll(MARKER)

    assert (heard, secrets.redact(place.name)) == ([f"v=2&q={MARKER}"], "/rest/[redacted]/leads")


def test_yesterdays_lead_does_not_pass_where_the_filter_is_ignored(site):
    site.answers["/leads"] = answer(200, '[{"status": "new"}]', "application/json")

    assert ((check := checked(site, contains="new")).verdict, "never sent" in check.reason) == ("broken", True)
    assert checked(call=lambda _: 1).verdict == "broken"


@pytest.mark.parametrize("body", ['[{"email": "old"}, {"email": "%s"}]', "email\nold\n%s\n"])
def test_an_endpoint_that_lists_everything(site, body):
    site.answers["/leads"] = answer(200, body % MARKER.upper(), "text/plain")

    assert [checked(site, get="/leads", count=count).verdict for count in (0, 1)] == ["failed", "passed"]


def test_sends_the_headers_and_outlasts_a_hiccup(site):
    keys = []

    def respond(request):
        keys.append(request.headers.get("X-Key"))
        return web.json_response([MARKER], status=503 if len(keys) in (1, 3) else 200)

    site.answers["/leads"] = respond

    assert checked(site, {"X-Key": "k"}).verdict == "passed"
    assert set(keys) == {"k"}


def rows(marker):
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        return database.execute("SELECT 'new', ? WHERE ? = ?", [marker, marker, MARKER]).fetchall()


async def later(marker):
    return [object()] * (marker == MARKER)


@pytest.mark.parametrize(
    ("keys", "verdict", "reason"),
    [
        ({"call": rows}, "passed", "rows() has 1 record"),
        ({"call": rows, "contains": "NEW"}, "passed", ""),
        ({"call": rows, "contains": "won"}, "failed", "something else was recorded"),
        ({"call": later, "contains": "{marker}", "count": 0}, "broken", "does not show the marker"),
        ({"call": later}, "passed", ""),
        ({"call": lambda _: None, "count": 0}, "broken", "returned NoneType"),
        ({"call": lambda _: (0,)}, "broken", "returned tuple"),
        ({"call": lambda _: 1 / 0, "count": 0}, "broken", "raised ZeroDivisionError"),
    ],
)
def test_a_function(keys, verdict, reason):
    assert ((check := checked(**keys)).verdict, reason in check.reason) == (verdict, True)


def test_true_passes_with_a_warning():
    check = checked(call=lambda marker: marker == MARKER)

    assert (check.verdict, "a duplicate would pass" in check.warnings[0]) == ("passed", True)


def test_a_function_that_never_returns_is_left_behind(monkeypatch):
    monkeypatch.setattr(watching, "POLL_TIMEOUT_S", 0.05)

    assert checked(call=lambda _: time.sleep(3), count=0).verdict == "broken"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"question": "{marker}", "effect": {"get": "/leads", "contains": "new"}}, "an earlier run would pass"),
        (
            {"question": "{marker}", "effect": {"get": "/leads#{marker}", "contains": "new"}},
            "an earlier run would pass",
        ),
        ({"question": "{marker}", "effect": "/leads?q={email}"}, "{email} stands for nothing"),
        ({"question": "{marker}", "effect": "/leads?key=${KEY}"}, "chat.effects.url"),
        ({"question": "{marker}", "effect": {"get": "/leads", "headers": {}}}, "chat.effects.headers"),
        ({"question": "Call me", "effect": "/leads"}, "no question up to there has"),
        ({"turns": [{"question": "Hi", "effect": "/leads"}, "{marker}"]}, "no question up to there has"),
        ({"question": "{marker}", "effect": {"contains": "{marker}"}}, 'needs either "get"'),
        ({"question": "{marker}", "effect": {"get": "file:///leads"}}, "must be a path on the site"),
        ({"question": "{marker}", "effect": {"get": "/leads", "within_s": 0}}, "greater than 0"),
    ],
)
def test_a_probe_that_could_pass_on_anothers_record_is_refused(keys, message):
    with pytest.raises(ValidationError, match=message):
        Probe(**keys)


def test_beside_turns_it_belongs_to_the_last():
    probe = Probe(turns=["I am {marker}", "Yes"], effect="/leads")

    assert [turn.effect for turn in probe.conversation()] == [None, Effect(get="/leads")]
    assert Probe.model_validate(probe.model_dump(mode="json", exclude_defaults=True)).turns == probe.turns
