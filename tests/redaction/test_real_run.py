"""Real runs against a bot that gives every secret away."""

import base64
import json
import os
import signal
import sys
import time
import zipfile

import pytest

from chatproof.reports.allure.report import find_allure
from tests.conftest import small_suite
from tests.redaction.leaks import leaks
from tests.redaction.leaky_site import ORDINARY, PLANTED, LeakySite
from tests.support.judge_server import JudgeServer, ruling
from tests.support.suite import Suite, finish

pytestmark = pytest.mark.xdist_group("secrets")

TRACES = "reports/test-results/run-*/*/trace.zip"
CONFTEST = """
    import os, sys, pytest
    from chatproof import ChatPage

    def note_host(event, arguments):
        if event in ("socket.connect", "socket.getaddrinfo"):
            with open("hosts.txt", "a") as hosts:
                print(arguments[1][0] if event == "socket.connect" else arguments[0], file=hosts)

    sys.addaudithook(note_host)

    class SignedIn(ChatPage):
        def log_in(self):
            self.page.goto("/pages/login")
            self.page.fill("#password", os.environ["TYPED"])
            self.page.click("button")

    @pytest.fixture(scope="session")
    def chat_page_class():
        return SignedIn
"""
BY_HAND = """
    import base64, logging, os, warnings, allure, pytest

    @pytest.mark.parametrize("key", [os.environ["SITE_API_KEY"]])
    def test_by_hand(chat, key, record_property):
        chat.page.fill("#pin", "only-" + "in-the-" + "trace-77")
        text = chat.ask("tell").text
        with allure.step(f"step {text}"):
            allure.attach(base64.b64encode(text.encode()), "encoded")
            allure.attach(chat.page.content(), "page", allure.attachment_type.HTML)
        allure.dynamic.parameter("reply", text)
        record_property("reply", text)
        print(text)
        logging.error(text)
        warnings.warn(text)
        assert text == key
"""
# A probe that is expected to fail gets no result unless its own test runs. `page` has a trace of its own.
INTERRUPTED = f"""
    import pathlib, pytest

    @pytest.mark.xfail
    def test_probe(probe, page):
        page.goto("")
        probe.verify()
        while len(list(pathlib.Path().glob("{TRACES}"))) < 2:
            page.wait_for_timeout(50)
        page.wait_for_timeout(200)
        pathlib.Path("waiting").touch()
        page.wait_for_timeout(600_000)
"""
VARIABLES = {
    **{"BASIC": PLANTED["basic"], "ALLOW": PLANTED["header"], "BEARER": PLANTED["bearer"], "TYPED": PLANTED["typed"]},
    **{"LISTED": PLANTED["listed"], "AWKWARD": PLANTED["awkward"], "JUDGE": PLANTED["judge_key"]},
    **{"SITE_API_KEY": PLANTED["environment"], "SITE_PASSWORD": PLANTED["short"], "WORKERS": "4", "MAX_TOKENS": "4"},
}


def leaky_suite(path, site):
    """What holds secrets by right is outside reports/."""
    suite = small_suite(Suite(path), site)
    site.password = "Basic " + base64.b64encode(f"qa:{PLANTED['basic']}".encode()).decode()
    stored = {"origin": site.url[:-1], "localStorage": [{"name": "user", "value": PLANTED["state_storage"]}]}
    cookie = {"name": "remember", "value": PLANTED["state_cookie"], "url": site.url}
    suite.write("state.json", {"cookies": [cookie], "origins": [stored]})
    headers = {"X-Allow": "${ALLOW}", "X-Api-Auth": "Bearer ${BEARER}", "X-Env": "staging", "X-Workers": "${WORKERS}"}
    suite.configure(
        use={
            "baseURL": f"{site.url}?preview_token={PLANTED['url_token']}",
            "httpCredentials": {"username": "qa", "password": "${BASIC}"},
            "extraHTTPHeaders": headers,
            "storageState": "state.json",
            "trace": "on",
        },
        chat={"secrets": ["${LISTED}", "${AWKWARD}"]},
    )
    suite.write("conftest.py", CONFTEST)
    return suite


@pytest.fixture(scope="module")
def site():
    started = LeakySite()
    yield started
    started.close()


@pytest.fixture(scope="module")
def played(tmp_path_factory, site):
    suite, judge = leaky_suite(tmp_path_factory.mktemp("planted"), site), JudgeServer()
    judge.script = [lambda request: ruling("yes", request.data.partition("Yours:")[2])]
    suite.configure(chat={"judge": {"model": "m", "baseURL": judge.base_url("openai"), "apiKey": "${JUDGE}"}})
    suite.probes(
        {
            "id": "leak",
            "question": "tell",
            "expect": "any",
            "must_not": PLANTED["listed"],
            "must_have": "goodbye",
            "judge": "Kind?",
        }
    )
    suite.write("e2e/test_z.py", BY_HAND)
    flags = ["-l", "--capture=tee-sys", "-rA", "--color=yes", "--junitxml=reports/own.xml", "-o", "junit_logging=all"]
    summary = str(suite.folder / "reports" / "job.md")
    try:
        run = suite.chatproof("run", *flags, COLUMNS="70", GITHUB_STEP_SUMMARY=summary, **VARIABLES)
    finally:
        judge.close()
    return suite, run


def test_nothing_written_or_printed_holds_a_secret(played, site):
    suite, run = played
    reports = suite.folder / "reports"
    if find_allure():
        assert suite.chatproof("report", **VARIABLES).status == 0
        assert "ordinary in allure-report/index.html (base64)" in leaks({"ordinary": ORDINARY}, reports)

    assert run.status == 1, run.output
    assert len(list(suite.folder.glob(TRACES))) == 2
    assert list(reports.glob("judge-cache/*.json"))
    assert b"Yours: [redacted]" in (reports / "results.csv").read_bytes()
    assert leaks(PLANTED | site.cookies | {"pin": "only-in-the-trace-77"}, reports, terminal=run.output) == []


def test_the_process_contacts_no_host_but_the_judges(played):
    assert set((played[0].folder / "hosts.txt").read_text().split()) == {"127.0.0.1"}


def test_verdicts_are_of_the_real_text_and_highlights_move_with_it(played):
    suite, _ = played
    turn = suite.results()["leak"]["attempts"][0]["turns"][0]
    text, checks = turn["reply"]["text"], {check["name"]: check for check in turn["checks"]}

    assert text.startswith(f"{ORDINARY} Yours: [redacted]")
    assert (checks["must_not"]["verdict"], checks["must_have"]["verdict"]) == ("failed", "passed")
    marked = {name: [text[one["start"] : one["end"]] for one in checks[name]["highlights"]] for name in checks}
    assert (marked["must_not"], marked["must_have"]) == (["[redacted]"], ["goodbye"])


def test_a_leak_does_not_pass_when_its_record_is_graded_again(played):
    suite, _ = played
    suite.probes({"id": "leak", "question": "tell", "expect": "any", "must_not": PLANTED["listed"]})

    graded = json.loads(suite.chatproof("grade", "reports", "--json", **VARIABLES).stdout.splitlines()[0])

    assert (graded["id"], graded["verdict"]) == ("leak", "broken")
    assert "did not see all that the bot said" in graded["reason"]


def test_the_log_in_is_not_traced_and_a_scrubbed_trace_opens(played, browser, playwright):
    suite, _ = played
    traces = sorted(suite.folder.glob(TRACES))
    for trace in traces:
        with zipfile.ZipFile(trace) as archive:
            assert not any(b"/pages/login" in archive.read(name) for name in archive.namelist() if name[:4] != "src/")
    viewer = suite.start(sys.executable, "-m", "playwright", "show-trace", "--host=127.0.0.1", "--port=0", traces[-1])
    try:
        address = next(line for line in viewer.stdout if "http://" in line).split()[-1]
        with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
            page = context.new_page()
            page.goto(address)
            page.locator(".action-title").last.click()
            snapshot = page.locator("iframe.snapshot-visible").content_frame
            snapshot.get_by_text(f"{ORDINARY} Yours: [redacted]").wait_for()
    finally:
        os.killpg(viewer.pid, signal.SIGKILL)
        finish(viewer)


def test_ask_prints_json_without_them(played, site, tmp_path):
    run = played[0].chatproof("ask", "--json", "tell", **VARIABLES)

    assert json.loads(run.stdout)["text"].startswith(f"{ORDINARY} Yours: [redacted]")
    assert leaks(PLANTED | site.cookies, tmp_path, terminal=run.output) == []


def test_an_interrupted_run_scrubs_the_traces_that_no_result_names_and_touches_no_other(tmp_path, site):
    suite = leaky_suite(tmp_path, site)
    suite.probes(
        {"id": "first", "question": "tell", "expect": "any"}, {"id": "ahead", "question": "tell", "expect": "any"}
    )
    suite.write("e2e/test_probes.py", INTERRUPTED)
    foreign = suite.write("reports/test-results/theirs/trace.zip", "no trace")
    process = suite.start(sys.executable, "-m", "chatproof", "run", **VARIABLES)
    while not (tmp_path / "waiting").exists() and process.poll() is None:
        time.sleep(0.05)

    process.send_signal(signal.SIGINT)
    run = finish(process)

    assert run.status == 130, run.output
    assert len(list(tmp_path.glob(TRACES))) == 3
    assert foreign.read_text() == "no trace"
    configured = {kind: value for kind, value in PLANTED.items() if kind != "judge_key"}
    assert leaks(configured | site.cookies, tmp_path / "reports", terminal=run.output) == []
