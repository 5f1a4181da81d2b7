"""Hold a JSON value against a JSON Schema, within a time limit and without fetching anything."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from typing import Any

from jsonschema import FormatChecker, ValidationError
from jsonschema.protocols import Validator
from jsonschema.validators import extend
from referencing import Registry

from chatproof.model.schema_faults import KEYWORDS_OF_TYPE, Schema, draft_of
from chatproof.model.schema_formats import FORMATS
from chatproof.validators.structured.misfit import misfit, shown
from chatproof.validators.structured.timed_patterns import searching_with, timed_search

Keyword = Callable[[Any, Any, Any, Any], Iterable[ValidationError] | None]


def schema_misfits(schema: Schema, time_limit_s: float) -> Callable[[Any], Iterator[str]]:
    """A function from a value to its misfits. It raises TimeoutError once the time is used up."""
    deadline = time.monotonic() + time_limit_s

    def time_left() -> float:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    validator, search = _validator(schema, time_left), timed_search(time_left)
    return lambda value: (
        line for error in searching_with(search, validator.iter_errors(value)) for line in _explained(error)
    )


def _validator(schema: Schema, time_left: Callable[[], float]) -> Validator:
    def timed(keyword: Keyword) -> Keyword:
        def run(*arguments: Any) -> Iterable[ValidationError] | None:
            time_left()
            return keyword(*arguments)

        return run

    draft = draft_of(schema)
    keywords = {**draft.VALIDATORS, "multipleOf": _multiple_of, "uniqueItems": _unique_items}
    formats = FormatChecker(())
    for name, fits in FORMATS.items():
        formats.checks(name)(fits)
    kind: type[Validator] = extend(draft, {name: timed(run) for name, run in keywords.items()})  # type: ignore[no-untyped-call]
    # An empty registry, as jsonschema's default one fetches a "$ref".
    return kind(_prepared(schema), format_checker=formats, registry=Registry())


def _prepared(schema: Schema) -> Schema:
    # Meeting "$schema" again through a "$ref", jsonschema would go back to its own keywords.
    root = {keyword: value for keyword, value in schema.items() if keyword != "$schema"}
    # By the standard, a list passes any "properties" and "required".
    implied = [kind for kind, own in KEYWORDS_OF_TYPE.items() if own & root.keys()]
    return {"type": implied[0], **root} if len(implied) == 1 else root


def _multiple_of(_: object, step: float, value: object, __: object) -> Iterator[ValidationError]:
    # In floating point, 19.99 is no multiple of 0.01.
    if type(value) in (int, float) and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("is no multiple")


def _unique_items(_: object, wanted: bool, value: object, __: object) -> Iterator[ValidationError]:
    # jsonschema compares every pair of objects, which takes minutes on a long list.
    if wanted and isinstance(value, list) and len(set(map(_hashable, value))) < len(value):
        yield ValidationError("has an item twice")


def _hashable(value: object) -> Hashable:
    if isinstance(value, dict):
        return frozenset((key, _hashable(item)) for key, item in value.items())
    return ("list", *map(_hashable, value)) if isinstance(value, list) else (isinstance(value, bool), value)


def _explained(error: ValidationError) -> Iterator[str]:
    path, value, rule = error.absolute_path, error.instance, error.validator_value
    if (allowed := _allowed(error)) is not None:
        yield misfit(path, f"is {shown(value)}; allowed: {shown(allowed, 400).removeprefix('[').removesuffix(']')}")
    elif len(branches := _branches_of_its_type(error)) == 1:
        yield from (line for inner in branches[0] for line in _explained(inner))
    elif error.validator == "required" and isinstance(rule, list) and isinstance(value, dict):
        yield from (misfit([*path, key], "is missing") for key in rule if key not in value)
    elif error.validator in ("additionalProperties", "unevaluatedProperties", "dependentRequired", "dependencies"):
        yield misfit(path, f"has the wrong keys: {error.message[:200]}")
    elif error.validator is None:
        yield misfit(path, f"holds {shown(value)} where the schema allows nothing")
    else:
        yield misfit(path, f'is {shown(value)}, against "{error.validator}": {shown(rule, 200)}')


def _allowed(error: ValidationError) -> list[object] | None:
    """The values that would do, if they can be listed."""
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
    """The errors of each choice under "anyOf" or "oneOf", but for the choices that are about another type."""
    branches: dict[object, list[ValidationError]] = {}
    for inner in error.context or []:
        branches.setdefault(inner.relative_schema_path[0] if inner.relative_schema_path else None, []).append(inner)
    return [
        errors
        for errors in branches.values()
        if not any(inner.validator == "type" and not inner.relative_path for inner in errors)
    ]
