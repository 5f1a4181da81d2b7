"""Every keyword of a schema that searches with a pattern can be stopped."""

import json
import re
import sys

import jsonschema
import pytest

from chatproof.validators.checks import json_schema as structured
from tests.validators.checks.test_json_schema import check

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
    result = check(f'{{"{"a" * 42}!": 1}}', schema)

    assert (result.verdict, result.reason[:26]) == ("broken", "checking was stopped after")


def test_a_teams_own_use_of_jsonschema_is_as_before():
    check('{"a": 1}', RUNAWAY)

    assert jsonschema.Draft202012Validator({"pattern": r"^\w$"}).is_valid("é")
    assert all(
        vars(module).get("re", re) is re for name, module in [*sys.modules.items()] if name.startswith("jsonschema")
    )


X_KEYS = {"patternProperties": {"^x": {"type": "integer"}}}
CLOSED = {"unevaluatedProperties": False}


@pytest.mark.parametrize(
    "schema",
    [
        X_KEYS | {"properties": {"a": {}}, "additionalProperties": False},
        X_KEYS | {"additionalProperties": {"type": "string"}},
        X_KEYS | {"unevaluatedProperties": {"type": "string"}},
        CLOSED | {"$ref": "#/$defs/keys", "$defs": {"keys": X_KEYS}},
        CLOSED | {"anyOf": [X_KEYS, {"properties": {"a": {}}, "required": ["a"]}]},
        CLOSED | {"allOf": [X_KEYS | {"additionalProperties": {"type": "string"}}]},
        CLOSED
        | {"if": {"required": ["a"]}, "then": X_KEYS | {"properties": {"a": {}}}, "else": {"properties": {"b": {}}}},
        CLOSED | {"properties": {"a": {}}, "dependentSchemas": {"a": X_KEYS}},
        X_KEYS | {"properties": {"a": {"$ref": "#/patternProperties/^x"}, "x1": {"minimum": 2}}},
    ],
)
@pytest.mark.parametrize("value", [{"x1": 1}, {"x1": "one"}, {"a": "s", "x1": 1}, {"a": 1, "x1": "one"}, {"b": 1}])
def test_the_replaced_keywords_decide_as_jsonschemas_own_do(schema, value):
    result = check(json.dumps(value), schema)

    assert result.verdict == ("passed" if jsonschema.Draft202012Validator(schema).is_valid(value) else "failed")


def test_a_wrong_key_is_told_with_the_patterns_that_it_could_have_matched():
    reason = check('{"b": 1}', X_KEYS | {"additionalProperties": False}).reason

    assert reason.endswith("('b' was unexpected); a key may match '^x'")
