"""If one of these fails after an upgrade of Playwright, a private interface has moved. One module uses them all."""

import asyncio
import json
import re
import zipfile
from pathlib import Path

import chatproof
from chatproof.browser.session.playwright_internals import run_loop_until, untraced


def test_the_sync_api_still_runs_its_loop_for_us(playwright, page):
    for owner in (playwright, page):
        assert hasattr(owner, "_sync"), "Playwright has no _sync() any more: mend run_loop_until()"
        assert run_loop_until(owner, asyncio.sleep(0, "done")) == "done"


def test_a_call_can_still_be_marked_as_internal():
    assert untraced.__globals__["_INTERNAL"], "Playwright's ApiZone or current_zone has changed: mend untraced()"


def test_one_module_uses_the_private_interfaces():
    sources = Path(chatproof.__file__).parent.rglob("*.py")

    users = [one for one in sources if re.search(r"playwright\._|\._impl_obj|\._sync\(", one.read_text("utf-8"))]

    assert users == [Path(untraced.__code__.co_filename)]


def test_a_trace_has_the_visitors_steps_and_none_of_the_readers_looks(context, open_unaided, tmp_path):
    context.tracing.start(snapshots=True)
    open_unaided("?launcher").ask("one")
    context.tracing.stop(path=tmp_path / "trace.zip")

    with zipfile.ZipFile(tmp_path / "trace.zip") as archive:
        events = [json.loads(line) for line in archive.read("trace.trace").splitlines()]
    methods = {event["method"] for event in events if event["type"] == "before"}
    assert {"goto", "mouseClick", "keyboardInsertText"} <= methods
    assert not {method for method in methods if method.startswith(("evaluate", "waitFor"))}
