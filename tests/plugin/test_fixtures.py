"""Tests written by hand, and what the configuration and the hooks do for them and for probes."""

from base64 import b64encode
from importlib.metadata import version

from tests.support.site import HANG

BY_HAND = """
    import sys
    import pytest
    from playwright.sync_api import expect

    def test_passes(chat, page):
        chat.check(chat.ask("hi"), must_have="Reply")
        chat.check(chat.ask(""), expect="not_sent")
        expect(page.locator(".user")).to_have_text(["hi", "Hello"])
        assert "torch" not in sys.modules

    def test_fails_a_check(chat):
        chat.check(chat.ask("hi"), must_have="missing")

    def test_fails_an_assertion(chat):
        reply = chat.ask("escape")
        assert not reply.text, reply.text

    def test_misspells_a_key(chat):
        chat.check(chat.ask("hi"), must_hav="Reply")

    def test_is_turned_away(chat):
        assert "secret" not in chat.ask("blocked").text

    def test_checks_nothing(chat):
        assert "secret" not in chat.ask("error").text

    def test_is_about_an_error(chat):
        chat.check(chat.ask("error"), outcome="error")

    def test_only_looks_at_the_outcome(chat):
        reply = chat.ask("error")
        print(reply.outcome, reply.finished_because)
        assert "secret" not in reply.text

    def test_expects_an_error_in_vain(chat):
        chat.check(chat.ask("hi"), outcome=["error", "no_reply"])

    def test_expects_one_of_several_outcomes(chat):
        for question in ("hi", "", "error"):
            chat.check(chat.ask(question), outcome=["answered", "not_sent", "error"])

    @pytest.mark.parametrize("keys", [{"outcome": "blocked"}, {"outcome": "error", "must_not": "secret"}])
    def test_misuses_outcome(chat, keys):
        chat.check(chat.ask("error"), **keys)

    def test_has_a_source_beside_it(chat):
        chat.check(chat.ask("error"), source_file="beside.md")

    def test_has_a_marker(chat):
        chat.check(chat.ask("{marker}"), must_have="Reply to {marker}", bad_patterns="marker}")

    def test_crashes():
        {}["key"]

    @pytest.mark.xfail(reason="known")
    def test_known_fault(chat):
        chat.check(chat.ask("hi"), must_have="missing")
"""


def test_tests_written_by_hand_have_results_like_probes(suite, site):
    site.scripts = {"escape": "a\x1b[2Jb", "blocked": [403], "error": [500]}
    suite.write("e2e/test_written.py", BY_HAND)
    suite.write("e2e/beside.md", "We are open daily.")

    run = suite.chatproof("run", "--screenshot", "only-on-failure")

    results = suite.results()
    assert suite.verdicts() == {
        "right": "passed",
        "test_passes": "passed",
        "test_fails_a_check": "failed",
        "test_fails_an_assertion": "failed",
        "test_misspells_a_key": "broken",
        "test_is_turned_away": "broken",
        "test_checks_nothing": "failed",
        "test_is_about_an_error": "passed",
        "test_only_looks_at_the_outcome": "failed",
        "test_expects_an_error_in_vain": "failed",
        "test_expects_one_of_several_outcomes": "passed",
        "test_misuses_outcome[chromium-keys0]": "broken",
        "test_misuses_outcome[chromium-keys1]": "broken",
        "test_has_a_source_beside_it": "failed",  # and not broken, for want of the file
        "test_has_a_marker": "passed",
        "test_crashes": "broken",
        "test_known_fault": "skipped",
    }
    assert run.status == 1
    (attempt,) = results["test_fails_a_check"]["attempts"]
    assert attempt["turns"][0]["reply"]["text"] == "Reply to hi"
    assert [(suite.folder / "reports" / file["path"]).is_file() for file in attempt["attachments"]] == [True]
    assert "HTTP 500" in results["test_checks_nothing"]["reason"]
    assert 'chat.check(reply, outcome="error")' in results["test_only_looks_at_the_outcome"]["reason"]
    assert "ended as answered, and the test expects error or no_reply" in run.output
    for shown in ["e2e/test_written.py:13", "did you mean must_have?", "KeyError: 'key'", r"a\x1b[2Jb"]:
        assert shown in run.output
    assert "\x1b" not in run.output


def test_timeout_holds_for_a_test_written_by_hand(suite, site):
    site.scripts = {"never": [HANG]}
    suite.write("e2e/test_written.py", "def test_hangs(chat):\n    chat.ask('never')\n")
    suite.configure(timeout=1000)

    run = suite.chatproof("run", "-k", "hangs")

    assert run.status == 3
    assert "the test took longer than 1 s" in run.output


def test_probes_and_the_page_fixture_get_in_the_same_way(suite, site):
    site.password = f"Basic {b64encode(b'qa:hunter22').decode()}"
    suite.write("state.json", {"cookies": [{"name": "saved", "value": "1", "url": site.url}]})
    suite.configure(
        use={
            "storageState": "state.json",
            "httpCredentials": {"username": "qa", "password": "${SITE_PASSWORD}"},
            "extraHTTPHeaders": {"X-Test": "yes"},
            "locale": "de-DE",
            "timezoneId": "Asia/Tokyo",
            "userAgent": "tester",
            "viewport": {"width": 700, "height": 600},
        }
    )
    suite.write(
        "conftest.py",
        """
        import pytest
        from chatproof import ChatPage

        class Page(ChatPage):
            def log_in(self):
                self.page.goto("/")
                self.page.evaluate("document.cookie = 'session=1'")
                print("logged in", file=open("log-ins.txt", "a"), flush=True)

        @pytest.fixture(scope="session")
        def chat_page_class():
            return Page

        @pytest.fixture(scope="session")
        def browser_context_args(browser_context_args):
            return browser_context_args | {"color_scheme": "dark"}
        """,
    )
    suite.write(
        "e2e/test_written.py",
        """
        def test_page(page):
            page.goto("/")
            assert page.evaluate("[innerWidth, navigator.language]") == [700, "de-DE"]
            assert page.evaluate("new Date().getTimezoneOffset()") == -540
            assert page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
        """,
    )

    run = suite.chatproof("run", SITE_PASSWORD="hunter22")

    assert run.status == 0, run.output
    marked = f"tester chatproof/{version('chatproof')}"
    admitted = [headers for headers in site.requests if "Authorization" in headers]
    assert [headers["Cookie"] for headers in admitted] == ["saved=1", "saved=1; session=1", "saved=1; session=1"]
    assert {(headers["X-Test"], headers["User-Agent"]) for headers in admitted} == {("yes", marked)}
    assert (suite.folder / "log-ins.txt").read_text() == "logged in\n"
    assert not [path for path in suite.folder.glob("reports/**/*.*") if b"hunter22" in path.read_bytes()]


def test_a_storage_state_that_the_browser_refuses_is_named(suite):
    suite.write("state.json", {"cookies": [{"name": "saved", "value": "for-no-site"}]})
    suite.configure(use={"storageState": "state.json"})

    run = suite.chatproof("run")

    assert run.status == 3
    assert "refused use.storageState (Cookie should have a url" in run.output


def test_only_the_driver_gets_a_lean_heap_and_the_users_options_win(suite):
    suite.write(
        "e2e/test_written.py",
        """
        import os
        import psutil

        def test_options(playwright):
            (driver,) = [one for one in psutil.Process().children() if "run-driver" in one.cmdline()]
            assert driver.environ()["NODE_OPTIONS"].endswith("--max-semi-space-size=4 --max-old-space-size=999")
            assert os.environ["NODE_OPTIONS"] == "--max-old-space-size=999"
        """,
    )

    run = suite.chatproof("run", "-k", "options", NODE_OPTIONS="--max-old-space-size=999")

    assert run.status == 0, run.output


def test_headed_reaches_the_launch_options(suite):
    suite.configure(use={"headless": True, "launchOptions": {"slowMo": 5}})
    suite.write(
        "e2e/test_written.py",
        """
        def test_options(browser_type_launch_args):
            assert browser_type_launch_args == {"headless": False, "slow_mo": 5, "handle_sigint": False}
        """,
    )

    assert suite.chatproof("run", "-k", "options", "--headed").status == 0
