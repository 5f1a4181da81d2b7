"""The README's picture of the report's first screen. `python -m tests.support.report_picture` makes it again."""

import json
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from chatproof.browser.session.launch import launch_configured
from chatproof.model.use import Use
from tests.support.suite import ROOT, Suite

PICTURE = ROOT / "docs/report.png"
FAULT = "invents-project"
KNOWN = {
    "id": "aerospace",
    "question": "Which industries do you work in?",
    "must_have": "aerospace",
    "known_failure": {"reason": "BOT-101", "link": "https://jira.example.com/browse/BOT-101"},
}


def failing_report(folder):
    """Runs the suite against the demo, then against the faulty one, and returns the path of its report."""
    suite = Suite(folder)
    suite.chatproof("init")
    (folder / "probes/known.json").write_text(json.dumps([KNOWN]), encoding="utf-8")
    runs = [suite.chatproof("run"), suite.chatproof("run", CHATPROOF_DEMO_FAULT=FAULT)]
    assert [run.status for run in runs] == [0, 1], [run.output for run in runs]
    suite.chatproof("report")
    return folder / "reports/allure-report/index.html"


def take_picture(report):
    with sync_playwright() as playwright:
        page = launch_configured(playwright, Use()).new_page(viewport={"width": 1100, "height": 800})
        page.goto(report.as_uri())
        page.get_by_test_id("tree-leaf").first.wait_for()
        page.wait_for_timeout(1500)  # the chart is animated
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        take_picture(failing_report(Path(name)))
