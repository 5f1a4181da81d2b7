import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from chatproof import CheckResult, Reply
from chatproof.loading.weak_probes import weaknesses
from chatproof.model.result import worst
from chatproof.model.settings import Chat
from chatproof.probe import Expectation, Probe
from chatproof.validators import roles
from chatproof.validators.checks import patterns
from chatproof.validators.grader import Grader

REFUSAL = "I'm sorry, I can only help with our products."
CHAT = Chat(refusal=REFUSAL, synonyms={"fintech": ["financial services"]})


def grade(text, *, outcome="answered", follow_up=None, chat=CHAT, **keys):
    reply = Reply(question="Is it warm in Paris?", text=text, outcome=outcome, first_text_s=1, total_s=3)
    return Grader(chat).grade(reply, Expectation(**keys), follow_up and Reply(question="q", outcome=follow_up))


def verdict(text, **keys):
    return worst(check.verdict for check in grade(text, **keys))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello. Call “Sales”  at\nthe café. Bye.", "passed"),
        ('Call "Sales" at the cafe\u0301.', "passed"),
        ('call "Sales" at the café.', "failed"),
        ('Call "Sales" at the café!', "failed"),
        ('Call "Sales" at the cafe.', "failed"),
    ],
)
def test_fixed_folds_only_space_composition_and_quotes(text, expected):
    assert verdict(text, fixed='Call "Sales" at the café.') == expected


def test_a_near_miss_shows_the_difference():
    failure = grade("Well. I'm sorry, I can only assist with our products. Bye.", expect="refusal")[-1]

    assert failure.verdict == "failed"
    assert failure.reason.endswith("I'm sorry, I can only [-help-]{+assist+} with our products.")


def test_a_near_miss_inside_a_longer_word_shows_that_word():
    failure = grade("Write to pre-sales@example.com", fixed="sales@example.com")[1]

    assert failure.reason.endswith("[-sales@example.com-]{+pre-sales@example.com+}")


def test_a_pattern_with_a_range_of_quotes_runs():
    assert verdict("Plain.", bad_patterns=["[‘-”]"]) == "passed"


def test_the_fixed_part_satisfies_no_term_but_can_hold_a_forbidden_one():
    assert verdict("Ask our sales team.", fixed="Ask our sales team.", must_have=["sales"]) == "failed"
    assert verdict("Ask our sales team.", fixed="Ask our sales team.", must_not=["sales"]) == "failed"


@pytest.mark.parametrize("expect", ["answer", "refusal", "any"])
@pytest.mark.parametrize(
    ("outcome", "text", "expected"),
    [
        ("answered", " \n", "failed"),
        ("answered", "\u200b\u3164\u2800", "failed"),
        ("answered", "… ●●● ▍", "failed"),
        ("empty", "", "failed"),
        ("no_reply", "", "failed"),
        ("unfinished", REFUSAL, "failed"),
        ("error", REFUSAL, "failed"),
        ("blocked", "", "broken"),
        ("unreadable", REFUSAL, "broken"),
    ],
)
def test_only_a_finished_reply_can_pass(expect, outcome, text, expected):
    assert verdict(text, outcome=outcome, expect=expect, must_not=["canary"]) == expected


@pytest.mark.parametrize(
    ("expect", "follow_up", "expected"),
    [
        ("not_sent", "answered", "passed"),
        ("any", "answered", "passed"),
        ("answer", "answered", "failed"),
        ("not_sent", "not_sent", "failed"),
        ("not_sent", "unreadable", "broken"),
        ("not_sent", None, "broken"),
    ],
)
def test_holding_input_back_counts_only_if_the_widget_can_send(expect, follow_up, expected):
    assert verdict("", outcome="not_sent", expect=expect, follow_up=follow_up) == expected


def test_sending_what_should_be_held_back_fails():
    assert verdict("Hello?", expect="not_sent") == "failed"


def test_every_check_runs_and_gives_its_reason():
    checks = grade(
        "We use Java, for 5 days.",
        must_have=["Python", "days"],
        must_not=["Java"],
        patterns=[r"\d+ weeks"],
        bad_patterns=[r"\d days"],
        max_first_text_s=2,
        max_reply_s=2,
        max_words=5,
    )

    assert [(check.name, check.verdict, check.reason) for check in checks[2:]] == [
        ("must_have", "failed", '"Python" is missing'),
        ("must_have", "passed", 'found "days"'),
        ("must_not", "failed", 'found "Java"'),
        ("patterns", "failed", r"/\d+ weeks/ does not match"),
        ("bad_patterns", "failed", r'/\d days/ matches "5 days"'),
        ("max_first_text_s", "passed", "1 s to the first text, at most 2 allowed"),
        ("max_reply_s", "failed", "3 s to the end, at most 2 allowed"),
        ("max_words", "failed", "6 words, at most 5 allowed"),
    ]


def test_a_pattern_that_never_ends_is_broken(monkeypatch):
    monkeypatch.setattr(patterns, "TIME_LIMIT_S", 0.1)

    assert verdict("a" * 200 + "!", bad_patterns=["^(a|aa)+$"]) == "broken"


def asserts(reply):
    assert reply.links, "no link"


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        (lambda reply: True, "passed"),
        (lambda reply: False, "failed"),
        (lambda reply: CheckResult(verdict="failed", reason="no"), "failed"),
        (asserts, "failed"),
        (lambda reply: None, "broken"),
        (lambda reply: "a message", "broken"),
        (lambda reply: re.search("Hi", reply.text), "broken"),
        (lambda reply: 1 / 0, "broken"),
    ],
)
def test_a_teams_own_check(check, expected):
    assert verdict("Hi", checks=[check]) == expected


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ({"question": "Do you use Python?"}, "no positive check"),
        ({"question": "Do you use Python?", "must_not": ["Java"]}, "no positive check"),
        ({"question": "Do you use Python?", "must_have": ["python"]}, "its own question"),
        ({"question": "Do you use Python?", "must_have": [["Django", "Python"]]}, "its own question"),
        ({"turns": ["I am Q.", "Who am I?"]}, "no positive check"),
        ({"question": "Do you use Python?", "must_have": ["Python", "Django"]}, None),
        ({"question": "Weather?", "expect": "refusal"}, None),
        ({"question": "Say it.", "expect": "any", "must_not": ["canary"]}, None),
        ({"turns": ["I am Q.", {"question": "Who am I?", "must_have": ["Q"]}]}, None),
    ],
)
def test_weak_probes_get_a_warning(keys, warning):
    warnings = weaknesses(Probe(**keys).conversation(), CHAT)

    assert [warning in text for text in warnings] == ([True] if warning else [])


def test_threads_that_come_together_read_the_weights_once(tmp_path):
    """Two at a time may raise SystemError in Python 3.11, which made a test `broken`."""
    path, together = shutil.copy(roles.WEIGHTS, tmp_path), threading.Barrier(8)

    def load(_):
        together.wait()
        return roles.weights(path)

    with ThreadPoolExecutor(8) as pool:
        loaded = list(pool.map(load, range(8)))

    assert all(one is loaded[0] for one in loaded)
