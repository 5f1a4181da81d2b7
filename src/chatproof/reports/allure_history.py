"""Earlier runs, in the history formats of Allure 2 and 3.

Allure adds to its own history each time that it makes a report. Made from the stored runs instead, the history
has every run once, whether it had no report or several.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from chatproof.model.result import Result, Run
from chatproof.reports.allure_files import TEST_LABEL, label_of
from chatproof.reports.allure_results import milliseconds
from chatproof.reports.safe_text import visible


def write_allure2_history(results: Path, runs: list[Run]) -> None:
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


def _tests(results: Path) -> dict[str, dict[str, Any]]:
    tests = (json.loads(path.read_text(encoding="utf-8")) for path in results.glob("*-result.json"))
    return {name: test for test in tests if (name := label_of(test, TEST_LABEL))}


def _allure3_id(test: dict[str, Any]) -> str:
    """Allure 3 ignores the historyId in a result, and derives this one."""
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
