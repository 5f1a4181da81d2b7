"""summary.md, and what the reports show of a retry."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from allure_commons.model2 import TestResult as AllureTest
from allure_commons.reporter import AllureReporter
from markdown_it import MarkdownIt

from chatproof.model.gate import Known, Ticket
from chatproof.model.result import Attachment, Attempt
from chatproof.model.run import Run, Selection
from chatproof.reports.allure.results import write_test
from chatproof.reports.junit import junit_xml
from chatproof.reports.markdown import add_to_job_page, summary_markdown
from tests.reports.samples import attempt, result, shard
from tests.support.suite import ROOT

MARKUP = "`` <img src=x> ![a](http://x/a) @team | a |\r```\n````\n\n# no\n~~~\n[a](http://x) <!-- ` www.x.com `"
OWN_TOKENS = {"heading", "paragraph", "inline", "fence", "text", "strong", "code_inline"}


def test_what_others_wrote_stays_code():
    attempts = [attempt("broken", reason=MARKUP, retried=True), attempt("failed", MARKUP, MARKUP)]
    keys = {"reason": MARKUP, "warnings": [MARKUP], "rerun": MARKUP, "project": MARKUP, "attempts": attempts}
    keys |= {"severity": MARKUP, "tickets": [Ticket(name=MARKUP, url="javascript:alert(1)")]}
    results = [result(MARKUP, verdict, **keys) for verdict in ("failed", "failed", "broken", "passed")]
    results.append(result(MARKUP, "failed", known_failure=Known(reason=MARKUP), **keys))
    run = Run(probes=results, environment={"URL": MARKUP, "Incomplete": MARKUP}, selection=Selection(filters=[MARKUP]))

    blocks = MarkdownIt("commonmark").enable("table").parse(summary_markdown(run))

    tokens = [token for block in blocks for token in (block, *(block.children or []))]
    assert {token.type.removesuffix("_open").removesuffix("_close") for token in tokens} <= OWN_TOKENS
    prose = [token.content for token in tokens if token.type == "text"]
    assert not set("".join(prose)) & set("@<[|`#~")
    assert {"Blockers", "No verdict", "Passed only after a retry", "Warnings"} <= set(prose)
    assert any("Reply │ `` <img src=x>" in token.content for token in tokens if token.type == "fence")


@pytest.mark.parametrize(
    "run",
    [
        Run(probes=[result("a")], not_run=["t.py::b"]),
        Run(probes=[result("a")], environment={"Incomplete": "it was interrupted"}),
        Run(probes=[result("a", "skipped")]),
        Run(),
        shard(1, 2, result("a")),
    ],
)
def test_only_a_whole_run_has_passed(run):
    headline = summary_markdown(run).partition("\n")[0]

    assert ": Ship" not in headline
    assert "✅" not in headline


def test_a_shared_cause_is_told_once_and_a_huge_run_fits():
    long = "𝕏" * 5000
    attempts = [attempt("failed", long, long)]
    failed = [
        result(f"f{n}", "failed", reason=f"{n}{long}", warnings=[f"{n}{long}"], attempts=attempts) for n in range(500)
    ]

    text = summary_markdown(Run(probes=failed + [result(f"b{n}", "broken", reason="site down") for n in range(5000)]))

    assert len(text.encode()) < 300_000
    assert "**500 failed, 5000 broken**" in text
    assert text.count("site down") == 1
    assert "more, which `results.json` has" in text


def test_the_job_page_is_added_to_and_a_fault_there_is_only_a_warning(tmp_path, monkeypatch):
    (page := tmp_path / "job.md").write_text("theirs")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(page))
    assert add_to_job_page(Run()) is None
    assert page.read_text(encoding="utf-8").startswith("theirs\n## ")

    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path))
    assert "could not be added" in add_to_job_page(Run())


def test_a_retried_attempt_is_shown_as_such_and_decides_nothing(tmp_path):
    broke = Attempt(error="the page crashed", retried=True, attachments=[Attachment(kind="trace", path="a/trace.zip")])
    passed = result("a", attempts=[broke, attempt()])
    reporter, test = AllureReporter(), AllureTest(uuid="1")
    reporter.schedule_test("1", test)

    write_test(reporter, passed, tmp_path, is_probe=True, details=None)
    reporter.drop_test("1")

    title = "Attempt 1, which broke and was retried: the page crashed"
    assert (test.status, [step.name for step in test.steps]) == ("passed", [title, "Turn 1: Why?"])
    assert [file.name for file in test.attachments] == ["Playwright trace (attempt 1, retried)", "Transcript"]
    (output,) = ElementTree.fromstring(junit_xml(Run(probes=[passed]))).find("testsuite/testcase")
    assert output.text.startswith(f"{title}\ntrace: a/trace.zip\n\nAttempt 2, which decides:\nQuestion │ Why?")


def test_saving_a_run_does_not_load_rich(tmp_path):
    code = (
        "import pathlib, sys; from tests.reports.samples import *; "
        "saved(pathlib.Path(sys.argv[1]), Run(probes=[result('a', attempts=[attempt()])])); "
        "sys.exit('rich' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", code, tmp_path], cwd=ROOT, check=False).returncode == 0
