"""Read a row of promptfoo's CSV as the test that its YAML would have."""

import re
from typing import Any

# A cell that starts with none of promptfoo's types is a text that the reply must equal.
_TYPES = (
    r"i?contains(?:-any|-all|-html|-json|-sql|-xml)?|is-(?:html|json|refusal|sql|xml|valid-[a-z-]+)|equals|starts-with"
    r"|regex|similar(?::(?:cosine|dot|euclidean))?|(?:llm|agent|search)-rubric|model-graded-[a-z]+|g-eval|factuality"
    r"|answer-relevance|context-[a-z]+|conversation-relevance|classifier|moderation|guardrails|pi|bleu|gleu|meteor"
    r"|rouge-n|levenshtein|perplexity(?:-score)?|cost|latency|finish-reason|word-count|javascript|python|ruby|webhook"
    r"|tool-call-f1|skill-used|trajectory:[a-z-]+|trace-[a-z-]+|fn|eval|grade"
)
_ASSERTION = re.compile(rf"((?:not-)?(?:{_TYPES}))(?:\(([0-9]+(?:\.[0-9]+)?)\))?(?::(.*))?", re.DOTALL)
_OTHER_NAMES = {"fn": "javascript", "eval": "javascript", "grade": "llm-rubric"}
_THRESHOLD_OF = re.compile(r"__config:__expected([0-9]{0,4}):threshold")
_DEFAULT_SIMILARITY = 0.8


def as_test(row: dict[str, str]) -> dict[str, Any]:
    filled = {name: cell for name, cell in row.items() if cell.strip()}
    assertions = [_assertion(cell.strip()) for name, cell in filled.items() if name.startswith("__expected")]
    for name, cell in filled.items():
        if (found := _THRESHOLD_OF.fullmatch(name)) and 0 < (number := int(found[1] or 1)) <= len(assertions):
            assertions[number - 1]["threshold"] = _number(cell)
    return {
        "vars": {name: cell for name, cell in row.items() if not name.startswith("__")},
        "assert": assertions,
        "description": filled.get("__description"),
        "threshold": _number(filled["__threshold"]) if "__threshold" in filled else None,
        "options": {key: filled[f"__{key}"] for key in ("prefix", "suffix") if f"__{key}" in filled},
        "metadata": {name.partition(":")[2]: cell for name, cell in filled.items() if name.startswith("__metadata:")},
    }


def _assertion(cell: str) -> dict[str, Any]:
    if not (found := _ASSERTION.fullmatch(cell)):
        return {"type": "equals", "value": cell}
    kind, threshold, value = found.groups()
    assertion: dict[str, Any] = {"type": _OTHER_NAMES.get(kind, kind)} | ({"value": value.strip()} if value else {})
    if threshold or kind == "similar":
        assertion["threshold"] = float(threshold or _DEFAULT_SIMILARITY)
    return assertion


def _number(cell: str) -> float | str:
    """What is no number stays as it is, and so makes a draft."""
    try:
        return float(cell)
    except ValueError:
        return cell
