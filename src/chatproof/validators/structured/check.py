"""json_schema: every JSON value in the reply must fit a JSON Schema or a Pydantic model."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from chatproof.errors import BrokenError, describe_crash
from chatproof.model.json_schema import Shape
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult, Highlight, Verdict
from chatproof.text.folding import quote
from chatproof.validators.structured.json_in_text import Found, MalformedError, json_in
from chatproof.validators.structured.model_fit import model_misfits

_MOST_CHARACTERS = 1_000_000
_MOST_MISFITS_SHOWN = 5
TIME_LIMIT_S = 5
_CODES = {"passed": "fits", "failed": "does_not_fit", "broken": "unclear"}


def check_json(reply: Reply, schema: Shape) -> CheckResult:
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
    values, misfits_of = json_in(text), _misfit_finder(schema)
    if all(found.may_be_citation for found in values):
        if fitting := next((found for found in values if not any(misfits_of(found))), None):
            reason = f"cannot tell whether {fitting.source} is JSON or a citation; ask for the JSON alone"
            return _result("broken", reason)
        if not any("," in found.source for found in values):
            return _result("failed", f"the reply has no JSON: {quote(text)}")
    for number, found in enumerate(values, 1):
        # A missing key is told once for each that is missing beside it.
        if misfits := list(dict.fromkeys(islice(misfits_of(found), 1000))):
            which = f"JSON value {number} of {len(values)}: " if len(values) > 1 else ""
            more = "; and more" if len(misfits) > _MOST_MISFITS_SHOWN else ""
            return _result("failed", which + "; ".join(misfits[:_MOST_MISFITS_SHOWN]) + more, [found])
    what = f"all {len(values)} JSON values fit" if len(values) > 1 else "the JSON fits"
    return _result("passed", f"{what} {'the schema' if isinstance(schema, dict) else schema.__name__}", values)


def _misfit_finder(schema: Shape) -> Callable[[Found], Iterator[str]]:
    if not isinstance(schema, dict):
        return lambda found: model_misfits(schema, found.source)
    # Here, so that a run without a schema never imports jsonschema.
    from chatproof.validators.structured.schema_fit import schema_misfits

    misfits_of = schema_misfits(schema, TIME_LIMIT_S)
    return lambda found: misfits_of(found.value)


def _result(verdict: Verdict, reason: str, values: Iterable[Found] = ()) -> CheckResult:
    highlights = [
        Highlight(start=found.span[0], end=found.span[1], kind="wanted" if verdict == "passed" else "forbidden")
        for found in values
    ]
    return CheckResult(name="json_schema", verdict=verdict, code=_CODES[verdict], reason=reason, highlights=highlights)
