"""What is wrong with a JSON Schema. The standard ignores what it does not know; here that would be a false pass."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import jsonschema
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

from chatproof.model.schema_formats import FORMATS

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


def draft_of(schema: Schema) -> type[Validator]:
    if "$schema" not in schema:
        return jsonschema.Draft202012Validator
    if draft := _DRAFTS.get(str(schema["$schema"]).partition("://")[2].removesuffix("#")):
        return draft
    raise ValueError('"$schema" names no draft from 4 to 2020-12; remove it to get 2020-12')


def faults_in(schema: Schema) -> list[str]:
    draft = draft_of(schema)
    standard = draft(draft.META_SCHEMA, format_checker=jsonschema.FormatChecker(["regex"]))
    if error := best_match(standard.iter_errors(schema)):
        place = "/".join(["#", *map(str, error.absolute_path)])
        return [f"at {place}, {error.message}; correct it to valid JSON Schema"]
    parts = dict(_parts(schema, "#"))
    # A reference is followed only once no inner "$id" can change what it means.
    faults = [f"at {place}, {fault}" for place, part in parts.items() for fault in _idle(part, draft, place == "#")]
    return faults or list(_bad_references(parts, draft))


def _parts(schema: object, place: str) -> Iterator[tuple[str, Schema]]:
    if isinstance(schema, list):
        for index, item in enumerate(schema):
            yield from _parts(item, f"{place}/{index}")
    elif isinstance(schema, dict):
        yield place, schema
        for keyword, value in schema.items():
            if keyword in _HOLD_SCHEMAS:
                yield from _parts(value, f"{place}/{keyword}")
            elif keyword in _HOLD_NAMED_SCHEMAS and isinstance(value, dict):
                for name, item in value.items():
                    yield from _parts(item, f"{place}/{keyword}/{name.replace('~', '~0').replace('/', '~1')}")


def _idle(part: Schema, draft: type[Validator], is_root: bool) -> Iterator[str]:
    """The keywords of one part that would check nothing."""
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
            fix = (
                f'did you mean "{nearest[0]}"?' if nearest else 'put a field under "properties", or "x-" before a note'
            )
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
    """The type that the keyword is for, if the part rules that type out."""
    if "type" not in part:
        return None
    written = [part["type"]] if isinstance(part["type"], str) else part["type"]
    allowed = {"number" if kind == "integer" else kind for kind in written}
    return next((kind for kind, own in KEYWORDS_OF_TYPE.items() if keyword in own and kind not in allowed), None)


def _bad_references(parts: dict[str, Schema], draft: type[Validator]) -> Iterator[str]:
    specification = specification_with(draft.META_SCHEMA["$schema"])
    resolver = Registry[Any]().resolver_with_root(specification.create_resource(parts["#"]))
    examined = {id(part) for part in parts.values()}
    for place, part in parts.items():
        for keyword in sorted(part.keys() & {"$ref", "$dynamicRef", "$recursiveRef"}):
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
