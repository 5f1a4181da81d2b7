"""A close call of a local check, and a judge that is the model under test."""

import json

from chatproof.model.result import CheckResult, Highlight
from chatproof.validators.check import CloseCall
from tests.support.judge_server import NO, YES, Raw, Says
from tests.validators.judge.asking import IN_ONE_PROCESS, ask

CLOSE_CALL = CheckResult(
    name="expected_answer",
    verdict="passed",
    code="agrees",
    subject="At 9.",
    reason="similarity 0.71",
    score=0.71,
    highlights=[Highlight(start=0, end=2, kind="wanted")],
    close=True,
    warnings=["not English"],
)
pytestmark = IN_ONE_PROCESS


def settle(judge, text="At nine."):
    [result] = judge.decide(CloseCall(CLOSE_CALL, "Does the reply mean the reference?", text, "At 9."), "When?")
    return result


def test_a_warning_when_the_judge_is_the_model_under_test(server, judge):
    warning = (
        "the judge is the model under test (gpt-4o), and a model favours its own replies; "
        "set chat.judge.model to another"
    )
    assert ask(judge(model="openai/gpt-4o", bot_model="gpt-4o")).warnings == [warning]
    assert ask(judge(model="gpt-4o-mini", bot_model="gpt-4o")).warnings == []
    assert settle(judge(model="gpt-4o", bot_model="gpt-4o")).warnings == ["not English", warning]

    server.script = [Says([YES], fields={"model": "gpt-4o-2024-08-06"})]
    asked, cached = (ask(judge(model="our-deployment", bot_model="gpt-4o")) for _ in range(2))
    assert asked.warnings == cached.warnings == [warning]


def test_the_judge_settles_a_close_call(server, judge):
    server.script = [NO, YES]

    assert settle(judge()) == CheckResult(
        name="expected_answer",
        verdict="failed",
        code="judged_wrong",
        subject="At 9.",
        reason="the judge settled a close call: It does not. (local grader: similarity 0.71)",
        score=0.71,
        warnings=["not English"],
    )
    assert json.loads(server.requests[0].data)["reference"] == "At 9."
    agreed = settle(judge(), "At 9 am.")
    assert (agreed.verdict, agreed.close, agreed.highlights) == ("passed", False, CLOSE_CALL.highlights)
    assert (agreed.code, agreed.subject) == ("agrees", "At 9.")
    assert (ask(judge()).code, ask(judge()).subject) == ("judged_right", "polite")


def test_a_close_call_without_a_verdict_is_broken(server, judge):
    server.script = [Raw(500)]

    result = settle(judge())

    assert (result.name, result.verdict, result.score) == ("expected_answer", "broken", 0.71)
    assert result.reason.startswith("a close call could not be settled: the judge at")


def test_a_close_call_on_a_long_reply_stays_one(server, judge):
    result = settle(judge(maxReplyChars=5))

    assert (result.verdict, result.close, server.requests) == ("passed", True, [])
    assert result.reason.startswith("similarity 0.71; the judge did not settle this close call: the reply has 8")
