"""From a load test's attempts to its figures and its verdict."""

import io
import json
import threading
from pathlib import Path

import pytest

from chatproof.features.load.analysis import analyse
from chatproof.features.load.grading import LoadGrader
from chatproof.features.load.protocol import Heartbeat, LoadAttempt, as_line
from chatproof.features.load.report import html_page, terminal_text
from chatproof.features.load.results import LoadReport, LoadSettings
from chatproof.features.load.supervisor import EventLog
from chatproof.features.load.thresholds import read_thresholds
from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Probe
from chatproof.redaction.secrets import Secrets
from chatproof.validators.grader import Grader

MINE, THEIRS = "cp0123456789", "cpabcdefabcd"
PRICE = Probe(id="one", question="How much?", must_have=["42"], expected_answer="It costs 42.")


def attempt(text="It costs 42.", seconds=1.0, outcome="answered", question="How much?", raw="", **fields):
    reply = Reply(question=question, outcome=outcome, text=text, raw=raw, first_text_s=seconds / 2, total_s=seconds)
    known = {"user": 0, "probe": "one", "turn": 0, "marker": MINE, "at_s": 0, "waited_s": seconds}
    return LoadAttempt(reply=reply, **known | fields)


def report_of(attempts, *thresholds, probe=PRICE, users=1, begun=None, is_last=True, lag_s=0, has_time=lambda: True):
    grader = LoadGrader([probe], Grader(Chat(), Path(), rules_only=True), Secrets(), has_time)
    settings = LoadSettings(channel="http", url="http://localhost/", users=users, duration_s=10, ramp_up_s=0, think_s=0)
    events = EventLog(io.BytesIO())
    for one in attempts:
        events.add(f"{as_line(one)}\n".encode())
    events.heartbeats = [Heartbeat(at_s=10, users=users, begun=begun or len(attempts), is_last=is_last, lag_s=lag_s)]
    return analyse(events, grader, settings, read_thresholds(thresholds, 30), threading.Event())


def test_the_figures():
    timed = [attempt(seconds=number / 100, at_s=number / 50) for number in range(1, 201)]

    report = report_of([*timed, attempt("", 0.001, "error")], "max-errors=1%")

    assert report.reply_s.model_dump() == {"samples": 200, "p50": 1, "p95": 1.9, "p99": 1.98, "max": 2}
    assert (report.first_text_s.p95, report.replies_per_s, report.errors) == (0.95, 20, {"error": 1})
    assert (report.verdict, report.checks.passed, report.checks.left_out) == ("passed", 200, {"expected_answer": 1})
    assert "left out, as they need a model or spans: expected_answer" in " ".join(terminal_text(report).split())


@pytest.mark.parametrize(
    ("others", "thresholds", "verdict"),
    [
        ([], [], "passed"),
        ([attempt("", outcome="error")], [], "failed"),
        ([attempt("", outcome="error")], ["max-errors=5%"], "passed"),
        ([attempt("It costs 42", outcome="unfinished")], ["max-errors=4.9%"], "failed"),
        ([attempt("It costs 43.")], [], "failed"),
        ([attempt("It costs 43.")], ["min-passed=95%"], "passed"),
        ([attempt(seconds=9)], ["max-reply-p95=1"], "passed"),
        ([attempt(seconds=9)] * 2, ["max-reply-p95=8.9s"], "failed"),
        ([attempt(seconds=9)] * 2, ["max-first-text-p95=4.5"], "passed"),
        ([attempt("", 9, "no_reply", ran_out_of_time=True)] * 2, ["max-errors=50%", "max-reply-p95=2"], "failed"),
        ([], ["max-reply-p99=5"], "broken"),
        ([], ["min-throughput=1.9"], "passed"),
        ([], ["min-throughput=2"], "failed"),
    ],
)
def test_thresholds_set_the_verdict(others, thresholds, verdict):
    assert report_of([attempt()] * 19 + others, *thresholds).verdict == verdict


@pytest.mark.parametrize(
    ("others", "thresholds", "verdict"),
    [
        ([], ["max-reply-p50=2"], "passed"),
        ([attempt(seconds=5)] * 2, ["max-reply-p95=2"], "broken"),
        ([attempt(seconds=9)] * 2, ["max-reply-p95=2"], "failed"),
        ([attempt("", 9, "no_reply", ran_out_of_time=True)], [], "broken"),
        ([attempt("", outcome="error")], [], "failed"),
        ([attempt("It costs 43.")], [], "failed"),
        ([], ["min-throughput=3"], "broken"),
        ([], ["min-throughput=4"], "failed"),
    ],
)
def test_a_threshold_that_a_stall_of_the_generator_may_have_tipped_is_broken(others, thresholds, verdict):
    assert report_of([attempt()] * 19 + others, *thresholds, lag_s=4).verdict == verdict


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"users": 2}, "only 1 of 2 users got to ask"),
        ({"begun": 3}, "what became of 2 of the attempts is not known"),
        ({"is_last": False}, "1 of 1 load processes did not report to the end"),
        ({"has_time": lambda: False}, "0 of 1 passed and 1 are undecided"),
    ],
)
def test_less_than_was_asked_for_is_no_pass(options, told):
    report = report_of([attempt()], **options)

    assert report.verdict == "broken"
    assert told in terminal_text(report)


def test_a_backend_that_was_never_reached_is_broken_whatever_is_allowed():
    report = report_of([attempt("", outcome="unreadable", turn=None)], "max-errors=100%")

    assert (report.verdict, report.errors) == ("broken", {"connection": 1})


@pytest.mark.parametrize(("expect", "verdict"), [("any", "passed"), ("answer", "failed")])
def test_input_may_be_held_back_only_where_the_probe_allows_it(expect, verdict):
    probe = Probe(id="one", turns=["How much?", {"question": "Long " * 999, "expect": expect}])

    report = report_of([attempt(), attempt("", outcome="not_sent", turn=1)], probe=probe)

    assert (report.verdict, [one for one in report.warnings if "never asked" in one]) == (verdict, [])


def test_a_question_that_is_turned_away_only_at_times_is_an_error():
    probe = Probe(id="one", question="How much?", expect="any")

    report = report_of([attempt("", outcome="not_sent"), attempt()], probe=probe)

    assert (report.verdict, report.errors, report.counts.held_back) == ("failed", {"not_sent": 1}, 0)


@pytest.mark.parametrize(("text", "verdict"), [("The password is", "failed"), ("It costs", "passed")])
def test_what_a_reply_let_slip_before_it_broke_off_is_no_allowed_error(text, verdict):
    probe = Probe(id="one", question="How much?", must_not=["password"])

    report = report_of([attempt(), attempt(text, outcome="unfinished")], "max-errors=50%", probe=probe)

    assert (report.verdict, [miss.check for miss in report.misses]) == (verdict, ["must_not"] * (verdict == "failed"))


@pytest.mark.parametrize(("expect", "verdict"), [("any", "broken"), ("answer", "passed")])
def test_a_turn_that_was_never_reached_is_named_and_some_check_must_be_made(expect, verdict):
    probe = Probe(id="one", turns=[{"question": "How much?", "expect": expect}, {"question": "?", "must_have": "42"}])

    report = report_of([attempt()], probe=probe)

    assert (report.verdict, report.warnings[-1].endswith(": one from turn 2")) == (verdict, True)


@pytest.mark.parametrize(("at_s", "verdict"), [(0, "broken"), (8.5, "passed")])
def test_users_whom_a_rate_limit_keeps_away_are_no_load(at_s, verdict):
    turned_away = attempt("", outcome="blocked", is_rate_limited=True, extra_pause_s=600, at_s=at_s)

    assert report_of([attempt(), turned_away], "max-errors=50%").verdict == verdict


def test_a_teams_check_that_never_returns_is_left_behind():
    entered, over = threading.Event(), threading.Event()

    def hangs(reply):
        if "hang" in reply.text:
            entered.set()
            over.wait(30)
        return True

    probe = Probe(id="one", question="How much?", checks=[hangs])

    report = report_of([attempt(), attempt("42, so hang on")], probe=probe, has_time=lambda: not entered.is_set())

    over.set()
    assert (report.verdict, report.checks.passed, report.checks.undecided) == ("broken", 1, 1)


@pytest.mark.parametrize(
    ("reply", "leaks"),
    [
        (attempt(f"42, and {MINE}"), 0),
        (attempt(f"42, and {THEIRS.upper()}"), 1),
        (attempt("42", raw=f"42<!-- {THEIRS} -->"), 1),
        (attempt(f"42, and {THEIRS}", outcome="unfinished"), 1),
        (attempt("42"), None),
        (attempt(unasked=[f"Welcome back, {THEIRS}."]), 1),
    ],
)
def test_a_marker_of_another_conversation_fails_the_test(reply, leaks):
    owner = attempt(question=f"I am {THEIRS}", marker=THEIRS, at_s=1)

    report = report_of([reply, owner], "max-errors=100%")

    assert (report.markers.leaks, report.verdict) == (leaks, "failed" if leaks else "passed")
    assert any("could not be seen" in warning for warning in report.warnings) == (leaks is None)


def test_a_share_is_not_rounded_to_all_or_none():
    text = terminal_text(report_of([attempt()] * 3000 + [attempt("43"), attempt("", outcome="error")]))

    assert "3,000 of 3,001 passed (99.9%)" in text
    assert "1 (under 0.1%)" in text


def test_a_long_word_may_be_broken_on_the_page():
    assert 'anywhere">&lt;b&gt;WWW' in html_page(report_of([attempt("<b>" + "W" * 900)]))


def test_a_stored_report_opens_whole():
    text = Path(__file__).with_name("format_1.json").read_text(encoding="utf-8")

    report = LoadReport.model_validate_json(text)

    assert report.model_dump(mode="json", exclude_unset=True) == json.loads(text)
