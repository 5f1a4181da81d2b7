"""The README's picture of a failure in the report. `python -m tests.support.report_picture` makes it again."""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from chatproof.browser.session.launch import launch_configured
from chatproof.model.use import Use
from tests.support.suite import ROOT, Suite

PICTURE = ROOT / "docs/report.png"
PROBE, FAULT = "past-projects", "invents-project"


def failing_report(folder):
    """Runs one probe against the faulty demo, and returns the path of its report."""
    suite = Suite(folder)
    suite.chatproof("init")
    run = suite.chatproof("run", "--probe", PROBE, CHATPROOF_DEMO_FAULT=FAULT)
    assert run.status == 1, run.output
    suite.chatproof("report")
    return folder / "reports/allure-report/index.html"


def take_picture(report):
    """Folds the sections that stand between the error and the conversation."""
    with sync_playwright() as playwright:
        page = launch_configured(playwright, Use()).new_page(viewport={"width": 1000, "height": 1400})
        page.goto(report.as_uri())
        page.get_by_text(PROBE).first.click()
        for section in ("Playwright Trace", "Parameters", "Labels"):
            page.get_by_text(section, exact=True).click()
        page.mouse.move(0, 0)
        page.wait_for_timeout(1500)  # the conversation is in a frame that grows to its content
        top = page.get_by_text("Failed", exact=True).first.bounding_box()["y"] - 48
        bottom = page.frame_locator("iframe").first.get_by_text("first text after").bounding_box()["y"]
        page.screenshot(path=PICTURE, clip={"x": 40, "y": top, "width": 920, "height": bottom - top})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        take_picture(failing_report(Path(name)))
