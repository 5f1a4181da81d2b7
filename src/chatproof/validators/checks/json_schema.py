"""json_schema: every JSON value in the reply must fit a JSON Schema or a Pydantic model."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Any

from pydantic import BaseModel, Field, PlainSerializer, PlainValidator, WithJsonSchema

from chatproof.errors import BrokenError, describe_crash
from chatproof.model.functions import import_name, imported
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult, Highlight, Verdict
from chatproof.text.folding import Span, quote
from chatproof.validators.check import Category, Check, CheckContext

_MOST_CHARACTERS = 1_000_000
_MOST_MISMATCHES_SHOWN = 5
TIME_LIMIT_S = 5
_CODES = {"passed": "fits", "failed": "does_not_fit", "broken": "unclear"}


Shape = dict[str, Any] | type[BaseModel]


def _shape(value: object) -> Shape:
    if isinstance(value, dict):
        return _schema(value)
    if isinstance(value, str):
        value = _imported(value)
    if not (isinstance(value, type) and issubclass(value, BaseModel)):
        raise ValueError('must be a JSON Schema, in { }, a Pydantic model class, or "module:Model"')
    if not value.model_fields:
        raise ValueError(f"the model {value.__name__} has no fields, so it would check nothing; name one that has")
    return value


def _schema(written: dict[Any, Any]) -> dict[str, Any]:
    from chatproof.validators.structured.schema_lint import faults_in

    try:
        schema: dict[str, Any] = json.loads(json.dumps(written, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"is not plain JSON ({error}); use only dicts, lists, text, numbers, bools and None") from None
    try:
        faults = faults_in(schema)
    except RecursionError:
        raise ValueError('is nested too deeply; move its inner parts to "$defs"') from None
    if faults:
        raise ValueError(". ".join(faults))
    return schema


def _imported(name: str) -> object:
    if name.lstrip().startswith("{") or name.endswith(".json") or "/" in name:
        raise ValueError('text here names a Pydantic model, as "module:Model"; write a schema itself, without quotes')
    return imported(name, fix='write "module:Model", for a class at the top of a module')


def _as_written(shape: Shape) -> dict[str, Any] | str:
    # A model's own JSON Schema would load anywhere, but without the model's validators.
    return shape if isinstance(shape, dict) else import_name(shape)


_Shape = Annotated[
    Shape, PlainValidator(_shape), PlainSerializer(_as_written), WithJsonSchema({"type": ["object", "string"]})
]


class JsonSchemaCheck(Check):
    """Passes a reply that has JSON, if all of it fits."""

    json_schema: _Shape | None = Field(
        None, description='A JSON Schema, or a Pydantic model as "module:Model", that the JSON in the reply must fit.'
    )
    category = Category.WRONG_ANSWER
    order = 130
    is_positive = describes_reply = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        if self.json_schema is not None:
            yield check_json(context.reply, self.json_schema)


def check_json(reply: Reply, schema: Shape) -> CheckResult:
    """Holds the reply's JSON against the schema. What cannot be read or checked in time gives no verdict."""
    from chatproof.validators.structured.json_in_text import MalformedError

    if len(reply.text) > _MOST_CHARACTERS:
        return _result("broken", f"the reply has over {_MOST_CHARACTERS:,} characters, too many to check; ask for less")
    try:
        return _judge(reply.text, schema)
    except MalformedError as error:
        return _result("failed", str(error))
    except BrokenError as error:
        return _result("broken", str(error))
    except RecursionError:
        return _result("broken", 'the JSON is nested too deeply to check, or a "$ref" of the schema leads in a circle')
    except OverflowError:
        return _result("broken", "the JSON has a number that is too large to check")
    except TimeoutError:
        return _result("broken", f"checking was stopped after {TIME_LIMIT_S} s; simplify the schema or its patterns")
    except Exception as error:  # a model's validators are a team's own code
        return _result("broken", f"the schema could not be applied: {describe_crash(error)}")


def _judge(text: str, schema: Shape) -> CheckResult:
    from chatproof.validators.structured.json_in_text import json_in
    from chatproof.validators.structured.mismatches import mismatch_finder

    values, mismatches_of = json_in(text), mismatch_finder(schema, TIME_LIMIT_S)
    if all(found.may_be_citation for found in values):
        if fitting := next((found for found in values if not any(mismatches_of(found))), None):
            reason = f"cannot tell whether {fitting.source} is JSON or a citation; ask for the JSON alone"
            return _result("broken", reason)
        if not any("," in found.source for found in values):
            return _result("failed", f"the reply has no JSON: {quote(text)}")
    for number, found in enumerate(values, 1):
        # A missing key is told once for each that is missing beside it.
        if mismatches := list(dict.fromkeys(islice(mismatches_of(found), 1000))):
            which = f"JSON value {number} of {len(values)}: " if len(values) > 1 else ""
            more = "; and more" if len(mismatches) > _MOST_MISMATCHES_SHOWN else ""
            return _result("failed", which + "; ".join(mismatches[:_MOST_MISMATCHES_SHOWN]) + more, [found.span])
    what = f"all {len(values)} JSON values fit" if len(values) > 1 else "the JSON fits"
    return _result(
        "passed",
        f"{what} {'the schema' if isinstance(schema, dict) else schema.__name__}",
        [found.span for found in values],
    )


def _result(verdict: Verdict, reason: str, spans: Iterable[Span] = ()) -> CheckResult:
    highlights = [
        Highlight(start=start, end=end, kind="wanted" if verdict == "passed" else "forbidden") for start, end in spans
    ]
    return CheckResult(name="json_schema", verdict=verdict, code=_CODES[verdict], reason=reason, highlights=highlights)
