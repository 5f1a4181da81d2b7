"""Every keyword of a schema that searches with a pattern can be stopped."""

import jsonschema
import pytest

from chatproof import Reply
from chatproof.validators.structured import check as structured

RUNAWAY = {"patternProperties": {"^(a|aa)+$": {}}}


@pytest.mark.parametrize(
    "schema",
    [
        RUNAWAY,
        {"additionalProperties": False} | RUNAWAY,
        {"unevaluatedProperties": False} | RUNAWAY,
        {"$schema": "https://json-schema.org/draft/2019-09/schema", "unevaluatedProperties": False} | RUNAWAY,
        {"propertyNames": {"pattern": "^(a|aa)+$"}},
    ],
)
def test_a_pattern_for_keys_that_runs_away_is_stopped(monkeypatch, schema):
    monkeypatch.setattr(structured, "TIME_LIMIT_S", 0.05)
    # Python's re needs about a minute for this, so a relapse fails the test and does not hang it.
    reply = Reply(question="?", outcome="answered", finished_because="", text=f'{{"{"a" * 42}!": 1}}')

    result = structured.check_json(reply, schema)

    assert (result.verdict, result.reason[:26]) == ("broken", "checking was stopped after")


def test_a_teams_own_use_of_jsonschema_is_as_before():
    structured.check_json(Reply(question="?", outcome="answered", finished_because="", text='{"a": 1}'), RUNAWAY)

    assert jsonschema.Draft202012Validator({"pattern": r"^\w$"}).is_valid("é")
