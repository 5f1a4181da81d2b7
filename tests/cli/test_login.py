"""`chatproof login`. The window itself needs a screen, so here the browser has none."""

import json
import os
import subprocess
import sys

import pytest

from chatproof.cli.login import Keyboard, StateFile, sign_in
from chatproof.errors import BrokenError, InputError
from tests.support.suite import finish

SIGN_ON = """<script>
    const opening = indexedDB.open("tokens");
    opening.onupgradeneeded = () => opening.result.createObjectStore("all").put("token", "mine");
    opening.onsuccess = () => [opening.result.close(), (document.cookie = "session=new; path=/"), note("signed in")];
</script>"""


def state_with(*names):
    return {"cookies": [{"name": name, "value": "old", "domain": "127.0.0.1", "path": "/"} for name in names]}


@pytest.fixture
def keyboard():
    """With its input at an end, after these keys."""

    def typed(keys):
        reading, writing = os.pipe()
        os.write(writing, keys)
        os.close(writing)
        return Keyboard(reading)

    return typed


def test_a_log_in_through_a_pop_up_is_saved_and_configured(suite, site):
    site.around, site.pages = "<script>window.open('/pages/sso')</script>", {"sso": SIGN_ON}
    suite.configure(use={"headless": True, "extraHTTPHeaders": {"X-Key": "open-sesame"}})
    suite.call("git", "init")
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    login = subprocess.Popen([sys.executable, "-m", "chatproof", "login"], cwd=suite.folder, text=True, **pipes)
    for _ in range(1200):
        if site.events:
            break
        with pytest.raises(subprocess.TimeoutExpired):
            login.wait(0.1)
    login.stdin.write("\n")
    run = finish(login)

    assert (run.status, run.stderr) == (0, "")
    saved = suite.folder / ".auth/state.json"
    state = json.loads(saved.read_text())
    assert (state["cookies"][0]["value"], state["origins"][0]["indexedDB"][0]["name"]) == ("new", "tokens")
    assert saved.stat().st_mode & 0o777 == 0o600
    assert ".auth" not in suite.call("git", "status", "--short").stdout
    assert StateFile(suite.folder / "elsewhere.json").is_open_to_git()
    assert (
        json.loads((suite.folder / "playwright.config.json").read_text())["use"]["storageState"] == ".auth/state.json"
    )
    assert site.requests[0]["X-Key"] == "open-sesame"


def closing(page, script):
    """Stands in for the person: runs the script once the page is shown, and closes the window."""
    page.wait_for_timeout = lambda _: [page.evaluate(script), page.close()]
    return page


def test_closing_the_window_saves_the_log_in(page, site, keyboard):
    state = sign_in(closing(page, "localStorage.token = 'new'"), site.url, state_with("session"), keyboard(b""))

    assert state["origins"][0]["localStorage"] == [{"name": "token", "value": "new"}]


@pytest.mark.parametrize(
    ("cookie", "earlier", "reason"),
    [
        ("", None, "no cookie and no storage"),
        ("session=anonymous", state_with("session"), "the earlier log-in is kept"),
    ],
)
def test_a_window_that_is_closed_unused_saves_nothing(page, site, keyboard, cookie, earlier, reason):
    site.around = f"<script>document.cookie = '{cookie}'</script>"

    with pytest.raises(BrokenError, match=reason):
        sign_in(closing(page, "0"), site.url, earlier, keyboard(b""))


def test_less_than_the_earlier_log_in_takes_a_second_enter(page, site, keyboard):
    site.around, earlier = "<script>document.cookie = 'visitor=1'</script>", state_with("visitor", "session")

    with pytest.raises(BrokenError, match="the earlier log-in is kept"):
        sign_in(page, site.url, earlier, keyboard(b"\n"))
    assert sign_in(page, site.url, earlier, keyboard(b"\n\n"))["cookies"]


@pytest.mark.parametrize("content", ["notes", '{"use": {}}', '{"cookies": ["oat", "ginger"]}', "{}", "[]"])
def test_another_kind_of_file_is_not_overwritten(folder, content):
    with pytest.raises(InputError, match="is no storage state"):
        StateFile(folder.write("mine.json", content))
