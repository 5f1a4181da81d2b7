"""How a test is listed in Allure: under which group and name, and with which tags and tickets.

None of these is a part of the id by which Allure follows a test through its history.
"""

from pathlib import PurePosixPath
from typing import Any

from chatproof.model.gate import is_a_link
from chatproof.model.result import Result
from chatproof.model.run import Run
from chatproof.reports.gate import bearing
from chatproof.reports.overview import name_of
from chatproof.reports.safe_text import one_line
from chatproof.reports.verdict import tickets_of

LEVELS = ("parentSuite", "suite", "subSuite")
_BEHAVIOURS = ("epic", "feature", "story")
_TAGS = {"blocks": "blocks the release", "known": "known failure", "tolerated": "below --fail-on"}
_LONGEST_QUESTION = 120


def as_listed(test: dict[str, Any], node_id: str, run: Run, result: Result | None) -> dict[str, Any]:
    """Returns the Allure result as it is to be listed. Doing so twice changes nothing.

    A test that the run did not reach has no `result`.
    """
    if run.kind == "sabotage":  # has names and a group of its own
        return test
    labels = _grouped(test["labels"], node_id, result.category if result else "")
    if not result:
        return test | {"labels": labels}
    if result.wording:
        labels = _below(labels, one_line(f"Wordings of {result.probe_id}", 300))
    tags = [{"name": "tag", "value": tag}] if (tag := _TAGS.get(bearing(result, run.gate.fail_on))) else []
    links = [
        {"type": "issue", "name": one_line(ticket.name), "url": ticket.url}
        for ticket in tickets_of(result)
        if ticket.url and is_a_link(ticket.url)
    ]
    listed = test | {"labels": _with(labels, tags), "links": _with(test.get("links") or [], links)}
    if not result.is_written_by_hand:  # which keeps the title that its author gave it
        other = result.wording if result.id != result.probe_id else None
        question = one_line(other.question if other else result.question, _LONGEST_QUESTION)
        listed["name"] = ": ".join(filter(None, [one_line(name_of(result), 300), question]))
    return listed


def _grouped(labels: list[dict[str, str]], node_id: str, category: str) -> list[dict[str, str]]:
    """Replaces the folder and the module, which allure-pytest groups by, and keeps the groups that a team chose."""
    file = PurePosixPath(node_id.partition("::")[0])
    defaults = [{"name": "parentSuite", "value": ".".join(file.parent.parts)}, {"name": "suite", "value": file.stem}]
    labels = [label for label in labels if label not in defaults]
    values = {label["name"]: label.get("value", "") for label in labels}
    if category:
        group = one_line(category)
    elif "parentSuite" in values or "suite" in values:
        return labels
    else:
        group = next((values[name] for name in _BEHAVIOURS if name in values), _in_words(file.stem))
    return _below(labels, group)


def _below(labels: list[dict[str, str]], group: str) -> list[dict[str, str]]:
    """Adds a group on the first level that is free, if there is one."""
    values = {label["name"]: label.get("value", "") for label in labels}
    free = [level for level in LEVELS if level not in values]
    if not free or group in map(values.get, LEVELS):
        return labels
    return [*labels, {"name": free[0], "value": group}]


def _in_words(module: str) -> str:
    """Returns "Page object" for test_page_object."""
    return one_line(module.removeprefix("test_").removesuffix("_test").replace("_", " ").capitalize()) or "Other tests"


def _with(items: list[Any], more: list[Any]) -> list[Any]:
    return [*items, *(item for item in more if item not in items)]
