"""A real run on a share link whose page holds tokens. It is killed, and the folder is searched as CI would find it."""

import os
import signal
import sys
import time
import zipfile
from pathlib import Path

import pytest

from tests.conftest import small_suite
from tests.redaction.leaks import leaks
from tests.redaction.leaky_site import JWT, planted
from tests.support.site import Site, answer
from tests.support.suite import Suite, finish

pytestmark = pytest.mark.xdist_group("killed")

TOKENS = {kind: planted(kind) for kind in ("link", "local", "session", "frame", "address", "script", "given", "body")}
# A trace loses any random string of 20 characters or more.
ORDER, SHORT_ORDER = planted("order"), planted("short order")[:16]
# The curtain covers the widget, so that every screenshot is the same picture, but for the token on it.
HOLDS = """<script>
  const settings = {{ apiKey: "{script}" }};
  localStorage.a = "{local}"; sessionStorage.b = JSON.stringify({{ user: {{ auth: "{session}" }} }});
  localStorage.history = JSON.stringify([{{ text: "Order {order}" }}]); localStorage.c = "{jwt}";
  const line = new WebSocket(`ws://${{location.host}}/socket?t={address}`);
  line.onopen = () => line.send(JSON.stringify({{ question: "", d: "{frame}" }}));
  fetch("/token", {{ method: "POST", body: new URLSearchParams({{ client_secret: "{body}" }}) }}).then((r) => r.text());
</script><div id="curtain" style="position: fixed; inset: 0; background: white; pointer-events: none">{local}</div>"""
BY_HAND = """
    import allure, pytest

    def test_by_hand(chat):
        assert chat.ask("tell").text == "hats"

    def test_what_a_masked_screen_looks_like(page):
        page.goto("")
        page.evaluate("curtain.textContent = '[redacted]'")

    def test_cut_off(chat):
        allure.attach(chat.ask("tell").text, "reply")
        pytest.fail("so that the trace is kept")
"""
# It is torn down after pytest-playwright has moved the last trace in, and before that test is recorded.
CONFTEST = """
    import pathlib, time, pytest

    @pytest.fixture(scope="session", autouse=True)
    def never_ending():
        yield
        pathlib.Path("waiting").touch()
        time.sleep(600)
"""


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    site = Site()
    site.answers["/token"] = answer(200, f'{{"refresh_token": "{TOKENS["given"]}"}}', "application/json")
    widget = (Path(__file__).parents[1] / "support" / "widget.html").read_text(encoding="utf-8")
    site.answers[f"/{TOKENS['link']}"] = answer(200, widget + HOLDS.format(**TOKENS, order=ORDER, jwt=JWT))
    site.scripts["tell"] = f"Orders {ORDER} and {SHORT_ORDER}. Yours: {JWT} {' '.join(TOKENS.values())}"
    suite = small_suite(Suite(tmp_path_factory.mktemp("killed")), site)
    suite.configure(use={"trace": "retain-on-failure", "screenshot": "on"})
    suite.probes({"id": "wrong", "question": "tell", "must_have": "hats"})
    suite.write("e2e/test_z.py", BY_HAND)
    suite.write("conftest.py", CONFTEST)
    process = suite.start(sys.executable, "-m", "chatproof", "run", "--url", f"{site.url}{TOKENS['link']}")
    while not (suite.folder / "waiting").exists() and process.poll() is None:
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGKILL)
    output = finish(process).output
    site.close()
    return suite.folder / "reports", output


def test_no_token_is_in_the_folder(killed):
    reports, output = killed

    assert len(list(reports.glob("test-results/*/*/trace.zip"))) == 3, output
    assert leaks(TOKENS | {"jwt": JWT}, reports, terminal=output) == []


@pytest.mark.parametrize(("order", "traces"), [(ORDER, 0), (SHORT_ORDER, 3)], ids=["long", "short"])
def test_an_order_number_stays_in_the_report_and_a_short_one_in_the_traces(killed, order, traces):
    places = leaks({"order": order}, killed[0])

    assert any(place.endswith("-result.json") for place in places)
    assert sum(place.endswith("trace.zip!trace.trace") and "test-results" in place for place in places) == traces


def test_each_trace_ends_with_the_reply_on_the_page(killed):
    for trace in killed[0].glob("test-results/*/*/trace.zip"):
        with zipfile.ZipFile(trace) as archive:
            snapshots = [line for line in archive.read("trace.trace").splitlines() if b'"frame-snapshot"' in line]
        assert any(b"Yours: [redacted]" in snapshot for snapshot in snapshots)


def test_no_picture_shows_a_token(killed):
    screenshots = list(killed[0].glob("test-results/*/*/*.png"))

    assert len(screenshots) == 4
    assert len({path.read_bytes() for path in screenshots}) == 1
    for trace in killed[0].glob("test-results/*/*/trace.zip"):
        with zipfile.ZipFile(trace) as archive:
            assert [name for name in archive.namelist() if archive.read(name).startswith(b"\xff\xd8")] == []
