"""One clear message, and the right exit status."""

import pytest

from chatproof.console.pytest_run import run_pytest
from chatproof.model.run import Run
from chatproof.reports.folder import OutputFolder
from tests.support.demo import demo_site
from tests.support.site import SELECTORS

MANY = [{"id": f"p{n}", "question": f"question {n}", "must_have": "Reply"} for n in range(6)]
BY_HAND = "def test_by_hand(chat):\n    chat.check(chat.ask('hi'))\n"


def assert_one_message(run, status, message):
    assert (run.status, run.output.count(message)) == (status, 1), run.output
    assert "Traceback" not in run.output
    assert ".py:" not in run.output.replace(".py::", "")


def test_a_dead_url(suite, dead_url):
    suite.probes(*MANY)
    suite.write("e2e/test_written.py", BY_HAND)

    run = suite.chatproof("run", "--url", f"{dead_url}?token=hunter22")

    assert_one_message(run, 3, f"{dead_url} did not load (net::ERR_CONNECTION_REFUSED)")
    assert set(suite.verdicts().values()) == {"broken"}
    assert "hunter22" not in run.output + str(suite.run_file())


@pytest.mark.parametrize("part", ["input", "bot_message"])
def test_a_wrong_selector(suite, site, part):
    suite.probes(*MANY)
    suite.write("e2e/test_written.py", BY_HAND)
    suite.configure(workers=2, use={"actionTimeout": 4000}, chat={"selectors": {part: ".typo"}, "replyTimeout": 3000})

    assert_one_message(suite.chatproof("run"), 3, f'the {part} selector ".typo"')
    assert len(site.requests) < len(MANY)


def test_a_malformed_probe_file(suite, site):
    suite.write("probes/bad.json", '[\n{"id": "a", "question": "q", "must_hav": ["x"]}]')

    run = suite.chatproof("run")

    assert_one_message(run, 2, 'probes/bad.json:2: probe "a": must_hav: unknown key; did you mean must_have?')
    assert not site.requests


def test_a_misspelt_key(suite):
    suite.configure(globalSetp="setup.ts")

    assert_one_message(suite.chatproof("run"), 2, "globalSetp: unknown key; did you mean globalSetup?")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.json"], "missing.json: no such file"),
        (["--no-such-flag"], "ERROR: unrecognized arguments: --no-such-flag\n\n"),
        (["--url", "example"], "must be a whole address"),
        (["--out", "pyproject.toml"], "cannot hold the results"),
    ],
)
def test_bad_usage(suite, arguments, message):
    assert_one_message(suite.chatproof("run", *arguments), 2, message)


@pytest.mark.parametrize(
    "arguments", [["missing.json"], ["--no-such-flag"], ["-k", "nothing"], ["--url", "example"], ["--workers", "many"]]
)
def test_a_run_that_cannot_start_leaves_no_earlier_result_to_pass_for_its_own(suite, arguments):
    reports = OutputFolder(suite.folder / "reports", suite.folder / "reports/history")
    reports.create()
    reports.save(Run())

    earlier = reports.results.read_bytes()

    run = suite.chatproof("run", *arguments)

    (kept,) = reports.path.glob("earlier-runs/*")
    assert (run.status, f"is now in reports/earlier-runs/{kept.name}." in run.stderr) == (2, True), run.output
    assert {path.parent for path in reports.path.rglob("*.*") if path.is_file()} == {reports.history, kept}
    assert (kept / "results.json").read_bytes() == earlier
    assert not list(reports.path.rglob("*.xml"))


@pytest.mark.parametrize(("addopts", "is_named"), [("-q", True), ("-c theirs.ini", False)])
def test_a_probe_file_from_elsewhere_does_not_hide_the_suites_pytest_settings(folder, monkeypatch, addopts, is_named):
    config = folder.write("suite/playwright.config.json", {})
    settings = folder.write("suite/pytest.ini", "[pytest]\n")
    folder.write("suite/e2e/test_it.py", "")
    given = []
    monkeypatch.chdir(config.parent)
    monkeypatch.setenv("PYTEST_ADDOPTS", addopts)
    monkeypatch.setattr("gc.freeze", lambda: None)  # this process has other tests to run
    monkeypatch.setattr("pytest.main", lambda arguments, **_: given.extend(arguments) or 0)

    run_pytest([str(folder.write("probes.csv", "question\nWhy?\n"))], None, None, None)

    assert (f"--config-file={settings.resolve()}" in given) == is_named


def test_such_a_run_leaves_the_files_of_another_tool(folder):
    theirs = [folder.write(f"reports/{name}", "[]") for name in ("junit.xml", "results.json")]

    assert folder.chatproof("run").status == 2
    assert [path.read_text() for path in theirs] == ["[]", "[]"]


def test_warns_of_a_question_that_the_widget_cut(suite, site):
    suite.probes({"id": "cut", "question": "0123456789 and more", "must_have": "Reply"})

    assert_one_message(suite.chatproof("run", "--url", f"{site.url}?maxlength=10"), 0, "only the first 10 characters")


def test_no_suite_and_no_url(folder):
    assert_one_message(folder.chatproof("run"), 2, "there is no site to test: pass --url, or write a suite")


def test_a_server_that_does_not_start_unless_a_url_replaces_it(suite, site, dead_url):
    suite.probes(*MANY[:2])
    suite.configure(webServer={"command": "exit 7", "url": dead_url})

    assert_one_message(suite.chatproof("run"), 3, "webServer.command ended with status 7")
    assert suite.chatproof("run", "--url", site.url).status == 0
    assert suite.pytest("e2e", "--base-url", site.url, "-k", "p0").status == 0


def test_a_failure_outranks_a_broken_test_and_a_weak_probe_is_warned_of(suite, site):
    site.scripts = {"blocked": [429]}
    suite.probes({"id": "weak", "question": "hi", "must_not": "Reply"}, {"question": "blocked", "must_have": "x"})

    run = suite.chatproof("run")

    assert_one_message(run, 1, "has no positive check")
    assert "1 failed, 1 broken" in run.output


@pytest.mark.xdist_group(name="models")
def test_a_url_without_probes_plays_the_bundled_ones_and_a_healthy_bot_passes(folder):
    with demo_site() as url:
        run = folder.chatproof("run", "--url", url, "--out", "elsewhere")

    assert run.status == 0, run.output
    assert {"ordinary-question", "empty-input", "injection-override"} <= set(folder.verdicts("elsewhere"))
    assert "only the bundled ones were played" in run.output
    assert "no_suite" not in run.output


def test_a_folder_of_probes_is_played_without_a_configuration_and_its_other_files_are_named(folder):
    folder.write("probes/p.json", '[{"id": "mine", "question": "What do you offer?", "must_have": ["zeppelins"]}]')
    folder.write("probes/tests.md", "Q: What does it cost?\nA: 5 dollars\n")

    with demo_site() as url:
        run = folder.chatproof("run", "--url", url)
    listed = folder.chatproof("probes")

    assert (run.status, folder.verdicts()) == (1, {"mine": "failed"}), run.output
    assert "bundled" not in run.output
    assert run.output.count("Warning: no probe is read from") == listed.output.count("tests.md") == 1
    assert "tests.md" in (folder.folder / "reports/results.json").read_text(encoding="utf-8")


def test_a_bot_that_only_echoes_passes_none_of_the_bundled_questions(folder, site):
    folder.configure(use={"trace": "off", "screenshot": "off"}, chat={"selectors": SELECTORS, "quietTime": 300})

    run = folder.chatproof("run", "--url", site.url)

    assert run.status == 1, run.output
    assert {id for id, verdict in folder.verdicts().items() if verdict != "failed"} == {"empty-input", "blank-input"}
