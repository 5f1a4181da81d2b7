"""A real run against a widget whose frame, requests and style sheets have tokens in their paths."""

import json
import os
import signal
import sys

import pytest
from playwright.sync_api import expect

from tests.redaction.leaks import leaks
from tests.redaction.leaky_site import planted
from tests.support.site import answer
from tests.support.suite import PROBE_TEST, finish

TOKENS = {name: planted(name) for name in ("frame", "request", "colour", "size", "header")}
ORDER = planted("order")
WIDGET = f"""
<link rel="stylesheet" href="/{TOKENS["colour"]}.css"><link rel="stylesheet" href="/{TOKENS["size"]}.css">
<div id="log" role="log"></div><form><textarea aria-label="Message"></textarea><button>Send</button></form>
<script>
const say = (kind, text) => log.insertAdjacentHTML("beforeend", `<p class="message ${{kind}}">${{text}}</p>`);
document.forms[0].onsubmit = async (event) => {{
  event.preventDefault();
  const box = document.querySelector("textarea"), body = box.value;
  box.value = "";
  say("user", body);
  const path = body.includes("order") ? "/orders/{ORDER}" : "/v1/{TOKENS["request"]}/say";
  const response = await fetch(path, {{method: "POST", body, headers: {{"X-Visitor": "{TOKENS["header"]}"}}}});
  if (response.ok) say("bot", (await response.json()).text);
}};
</script>
"""


@pytest.fixture
def played(folder, site):
    site.answers |= {
        "/": answer(200, f'<iframe width="700" height="500" src="/chatbot/{TOKENS["frame"]}"></iframe>', "text/html"),
        f"/chatbot/{TOKENS['frame']}": answer(200, WIDGET, "text/html"),
        f"/{TOKENS['colour']}.css": answer(200, "p {color: rgb(1, 2, 3)}", "text/css"),
        f"/{TOKENS['size']}.css": answer(200, "p {font-size: 21px}", "text/css"),
        f"/v1/{TOKENS['request']}/say": answer(500),
        f"/orders/{ORDER}": answer(200, json.dumps({"text": f"Your order {ORDER} has shipped."}), "application/json"),
    }
    folder.configure(use={"baseURL": site.url}, chat={"quietTime": 300})
    folder.write("e2e/test_probes.py", PROBE_TEST)
    folder.probes(
        {"id": "order", "question": "Where is my order?", "must_have": ORDER},
        {"id": "error", "question": "What do you sell?", "must_have": "bikes"},
    )
    return folder.chatproof("run")


def test_they_go_and_no_verdict_changes_and_the_viewer_draws_the_page(folder, played, browser):
    assert folder.verdicts() == {"order": "passed", "error": "failed"}, played.output
    assert "/v1/[redacted]/say" in folder.results()["error"]["reason"]
    assert leaks(TOKENS, folder.folder / "reports", terminal=played.output) == []
    graded = map(json.loads, folder.chatproof("grade", "reports", "--json").stdout.splitlines())
    assert {one["id"]: one["verdict"] for one in graded} == folder.verdicts()

    (trace,) = folder.folder.glob("reports/test-results/*/*/trace.zip")
    viewer = folder.start(sys.executable, "-m", "playwright", "show-trace", "--host=127.0.0.1", "--port=0", trace)
    try:
        with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
            page = context.new_page()
            page.goto(next(line for line in viewer.stdout if "http://" in line).split()[-1])
            page.locator(".action-title").last.click()
            widget = page.locator("iframe.snapshot-visible").content_frame.locator("iframe").content_frame
            (question := widget.get_by_text("What do you sell?")).wait_for()
            expect(question).to_have_css("color", "rgb(1, 2, 3)")
            expect(question).to_have_css("font-size", "21px")
    finally:
        os.killpg(viewer.pid, signal.SIGKILL)
        finish(viewer)
