"""One suite over projects, shards and the workers of pytest-xdist."""

import re
import sys

from tests.runner.test_runner import numbered

LOGS_IN = """
    import pytest
    from chatproof import ChatPage

    class Page(ChatPage):
        def log_in(self):
            with open("log-ins.txt", "a") as file:
                file.write("once")
            self.page.context.add_cookies([{"name": "user", "value": "qa", "domain": "127.0.0.1", "path": "/"}])

    @pytest.fixture(scope="session")
    def chat_page_class():
        return Page
"""


def test_projects_run_each_test_in_each_setting_and_log_in_once(suite, site):
    suite.write("conftest.py", LOGS_IN)
    suite.write("e2e/test_page.py", "def test_page(page):\n    page.goto('')\n")
    suite.configure(
        projects=[
            {"name": "desktop", "use": {"screenshot": "on"}},
            {"name": "phone", "use": {"device": "Pixel 7"}},
            {"name": "production", "use": {"baseURL": "${NOT_SET_ANYWHERE}"}},
        ]
    )

    run = suite.chatproof("run", "--project", "desktop", "--project", "Phone")

    assert run.status == 0, run.output
    results = suite.run_file()["probes"]
    assert [(one["project"], one["id"] == "right") for one in results] == [
        *[("desktop", False), ("desktop", True), ("phone", False), ("phone", True)]
    ]
    assert [any(it["attachments"] for it in one["attempts"]) for one in results] == [True, True, False, False]
    assert ["Pixel 7" in headers["User-Agent"] for headers in site.requests] == [False, False, True, True]
    assert {headers["Cookie"] for headers in site.requests} == {"user=qa"}
    assert (suite.folder / "log-ins.txt").read_text() == "once"


def test_shards_have_each_test_once_and_each_project_its_own_browser(suite):
    suite.probes(*numbered(3))
    suite.configure(projects=[{"name": "a"}, {"name": "b", "use": {"browserName": "firefox"}}])

    runs = [suite.pytest("e2e", "--collect-only", "-q", "-k", "not p1", f"--shard={number}/2") for number in (1, 2)]

    shards = [re.findall(r"test_probe\[(.*)]", run.stdout) for run in runs]
    assert list(map(len, shards)) == [2, 2]
    assert {frozenset(name.split("-")) for shard in shards for name in shard} == {
        frozenset([*setting, probe]) for setting in [("a", "chromium"), ("b", "firefox")] for probe in ("p0", "p2")
    }


def test_a_shard_with_nothing_to_do_passes(suite, site):
    run = suite.chatproof("run", "--shard", "2/2")

    assert (run.status, site.questions) == (0, []), run.output
    assert (suite.run_file()["probes"], suite.run_file()["shard"]["number"]) == ([], 2)


def test_xdist_workers_share_the_limits_the_server_and_the_log_in(suite, site):
    site.answers_once_there_are = 3
    suite.write("conftest.py", LOGS_IN)
    suite.probes(*numbered(7))
    command = f'"{sys.executable}" -m http.server --bind 127.0.0.1 ${{FREE_PORT}}'
    suite.configure(
        workers=3, chat={"maxMessages": 5}, webServer={"command": command, "url": "http://127.0.0.1:${FREE_PORT}/"}
    )

    run = suite.chatproof("run", "-n", "2", "--out", "elsewhere")

    assert (run.status, site.most_at_once, len(site.questions)) == (3, 3, 5), run.output
    results = suite.results("elsewhere")
    assert list(results) == [f"p{number}" for number in range(7)]
    assert (
        sorted(result["reason"][:31] for result in results.values())
        == [""] * 5 + ["the run has sent its 5 messages"] * 2
    )
    assert len(list(suite.folder.glob("elsewhere/allure-results/*-result.json"))) == 7
    assert (suite.folder / "log-ins.txt").read_text() == "once"
    assert "chromium" in suite.run_file("elsewhere")["environment"]["Browser"]
