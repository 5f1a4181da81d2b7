"""The demo's thumbs, and the log that `chatproof harvest` reads."""

import json
import sys
from contextlib import closing
from dataclasses import replace
from datetime import datetime

import pytest
from playwright.sync_api import expect

from chatproof import ChatPage
from chatproof.demo.conversation_log import ConversationLog
from chatproof.demo.retrieval import REFUSAL
from chatproof.demo.server import serve
from chatproof.errors import InputError
from chatproof.runner.backends import backend_of
from tests.demo.root_suite import SUITE
from tests.support.demo import demo_site
from tests.support.suite import Suite, finish

pytestmark = pytest.mark.xdist_group("demo-log")

RAIN, ADDRESS = "Will it rain in 東京?", "Write to me at a@example.com"
CONSENT = "Shall I pass this address to our sales team?"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """Its URL and its log."""
    suite = Suite(tmp_path_factory.mktemp("demo"))
    process = suite.start(sys.executable, "-m", "chatproof", "demo", "--port", "0", "--log", "log.jsonl")
    try:
        yield process.stdout.readline().split()[-1], suite.folder / "log.jsonl"
    finally:
        process.kill()
        finish(process)


def settings_for(url):
    return SUITE.settings.pointed_at(url).model_copy(
        update={"chat": SUITE.settings.chat.model_copy(update={"quiet_time": 100})}
    )


def turn(question, reply, **rating):
    return [{"role": "user", "content": question}, {"role": "assistant", "content": reply, **rating}]


def lines_of(log):
    return [json.loads(line) for line in log.read_bytes().splitlines()]


@pytest.mark.parametrize("script", ["", "delete window.WebSocket"], ids=["hub", "http"])
def test_each_reply_and_each_click_adds_the_whole_conversation(demo, page, script):
    url, log = demo
    earlier = lines_of(log)
    page.add_init_script(script)
    chat = ChatPage(page, settings_for(url))
    chat.open()

    replies = [chat.ask(RAIN), chat.ask(ADDRESS)]
    for name, number, pressed in [("up", 0, True), ("down", 0, True), ("up", 1, True), ("up", 1, False)]:
        thumbs = page.get_by_role("group", name="Rate this reply").nth(number)
        thumbs.get_by_role("button", name=f"Thumbs {name}").click()
        expect(thumbs.get_by_role("button", name=f"Thumbs {name}", pressed=pressed)).to_be_visible()
        expect(thumbs.get_by_role("button", pressed=True)).to_have_count(int(pressed))

    assert [(one.text, one.buttons) for one in replies] == [(REFUSAL, []), (CONSENT, ["Yes, please", "No, thank you"])]
    lines = lines_of(log)[len(earlier) :]
    assert [line["messages"] for line in lines] == [
        turn(RAIN, REFUSAL),
        turn(RAIN, REFUSAL) + turn(ADDRESS, CONSENT),
        turn(RAIN, REFUSAL, feedback="up") + turn(ADDRESS, CONSENT),
        turn(RAIN, REFUSAL, feedback="down") + turn(ADDRESS, CONSENT),
        turn(RAIN, REFUSAL, feedback="down") + turn(ADDRESS, CONSENT, feedback="up"),
        turn(RAIN, REFUSAL, feedback="down") + turn(ADDRESS, CONSENT),
    ]
    (conversation,) = {line["conversation_id"] for line in lines}
    assert conversation not in [line["conversation_id"] for line in earlier]
    assert all(datetime.fromisoformat(line["time"]).tzinfo for line in lines)


@pytest.mark.parametrize("channel", ["signalr", "http"])
def test_a_conversation_without_the_widget_is_logged(demo, channel):
    url, log = demo
    before = len(lines_of(log))

    with closing(backend_of(replace(SUITE, settings=settings_for(url), channel=channel)).chat()) as chat:
        chat.open()
        chat.ask(ADDRESS)

    assert [line["messages"] for line in lines_of(log)[before:]] == [turn(ADDRESS, CONSENT)]


def test_a_rating_that_fits_no_reply_is_refused(demo, playwright):
    url, log = demo
    before, client = log.read_bytes(), playwright.request.new_context()
    bodies = ["{", [], {"replyId": "a"}, {"replyId": "a", "feedback": ["up"]}, {"replyId": "a", "feedback": "up"}]

    statuses = [client.post(f"{url}api/feedback", data=body).status for body in bodies]
    with demo_site() as without_a_log:
        statuses.append(client.post(f"{without_a_log}api/feedback", data=bodies[-1]).status)
    client.dispose()

    assert (statuses, log.read_bytes()) == ([400, 400, 400, 400, 404, 204], before)


def test_a_log_that_was_cut_goes_on_in_a_new_line(tmp_path):
    (log := tmp_path / "log.jsonl").write_text('{"cut')
    messages = turn("half an emoji \ud83d\n", "Yes.")

    ConversationLog(log).note_reply("id", messages[-1], {"messages": messages})

    cut, added = log.read_text().splitlines()
    assert (cut, json.loads(added)["messages"]) == ('{"cut', messages)


@pytest.mark.parametrize("name", ["", "missing/log.jsonl"])
def test_a_log_that_cannot_be_written_stops_the_start(tmp_path, name):
    with pytest.raises(InputError, match=r"^--log .+: cannot be written: .+; choose another file$"):
        serve(0, None, None, None, tmp_path / name, on_ready=pytest.fail)
