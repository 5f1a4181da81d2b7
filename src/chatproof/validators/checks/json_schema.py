"""json_schema: every JSON value in the reply must fit a JSON Schema or a Pydantic model."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

from pydantic import BaseModel, Field, PlainSerializer, PlainValidator, WithJsonSchema

from chatproof.errors import BrokenError, describe_crash
from chatproof.model.fields import import_name, imported
from chatproof.model.result import CheckResult, Highlight
from chatproof.text.folding import quote
from chatproof.validators.check import Category, Check, CheckContext

_MOST_CHARACTERS = 1_000_000
_MOST_SHOWN = 5
TIME_LIMIT_S = 5

Shape = dict[str, Any] | type[BaseModel]


def _shape(value: object) -> Shape:
    if isinstance(value, dict):
        from chatproof.validators.structured.schema_lint import checked_schema

        return checked_schema(value)
    if isinstance(value, str) and (value.lstrip().startswith("{") or value.endswith(".json") or "/" in value):
        raise ValueError('text here names a Pydantic model, as "module:Model"; write a schema itself, without quotes')
    model = imported(value, fix='write "module:Model", for a class at the top of a module')
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        raise ValueError('must be a JSON Schema, in { }, a Pydantic model class, or "module:Model"')
    if not model.model_fields:
        raise ValueError(f"the model {model.__name__} has no fields, so it would check nothing; name one that has")
    return model


# A model's own JSON Schema would load anywhere, but without the model's validators.
_AS_WRITTEN = PlainSerializer(lambda shape: shape if isinstance(shape, dict) else import_name(shape))
_Shape = Annotated[Shape, PlainValidator(_shape), _AS_WRITTEN, WithJsonSchema({"type": ["object", "string"]})]


class JsonSchemaCheck(Check):
    """Passes a reply that has JSON, if all of it fits. What cannot be read or checked in time gives no verdict."""

    json_schema: _Shape | None = Field(
        None, description='A JSON Schema, or a Pydantic model as "module:Model", that the JSON in the reply must fit.'
    )
    category = Category.WRONG_ANSWER
    is_positive = describes_reply = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        from chatproof.validators.structured.json_in_text import MalformedError

        try:
            yield self._compare(context.reply.text, self.json_schema or {})
        except MalformedError as error:
            yield self.result("failed", "does_not_fit", str(error))
        except Exception as error:  # also of a model's validators, which are a team's own code
            yield self.result("broken", "unclear", _why_unclear(error))

    def _compare(self, text: str, shape: Shape) -> CheckResult:
        from chatproof.validators.structured.json_in_text import json_in
        from chatproof.validators.structured.mismatches import mismatches

        if len(text) > _MOST_CHARACTERS:
            raise BrokenError(f"the reply has over {_MOST_CHARACTERS:,} characters, too many to check; ask for less")
        values, deadline = json_in(text), time.monotonic() + TIME_LIMIT_S
        if all(found.may_be_citation for found in values):
            if fitting := next((found for found in values if not any(mismatches(found, shape, deadline))), None):
                raise BrokenError(f"cannot tell whether {fitting.source} is JSON or a citation; ask for the JSON alone")
            if not any("," in found.source for found in values):
                return self.result("failed", "does_not_fit", f"the reply has no JSON: {quote(text)}")
        for number, found in enumerate(values, 1):
            # A missing key is told once for each that is missing beside it.
            if faults := list(dict.fromkeys(islice(mismatches(found, shape, deadline), 1000))):
                which = f"JSON value {number} of {len(values)}: " if len(values) > 1 else ""
                reason = which + "; ".join(faults[:_MOST_SHOWN]) + ("; and more" if len(faults) > _MOST_SHOWN else "")
                mark = Highlight(start=found.span[0], end=found.span[1], kind="forbidden")
                return self.result("failed", "does_not_fit", reason, highlights=[mark])
        what = f"all {len(values)} JSON values fit" if len(values) > 1 else "the JSON fits"
        reason = f"{what} {'the schema' if isinstance(shape, dict) else shape.__name__}"
        marks = [Highlight(start=found.span[0], end=found.span[1], kind="wanted") for found in values]
        return self.result("passed", "fits", reason, highlights=marks)


def _why_unclear(error: Exception) -> str:
    reasons = {
        BrokenError: str(error),
        RecursionError: 'the JSON is nested too deeply to check, or a "$ref" of the schema leads in a circle',
        OverflowError: "the JSON has a number that is too large to check",
        TimeoutError: f"checking was stopped after {TIME_LIMIT_S} s; simplify the schema or its patterns",
    }
    return reasons.get(type(error)) or f"the schema could not be applied: {describe_crash(error)}"
