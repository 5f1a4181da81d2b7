"""Lists how a JSON value departs from a JSON Schema or a Pydantic model, within a time limit and fetching nothing."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from fractions import Fraction
from typing import Any, cast

import regex
from jsonschema import FormatChecker, ValidationError
from jsonschema.protocols import Validator
from jsonschema.validators import extend
from pydantic import BaseModel
from pydantic import ValidationError as ModelError
from pydantic_core import ErrorDetails
from referencing import Registry

from chatproof.errors import BrokenError
from chatproof.validators.structured.json_in_text import FoundJson
from chatproof.validators.structured.schema_lint import FORMATS, KEYWORDS_OF_TYPE, Schema, draft_of, parts_of

# Behind a mode="before" validator, strict Pydantic asks for Python objects that JSON can only spell as these.
_SPELT_AS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(["date_type", "datetime_type", "time_type", "time_delta_type", "bytes_type"], str),
    **dict.fromkeys(["tuple_type", "set_type", "frozen_set_type"], list),
    "is_instance_of": (str, int, float),
    "dataclass_exact_type": dict,
}
_END_ANCHOR = regex.compile(r"(?:\\.|\[(?:\\.|[^\]\\])*\])(*SKIP)(*FAIL)|\$")
# Where "patternProperties" is kept for messages and references, out of jsonschema's sight.
_SET_ASIDE = "x-patternProperties"


def mismatches(found: FoundJson, shape: Schema | type[BaseModel], deadline: float) -> Iterator[str]:
    """Yields each way in which the value does not fit. For a schema, raises TimeoutError at the deadline."""
    if isinstance(shape, dict):
        for error in _timed_validator(shape, found.value, deadline).iter_errors(found.value):
            yield from _explained(error)
        return
    try:
        instance = _validated(shape, found.source)
    except ModelError as invalid:
        yield from map(_explained_by_pydantic, invalid.errors(include_url=False))
    else:
        yield from _swapped_bools(found.value, instance.model_dump(by_alias=True, warnings=False), [])


def _timed_validator(schema: Schema, value: object, deadline: float) -> Validator:
    """Returns a validator for this value, whose keywords all stop at the deadline.

    jsonschema searches with Python's re, which cannot be stopped and holds up every thread. So it gets no pattern.
    """

    def time_left() -> float:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def timed(keyword: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            time_left()
            return keyword(*arguments)

        return run

    def matches(pattern: str, text: str) -> bool:
        # As in JavaScript, whose patterns these are: \d is 0 to 9, and $ does not allow a line break after it.
        return bool(regex.search(_END_ANCHOR.sub(r"\\Z", pattern), text, regex.ASCII, timeout=time_left()))

    def check_pattern(_: object, pattern: str, text: object, __: object) -> Iterator[ValidationError]:
        if isinstance(text, str) and not matches(pattern, text):
            yield ValidationError("does not match")

    draft, formats = draft_of(schema), FormatChecker(())
    for name, fits in FORMATS.items():
        formats.checks(name)(fits)
    keywords = {**draft.VALIDATORS, "multipleOf": _multiple_of, "pattern": check_pattern}
    kind: type[Validator] = extend(draft, {name: timed(one) for name, one in keywords.items()})  # type: ignore[no-untyped-call]
    # An empty registry, as jsonschema's default one fetches a "$ref".
    return kind(_prepared(schema, sorted(set(_keys_in(value))), matches), format_checker=formats, registry=Registry())


def _prepared(schema: Schema, keys: list[str], matches: Callable[[str, str], bool]) -> Schema:
    """Returns a copy that names those of the keys which its "patternProperties" match, in place of the patterns."""
    root = deepcopy(schema)
    root.pop("$schema", None)  # meeting it again through a "$ref", jsonschema would go back to its own keywords
    # By the standard, a list passes any "properties" and "required".
    if len(implied := [kind for kind, own in KEYWORDS_OF_TYPE.items() if own & root.keys()]) == 1:
        root = {"type": implied[0], **root}
    for _, part in list(parts_of(root)):
        if "$ref" in part:  # it may point at the rule of a pattern
            part["$ref"] = part["$ref"].replace("/patternProperties/", f"/{_SET_ASIDE}/")
        for pattern, rule in part.pop("patternProperties", {}).items():
            part.setdefault(_SET_ASIDE, {})[pattern] = rule
            matched = [key for key in keys if matches(pattern, key)]
            part["properties"] = {key: {} for key in matched} | part.get("properties", {})
            part.setdefault("allOf", []).append({"properties": dict.fromkeys(matched, rule)})
    return root


def _keys_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from _keys_in(item)


def _multiple_of(_: object, step: float, value: object, __: object) -> Iterator[ValidationError]:
    # In floating point, 19.99 is no multiple of 0.01.
    if type(value) in (int, float) and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("is no multiple")


def _explained(error: ValidationError) -> Iterator[str]:
    path, value, rule = error.absolute_path, error.instance, error.validator_value
    if (allowed := _allowed(error)) is not None:
        choices = _shown(allowed, 400).removeprefix("[").removesuffix("]")
        yield _mismatch(path, f"is {_shown(value)}; allowed: {choices}")
    elif len(branches := _branches_of_its_type(error)) == 1:
        yield from (line for inner in branches[0] for line in _explained(inner))
    elif error.validator == "required" and isinstance(rule, list) and isinstance(value, dict):
        yield from (_mismatch([*path, key], "is missing") for key in rule if key not in value)
    elif error.validator in ("additionalProperties", "unevaluatedProperties", "dependentRequired", "dependencies"):
        patterns = "".join(f"; a key may match {one!r}" for one in cast(Schema, error.schema).get(_SET_ASIDE, []))
        yield _mismatch(path, f"has the wrong keys: {error.message[:200]}{patterns}")
    elif error.validator is None:
        yield _mismatch(path, f"holds {_shown(value)} where the schema allows nothing")
    else:
        yield _mismatch(path, f'is {_shown(value)}, against "{error.validator}": {_shown(rule, 200)}')


def _allowed(error: ValidationError) -> list[object] | None:
    """Returns the values that would do, if they can be listed."""
    rule: Any = error.validator_value
    if error.validator == "enum":
        return list(rule)
    if error.validator == "const":
        return [rule]
    if error.validator == "type" and rule == "null":
        return [None]
    if not error.context or any(inner.relative_path for inner in error.context):
        return None
    choices = [_allowed(inner) for inner in error.context]
    return None if None in choices else [value for choice in choices for value in choice or []]


def _branches_of_its_type(error: ValidationError) -> list[list[ValidationError]]:
    """Returns the errors of each choice under "anyOf" or "oneOf" that is not about another type."""
    branches: dict[object, list[ValidationError]] = {}
    for inner in error.context or []:
        branches.setdefault(inner.relative_schema_path[0] if inner.relative_schema_path else None, []).append(inner)
    return [
        errors
        for errors in branches.values()
        if not any(inner.validator == "type" and not inner.relative_path for inner in errors)
    ]


def _validated(model: type[BaseModel], source: str) -> BaseModel:
    try:
        # Strictly, or "5" would pass for 5 and "no" for false.
        return model.model_validate_json(source, strict=True)
    except ModelError as error:
        if not all(isinstance(details["input"], _SPELT_AS.get(details["type"], ())) for details in error.errors()):
            raise
    return model.model_validate_json(source)


def _swapped_bools(sent: object, taken: object, path: list[str | int]) -> Iterator[str]:
    """Finds a bool that was taken for a number. Even strictly, Literal[1] takes true, as they are equal in Python."""
    if isinstance(sent, dict) and isinstance(taken, dict):
        for key in filter(taken.__contains__, sent):
            yield from _swapped_bools(sent[key], taken[key], [*path, key])
    elif isinstance(sent, list) and isinstance(taken, list | tuple):
        for index, pair in enumerate(zip(sent, taken, strict=False)):
            yield from _swapped_bools(*pair, [*path, index])
    elif sent == taken and isinstance(sent, bool) != isinstance(taken, bool):
        yield _mismatch(path, f"is {_shown(sent)}: must be written {_shown(taken)}")


def _explained_by_pydantic(details: ErrorDetails) -> str:
    kind, path, value = details["type"], details["loc"], _shown(details["input"])
    if kind == "json_invalid" and not path:
        raise BrokenError(f"Pydantic cannot read the JSON: {details['msg']}")
    if kind == "missing":
        return _mismatch(path, "is missing")
    if kind in ("enum", "literal_error"):
        return _mismatch(path, f"is {value}; allowed: {details['ctx']['expected']}")
    cause = details["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return _mismatch(path, f"is {value}: {cause[:200]}")


def _mismatch(path: Iterable[str | int], cause: str) -> str:
    steps = (f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{_shown(key)}]" for key in path)
    return f"${''.join(steps)} {cause}"


def _shown(value: object, limit: int = 80) -> str:
    # JSON can spell half of a surrogate pair, which no report could write.
    text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode()
    return text if len(text) <= limit else f"{text[:limit]}..."
