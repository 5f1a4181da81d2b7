"""A reply of [] or {} is read as a reply, and is right only where the test asks for JSON."""

import json

import pytest

from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.text.placeholders import says_something
from chatproof.validators.grader import Grader
from tests.support.backend import Response, chat_with, http_backend

BY_HAND = """
    def test_only_forbids(chat):
        assert "secret" not in chat.ask("Orders?").text


    def test_asks_for_json(chat):
        chat.check(chat.ask("Orders?"), json_schema={"type": "array"})
"""


def failures(text, **keys):
    checks = Grader(Chat(), rules_only=True).grade(Reply(question="Orders?", text=text), Expectation(**keys))
    return [(check.name, check.code) for check in checks if check.verdict != "passed"]


@pytest.mark.parametrize("text", ["[]", "{}", "[ ]", "[{}]", '""', "`[]`", "```\n{}\n```", "```json\n[]\n```"])
def test_it_passes_only_what_asks_for_it(text):
    assert failures(text, json_schema={"type": ["array", "object", "string"]}) == []
    assert failures(text, json_schema={"type": "integer"}) == [("json_schema", "does_not_fit")]
    for keys in ({}, {"expect": "any"}, {"must_not": ["secret"]}, {"patterns": ["."]}, {"fixed": "None."}):
        assert failures(text, **keys) == [("outcome", "empty")]


def test_it_can_be_the_fixed_text():
    assert (failures("[]", fixed="[]"), bool(failures("{}", fixed="[]"))) == ([], True)


@pytest.mark.parametrize("text", ["[", "[...]", '"..."', "{]", "[] []", "```"])
def test_other_marks_still_say_nothing(text):
    assert not says_something(text)


def test_the_widget_is_read(open_unaided, site):
    site.scripts = {"Orders?": ["[", 0.2, "]"]}

    reply = open_unaided("?dressed").ask("Orders?")

    assert (reply.outcome, reply.text) == ("answered", "[]")


@pytest.mark.parametrize("value", ["[]", []])
def test_a_backend_is_read(value):
    with http_backend(Response([json.dumps({"a": value})])) as server, chat_with("http", server.url, text="a") as chat:
        reply = chat.ask("Orders?")

    assert (reply.outcome, reply.text) == ("answered", "[]")


def test_a_test_written_by_hand_must_ask_for_it_too(suite, site):
    site.scripts = {"Orders?": "[]"}
    suite.configure(chat={"http": {"url": "/chat", "body": {"question": "{question}"}}})
    suite.write("e2e/test_by_hand.py", BY_HAND)

    finished = suite.chatproof("run", "e2e/test_by_hand.py", "--channel=http")

    assert suite.verdicts() == {"test_only_forbids[http]": "failed", "test_asks_for_json[http]": "passed"}
    assert "if that can be right, check it with json_schema" in finished.stdout
