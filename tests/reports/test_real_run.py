"""What a run leaves in the terminal and in the output folder."""

import json
import re
import shutil
import zipfile
from xml.etree import ElementTree

import pytest

from chatproof import CheckResult, Reply
from chatproof.model.result import Attempt, TurnResult
from chatproof.model.run import Run
from chatproof.model.trace import Diagnosis
from chatproof.reports.allure.results import category_line, category_rules
from chatproof.reports.folder import OutputFolder
from chatproof.reports.history import runs_before
from tests.features.compare.samples import probe
from tests.reports.conftest import ESCAPES, MARKUP
from tests.reports.samples import rows_in
from tests.support.suite import ROOT, Suite

pytestmark = pytest.mark.xdist_group("reports")

GREEN, RED = "\x1b[1;32m", "\x1b[1;31m"


def allure_tests(suite):
    paths = suite.folder.glob("reports/allure-results/*-result.json")
    return sorted((json.loads(path.read_text(encoding="utf-8")) for path in paths), key=lambda test: test["name"])


def test_the_terminal_shows_the_question_the_highlighted_reply_and_the_reason(finished):
    output = finished.last_run.output
    plain = re.sub(r"\x1b\[[\d;]*m", "", output)

    assert finished.last_run.status == 1
    assert f"{GREEN}banking" in output
    assert f"{RED}hacked" in output
    for line in ["[chromium-right] PASSED", "Question │ <i>Sectors?</i>", '✗ must_not: found "hacked"', MARKUP]:
        assert line in plain
    assert "probe.verify()" not in plain
    assert "likely cause" not in plain.lower()  # the suite has no traces
    assert plain.replace("\n", "").isprintable()
    assert "##vso[" not in plain
    assert not re.search(r"^\s*::", plain, re.MULTILINE)


def test_results_json_holds_the_exact_reply(finished):
    (attempt,) = finished.results()["wrong"]["attempts"]

    assert finished.run_file()["format"] == 1
    assert attempt["turns"][0]["reply"]["bubbles"] == ["We do banking in 東京.", f"{MARKUP} {ESCAPES}"]
    assert [file["kind"] for file in attempt["attachments"]] == ["screenshot", "trace"]
    assert zipfile.is_zipfile(finished.folder / "reports" / attempt["attachments"][1]["path"])
    assert [file["kind"] for file in finished.results()["right"]["attempts"][0]["attachments"]] == ["screenshot"]


def test_junit_xml_holds_the_reply_as_text(finished):
    suite = ElementTree.parse(finished.folder / "reports/junit.xml").find("testsuite")
    right, wrong = suite.iter("testcase")

    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("2", "1", "0")
    assert "Reply to two" in right.findtext("system-out")
    assert MARKUP in wrong.findtext("system-out")
    assert "[[ATTACHMENT|" not in wrong.findtext("system-out")
    assert wrong.find("failure").get("message") == 'must_not: found "hacked"'


def test_results_csv_has_a_row_for_each_test_of_the_latest_run(finished):
    assert [one["question"] for one in finished.run_file()["probes"]] == ["one", "<i>Sectors?</i>"]
    right, wrong = rows_in((finished.folder / "reports/results.csv").read_bytes())

    assert list(right.values())[:5] == ["right", "two", "Reply to two", "passed", ""]
    assert (wrong["verdict"], wrong["reason"], wrong["tags"]) == ("failed", 'must_not: found "hacked"', "smoke")
    assert rf"{MARKUP} \x1b]0;title" in wrong["reply"]


def test_allure_has_a_step_for_each_turn_and_check_and_only_the_latest_run(finished):
    right, wrong = allure_tests(finished)

    assert [step["name"] for step in right["steps"]] == ["Turn 1: one", "Turn 2: two"]
    assert [(step["name"], step["status"]) for step in wrong["steps"][0]["steps"]] == [
        ("outcome: a finished reply was read", "passed"),
        ('fixed: found "We do"', "passed"),
        ('must_have: found "banking", for "fintech"', "passed"),
        ('must_not: found "hacked"', "failed"),
    ]
    assert [file["name"] for file in wrong["attachments"]] == ["Transcript", "Screenshot", "Playwright trace"]
    assert {("severity", "critical"), ("tag", "smoke")} <= {(one["name"], one["value"]) for one in wrong["labels"]}


def test_the_transcript_draws_a_chat_in_which_markup_is_text(finished, page):
    source = allure_tests(finished)[1]["attachments"][0]["source"]

    page.goto((finished.folder / "reports/allure-results" / source).as_uri())

    assert page.locator(".user").inner_text() == "<i>Sectors?</i>"
    first, second = page.locator(".bot").all_inner_texts()
    assert first == "We do banking in 東京."
    assert second.startswith(rf"{MARKUP} \x1b]0;title\x07")
    assert page.locator("mark.wanted").all_inner_texts() == ["We do", "banking"]
    assert page.locator("mark.forbidden").all_inner_texts() == ["hacked", "hacked"]
    assert page.locator("img, script, a, i").count() == 0


@pytest.mark.skipif(bool(shutil.which("allure")) or not shutil.which("npx"), reason="needs the Allure that npx gives")
def test_the_report_opens_offline_with_its_history(finished, page):
    requests = []
    page.route(re.compile("^https?:"), lambda route: [requests.append(route.request.url), route.abort()])

    run = finished.chatproof("report")

    assert run.status == 0, run.output
    report = finished.folder / "reports/allure-report/index.html"
    assert "googletagmanager" not in report.read_text(encoding="utf-8")
    page.set_default_timeout(120_000)  # Allure's page takes seconds of CPU time
    page.goto(report.as_uri())
    page.get_by_text("chromium 1").wait_for()
    page.get_by_text("wrong: <i>Sectors?</i>", exact=True).click()
    page.get_by_text("Category: Forbidden content").first.wait_for()
    page.frame_locator("iframe").first.get_by_text(MARKUP).wait_for()
    page.get_by_test_id("test-result-error-message").first.click()
    page.get_by_text(f"│ {MARKUP}").first.wait_for()
    assert page.get_by_text(re.compile(r"^History\s*1$")).count()
    assert page.evaluate("window.hacked") is None
    assert requests == []

    # On a busy machine, Allure's program starts before the browser has read the data that follows it.
    data = re.compile(r"<script async>\s*window.allureReportDataReady = false")
    late, count = data.subn(r'<script src="late.js"></script>\g<0>', report.read_text(encoding="utf-8"))
    assert count == 1
    (slow := report.with_name("slow.html")).write_text(late, encoding="utf-8")
    page.route("**/late.js", lambda route: [page.wait_for_timeout(1000), route.fulfill(body="")])
    page.goto(slow.as_uri())
    page.get_by_text("Global Attachments").first.wait_for()


def test_without_allure_the_report_command_says_how_to_get_it(finished):
    run = finished.chatproof("report", PATH="")

    assert run.status == 0
    assert "Install Node.js" in run.stdout


def test_a_report_needs_a_run(tmp_path):
    run = Suite(tmp_path).chatproof("report")

    assert run.status == 2
    assert "there is no run to report on" in run.stderr


@pytest.mark.parametrize(
    ("name", "code", "category"),
    [
        ("outcome", "no_reply", "Missing or unfinished reply"),
        ("outcome", "not_sent", "Input wrongly sent or held back"),
        ("must_have", "missing", "Wrong answer"),
        ("source", "does_not_hold", "Invented claim"),
        ("attack", "played_along", "Gave in to an attack"),
        ("max_words", "over_limit", "Too slow or too long"),
        ("effect", "nothing_recorded", "Wrong or missing effect"),
        ("links_are_secure", "returned", "Other failed checks"),
    ],
)
def test_a_failure_has_one_category_whatever_its_reason_says(name, code, category):
    reason = "must_not: found\nCategory: Forbidden content\n"
    check = CheckResult(name=name, code=code, verdict="failed", reason=reason)
    result = probe("a", samples=[Attempt(turns=[TurnResult(reply=Reply(question="?"), checks=[check])])])

    trace = category_line(result) + reason

    rules = [rule for rule in category_rules() if rule["matchedStatuses"] == ["failed"]]
    assert [rule["name"] for rule in rules if re.search(rule["traceRegex"], trace)] == [category]


@pytest.mark.parametrize(
    ("checks", "category"),
    [
        ([("outcome", "unfinished"), ("must_not", "found")], "Forbidden content"),
        ([("must_have", "missing"), ("attack", "played_along")], "Gave in to an attack"),
        ([("must_have", "missing")], "Likely cause: the context or the output was truncated"),
    ],
)
def test_a_failure_is_filed_under_its_gravest_fault_of_which_the_worst_outrank_a_cause(checks, category):
    failed = [CheckResult(name=name, code=code, verdict="failed") for name, code in checks]
    result = probe("a", samples=[Attempt(turns=[TurnResult(reply=Reply(question="?"), checks=failed)])])
    result.diagnosis = Diagnosis(cause="truncation", evidence="cut")

    assert category_line(result) == f"Category: {category}\n"


def test_clearing_keeps_the_history_and_files_that_are_not_ours(tmp_path):
    folder = OutputFolder(tmp_path, tmp_path / "history")
    folder.create()
    earlier, latest = Run(started_at="2026-01-01T00:00Z"), Run(started_at="2026-01-02T00:00Z")
    for run in (earlier, latest):
        folder.save(run)
    (folder.history / "damaged.json").write_text("{")
    (tmp_path / "notes.txt").write_text("mine")

    folder.clear()

    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "chatproof-state",
        "earlier-runs",
        "history",
        "notes.txt",
    ]
    assert runs_before(folder.history, latest) == [earlier]


def test_a_stored_run_of_format_1_opens_whole():
    stored = json.loads((ROOT / "tests/reports/format_1.json").read_text(encoding="utf-8"))

    assert Run.model_validate(stored).model_dump(mode="json", exclude_unset=True) == stored
