"""Adds the earlier runs to a set of Allure results: our trend, and Allure's own history in both its formats.

Allure adds to its history each time that it makes a report. Made from the stored runs instead, the history has every
run once, whether it had no report or several.
"""

import hashlib
import json
import uuid
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from chatproof.model.result import Result, Run
from chatproof.reports.allure.files import TEST_LABEL, label_of, read_item
from chatproof.reports.allure.results import milliseconds, own_description, properties
from chatproof.reports.safe_text import one_line, visible
from chatproof.reports.trend import Trend, TrendOfTest, bars, now_and_before, span
from chatproof.reports.trend_page import TITLE, summary_html, trend_page
from chatproof.reports.wording import listed

_NAMES_ON_THE_FIRST_PAGE = 8
_BARS_ON_THE_FIRST_PAGE = 20


def add_trend(results: Path, trend: Trend, attachments_tab: str) -> None:
    """Puts the trend where both Allure 2 and 3 show it, without adding a test.

    `attachments_tab` names the tab on which this version of Allure shows what is attached to the whole run.
    """
    _attach_page(results, trend)
    # First, as both versions fold the later lines away.
    environment = results / "environment.properties"
    environment.write_bytes(_headlines(trend, attachments_tab).encode() + environment.read_bytes())
    by_test = {test_trend.latest.test: test_trend for test_trend in trend.tests}
    for path in list(results.glob("*-result.json")):
        if (test := read_item(path)) and (test_trend := by_test.get(label_of(test, TEST_LABEL) or "")):
            _describe(test, test_trend)
            path.unlink()  # it may be a hard link to the run's own file
            path.write_text(json.dumps(test), encoding="utf-8")


def write_allure2_history(results: Path, runs: list[Run]) -> None:
    """Writes these runs, the newest first, into the folder of results."""
    history = {}
    by_run = [{result.test: result for result in run.probes} for run in runs]
    for name, test in _tests(results).items():
        earlier = [run[name] for run in by_run if name in run]
        items = [
            {"uid": _uid(one), "status": one.verdict, "statusDetails": visible(one.reason), "time": _time(one)}
            for one in earlier
        ]
        history[test["historyId"]] = {"statistic": _statistic(earlier), "items": items}
    trend = [{"data": _statistic(run.probes)} for run in runs]
    (results / "history").mkdir(exist_ok=True)
    for name, data in [("history.json", history), ("history-trend.json", trend)]:
        (results / "history" / name).write_text(json.dumps(data), encoding="utf-8")


def write_allure3_history(results: Path, runs: list[Run], target: Path) -> None:
    """Writes these runs, the newest first, to the file `target`."""
    ids = {name: _allure3_id(test) for name, test in _tests(results).items()}
    with target.open("w", encoding="utf-8") as file:
        for run in reversed(runs):
            tests = [_allure3_entry(result, ids.get(result.test, result.test)) for result in run.probes]
            point = {
                "uuid": _md5(run.started_at.isoformat()),
                "name": "chatproof",
                "timestamp": milliseconds(run.started_at),
                "knownTestCaseIds": list({test["historyId"].partition(".")[0] for test in tests}),
                "testResults": {test["historyId"]: test for test in tests},
                "metrics": {},
                "url": "",
            }
            print(json.dumps(point), file=file)


def _attach_page(results: Path, trend: Trend) -> None:
    source = f"{uuid.uuid4()}-attachment.html"
    (results / source).write_text(trend_page(trend), encoding="utf-8")
    at = milliseconds(trend.points[-1].run.started_at)
    attachments = [{"name": TITLE, "source": source, "type": "text/html", "timestamp": at}]
    (results / f"{uuid.uuid4()}-globals.json").write_text(json.dumps({"attachments": attachments}), encoding="utf-8")


def _headlines(trend: Trend, attachments_tab: str) -> str:
    """Returns the lines for the report's first page. They are short, as Allure 3 cuts a value at some 30 characters."""
    names, times = [one_line(test_trend.name) for test_trend in trend.flaky], [point.median for point in trend.points]
    lines = {
        "Flaky": listed(names, _NAMES_ON_THE_FIRST_PAGE) or f"none in {span(trend)}",
        "Reply time": now_and_before(times),
        **({"Over runs": bars(times[-_BARS_ON_THE_FIRST_PAGE:])} if len(times) > 1 else {}),
        "Chart": f"see {attachments_tab}",
        **({"History": "; ".join(trend.notices)} if trend.notices else {}),
    }
    return properties(lines)


def _describe(test: dict[str, Any], test_trend: TrendOfTest) -> None:
    if test_trend.flakiness:
        test["statusDetails"] = test.get("statusDetails", {}) | {"flaky": True}
        if (tag := {"name": "tag", "value": "flaky"}) not in test["labels"]:
            test["labels"].append(tag)
    if summary := summary_html(test_trend):
        test["descriptionHtml"] = summary + own_description(test.get("descriptionHtml"), test.get("description"))


def _tests(results: Path) -> dict[str, dict[str, Any]]:
    """Reads the Allure results, by the node id of their test."""
    tests = (json.loads(path.read_text(encoding="utf-8")) for path in results.glob("*-result.json"))
    return {name: test for test in tests if (name := label_of(test, TEST_LABEL))}


def _allure3_id(test: dict[str, Any]) -> str:
    """Returns the id that Allure 3 derives for a test, as it ignores the historyId in a result."""
    chosen = label_of(test, "as_id")
    shown = sorted((one["name"], one["value"]) for one in test.get("parameters", []) if not one.get("excluded"))
    parameters = ",".join(f"{name}:{value}" for name, value in shown)
    return f"{_md5(f'ALLURE_ID={chosen}' if chosen else test['testCaseId'])}.{_md5(parameters)}"


def _allure3_entry(result: Result, history_id: str) -> dict[str, Any]:
    entry = {"id": _uid(result), "name": result.id, "status": result.verdict, "message": visible(result.reason)}
    return entry | _time(result) | {"historyId": history_id, "environment": "default", "labels": [], "url": ""}


def _time(result: Result) -> dict[str, Any]:
    start, duration = milliseconds(result.started_at), round(result.duration_s * 1000)
    return {"start": start, "stop": start + duration, "duration": duration}


def _statistic(results: Iterable[Result]) -> dict[str, int]:
    counts = Counter[str](result.verdict for result in results)
    return {**counts, "total": counts.total()}


def _uid(result: Result) -> str:
    return _md5(f"{result.test} {result.started_at}")


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
