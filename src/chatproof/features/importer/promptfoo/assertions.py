"""Turn promptfoo's assertions into checks. To convert another type, add it to `_add`."""

import csv
import re
from typing import Any

from chatproof.features.importer.converted import ConvertedTurn, NoEquivalentError
from chatproof.features.importer.given_files import Part, as_text
from chatproof.features.importer.patterns import all_of, any_of, from_javascript, literal, with_flags
from chatproof.features.importer.promptfoo.templates import FILE, Scope
from chatproof.loading.parsers.json_file import parse_value
from chatproof.loading.probe_files.other_tools import DATA_SUFFIXES
from chatproof.model.fields import as_list

_ON_TEXT = re.compile(r"i?contains(?:-any|-all)?|equals|starts-with|regex")
_RUBRICS = ("llm-rubric", "model-graded-closedqa", "g-eval")
_RUN_CODE = ("transform", "contextTransform", "rubricPrompt")
_DEFAULT_SIMILARITY = 0.75
_ONLY_JSON = r"^[\[{][\s\S]*[\]}]$"
_MOST_NESTED = 10


def add_assertions(
    turn: ConvertedTurn, assertions: list[Part], threshold: object, scope: Scope, depth: int = 0
) -> None:
    """Adds the assertions of a test or of an assert-set. Those with no equivalent make the probe a draft."""
    may_fail_in_part = len(assertions) > 1 or threshold == 0
    if threshold not in (None, 1) and may_fail_in_part:
        turn.leave("threshold", threshold, "it lets some assertions fail, and here all must pass")
    for part in assertions:
        kind = as_text(part.value.get("type")) if isinstance(part.value, dict) else ""
        with turn.converting(kind or "assertion", _shown(part.value)):
            if depth > _MOST_NESTED:
                raise NoEquivalentError("it refers to itself")
            if isinstance(part.value, str) or "$ref" in part.as_object():
                add_assertions(turn, followed(part, scope).as_list(), None, scope, depth + 1)
            elif part["weight"].value == 0:
                raise NoEquivalentError("with weight 0 it never fails")
            elif code := next((key for key in _RUN_CODE if part[key].value), None):
                raise NoEquivalentError(f"its {code} is not run")
            elif kind == "assert-set":
                add_assertions(turn, part["assert"].as_list(), part["threshold"].value, scope, depth + 1)
            else:
                _add(turn, kind.removeprefix("not-"), part.as_object(), scope, is_negated=kind.startswith("not-"))


def followed(part: Part, scope: Scope) -> Part:
    """Returns what a file:// or a $ref stands for. Any other value is returned as it is."""
    reference = part.value.get("$ref") if isinstance(part.value, dict) else part.value
    if not isinstance(reference, str):
        return part
    name, _, pointer = reference.partition("#")
    if name and not name.lower().endswith(DATA_SUFFIXES):
        raise NoEquivalentError(f"{name} is not run or fetched")
    found = scope.files.read(scope.file(name) if name else part.document.path)
    for key in pointer.split("/")[1:]:
        items = {str(index): item for index, item in enumerate(found.as_list())}
        found = found[key.replace("~1", "/")] if isinstance(found.value, dict) or key not in items else items[key]
    if found.value is None:
        raise NoEquivalentError("there is nothing at that place")
    beside = {key: one for key, one in part.value.items() if key != "$ref"} if isinstance(part.value, dict) else {}
    return Part(found.as_object() | beside, found.document, found.keys) if beside else found


def _shown(assertion: object) -> object:
    if not isinstance(assertion, dict):
        return assertion
    rest = {key: value for key, value in assertion.items() if key not in ("type", "metric", "provider", "config")}
    return rest["value"] if rest.keys() == {"value"} else rest or ""


def _add(turn: ConvertedTurn, kind: str, assertion: dict[str, Any], scope: Scope, *, is_negated: bool) -> None:
    value, threshold = assertion.get("value"), assertion.get("threshold")
    if _ON_TEXT.fullmatch(kind):
        patterns = _patterns(kind, scope.filled(value), is_negated=is_negated)
        turn.check(**{"bad_patterns" if is_negated else "patterns": patterns})
    elif kind == "is-refusal":
        turn.check(expect="answer" if is_negated else "refusal")
    elif kind in _RUBRICS:
        question = "Does the reply fail to meet this?" if is_negated else "Does the reply meet this?"
        turn.check(judge=[f"{question} {text}" for text in _texts(scope.filled(value))])
        if threshold is not None:
            turn.leave(f"{kind} with a threshold", threshold, "the judge says yes or no, with no score")
    elif is_negated:
        raise NoEquivalentError
    elif kind in ("similar", "similar:cosine"):
        least = _DEFAULT_SIMILARITY if threshold is None else threshold
        turn.check(expected_answer=_text(scope.filled(value)), min_similarity=least)
    elif kind in ("factuality", "model-graded-factuality"):
        turn.check(expected_answer=_text(scope.filled(value)), allow_additions=True)
    elif kind == "context-faithfulness":
        turn.check(source=scope.filled("{{context}}"))
    elif kind in ("is-json", "contains-json"):
        turn.check(json_schema=_schema(value, scope), **({"patterns": [_ONLY_JSON]} if kind == "is-json" else {}))
    elif kind == "latency" and isinstance(threshold, int | float):
        turn.check(max_reply_s=threshold / 1000)
    elif kind == "word-count" and isinstance(value, dict) and value.keys() == {"max"}:
        turn.check(max_words=value["max"])
    elif kind == "trajectory:tool-used":
        turn.check(must_call=_texts(scope.filled(value)))
    else:
        raise NoEquivalentError


def _patterns(kind: str, value: object, *, is_negated: bool) -> list[str]:
    """Returns the patterns that must all match, or of which none may match if the assertion is negated."""
    if kind == "regex":
        patterns = [from_javascript(_text(value))]
    elif kind.endswith(("-any", "-all")):
        terms = next(csv.reader([" ".join(value.split("\n"))], skipinitialspace=True)) if isinstance(value, str) else []
        patterns = list(map(literal, _texts([term.strip() for term in terms if term.strip()] or value)))
        if kind.endswith("-any") and not is_negated:
            patterns = [any_of(patterns)]
        elif kind.endswith("-all") and is_negated:
            patterns = [all_of(patterns)]
    else:
        text = _text(value)
        # A widget shows no white space at the end of a reply, and YAML's | leaves a line break there.
        text = text.rstrip("\n") if kind == "equals" else text
        patterns = ["^" * (kind in ("equals", "starts-with")) + literal(text) + "$" * (kind == "equals")]
    return [with_flags(pattern, ignore_case=kind.startswith("icontains")) for pattern in patterns]


def _texts(value: object) -> list[str]:
    items = as_list(value)
    if not items or any(isinstance(item, dict | list | None) or item == "" for item in items):
        raise NoEquivalentError("its value is not a text")
    return list(map(as_text, items))


def _text(value: object) -> str:
    if len(texts := _texts(value)) > 1:
        raise NoEquivalentError("its value is a list")
    return texts[0]


def _schema(value: object, scope: Scope) -> dict[str, Any]:
    """Returns an object, never a text: as a json_schema, that would name Python code to import."""
    if isinstance(value, str) and value.startswith(FILE) and value.lower().endswith(DATA_SUFFIXES):
        value = scope.files.read(scope.file(value)).value
    elif isinstance(value, str) and value.strip():
        try:
            value = parse_value(scope.filled(value))
        except ValueError:
            raise NoEquivalentError("its schema is not JSON") from None
    if value and not isinstance(value, dict):
        raise NoEquivalentError("its value is not a schema")
    return value if isinstance(value, dict) and value else {"type": ["object", "array"]}
