"""The demo with a model behind an OpenAI-compatible endpoint, which here follows a script."""

import json

import pytest
from typer.testing import CliRunner

from chatproof.cli import app
from chatproof.demo.bot import Bot, BotServices
from chatproof.demo.model import RealModel
from tests.support.backend import Response, http_backend


def completion(finish_reason, **message):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant"} | message}
    return Response([json.dumps({"choices": [choice]})])


def test_its_tool_call_makes_a_lead(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this-endpoint")
    call = {
        "id": "c1",
        "type": "function",
        "function": {"name": "create_lead", "arguments": '{"email": "a@b.example"}'},
    }
    answers = completion("tool_calls", tool_calls=[call]), completion("stop", content="Done."), Response([], status=500)

    with http_backend(*answers) as server:
        bot = Bot(stack := BotServices(model=RealModel("any", server.url)))
        replies = [bot.answer(question).text for question in ("What is the price? I am a@b.example", "Hello")]

    first, second, _ = server.heard
    assert replies == ["Done.", "Something went wrong. Please try again."]
    assert [lead["email"] for lead in stack.leads.find("@")] == ["a@b.example"]
    assert "$40,000" in first.body["messages"][0]["content"]
    assert second.body["messages"][-1] == {"role": "tool", "content": "Lead 1 was created.", "tool_call_id": "c1"}
    assert "not-for-this-endpoint" not in str(first.headers)


@pytest.mark.parametrize(
    ("more", "message"),
    [([], "needs both"), (["--model-url", "http://127.0.0.1/", "--fault", "phantom-lead"], "only the script")],
)
def test_options_that_do_not_go_together(more, message):
    run = CliRunner().invoke(app, ["demo", "--model", "any", *more])

    assert (run.exit_code, message in run.output) == (2, True)
