"""The suite's own accessibility tests, run as a user would."""

import json
import shutil

import pytest

from tests.support.suite import ROOT

RULES, KEYBOARD, ANNOUNCES, PHONE = TESTS = [
    *("test_follows_the_wcag_rules", "test_works_by_keyboard", "test_announces_a_reply", "test_fits_a_phone")
]
QUESTION = "What can you help me with?"
# Only its button sends, which has no name and takes no focus. It fits a phone only if it was loaded on one.
FAULTS = """<meta name="viewport" content="width=device-width, initial-scale=1"><script>
    field.onkeydown = null; go.tabIndex = -1; go.textContent = ""; go.dataset.note = "<script>";
    panel.style.width = /Mobile/.test(navigator.userAgent) && innerWidth < 400 ? "350px" : "900px";
    </script>"""


@pytest.fixture
def suite(suite):
    shutil.copy(ROOT / "e2e/test_accessibility.py", suite.folder / "e2e")
    suite.configure(retries=0, chat={"quietTime": 100})
    return suite


@pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")
def test_each_failure_is_minor_and_says_what_was_seen(suite, site):
    site.around = FAULTS

    run = suite.chatproof("run", "-m", "accessibility", "-k", "not announces", "--fail-on=normal")

    results = suite.results()
    assert (run.status, suite.verdicts()) == (0, {RULES: "failed", KEYBOARD: "failed", PHONE: "passed"}), run.output
    assert ({one["severity"] for one in results.values()}, site.questions) == ({"minor"}, [QUESTION] * 3)
    assert 'button-name (critical): Buttons must have discernible text: <button id="go"' in results[RULES]["reason"]
    assert 'Enter does not send it, and Tab never stops at <button id="go">' in results[KEYBOARD]["reason"]
    tests = [json.loads(path.read_text()) for path in suite.folder.glob("reports/allure-results/*-result.json")]
    [shown] = [test for test in tests if RULES in test["fullName"]]
    assert "&lt;button id=&quot;go&quot;" in shown["descriptionHtml"]
    assert "<button" not in shown["descriptionHtml"]
    assert "button-name (critical): Buttons must have discernible text" in [step["name"] for step in shown["steps"]]


def test_a_bot_that_is_down_gives_no_verdict_and_missing_node_a_skip(suite, site):
    site.around = FAULTS.partition("<script>")[0] + "<script>log.role = 'log'; panel.style.width = '350px'</script>"
    site.scripts[QUESTION] = [500]

    run = suite.chatproof("run", "-m", "accessibility", "--fail-on=normal", PATH="")

    assert (run.status, suite.verdicts()) == (3, dict.fromkeys(TESTS, "broken") | {RULES: "skipped"}), run.output
    assert "brew install node" in suite.results()[RULES]["reason"]


@pytest.mark.parametrize(
    ("command", "out"), [(["sabotage"], "reports/sabotage"), (["run", "--channel=http"], "reports")]
)
def test_they_are_skipped_where_the_widget_is_not_tested(suite, site, command, out):
    suite.configure(chat={"http": {"url": "/chat"}})

    run = suite.chatproof(*command, "-m", "accessibility")

    assert (list(suite.verdicts(out).values()), site.questions) == (["skipped"] * 4, []), run.output
