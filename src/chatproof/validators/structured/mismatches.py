"""Lists how a JSON value departs from a JSON Schema or a Pydantic model, within a time limit and fetching nothing."""

import json
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from typing import Any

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
from chatproof.validators.structured.schema_lint import (
    FORMATS,
    KEYWORDS_OF_TYPE,
    REFERENCES,
    Schema,
    draft_of,
    resolver_of,
)

# Behind a mode="before" validator, strict Pydantic asks for Python objects that JSON can only spell as these.
_SPELT_AS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(["date_type", "datetime_type", "time_type", "time_delta_type", "bytes_type"], str),
    **dict.fromkeys(["tuple_type", "set_type", "frozen_set_type"], list),
    "is_instance_of": (str, int, float),
    "dataclass_exact_type": dict,
}
_END_ANCHOR = regex.compile(r"(?:\\.|\[(?:\\.|[^\]\\])*\])(*SKIP)(*FAIL)|\$")

_Errors = Iterator[ValidationError]
_Keyword = Callable[[Any, Any, Any, Any], Iterable[ValidationError] | None]


def mismatch_finder(shape: Schema | type[BaseModel], time_limit_s: float) -> Callable[[FoundJson], Iterator[str]]:
    """Returns a function that lists a value's mismatches. For a schema, it raises TimeoutError once time is up."""
    if not isinstance(shape, dict):
        return lambda found: _model_mismatches(shape, found.source)
    validator = _TimedKeywords(shape, time.monotonic() + time_limit_s).validator()
    return lambda found: (line for error in validator.iter_errors(found.value) for line in _explained(error))


class _TimedKeywords:
    """The keywords of one schema, which all stop at a deadline.

    jsonschema searches with Python's re, which cannot be stopped and holds up every thread. It offers no way to choose
    another engine, so the four keywords that search are replaced.
    """

    def __init__(self, schema: Schema, deadline: float) -> None:
        self._draft, self._root, self._deadline = draft_of(schema), _prepared(schema), deadline
        self._resolver = resolver_of(self._root, self._draft)

    def validator(self) -> Validator:
        own: dict[str, _Keyword] = {"multipleOf": _multiple_of, "uniqueItems": _unique_items, "pattern": self._pattern}
        if "patternProperties" in json.dumps(self._root):
            own["patternProperties"] = self._pattern_properties
            own["additionalProperties"] = self._additional_properties
            own["unevaluatedProperties"] = self._unevaluated_properties
        usual = dict(self._draft.VALIDATORS)
        keywords = {name: self._timed(keyword) for name, keyword in (usual | own).items() if name in usual}
        formats = FormatChecker(())
        for name, fits in FORMATS.items():
            formats.checks(name)(fits)
        kind: type[Validator] = extend(self._draft, keywords)  # type: ignore[no-untyped-call]
        # An empty registry, as jsonschema's default one fetches a "$ref".
        return kind(self._root, format_checker=formats, registry=Registry())

    def _time_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def _timed(self, keyword: _Keyword) -> _Keyword:
        def run(*arguments: Any) -> Iterable[ValidationError] | None:
            self._time_left()
            return keyword(*arguments)

        return run

    def _matches(self, pattern: str, text: str) -> bool:
        # As in JavaScript, whose patterns these are: \d is 0 to 9, and $ does not allow a line break after it.
        return bool(regex.search(_END_ANCHOR.sub(r"\\Z", pattern), text, regex.ASCII, timeout=self._time_left()))

    def _pattern(self, _: Any, pattern: str, value: object, __: Schema) -> _Errors:
        if isinstance(value, str) and not self._matches(pattern, value):
            yield ValidationError("does not match")

    def _pattern_properties(self, validator: Any, schemas: Schema, value: object, _: Schema) -> _Errors:
        for pattern, schema in schemas.items():
            for key, item in value.items() if isinstance(value, dict) else []:
                if self._matches(pattern, key):
                    yield from validator.descend(item, schema, path=key, schema_path=pattern)

    def _additional_properties(self, validator: Any, rule: object, value: object, part: Schema) -> _Errors:
        if not isinstance(value, dict):
            return
        others = {key: item for key, item in value.items() if not self._is_declared(key, part)}
        if rule is False and others and "patternProperties" in part:
            keys, patterns = (", ".join(map(repr, sorted(one))) for one in (others, part["patternProperties"]))
            verb = "does" if len(others) == 1 else "do"
            yield ValidationError(f"{keys} {verb} not match any of the regexes: {patterns}")
        else:
            yield from self._draft.VALIDATORS["additionalProperties"](validator, rule, others, {})

    def _unevaluated_properties(self, validator: Any, rule: object, value: object, part: Schema) -> _Errors:
        if isinstance(value, dict):
            evaluated = self._evaluated_keys(validator, value, part)
            others = {key: item for key, item in value.items() if key not in evaluated}
            yield from self._draft.VALIDATORS["unevaluatedProperties"](validator, rule, others, {})

    def _is_declared(self, key: str, part: Schema) -> bool:
        patterns = part.get("patternProperties", {})
        return key in part.get("properties", {}) or any(self._matches(pattern, key) for pattern in patterns)

    def _evaluated_keys(self, validator: Any, value: dict[str, Any], part: object) -> set[str]:
        """Returns the keys that this part of the schema has a rule for, or the parts that it applies to the value."""
        if not isinstance(part, dict):
            return set()

        def fits(item: object, schema: object) -> bool:
            return next(validator.descend(item, schema), None) is None

        for_the_rest = [part[word] for word in ("additionalProperties", "unevaluatedProperties") if word in part]
        keys = {
            key for key in value if self._is_declared(key, part) or any(fits(value[key], one) for one in for_the_rest)
        }
        # No inner "$id" is allowed, so a dynamic reference leads where a plain one would.
        applied = [self._resolver.lookup(part[word]).contents for word in REFERENCES & part.keys()]
        applied += [schema for key, schema in part.get("dependentSchemas", {}).items() if key in value]
        applied += [one for word in ("allOf", "anyOf", "oneOf") for one in part.get(word, []) if fits(value, one)]
        if "if" in part:
            applied += [part["if"], part.get("then")] if fits(value, part["if"]) else [part.get("else")]
        return keys.union(*(self._evaluated_keys(validator, value, one) for one in applied))


def _prepared(schema: Schema) -> Schema:
    # Meeting "$schema" again through a "$ref", jsonschema would go back to its own keywords.
    root = {keyword: value for keyword, value in schema.items() if keyword != "$schema"}
    # By the standard, a list passes any "properties" and "required".
    implied = [kind for kind, own in KEYWORDS_OF_TYPE.items() if own & root.keys()]
    return {"type": implied[0], **root} if len(implied) == 1 else root


def _multiple_of(_: object, step: float, value: object, __: object) -> _Errors:
    # In floating point, 19.99 is no multiple of 0.01.
    if type(value) in (int, float) and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("is no multiple")


def _unique_items(_: object, wanted: bool, value: object, __: object) -> _Errors:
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
        yield _mismatch(
            path, f"is {_shown(value)}; allowed: {_shown(allowed, 400).removeprefix('[').removesuffix(']')}"
        )
    elif len(branches := _branches_of_its_type(error)) == 1:
        yield from (line for inner in branches[0] for line in _explained(inner))
    elif error.validator == "required" and isinstance(rule, list) and isinstance(value, dict):
        yield from (_mismatch([*path, key], "is missing") for key in rule if key not in value)
    elif error.validator in ("additionalProperties", "unevaluatedProperties", "dependentRequired", "dependencies"):
        yield _mismatch(path, f"has the wrong keys: {error.message[:200]}")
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


def _model_mismatches(model: type[BaseModel], source: str) -> Iterator[str]:
    try:
        instance = _validated(model, source)
    except ModelError as error:
        yield from map(_explained_by_pydantic, error.errors(include_url=False))
    else:
        yield from _swapped_bools(json.loads(source), instance.model_dump(by_alias=True, warnings=False), [])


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
