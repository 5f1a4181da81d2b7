"""Finds what is wrong with a JSON Schema. The standard ignores what it does not know, which would be a false pass."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import date
from difflib import get_close_matches
from ipaddress import IPv4Address, IPv6Address
from typing import Any
from urllib.parse import urlsplit

import jsonschema
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

Schema = dict[str, Any]

KEYWORDS_OF_TYPE = {
    "object": {
        *("properties", "patternProperties", "additionalProperties", "unevaluatedProperties", "propertyNames"),
        *("required", "minProperties", "maxProperties", "dependencies", "dependentRequired", "dependentSchemas"),
    },
    "array": {
        *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
        *("minItems", "maxItems", "uniqueItems"),
    },
    "string": {"minLength", "maxLength", "pattern", "format"},
    "number": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
}
_REFERENCES = {"$ref", "$dynamicRef", "$recursiveRef"}
_DRAFTS: dict[str, type[Validator]] = {
    "json-schema.org/draft/2020-12/schema": jsonschema.Draft202012Validator,
    "json-schema.org/draft/2019-09/schema": jsonschema.Draft201909Validator,
    "json-schema.org/draft-07/schema": jsonschema.Draft7Validator,
    "json-schema.org/draft-06/schema": jsonschema.Draft6Validator,
    "json-schema.org/draft-04/schema": jsonschema.Draft4Validator,
}
_NOTES = {
    *("title", "description", "default", "examples", "example", "deprecated", "readOnly", "writeOnly", "$comment"),
    *("$defs", "definitions", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "discriminator"),
}
_NEEDS_ONE_OF = {
    "if": ("then", "else"),
    "then": ("if",),
    "else": ("if",),
    "minContains": ("contains",),
    "maxContains": ("contains",),
    "discriminator": ("oneOf", "anyOf"),
}
_HOLD_SCHEMAS = {
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "propertyNames", "contains", "items", "prefixItems"),
    *("additionalItems", "unevaluatedItems", "additionalProperties", "unevaluatedProperties"),
}
_HOLD_NAMED_SCHEMAS = {"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
_UNKNOWN_KEYWORD = 'put a field under "properties", or "x-" before a note'

_LABEL = r"(?!-)[a-z\d-]{1,63}(?<!-)"
_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_URI_CHARACTERS = r"(?:[\w.~:/?#\[\]@!$&'()*+,;=-]|%[\da-f]{2})*"
_HOUR_AND_MINUTE = r"(?:[01]\d|2[0-3]):[0-5]\d"
_TIME = rf"{_HOUR_AND_MINUTE}:(?:[0-5]\d|60)(?:\.\d+)?(?:Z|[+-]{_HOUR_AND_MINUTE})"
_DATE = r"\d{4}-\d\d-\d\d"
_DURATION = r"P(?:\d+W|(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)"


def _format(pattern: str, parse: Callable[[str], object] = str) -> Callable[[object], bool]:
    def fits(value: object) -> bool:
        if not isinstance(value, str):  # that is for "type" to judge
            return True
        try:
            parse(value)
        except (ValueError, re.error):
            return False
        return re.fullmatch(pattern, value, re.ASCII | re.IGNORECASE | re.DOTALL) is not None

    return fits


# The values of "format" that are enforced. jsonschema skips most of them unless further packages are installed.
FORMATS = {
    "date": _format(_DATE, date.fromisoformat),
    "date-time": _format(f"{_DATE}T{_TIME}", lambda text: date.fromisoformat(text[:10])),
    "time": _format(_TIME),
    "duration": _format(_DURATION),
    "email": _format(rf"{_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})+"),
    "hostname": _format(rf"(?!.{{254}}){_LABEL}(?:\.{_LABEL})*"),
    "ipv4": _format(".+", IPv4Address),
    "ipv6": _format("[^%]+", IPv6Address),
    "uri": _format(rf"[a-z][a-z\d+.-]*:{_URI_CHARACTERS}", urlsplit),
    "uri-reference": _format(_URI_CHARACTERS, urlsplit),
    "uuid": _format(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"),
    "json-pointer": _format("(?:/(?:[^~/]|~[01])*)*"),
    "regex": _format(".*", re.compile),
}


def draft_of(schema: Schema) -> type[Validator]:
    """Returns the validator of the draft that the schema names, or of the newest."""
    address = str(schema.get("$schema", "https://json-schema.org/draft/2020-12/schema"))
    if draft := _DRAFTS.get(address.partition("://")[2].removesuffix("#")):
        return draft
    raise ValueError('"$schema" names no draft from 4 to 2020-12; remove it to get 2020-12')


def checked_schema(written: dict[Any, Any]) -> Schema:
    """Returns the schema as plain JSON, or raises ValueError with each fault, its place and its fix."""
    try:
        schema: Schema = json.loads(json.dumps(written, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"is not plain JSON ({error}); use only dicts, lists, text, numbers, bools and None") from None
    try:
        if faults := _faults_in(schema):
            raise ValueError(". ".join(faults))
    except RecursionError:
        raise ValueError('is nested too deeply; move its inner parts to "$defs"') from None
    return schema


def _faults_in(schema: Schema) -> list[str]:
    draft = draft_of(schema)
    standard = draft(draft.META_SCHEMA, format_checker=jsonschema.FormatChecker(["regex"]))
    if error := best_match(standard.iter_errors(schema)):
        place = "/".join(["#", *map(str, error.absolute_path)])
        return [f"at {place}, {error.message}; correct it to valid JSON Schema"]
    parts = dict(parts_of(schema))
    # A reference is followed only once no inner "$id" can change what it means.
    faults = [
        f"at {place}, {fault}" for place, part in parts.items() for fault in _idle_keywords(part, draft, place == "#")
    ]
    return faults or list(_bad_references(parts, draft))


def parts_of(schema: object, place: str = "#") -> Iterator[tuple[str, Schema]]:
    """Yields the schema and each one inside it, with its place."""
    if isinstance(schema, list):
        for index, item in enumerate(schema):
            yield from parts_of(item, f"{place}/{index}")
    elif isinstance(schema, dict):
        yield place, schema
        for keyword, value in schema.items():
            if keyword in _HOLD_SCHEMAS:
                yield from parts_of(value, f"{place}/{keyword}")
            elif keyword in _HOLD_NAMED_SCHEMAS and isinstance(value, dict):
                for name, item in value.items():
                    yield from parts_of(item, f"{place}/{keyword}/{name.replace('~', '~0').replace('/', '~1')}")


def _idle_keywords(part: Schema, draft: type[Validator], is_root: bool) -> Iterator[str]:
    """Yields a fault for each keyword of one part that would check nothing."""
    is_old = "unevaluatedItems" not in draft.VALIDATORS
    checking = {*draft.VALIDATORS}
    checking |= {"then", "else"} if "if" in checking else set()
    checking |= {"exclusiveMinimum", "exclusiveMaximum"} if is_old else {"minContains", "maxContains"}
    known = checking | _NOTES | ({"$schema", "$id", "id"} & draft.META_SCHEMA.keys())
    for keyword, value in part.items():
        if keyword.startswith("x-"):
            continue
        if keyword not in known:
            nearest = get_close_matches(keyword, known, 1, 0.75)
            fix = f'did you mean "{nearest[0]}"?' if nearest else _UNKNOWN_KEYWORD
            yield f'"{keyword}" is no keyword of this draft, and would check nothing; {fix}'
        elif keyword in ("$schema", "$id", "id") and not is_root:
            yield f'"{keyword}" may stand only at the top; remove it'
        elif keyword in _NEEDS_ONE_OF and not part.keys() & set(_NEEDS_ONE_OF[keyword]):
            yield f'"{keyword}" checks nothing alone; add "{_NEEDS_ONE_OF[keyword][0]}"'
        elif keyword == "additionalItems" and not isinstance(part.get("items"), list):
            yield '"additionalItems" checks nothing unless "items" is a list; use "items"'
        elif is_old and "$ref" in part and keyword in checking - {"$ref"}:
            yield f'this draft ignores "{keyword}" beside "$ref"; put both under "allOf"'
        elif kind := _other_type(keyword, part):
            yield f'"{keyword}" applies only to the type {kind}, and would check nothing; change it or "type"'
        elif keyword == "format" and value not in FORMATS:
            yield f'the format "{value}" cannot be checked; use "pattern", or one of {", ".join(FORMATS)}'


def _other_type(keyword: str, part: Schema) -> str | None:
    """Returns the type that the keyword is for, if the part rules that type out."""
    if "type" not in part:
        return None
    written = [part["type"]] if isinstance(part["type"], str) else part["type"]
    allowed = {"number" if kind == "integer" else kind for kind in written}
    return next((kind for kind, own in KEYWORDS_OF_TYPE.items() if keyword in own and kind not in allowed), None)


def _bad_references(parts: dict[str, Schema], draft: type[Validator]) -> Iterator[str]:
    root = specification_with(draft.META_SCHEMA["$schema"]).create_resource(parts["#"])
    resolver = Registry[Any]().resolver_with_root(root)
    examined = {id(part) for part in parts.values()}
    for place, part in parts.items():
        for keyword in sorted(part.keys() & _REFERENCES):
            reference = str(part[keyword])
            if not reference.startswith("#"):
                yield f'at {place}, "{keyword}" leads out of the schema, and nothing is fetched; copy that into "$defs"'
                continue
            try:
                target = resolver.lookup(reference).contents
            except (Unresolvable, TypeError, ValueError):
                target = None
            if id(target) not in examined and not isinstance(target, bool):
                yield f'at {place}, "{reference}" leads to no schema; define it under "$defs"'
