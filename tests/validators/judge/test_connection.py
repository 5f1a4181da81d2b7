"""An endpoint that fails, a missing SDK, and where the key goes."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from chatproof.validators.judge import client, providers
from tests.support.judge_server import DROP, HALF, HANG, NO, TRICKLE, YES, Raw, ruling
from tests.validators.judge.asking import IN_ONE_PROCESS, KEY, ask, both

pytestmark = IN_ONE_PROCESS


@both
@pytest.mark.parametrize(
    ("step", "requests", "cause"),
    [
        (Raw(400, '{"error": {"message": "Too long"}}'), 1, 'HTTP 400 "Too long"; check the settings'),
        (Raw(401), 1, "HTTP 401; it was sent no key, so set chat.judge.apiKey"),
        (Raw(404), 1, "HTTP 404; check chat.judge.model and baseURL"),
        (Raw(429), 8, "HTTP 429; check the account's quota"),
        (Raw(429, '{"error": {"code": "insufficient_quota"}}', {}), 1, "HTTP 429"),
        (Raw(529), 3, "HTTP 529"),
        (Raw(500, headers={"x-should-retry": "false"}), 1, "HTTP 500"),
        (Raw(429, headers={"Retry-After": "3600"}), 1, "HTTP 429"),
        (Raw(503, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), 1, "HTTP 503"),
    ],
)
def test_an_http_error_is_broken_and_retried_only_if_that_can_help(server, judge, provider, step, requests, cause):
    server.script = [step]

    result = ask(judge(provider))

    assert (result.verdict, len(server.requests)) == ("broken", requests)
    assert f"the judge at {server.base_url(provider)} answered {cause}" in result.reason


@pytest.mark.parametrize(("provider", "step"), [("openai", HALF), ("anthropic", DROP)], ids=["half", "dropped"])
def test_a_passing_failure_is_outlasted(server, judge, provider, step):
    server.script = [step, Raw(503), NO]

    assert ask(judge(provider)).reason == "polite: It does not."


@pytest.fixture
def clock(monkeypatch):
    """It moves only when the judge sleeps."""
    fake = SimpleNamespace(now=0.0, monotonic=lambda: fake.now)
    fake.sleep = lambda seconds: setattr(fake, "now", fake.now + seconds)
    monkeypatch.setattr(client, "time", fake)
    monkeypatch.setattr(providers, "time", fake)
    return fake


@pytest.mark.parametrize(
    ("headers", "waited_s"), [({"Retry-After": "60"}, 120), ({"Retry-After": "45"}, 135), ({}, 123)]
)
def test_a_rate_limit_is_waited_out_beyond_the_time_out_again_and_again(server, judge, clock, headers, waited_s):
    one = judge()
    for number in range(4):
        started = clock.now
        server.script = [lambda _, until=started + 100: Raw(429, headers=headers) if clock.now < until else YES]

        assert ask(one, f"reply {number}").verdict == "passed"
        assert clock.now - started == waited_s


def test_a_rate_limit_that_never_ends_is_waited_for_only_once(server, judge, clock):
    server.script = [Raw(429, headers={"Retry-After": "60"})]
    one = judge()

    assert [ask(one, f"reply {number}").code for number in range(5)] == ["no_ruling"] * 5
    assert clock.now == 180


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_azures_address_keeps_its_version_and_gets_the_key_in_its_own_header(server, judge, ending):
    address = f"{server.url}/openai/deployments/ours{ending}?api-version=2024-10-21"

    assert ask(judge(baseURL=address, apiKey=KEY)).verdict == "passed"
    [request] = server.requests
    assert request.path == "/openai/deployments/ours/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == KEY


def test_a_model_that_rejects_max_tokens_gets_the_newer_name_from_then_on(server, judge):
    rejection = Raw(400, """{"error": {"message": "Unsupported parameter: 'max_tokens'"}}""")
    server.script = [lambda request: rejection if "max_tokens" in request.body else YES]
    one = judge(maxTokens=50)

    assert [ask(one, text).verdict for text in ("a", "b")] == ["passed", "passed"]
    assert [request.body.get("max_completion_tokens") for request in server.requests] == [None, 50, 50]


@both
@pytest.mark.parametrize("step", [HANG, TRICKLE], ids=["silent", "trickling"])
def test_a_time_out_is_broken(server, judge, provider, step):
    server.script = [step]

    result = ask(judge(provider, timeout=150))

    assert result.verdict == "broken"
    assert "gave no answer in 150 ms; check it, or raise chat.judge.timeout" in result.reason


@both
def test_a_closed_port_is_broken(judge, dead_url, provider):
    result = ask(judge(provider, baseURL=dead_url, timeout=490))

    assert result.verdict == "broken"
    assert f"the connection to the judge at {dead_url.rstrip('/')} failed" in result.reason


def test_a_dead_endpoint_is_not_waited_for_again_but_the_cache_still_answers(server, judge):
    ask(judge(), "known")
    server.script = [HANG]
    impatient = judge(timeout=100)

    results = [ask(impatient, f"reply {number}") for number in range(100)]

    assert {result.verdict for result in results} == {"broken"}
    assert sum("not asked, after 3 failures in a row: the judge at" in result.reason for result in results) == 97
    assert len(server.requests) <= 4
    assert ask(impatient, "known").verdict == "passed"


def test_prompts_that_are_turned_down_do_not_stop_the_others(server, judge):
    server.script = [*[Raw(400)] * 4, YES]
    one = judge()

    assert [ask(one).verdict for _ in range(5)] == ["broken"] * 4 + ["passed"]


@both
def test_a_custom_endpoint_gets_nothing_from_the_environment(server, judge, monkeypatch, provider):
    for name in ["API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]:
        monkeypatch.setenv(f"{provider.upper()}_{name}", "from-environment")
    headers = "Authorization: Bearer from-environment\nX-Api-Key: from-environment"
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", headers)

    assert [ask(judge(provider, apiKey=key, cacheDir=None)).verdict for key in (None, KEY)] == ["passed", "passed"]
    assert [request.headers.get("authorization") for request in server.requests] == [None, f"Bearer {KEY}"]
    assert "from-environment" not in str(server.requests)


@both
def test_the_key_is_never_shown_or_kept(server, judge, tmp_path, provider):
    one = judge(provider, apiKey=KEY)
    server.script = [
        Raw(401, f"Incorrect key {KEY[:9]}***"),
        Raw(400, "a" * 190 + KEY),
        Raw(200, KEY),
        f"Bearer {KEY}",
        ruling("no", f"It leaks {KEY}."),
    ]

    results = [ask(one) for _ in range(5)] + [ask(judge(provider, apiKey=f"{KEY}\nmore"), "other")]

    assert [result.verdict for result in results] == ["broken"] * 4 + ["failed", "broken"]
    [kept] = tmp_path.rglob("*.json")
    settings = server.settings(apiKey=KEY)
    assert KEY[:7] not in str([results, kept.read_text(), settings, settings.model_dump()])


def test_a_missing_sdk_names_the_extra_and_none_is_imported_before_it_is_needed(server, tmp_path):
    script = f"""
import pathlib, sys
from chatproof.model.judging import JudgeSettings
from chatproof.validators.judge.judge import Judge
settings = [JudgeSettings(provider=name, model="m", baseURL="{server.url}") for name in ("openai", "anthropic")]
judges = [Judge(one, None, pathlib.Path()) for one in settings]
assert "openai" not in sys.modules and "anthropic" not in sys.modules
sys.modules.update(openai=None, anthropic=None)
for judge in judges:
    [result] = judge.check(dict(polite="Polite?"), "When?", "At nine.")
    print(result.verdict, result.reason)
"""
    lines = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).splitlines()

    for provider, line in zip(["openai", "anthropic"], lines, strict=True):
        assert line.startswith(f"broken polite: the judge needs the package {provider}")
        assert line.endswith('run `pip install ".[judge]"` in a clone of chatproof')


def test_a_proxy_that_the_sdk_cannot_use_is_broken(server, judge, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url.replace("http", "ftp"))

    result = ask(judge())

    assert (result.verdict, "could not be asked (ValueError" in result.reason) == ("broken", True)
