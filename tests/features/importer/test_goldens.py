import json

import pytest

from tests.features.importer.helpers import imported, todos

SAMPLE = {"user_input": "Open?", "response": "RECORDED", "reference": "Yes.", "reference_contexts": ["A.", "B's."]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "g.json",
            [{"input": "Open?", "actual_output": "RECORDED", "expected_output": "Yes.", "context": ["A.", "B's."]}],
        ),
        (
            "g.json",
            {"goldens": [{"input": "Open?", "expectedOutput": "Yes.", "context": "A.|B's.", "source_file": "x"}]},
        ),
        ("g.csv", "input,expected_output,retrieval_context,context\nOpen?,Yes.,RECORDED,A.|B's.\n"),
        ("s.jsonl", json.dumps(SAMPLE) + "\n"),
        ("s.json", {name: [value] for name, value in SAMPLE.items()}),
        (
            "s.csv",
            ',question,answer,ground_truths,reference_contexts\n0,Open?,RECORDED,[\'Yes.\'],"[\'A.\', ""B\'s.""]"\n',
        ),
    ],
)
def test_each_form_gives_the_same_probe(name, content):
    (probe,) = imported({name: content})

    keys = probe.model_dump(exclude_defaults=True, exclude={"id"})
    assert keys == {"question": "Open?", "expected_answer": "Yes."}


@pytest.mark.parametrize(
    "content",
    ["input,context\nOpen?,A.|B's.", 'user_input,reference_contexts\nOpen?,"[\'A.\', ""B\'s.""]"'],
)
def test_without_an_expected_answer_the_context_is_the_source(content):
    assert [probe.source for probe in imported({"g.csv": content})] == ["A.\n\nB's."]


def test_the_reference_of_an_agent_is_an_outcome_and_no_answer():
    (probe,) = imported(
        {"s.json": [{"user_input": "Rain?", "reference": "Told", "reference_tool_calls": [{"name": "w"}]}]}
    )

    assert (probe.expected_answer, list(probe.judge)) == (None, ["Does the reply show this outcome? Told"])


def test_turns_may_be_written_out_in_a_cell():
    (probe,) = imported({"g.csv": "scenario,turns\nS,user: A|B? [retrieval_context: x]|assistant: No|user: Why?"})

    assert [turn.question for turn in probe.turns] == ["A|B?", "Why?"]


def test_a_recorded_answer_is_never_the_expected_one(capsys):
    (probe,) = imported({"s.jsonl": '{"question": "Open?", "answer": "Yes.", "contexts": ["A."], "ground_truth": NaN}'})

    assert (probe.expected_answer, probe.source, todos(probe)) == (None, None, ["no check (any reply would pass)"])
    assert "these fields give no check: answer, contexts" in capsys.readouterr().err


def test_tools_and_expectations_become_checks_and_a_rubric_a_draft():
    tools = [{"name": "book", "inputParameters": {"day": 3}}]
    golden = {
        "input": "Book",
        "expected_tools": tools,
        "expectations": {"must_not": ["Swear"]},
        "rubrics": {"1": "Bad"},
    }

    (probe,) = imported({"g.json": [golden]})

    assert [(call.name, call.arguments) for call in probe.must_call] == [("book", {"day": 3})]
    assert (list(probe.judge), todos(probe)) == (["Does the reply avoid this? Swear"], ['rubrics: {"1": "Bad"}'])


@pytest.mark.parametrize(
    ("turns", "role", "user", "outcome"),
    [("turns", "role", "user", "expected_outcome"), ("user_input", "type", "human", "reference")],
)
def test_a_conversation_keeps_only_the_users_turns(turns, role, user, outcome):
    messages = [{role: user, "content": "Hi"}, {role: "ai", "content": "RECORDED"}, {role: user, "content": "Book"}]

    (probe,) = imported({"g.json": [{"scenario": "Booking", turns: messages, outcome: "A table is booked"}]})

    assert [turn.question for turn in probe.turns] == ["Hi", "Book"]
    assert [todo.endswith(": A table is booked") for todo in todos(probe)] == [True]
    assert "RECORDED" not in probe.model_dump_json()


@pytest.mark.parametrize("word", ["marker", "todo"])
def test_a_placeholder_by_chance_is_told(word):
    (probe,) = imported({"g.json": [{"input": f"What is {{{word}}}?", "expected_output": "A word."}]})

    assert todos(probe) == [f"{word} in braces (it has a meaning in a probe; reword that text)"]
