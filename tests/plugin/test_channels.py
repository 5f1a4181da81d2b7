"""Whole commands over a backend, where no browser could start."""

import json
import signal
import sys
import time

import pytest

from tests.reports.samples import allure_tests_in
from tests.support.site import HANG, answer
from tests.support.suite import finish

NO_BROWSER = {"CHATPROOF_BROWSER": "/no/such/browser"}
BY_HAND = """
import pytest

@pytest.fixture
def banner(page): ...

def test_asks(chat):
    chat.check(chat.ask("one"), must_have="Reply")

def test_is_wrong(chat):
    assert "Bye" in chat.ask("two").text

def test_page(chat, banner): ...

def test_late_page(request):
    request.getfixturevalue("page")

def test_page_object(chat):
    chat.page.reload()

def test_chooses(chat):
    chat.choose("Yes")

def test_held_back(chat):
    chat.check(chat.ask(" "), expect="not_sent")

@pytest.mark.widget
def test_marked(chat): ...
"""


@pytest.fixture
def suite(suite):
    suite.configure(chat={"http": {"url": "/chat", "body": {"question": "{question}"}}})
    return suite


def test_what_runs_what_is_skipped_and_what_is_recorded(suite, site):
    suite.configure(chat={"http": {"url": "/chat?key=${CHAT_KEY}"}})
    suite.write("e2e/test_by_hand.py", BY_HAND)
    site.scripts["leak"] = "The key is hunter2hunter2"
    suite.probes(
        {"id": "right", "question": "one", "must_have": "Reply"},
        {"id": "wrong", "question": "leak", "must_have": "Bye"},
        {"id": "blank", "turns": ["unsent", {"question": "", "expect": "not_sent"}]},
        {"id": "chooses", "turns": ["unsent", {"choose": "Yes"}]},
        {"id": "tagged", "question": "unsent", "tags": ["widget"]},
    )

    run = suite.pytest("--channel", "http", "--strict-markers", CHAT_KEY="hunter2hunter2", **NO_BROWSER)

    stored, results = suite.run_file(), suite.results()
    reasons = {name: one["reason"] for name, one in results.items() if one["verdict"] == "skipped"}
    assert {name: reason.removeprefix("needs the widget: ") for name, reason in reasons.items()} == {
        "blank": "it expects input to be held back",
        "chooses": "it chooses a quick reply; set chat.http.buttons to play it",
        "tagged": "it is tagged widget",
        "test_page[http]": "it takes the fixture `page`",
        "test_late_page[http]": "it asks for a browser",
        "test_page_object[http]": "it uses chat.page",
        "test_chooses[http]": "it chooses a quick reply; set chat.http.buttons to play it",
        "test_held_back[http]": "it expects input to be held back",
        "test_marked[http]": "it is marked widget",
    }, run.output
    assert {name: one["verdict"] for name, one in results.items() if name not in reasons} == {
        "right": "passed",
        "wrong": "failed",
        "test_asks[http]": "passed",
        "test_is_wrong[http]": "failed",
    }
    assert "unsent" not in site.questions
    assert {(one["channel"], one["browser"]) for one in results.values()} == {("http", None)}
    assert results["wrong"]["test"] == "e2e/test_probes.py::test_probe[http-wrong]"
    assert results["wrong"]["rerun"] == "pytest e2e/test_probes.py::test_probe --probe=wrong --channel=http"
    assert [stored["environment"].get(key) for key in ("Channel", "URL", "Browser")] == [
        "http",
        f"{site.url}chat",
        None,
    ]
    assert "hunter2" not in run.output + json.dumps(stored)
    assert "set chat.http.buttons" in run.stdout
    for test in allure_tests_in(suite.folder / "reports"):
        assert {"name": "channel", "value": "'http'"} in test["parameters"]

    graded = suite.chatproof("grade", "reports", "--json")

    verdicts = {line["id"]: line["verdict"] for line in map(json.loads, graded.stdout.splitlines())}
    assert [verdicts[name] for name in ("right", "wrong", "blank")] == ["passed", "failed", "skipped"]


def test_a_429_pauses_and_a_time_out_and_the_cap_hold(suite, site):
    def turn_away_once(request):
        del site.answers["/chat"]
        return answer(429, Retry_After="0.2")(request)

    site.answers["/chat"], site.scripts["hang"] = turn_away_once, [HANG]
    suite.configure(timeout=2000, workers=1, chat={"maxMessages": 3})
    suite.probes(*({"id": name, "question": name, "must_have": "Reply"} for name in ("first", "hang", "late")))

    run = suite.chatproof("run", "--channel=http", **NO_BROWSER)

    first, hang, late = suite.results().values()
    assert (first["verdict"], [one["retried"] for one in first["attempts"]]) == ("passed", [True, False]), run.output
    assert hang["reason"].startswith("the test took longer than 2 s")
    assert late["reason"].startswith("the run has sent its 3 messages")
    assert run.status == 3


def test_ctrl_c_does_not_wait_for_the_reply(suite, site):
    site.scripts["one"] = [HANG]
    suite.configure(timeout=0, chat={"replyTimeout": 600_000})
    process = suite.start(sys.executable, "-m", "chatproof", "run", "--channel", "http")
    while not site.questions and process.poll() is None:
        time.sleep(0.05)

    process.send_signal(signal.SIGINT)

    assert finish(process).status == 130
    assert suite.run_file()["not_run"] == ["e2e/test_probes.py::test_probe[http-right]"]


def test_sabotage_breaks_the_record_and_no_bubble(suite, site):
    site.scripts = {"Hello?": "Welcome to our shop.", "Price?": "It costs 40 euros."}
    # Weak only in taking either reply, as the remedies for other breaks would load the models.
    either = {"patterns": [f"^({'|'.join(site.scripts.values())})$"], "expect": "any"}
    suite.probes({"id": "weak", "turns": [{"question": question, **either} for question in site.scripts]})
    suite.write(
        "e2e/test_by_hand.py",
        """
        def test_price(chat):
            chat.ask("Hello?")
            assert chat.ask("Price?").text == "It costs 40 euros."
        """,
    )

    run = suite.chatproof("sabotage", "--channel", "http", **NO_BROWSER)

    results = suite.results("reports/sabotage")
    fates = {name: {one["name"]: one["fate"] for one in result["sabotage"]} for name, result in results.items()}
    weak, strict = fates["weak"], fates["test_price[http]"]
    assert (weak["empty"], weak["previous-reply"]) == ("caught", "survived"), run.output
    assert (strict["previous-reply"], set(strict.values()) - {"not_counted"}) == ("caught", {"caught"})
    assert not {"bubble-blanked", "bubble-removed"} & {*weak, *strict}
    assert run.status == 1


def test_ask_needs_no_playwright_and_a_browser_run_no_backend(suite, site):
    script = (
        "import sys; sys.modules['playwright'] = None; from chatproof.cli import app; "
        "app(['ask', '--channel', 'http', '--json', 'one', 'two'])"
    )

    asked = suite.call(sys.executable, "-c", script)
    loaded = suite.call(sys.executable, "-c", "import sys, chatproof.plugin.activation; print(*sys.modules)")

    texts = [json.loads(line)["text"] for line in asked.stdout.splitlines()]
    assert texts == ["Reply to one", "Reply to two"], asked.output
    assert {"requests", "websockets", "pytest"} & set(loaded.stdout.split()) == {"pytest"}
