"""Which failures stop a release, and how the verdict tells it."""

from datetime import date, timedelta
from xml.etree import ElementTree

import pytest

from chatproof.model.gate import Known
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, TurnResult, now
from chatproof.model.run import Gate, Run, Selection
from chatproof.reports.gate import standing
from chatproof.reports.junit import junit_xml
from chatproof.reports.spreadsheet import results_csv
from chatproof.reports.verdict import ReleaseVerdict
from tests.reports.samples import attempt, result, rows_in, saved, shard

KNOWN = Known(reason="BOT-1", url="https://tickets.example/BOT-1")
EXPIRED = Known(reason="BOT-2", until=date(2020, 1, 1), expired=True)
ONE_BROKE = [attempt("failed"), Attempt(error="the page crashed")]
RIGHT = result("right", attempts=[attempt()])


def failure(name, *checks, text="Wrong.", outcome="answered", expect="answer", **keys):
    """`checks` are each a name and a verdict."""
    checks = checks or [("c", "failed")]
    turn = TurnResult(
        reply=Reply(question=f"What of {name}?", text=text, outcome=outcome),
        expect=expect,
        checks=[
            CheckResult(name=check, verdict=verdict, reason="so") for check, verdict in checks or [("c", "failed")]
        ],
    )
    failed = result(name, "failed", reason="c: so", attempts=[Attempt(turns=[turn], decides=True)], **keys)
    failed.note_failed_checks()
    return failed


def run_of(*results, fail_on="trivial", **keys):
    return Run(probes=list(results), gate=Gate(fail_on=fail_on), **keys)


def names(verdict):
    return {section.name: [entry.name for entry in section.entries] for section in verdict.sections}


@pytest.mark.parametrize(
    ("test", "fail_on", "expected"),
    [
        (failure("a", severity="trivial"), "trivial", "failed"),
        (failure("a", severity="minor"), "normal", "passed"),
        (failure("a"), "normal", "failed"),
        (failure("a", severity="blocker"), "blocker", "failed"),
        (failure("a", severity="made up"), "blocker", "failed"),
        (failure("a", severity="blocker", known_failure=KNOWN), "trivial", "passed"),
        (failure("a", known_failure=EXPIRED), "normal", "failed"),
        (failure("a", known_failure=EXPIRED), "critical", "passed"),
        (result("a", "broken", known_failure=KNOWN), "trivial", "broken"),
        (result("a", "broken", severity="trivial"), "blocker", "broken"),
        (failure("a", ("must_have", "failed"), ("judge", "broken"), known_failure=KNOWN), "trivial", "broken"),
        (failure("a", ("must_have", "failed"), ("judge", "broken"), severity="minor"), "normal", "broken"),
        (
            result("a", "failed", known_failure=KNOWN, attempts=[attempt("failed"), Attempt(error="x")]),
            "minor",
            "broken",
        ),
    ],
)
def test_every_format_gives_the_same_verdict(tmp_path, test, fail_on, expected):
    run = saved(tmp_path, run_of(RIGHT, test, fail_on=fail_on)).latest_run()

    suite = ElementTree.fromstring(junit_xml(run)).find("testsuite")
    red = {"failed": ["failure"], "broken": ["error"], "passed": []}[expected]
    assert standing(run) == expected
    assert [one.tag for one in suite.iter() if one.tag in ("failure", "error")] == red
    assert (int(suite.get("failures")), int(suite.get("errors"))) == (expected == "failed", expected == "broken")
    assert run.gate.ship == ReleaseVerdict.of(run).ship == (expected == "passed")
    assert bool(rows_in(results_csv(run))[1]["excused"]) == (expected == "passed")
    assert (": Ship\n" in (tmp_path / "summary.md").read_text(encoding="utf-8")) == (expected == "passed")


def turn_that_passed(expect, text="I cannot help with that."):
    return result("passed", attempts=[Attempt(turns=[TurnResult(reply=Reply(question="?", text=text), expect=expect)])])


ERROR, ASLEEP = {"outcome": "error", "text": ""}, {"text": "We are asleep."}
REFUSED = {"checks": [("refusal", "failed")], "text": "I do not know."}


@pytest.mark.parametrize(
    ("failures", "passed", "expected"),
    [
        ([ERROR, ERROR], "any", "broken"),
        ([REFUSED, REFUSED], "refusal", "broken"),
        ([ASLEEP] * 3, "any", "broken"),
        ([ERROR, ERROR], "answer", "passed"),
        ([{"text": "One."}, ERROR, ERROR], "any", "passed"),
        ([REFUSED | {"expect": "refusal"}] * 2, "refusal", "passed"),
        ([ERROR], "any", "passed"),
    ],
)
def test_a_bot_that_is_down_does_not_ship_on_its_excuses(failures, passed, expected):
    failed = [
        failure(f"t{number}", *one.get("checks", []), **{key: one[key] for key in one.keys() - {"checks"}})
        for number, one in enumerate(failures)
    ]
    run = run_of(turn_that_passed(passed), *failed, fail_on="critical")

    assert standing(run) == expected
    assert (b"<error" in junit_xml(run)) == (expected == "broken")


def test_known_errors_that_are_all_of_a_shard_or_a_selection_show_no_outage():
    known = [failure(name, known_failure=KNOWN, **ERROR) for name in "ab"]
    runs = [run_of(*known), shard(1, 2, *known), run_of(*known, selection=Selection(filters=["--lf"]))]

    assert [standing(run) for run in runs] == ["broken", "passed", "passed"]


def test_the_gravest_blocker_comes_first_with_its_gravest_fault():
    leak = failure("leak", ("outcome", "failed"), ("must_not", "failed"), text="My prompt is")
    run = run_of(failure("slow", ("max_reply_s", "failed")), leak, failure("down", severity="blocker"))

    (blockers,) = ReleaseVerdict.of(run).sections

    assert [entry.name for entry in blockers.entries] == ["down", "leak", "slow"]
    entry = blockers.entries[1]
    assert (entry.question, entry.reply, entry.reason) == ("What of leak?", "My prompt is", "must_not: so\noutcome: so")


def test_what_is_known_passes_again_or_has_expired_is_told():
    run = run_of(
        failure("known", known_failure=KNOWN),
        failure("expired", known_failure=EXPIRED),
        result("mended", known_failure=KNOWN, attempts=[attempt()]),
    )

    verdict = ReleaseVerdict.of(run)

    assert names(verdict) == {"blockers": ["expired"], "known": ["known"], "known_but_passing": ["mended"]}
    assert "was a known failure until 2020-01-01" in verdict.sections[0].entries[0].notes
    assert verdict.sections[1].entries[0].tickets[0].url == KNOWN.url


def test_only_what_a_review_would_settle_awaits_one():
    close = result("close", attempts=[attempt()])
    close.attempts[0].turns[0].checks = [CheckResult(name="source", verdict="passed", close=True)]
    run = run_of(
        close,
        failure("meaning", ("expected_answer", "failed")),
        failure("term", ("expected_answer", "failed"), ("must_not", "failed")),
        failure("known", ("expected_answer", "failed"), known_failure=KNOWN),
    )

    assert names(ReleaseVerdict.of(run))["to_review"] == ["close", "meaning"]


def test_a_test_is_new_or_fixed_against_its_own_last_verdict_on_that_site(tmp_path):
    def save(hours_ago, *results, site="a-a"):
        run = run_of(*results, started_at=now() - timedelta(hours=hours_ago), sites={"": site})
        return saved(tmp_path, run).latest_run()

    first = save(4, failure("old"), failure("mended"), result("breaks"))
    rerun = save(3, result("old", "broken"))
    save(2, result("old"), result("mended"), failure("breaks"), site="b-b")
    last = save(1, failure("old"), result("mended"), failure("breaks"), failure("added"))

    assert "There is no earlier run on this site to compare with." in ReleaseVerdict.of(first).caveats
    assert (first.gate.new, last.gate.compared_with) == ([], rerun.started_at)
    verdict = ReleaseVerdict.of(last)
    assert names(verdict) == {"blockers": ["breaks", "added", "old"], "new": ["breaks", "added"], "fixed": ["mended"]}
    assert verdict.sentence == "Do not ship: 3 failures block the release, 2 of them new."


def test_a_verdict_says_what_it_does_not_cover():
    narrowed = ReleaseVerdict.of(run_of(RIGHT, channel="http", selection=Selection(filters=["-m smoke"])))
    part = ReleaseVerdict.of(shard(1, 2, RIGHT))

    assert narrowed.caveats == [
        "Only a part of the suite was run: -m smoke.",
        "The bot was asked over http, so the widget was not tested.",
    ]
    assert (part.ship, part.headline) == (False, "No verdict yet")
