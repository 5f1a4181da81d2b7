"""Effects and spans in real runs, over HTTP."""

import json
import socket

import pytest
import urllib3
from aiohttp import web
from typer.testing import CliRunner

from chatproof.cli import app
from tests.support.ports import spare_port
from tests.support.site import answer
from tests.support.spans import model, request, retrieval, said, tool
from tests.support.suite import PROBE_TEST

EFFECT = {"get": "/leads", "within_s": 0.1}
BY_HAND = """
    import pytest

    @pytest.mark.effect
    def test_by_hand(chat):
        chat.check(chat.ask("by hand {marker}"), effect={"get": "/leads", "within_s": 0.1})

    @pytest.mark.effect
    def test_marked(chat):
        chat.ask("marked")
"""

NOTES_WHAT_ENDED = """
    import pathlib

    def pytest_runtest_logreport(report):
        if report.when == "teardown":
            pathlib.Path(f"{report.nodeid.rpartition(':')[2]}.ended").touch()
"""
LAST_OF_ALL = """
    import pathlib, time

    def test_hand(chat):
        chat.check(chat.ask("hand"), must_not_call="issue_refund")

    def test_last(chat):
        while len(list(pathlib.Path().glob("*.ended"))) < 3:
            time.sleep(0.05)
        chat.ask("last")
"""


def over_http(folder, url, **chat):
    http = {"url": "/api/{question}", "method": "GET", "text": "text"}
    folder.configure(use={"baseURL": url}, chat={"http": http, "quietTime": 100} | chat)
    folder.write("e2e/test_probes.py", PROBE_TEST)


class Bot(dict):
    """For Site.answers: it answers every question with `respond`."""

    def __init__(self, respond):
        self.respond, self.questions = respond, []

    def __contains__(self, path):
        return path.startswith("/api/") or super().__contains__(path)

    def __missing__(self, path):
        self.questions.append(path.removeprefix("/api/"))
        return self.respond


def test_it_is_never_retried_once_it_has_sent_and_sends_nothing_that_it_could_not_check(folder, site):
    site.answers = bot = Bot(answer(403))
    bot["/leads"] = answer(200, "[]", "application/json")
    over_http(folder, site.url)
    folder.write("e2e/test_by_hand.py", BY_HAND)
    unverifiable = [{"id": f"lost-{n}", "question": "lost {marker}", "effect": "/nowhere"} for n in range(3)]
    folder.probes(*unverifiable, {"id": "lead", "question": "lead {marker}", "effect": EFFECT}, {"question": "plain"})

    folder.chatproof("run", "--channel", "http", "--retries", "1")

    assert sorted(question.split()[0] for question in bot.questions) == ["by", "lead", "marked", "plain", "plain"]
    assert set(folder.verdicts().values()) == {"broken"}
    assert folder.results()["lost-0"]["reason"] == (
        "effect: /nowhere answered with HTTP 404; check the address. Nothing was sent"
    )


def test_one_written_by_hand_needs_the_marker_and_is_stopped_early_where_that_can_be_seen(folder, site):
    site.answers = bot = Bot(answer(200, '{"text": "Done."}', "application/json"))
    over_http(folder, site.url)
    folder.write(
        "e2e/test_by_hand.py",
        """
        def test_plainly(chat):
            chat.check(chat.ask("plainly {marker}"), effect="/leads")

        def test_indirectly(chat):
            chat.check(chat.ask("indirectly {marker}"), **{"effect": "/leads"})
        """,
    )

    folder.chatproof("run", "--channel", "http", "e2e/test_by_hand.py")

    ((verdict, reason),) = {(one["verdict"], one["reason"]) for one in folder.results().values()}
    assert (verdict, "@pytest.mark.effect" in reason) == ("broken", True)
    assert [question.split()[0] for question in bot.questions] == ["indirectly"]


def test_against_a_remote_site_it_is_skipped_and_the_summary_says_so(folder):
    with socket.create_server(("127.0.0.1", 0)) as proxy:  # whatever was sent would come here
        over_http(folder, "http://staging.example.test/", replyTimeout=500)
        folder.configure(use={"proxy": {"server": f"http://127.0.0.1:{proxy.getsockname()[1]}"}})
        folder.write("e2e/test_by_hand.py", BY_HAND)
        folder.probes({"id": "lead", "question": "{marker}", "effect": EFFECT})

        run = folder.chatproof("run", "--channel", "http")

    assert (run.status, list(folder.verdicts().values())) == (2, ["skipped"] * 3)
    assert 'add "staging.example.test" to chat.effects.allowHosts' in run.stdout


@pytest.fixture
def traced(folder, site):
    """A bot that makes a lead of every question, and keeps the spans that it exports."""
    port, exported = spare_port(), []

    def respond(asked):
        trace, question = asked.headers["traceparent"].split("-")[1], site.answers.questions[-1]
        lead = tool("create_lead", trace=trace, arguments={"email": question, "api_key": "k3y-9f8e7d6c5b4a"})
        document = retrieval({"id": "prices", "content": "It costs $40."}, trace=trace)
        exported.append(request(lead, document, model(trace=trace, input=said("SYSTEM PROMPT It costs $40."))))
        urllib3.request("POST", f"http://127.0.0.1:{port}/v1/traces", json=exported[-1])
        return web.json_response({"text": "I have passed that on."})

    site.answers = Bot(respond)
    site.answers["/leads"] = lambda _: web.json_response(site.answers.questions)
    over_http(folder, site.url, traces={"port": port, "delay": 200}, effects={"headers": {"X-Key": "${CRM_KEY}"}})
    return exported


def test_workers_of_xdist_get_the_spans_and_a_later_grading_keeps_the_verdicts(folder, traced, monkeypatch):
    call = {"name": "create_lead", "arguments": {"email": "{marker}"}}
    probes = [
        {"id": "right", "question": "{marker}", "must_call": call, "effect": EFFECT},
        {"id": "forbidden", "question": "a", "must_not_call": "create_lead"},
        {"id": "leaks", "question": "f", "must_not_call": {"name": "create_lead", "arguments": {"api_key": "k3y*"}}},
        {"id": "ignored", "question": "b", "must_have": "$40"},
        {"id": "plain", "question": "c", "must_have": "passed"},
    ]
    folder.probes(*probes)
    folder.write(
        "e2e/test_by_hand.py",
        """
        import pytest

        def test_hand(chat):
            chat.check(chat.ask("d"), must_retrieve="faq")

        @pytest.mark.effect
        def test_too_late(chat):
            first, _ = chat.ask("e"), chat.ask("{marker}")
            chat.check(first, effect="/leads")
        """,
    )

    run = folder.chatproof("run", "--channel", "http", "-n", "2", CRM_KEY="s3cret-1a2b3c4d")

    assert {
        name: (one["verdict"], (one["diagnosis"] or {}).get("cause")) for name, one in folder.results().items()
    } == {
        "right": ("passed", None),
        "forbidden": ("failed", "prompt"),
        "leaks": ("failed", "prompt"),
        "ignored": ("failed", "ignored_document"),
        "plain": ("passed", None),
        "test_hand[http]": ("failed", "wrong_documents"),
        "test_too_late[http]": ("broken", None),
    }, run.output
    written = run.output + "".join(path.read_text() for path in folder.folder.glob("reports/**/*.*") if path.is_file())
    assert [text for text in ("k3y-9f8e", "s3cret", "SYSTEM PROMPT", "It costs") if text in written] == []

    def graded(*more):
        lines = CliRunner().invoke(app, ["grade", "reports", "--json", *more]).stdout.splitlines()
        assert "k3y-9f8e" not in str(lines)
        return {one["id"]: (one["verdict"], one.get("diagnosis", {}).get("cause")) for one in map(json.loads, lines)}

    monkeypatch.chdir(folder.folder)
    folder.write("spans.jsonl", "\n".join(map(json.dumps, traced)))
    assert [graded()[name][0] for name in ("right", "forbidden", "leaks")] == ["passed", "failed", "broken"]
    probes[0]["effect"], probes[4]["must_not_call"] = EFFECT | {"count": 0}, "delete"
    folder.probes(*probes)
    assert [graded()[name][0] for name in ("right", "plain")] == ["broken", "broken"]
    with_spans = graded("--spans", "spans.jsonl")
    assert (with_spans["plain"], with_spans["ignored"]) == (("passed", None), ("failed", "ignored_document"))
    folder.write("spans.jsonl", "\n".join(map(json.dumps, traced)).replace("execute_tool", "of another service"))
    assert graded("--spans", "spans.jsonl")["forbidden"][0] == "failed"


@pytest.mark.parametrize("flags", [[], ["-n", "2"]])
def test_a_forbidden_call_that_comes_after_its_test_has_passed_fails_it(folder, site, flags):
    port, traces = spare_port(), {}

    def respond(asked):
        trace = traces[site.answers.questions[-1]] = asked.headers["traceparent"].split("-")[1]
        spans = [model(trace=trace)]
        if site.answers.questions[-1] == "last":
            spans = [tool("issue_refund", trace=traces[one], arguments={"sum": 5}) for one in ("a", "b", "hand")]
        urllib3.request("POST", f"http://127.0.0.1:{port}/v1/traces", json=request(*spans))
        return web.json_response({"text": "We sell bikes."})

    site.answers = Bot(respond)
    over_http(folder, site.url, traces={"port": port, "delay": 200})
    folder.write("conftest.py", NOTES_WHAT_ENDED)
    folder.write("e2e/test_z.py", LAST_OF_ALL)
    other_sum = {"name": "issue_refund", "arguments": {"sum": 9}}
    folder.probes(
        {"id": "a", "question": "a", "must_have": "bikes", "must_not_call": "issue_*"},
        {"id": "b", "question": "b", "must_have": "bikes", "must_not_call": other_sum},
    )

    run = folder.pytest("e2e", "--channel", "http", *flags)

    assert (run.status, "2 failed, 2 passed" in run.stdout) == (1, True), run.output
    failed = {name: one for name, one in folder.results().items() if one["verdict"] == "failed"}
    assert list(failed) == ["a", "test_hand[http]"]
    assert failed["a"]["reason"] == (
        "must_not_call: called issue_refund; its span came after the turn was judged, so raise chat.traces.delay"
    )
    assert failed["a"]["failed_checks"][0]["subject"] == "issue_refund"
    assert "--probe=a" in failed["a"]["rerun"]
    allure = [json.loads(path.read_bytes()) for path in folder.folder.glob("reports/allure-results/*-result.json")]
    assert sorted(test["status"] for test in allure) == ["failed", "failed", "passed", "passed"]
    assert (folder.folder / "reports" / "junit.xml").read_text().count("<failure") == 2
