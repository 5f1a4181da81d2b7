import json
import re
import socket
import subprocess
import sys
from datetime import date
from enum import Enum
from types import SimpleNamespace
from typing import Literal

import pytest
from pydantic import BaseModel, RootModel, ValidationError, field_validator, model_validator

from chatproof import Probe, Reply
from chatproof.errors import InputError
from chatproof.loading.probes import load_probes
from chatproof.validators.checks import json_schema as structured
from chatproof.validators.structured.schema_lint import FORMATS

TICKET = {
    "type": "object",
    "properties": {"id": {"type": "integer"}, "status": {"enum": ["open", "closed"]}},
    "required": ["id", "status"],
}
NUMBERS = {"type": "array", "items": {"type": "integer", "maximum": 5}}
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
RIGHT = '{"id": 5, "status": "open"}'
WRONG = '{"id": 5, "status": "lost"}'


class Ticket(BaseModel):
    id: int
    status: Literal["open", "closed"]


class Colour(Enum):
    RED = "red"
    BLUE = "blue"


class Order(BaseModel):
    tickets: list[Ticket] = []
    colour: Colour | None = None
    due: date | None = None
    paid: bool = False
    price: float = 0
    stars: Literal[1, 2, 3] = 1


def check(text, schema=TICKET):
    return check_json(text, Probe(question="q", json_schema=schema))


def check_json(text, probe):
    (result,) = structured.JsonSchemaCheck(probe).grade(SimpleNamespace(reply=Reply(question="q", text=text)))
    return result


@pytest.mark.parametrize("schema", [TICKET, Ticket])
@pytest.mark.parametrize(
    "text",
    [
        RIGHT,
        f"Here it is:\n```json\n{RIGHT}\n```\nAnything else?",
        f"```\n{RIGHT}\n```",
        f"Here it is:\njson\nCopy\n{RIGHT}\nCopy",
        f"jsonCopy code{RIGHT}",
        f'For "Ada": `{RIGHT}`, as you asked.',
        f"See [1], [2, 3], [4][5], [1-3], [^1], [doc1], [[1]] and [3 sources]. {RIGHT}",
        f"See the [2024 report](https://example.com) and [[1]](https://example.com). {RIGHT}",
        f"{RIGHT}\nSources\n[1]\nThe handbook",
        f'{RIGHT}\nRead data["status"], which is one of ["open", "closed"], or [] or {{}} for {{name}} in [0, 1). :]',
        f"- [ ] check\n- [x] done\n{RIGHT}",
        '{\n\u00a0\u00a0"id": 5,\n\u00a0\u00a0"status": "open"\n}',
        '{"id": 5, "status": "open", "note": "a } and a ```json 5``` and [1"}',
        f"{RIGHT}\n{RIGHT}",
    ],
)
def test_right_json_is_found(text, schema):
    assert check(text, schema).verdict == "passed"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("No idea.", 'the reply has no JSON: "No idea."'),
        ("No idea [1].", "the reply has no JSON"),
        (f'{{"ticket": {RIGHT}', "breaks off"),
        (f"```json\n[{RIGHT},\n```", "breaks off"),
        (f'[{RIGHT}, {{"id": 6, "sta', "breaks off"),
        (f'{RIGHT}\n{{"id": ', "breaks off"),
        (f'{{"ticket": {RIGHT},}}', "malformed in line 1"),
        (f"{{ticket: {RIGHT}}}", "malformed"),
        (f"{{'ticket': {RIGHT}}}", "malformed"),
        (f"{{“ticket”: {RIGHT}}}", "malformed"),
        (f"{{\n// the ticket\n{RIGHT}}}", "malformed"),
        (f"[..., {RIGHT}]", "only a part"),
        (f'{{oops "ticket": {RIGHT}', "only a part"),
        (f'"ticket": {RIGHT}', "only a part"),
        (f'{RIGHT}, "next": 6', "only a part"),
        (f"{RIGHT},", "only a part"),
        (f"{RIGHT}}}", "closes nothing"),
        ('{"id": 5, "status": "lost", "status": "open"}', 'the key "status" twice'),
        ('{"id": 5, "status": "open", "score": NaN}', "NaN is no JSON value"),
        ('{"id": 5, "status": "open", "score": -Infinity}', "-Infinity is no JSON value"),
        (f"[{RIGHT}]", "$ is [{"),
        (json.dumps(RIGHT), '$ is "{'),
        (f"For example {RIGHT}. Yours is {WRONG}", "JSON value 2 of 2: $.status"),
        (f"{WRONG}\nFor example:\n```json\n{RIGHT}\n```", "JSON value 1 of 2: $.status"),
        ('{"id": "5", "status": "open"}', '$.id is "5"'),
        ('{"id": true, "status": "open"}', "$.id is true"),
        ("{}", "$.id is missing; $.status is missing"),
    ],
)
@pytest.mark.parametrize("schema", [TICKET, Ticket])
def test_wrong_or_malformed_json_fails(text, reason, schema):
    result = check(text, schema)

    assert result.verdict == "failed"
    assert reason in result.reason


@pytest.mark.parametrize(
    ("text", "schema", "verdict"),
    [
        ("[1]", NUMBERS, "passed"),
        ("Here:\n```json\n[1]\n```", NUMBERS, "passed"),
        ("Here:\njson\nCopy\n[1]\nDone.", NUMBERS, "passed"),
        ("Here:\n[1, 2]\nSee [7].", NUMBERS, "passed"),
        ("I found nothing [1].", NUMBERS, "broken"),
        ("I found nothing [1, 2].", NUMBERS, "broken"),
        ("Yours is [9, 10]. An example:\n[1, 2]", NUMBERS, "failed"),
        ("[1, 2", NUMBERS, "failed"),
        ("[[1, 2], [3", NUMBERS, "failed"),
        ("It is [1.5] or\n[1, 2]", {"type": "array"}, "passed"),
        ("I use string[] for that.", {"type": "array"}, "failed"),
        ('The tags are ["a", "b"] [1].', {"items": {"type": "string"}}, "passed"),
        ('Yours: ["c"]. An example:\n["a"]', {"items": {"enum": ["a"]}}, "failed"),
        ('"open"', {"enum": ["open"]}, "passed"),
        ('It is not "open".', {"enum": ["open"]}, "failed"),
        ("json\n42\nCopy", {"type": "integer"}, "passed"),
        ("42.5.1", {"type": "number"}, "failed"),
        ("[1, 2]", RootModel[list[int]], "passed"),
        ('["id"]', {"required": ["id"]}, "failed"),
        ("19.99", {"multipleOf": 0.01}, "passed"),
        ("19.995", {"multipleOf": 0.01}, "failed"),
        ('"12$"', {"pattern": r"^\d+[$]\$?$"}, "passed"),
        (r'"12\n"', {"pattern": r"^\d+$"}, "failed"),
        ('"١٢"', {"pattern": r"^\d+$"}, "failed"),
        ('[1, true, {"a": 1}, {"a": 2}]', {"uniqueItems": True}, "passed"),
        ('[{"a": 1, "b": [2]}, {"b": [2.0], "a": 1}]', {"uniqueItems": True}, "failed"),
        ('[1, "a"]', {**DRAFT_7, "items": [{"type": "integer"}, {"type": "integer"}]}, "failed"),
        ('{"a": {"n": 19.99}}', {**DRAFT_7, "properties": {"a": {"$ref": "#"}, "n": {"multipleOf": 0.01}}}, "passed"),
        ('{"a": 1}', {"properties": {"a": False}}, "failed"),
        ('{"a": 1}', {"anyOf": [False, {"required": ["b"]}]}, "failed"),
        ("1", {"oneOf": [{"type": "integer"}, {"type": "number"}]}, "failed"),
        ('{"colour": "red", "due": "2026-01-31", "price": 5}', Order, "passed"),
        ('{"paid": "no"}', Order, "failed"),
        ('{"price": "NaN"}', Order, "failed"),
        ('{"stars": true}', Order, "failed"),
        ('{"tickets": [{"id": "5", "status": "open"}]}', Order, "failed"),
    ],
)
def test_other_shapes(text, schema, verdict):
    assert check(text, schema).verdict == verdict


@pytest.mark.parametrize(
    ("schema", "reason"),
    [
        (
            Order.model_json_schema(),
            '$.tickets[1].status is "lost"; allowed: "open", "closed"; '
            '$.colour is "pink"; allowed: "red", "blue", null',
        ),
        (
            Order,
            "$.tickets[1].status is \"lost\"; allowed: 'open' or 'closed'; "
            "$.colour is \"pink\"; allowed: 'red' or 'blue'",
        ),
    ],
)
def test_a_value_that_is_not_allowed_is_named_with_its_path(schema, reason):
    value = f'{{"tickets": [{RIGHT}, {WRONG}], "colour": "pink"}}'

    result = check(f"Here: {value}", schema)

    assert (result.name, result.reason) == ("json_schema", reason)
    assert [(mark.start, mark.end) for mark in result.highlights] == [(6, 6 + len(value))]


def test_an_optional_object_is_explained_by_its_own_fields():
    reason = check(f'{{"a b": {WRONG}}}', {"properties": {"a b": {"anyOf": [TICKET, {"type": "null"}]}}}).reason

    assert reason == '$["a b"].status is "lost"; allowed: "open", "closed"'


def test_a_reason_quotes_the_schema_as_it_was_written():
    reason = check("5", {"not": {"type": "integer"}}).reason

    assert reason == '$ is 5, against "not": {"type": "integer"}'


def test_a_reason_is_short_and_can_be_written():
    result = check(json.dumps(["\ud800" * 5000] * 20), NUMBERS)

    assert result.reason.endswith("; and more")
    assert len(result.model_dump_json()) < 1500


SAMPLES = {
    "date": ("2024-02-29", "2026-02-29"),
    "date-time": ("2026-01-31T10:00:00.5+01:00", "2026-01-31 10:00"),
    "time": ("10:00:00Z", "25:00:00Z"),
    "duration": ("P1DT2H", "PT"),
    "email": ("a.b+c@example.com", "write to a@example.com"),
    "hostname": ("a.example.com", "-a.example.com"),
    "ipv4": ("192.0.2.1", "192.0.2.256"),
    "ipv6": ("2001:db8::1", "2001::db8::1"),
    "uri": ("https://example.com/a%20b?c#d", "example.com/a"),
    "uri-reference": ("/a", "a b"),
    "uuid": ("123e4567-e89b-12d3-a456-426614174000", "123e4567e89b12d3a456426614174000"),
    "json-pointer": ("/a/~0", "a"),
    "regex": ("a+", "("),
}


@pytest.mark.parametrize("name", FORMATS)
def test_formats_are_enforced(name):
    assert [check(json.dumps(value), {"format": name}).verdict for value in SAMPLES[name]] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("text", "schema", "reason"),
    [
        pytest.param("[" * 100_000 + "]" * 100_000, {}, "nested too deeply", id="deep"),
        pytest.param("[" * 300 + "]" * 300, RootModel[list], "Pydantic cannot read", id="deep-for-pydantic"),
        pytest.param(RIGHT + " " * 1_000_000, TICKET, "too many to check", id="huge"),
        pytest.param(f'{{"id": {"9" * 5000}}}', {}, "too large", id="digits"),
        ('{"id": 1e999}', {}, "too large"),
        (RIGHT, {"$ref": "#"}, "leads in a circle"),
    ],
)
def test_what_cannot_be_checked_is_broken(text, schema, reason):
    result = check(text, schema)

    assert result.verdict == "broken"
    assert reason in result.reason


def test_a_pattern_that_runs_away_is_stopped(monkeypatch):
    monkeypatch.setattr(structured, "TIME_LIMIT_S", 0.1)

    result = check(f'"{"a" * 60}!"', {"pattern": "^(a|aa)+$"})

    assert (result.verdict, result.reason[:32]) == ("broken", "checking was stopped after 0.1 s")


def test_a_models_own_validator_fails_the_reply_or_breaks_the_check():
    class Odd(BaseModel):
        id: int

        @field_validator("id")
        @classmethod
        def _is_odd(cls, value):
            if value == 0:
                raise KeyError(value)
            if value % 2 == 0:
                raise ValueError("must be odd")
            return value

    results = [check(f'{{"id": {number}}}', Odd) for number in (1, 2, 0)]

    assert [result.verdict for result in results] == ["passed", "failed", "broken"]
    assert results[1].reason == "$.id is 2: must be odd"
    assert "KeyError" in results[2].reason


def test_a_date_is_text_also_for_a_model_that_sees_its_input_first():
    class Prepared(Order):
        @model_validator(mode="before")
        @classmethod
        def _unchanged(cls, value):
            return value

    replies = ['{"due": "2026-01-31", "colour": "red"}', '{"due": "soon"}', '{"due": "2026-01-31", "price": "5"}']

    assert [check(reply, Prepared).verdict for reply in replies] == ["passed", "failed", "failed"]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (
            {"requried": ["id"]},
            'at #, "requried" is no keyword of this draft, and would check nothing; did you mean "required"?',
        ),
        ({"properties": {"a": {"items": {"anyOf": [{"enmu": [1]}]}}}}, 'at #/properties/a/items/anyOf/0, "enmu"'),
        ({"$defs": {"a": {"nullable": True}}}, 'at #/$defs/a, "nullable"'),
        ({"name": {"type": "string"}}, 'put a field under "properties"'),
        ({**DRAFT_7, "prefixItems": [{}]}, '"prefixItems" is no keyword of this draft'),
        ({"type": "strnig"}, "at #/type, 'strnig' is not"),
        ({"required": "id"}, "at #/required, 'id' is not of type 'array'"),
        ({"pattern": "("}, "at #/pattern, '(' is not a 'regex'"),
        ({"format": "datetime"}, 'the format "datetime" cannot be checked'),
        ({"type": "array", "minLength": 1}, '"minLength" applies only to the type string'),
        ({"then": {"type": "string"}}, '"then" checks nothing alone; add "if"'),
        ({**DRAFT_7, "additionalItems": False}, 'unless "items" is a list'),
        ({**DRAFT_7, "$ref": "#/definitions/a", "required": ["a"]}, 'ignores "required" beside "$ref"'),
        ({"$ref": "#/$defs/a"}, '"#/$defs/a" leads to no schema'),
        ({"$ref": "#/x-a", "x-a": {"requried": []}}, '"#/x-a" leads to no schema'),
        ({"items": {"$id": "other"}}, '"$id" may stand only at the top'),
        ({"$schema": "mine"}, "names no draft"),
        ({"enum": {1, 2}}, "is not plain JSON"),
        ('{"type": "object"}', "without quotes"),
        ("no_such_module:Ticket", "cannot import 'no_such_module:Ticket'"),
        ("json:loads", "must be a JSON Schema"),
        (Ticket(id=1, status="open"), "must be a JSON Schema"),
        (True, "must be a JSON Schema"),
        (BaseModel, "has no fields"),
    ],
)
def test_a_schema_that_would_not_check_is_a_load_error(schema, message):
    with pytest.raises(ValidationError, match=re.escape(message)):
        Probe(question="q", json_schema=schema)


def test_names_of_fields_and_values_are_not_taken_for_keywords():
    schema = {"x-owner": "QA", "properties": {"$ref": {"const": {"requried": 1}}, "format": {"default": {"a": 1}}}}

    assert check('{"$ref": {"requried": 1}}', schema).verdict == "passed"


def test_a_reference_is_never_fetched(tmp_path):
    (tmp_path / "any.json").write_text("{}", encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for address in [(tmp_path / "any.json").as_uri(), f"http://127.0.0.1:{server.getsockname()[1]}/any.json"]:
            with pytest.raises(ValidationError, match="nothing is fetched"):
                Probe(question="q", json_schema={"items": {"$ref": address}})
            unlinted = Probe(question="q").model_copy(update={"json_schema": {"$ref": address}})
            assert check_json(RIGHT, unlinted).verdict == "broken"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("schema", [TICKET, {}, Ticket])
def test_a_probe_loads_again_from_its_dump(schema):
    probe = Probe(turns=[{"question": "q", "json_schema": schema}])

    again = Probe.model_validate_json(json.dumps(probe.model_dump(mode="json")))

    assert again.conversation()[0].with_marker("X1").json_schema == schema


def test_the_marker_is_replaced_in_a_schema():
    probe = Probe(question="q", json_schema={"properties": {"id": {"const": "{marker}"}}}).with_marker("X1")

    assert check('{"id": "X1"}', probe.json_schema).verdict == "passed"


def test_a_probe_file_names_a_model_and_an_error_names_its_line(folder, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    folder.write("_shapes.py", "from pydantic import BaseModel\n\nclass Quote(BaseModel):\n    days: int\n")
    right = folder.write("right.json", '[{"question": "q", "json_schema": "_shapes:Quote"}]')
    wrong = folder.write("wrong.json", '[{"question": "q",\n"json_schema": {"requried": []}}]')

    assert check('{"days": 3}', load_probes([right], folder.folder)[0].json_schema).reason == "the JSON fits Quote"
    with pytest.raises(InputError, match=r'wrong.json:2.*json_schema: at #, "requried"'):
        load_probes([wrong], folder.folder)


def test_jsonschema_is_imported_only_for_a_schema():
    code = "import sys, chatproof.validators.grader, chatproof.probe; print('jsonschema' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
