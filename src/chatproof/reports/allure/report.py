"""Makes the report's one HTML file with the Allure CLI, version 2 or 3.

Allure adds to its history each time that it makes a report. Made from the stored runs instead, the history has every
run once, whether it had no report or several.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import uuid
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from chatproof.errors import BrokenError
from chatproof.model.result import Result
from chatproof.model.run import Run
from chatproof.reports.allure.files import TEST_LABEL, allure_files_of, label_of, read_item
from chatproof.reports.allure.first_screen import with_verdict
from chatproof.reports.allure.listing import LEVELS, as_listed
from chatproof.reports.allure.quality_gate import gate_of, resolutions_of
from chatproof.reports.allure.results import category_rules, milliseconds, own_description, run_descriptions
from chatproof.reports.folder import OutputFolder
from chatproof.reports.history import runs_before
from chatproof.reports.safe_text import one_line, visible
from chatproof.reports.trend import TITLE, Trend, TrendOfTest, bars, now_and_before, span, summary_html, trend_page
from chatproof.reports.wording import listed

ALLURE_PACKAGE = "allure@3.18.0"
NODE_NEEDED = "Node.js 20.19, or 22.12 or later"
# Older versions refuse the keys for resolutions.
_HAS_GATES = (3, 18)
_NOISY_LABELS = ["host", "thread", "framework", "language", "package"]
_TIME_LIMIT_S = 600
_SCRIPT = re.compile(r"<script\b[^>]*>[^<]{0,2000}</script>")
_ANALYTICS = re.compile(r"googletagmanager\.com|\bgtag\(")
# Allure 3 shows an HTML attachment through a slit of 150 pixels.
_TALL_FRAMES = '<style>[data-testid="html-attachment-preview"] iframe { min-height: 70vh; }</style>'
# Without this, Allure 3 looks for its data in other files if it starts before the browser has read the whole page.
_AWAITS_DATA = "<script>window.allureReportData ??= {};</script>"
_NAMES_ON_THE_FIRST_PAGE = 8
_BARS_ON_THE_FIRST_PAGE = 20


def find_allure() -> list[str] | None:
    """Returns the command that runs Allure, or None if neither it nor npx is installed."""
    if allure := shutil.which("allure"):
        return [allure]
    return [npx, "--yes", ALLURE_PACKAGE] if (npx := shutil.which("npx")) else None


def make_report(allure: list[str], folder: OutputFolder, run: Run, trend: Trend) -> Path:
    """Makes the report of the folder's latest run, and returns its path. Raises BrokenError if Allure fails."""
    earlier = runs_before(folder.history, run)
    folder.check_room([folder.allure_report], [folder.allure_report.parent], will_clear=False)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        (results := scratch / "results").mkdir()  # for the run's own files, as Allure reads all that a folder holds
        for path in allure_files_of(folder.path, run):
            shutil.copyfile(path, results / path.name)
        version = _version(allure, scratch)
        _list_tests(results, run)
        headlines = (
            _add_trend(results, trend, "Run" if version < (3,) else "Global Attachments") if trend.points else {}
        )
        for name, content in run_descriptions(run, headlines).items():
            (results / name).write_bytes(content)
        if version < (3,):
            _write_allure2_history(results, earlier)
            addresses = {}  # it makes up the tests' ids anew
            made = _generate([*allure, "generate", str(results), "--single-file", "-o", "report"], scratch)
        else:
            _write_allure3_history(results, earlier, scratch / "history.jsonl")
            addresses = {name: f"#{_md5(test['uuid'])}" for name, _, test in _tests(results)}
            made = _generate_with_allure3(allure, results, run, has_gates=version >= _HAS_GATES)
        page = made.read_text(encoding="utf-8")
    # Allure 3 has no switch for its analytics tag.
    page = _SCRIPT.sub(lambda script: "" if _ANALYTICS.search(script[0]) else script[0], page)
    page = page.replace("</head>", f"{_TALL_FRAMES}{_AWAITS_DATA}</head>", 1)
    page = with_verdict(page, run, addresses)
    try:
        folder.written.write(folder.allure_report, page.encode())
    except OSError as error:
        raise BrokenError(f"{folder.allure_report}: could not be written: {error.strerror}") from None
    return folder.allure_report


def _version(allure: list[str], folder: Path) -> tuple[int, ...]:
    printed = ALLURE_PACKAGE if ALLURE_PACKAGE in allure else _run([*allure, "--version"], folder)
    found = re.search(r"(?:^|@)(\d+)\.(\d+)", printed, re.MULTILINE)
    return tuple(map(int, found.groups())) if found else (3, 0)


def _list_tests(results: Path, run: Run) -> None:
    """Groups and names the tests, which a run of an older chatproof has not done."""
    by_test = {result.test: result for result in run.probes}
    for name, path, test in _tests(results):
        _write_json(path, as_listed(test, name, run, by_test.get(name)))


def _generate_with_allure3(allure: list[str], results: Path, run: Run, *, has_gates: bool) -> Path:
    scratch = results.parent
    # The message of each failed test has its own question, so it groups nothing.
    rules = [rule | {"groupByMessage": "traceRegex" not in rule, "expand": True} for rule in category_rules()]
    options = {"singleFile": True, "groupBy": LEVELS, "defaultSortBy": "status,asc"}
    settings: dict[str, Any] = {
        "name": "chatproof",
        "output": "report",
        "historyPath": "history.jsonl",
        "categories": {"rules": rules},
        "plugins": {"awesome": {"options": options}},
    }
    if has_gates:
        hashes = {name: _retry_hash(test) for name, _, test in _tests(results)}
        settings |= {"gate": gate_of(run), "resolutions": resolutions_of(run, hashes), "hideLabels": _NOISY_LABELS}
    _write_json(scratch / "settings.json", settings)
    (scratch / "allurerc.mjs").write_bytes((files(__package__) / "allurerc.mjs").read_bytes())
    if not (gate := settings.get("gate")):
        return _generate([*allure, "generate", "results"], scratch)
    # Only `allure run` puts a gate into a report, and it reads only results that appear while its command runs.
    deliver = f'require("node:fs").renameSync("results", "allure-results"); process.exitCode = {int(not gate["ship"])};'
    (scratch / "deliver.cjs").write_text(deliver, encoding="utf-8")
    return _generate([*allure, "run", "--ignore-logs", "--", "node", "deliver.cjs"], scratch)


def _generate(command: list[str], folder: Path) -> Path:
    """Runs Allure, and returns the path of its page."""
    page = folder / "report/index.html"
    # `allure run` ends with 1 if the gate fails.
    output = _run(command, folder, is_done=lambda status: status == 0 or (status == 1 and page.is_file()))
    if not page.is_file():
        raise BrokenError(f"Allure wrote no report. It printed:\n{output}")
    return page


def _run(command: list[str], folder: Path, is_done: Callable[[int], bool] = lambda status: status == 0) -> str:
    """Runs Allure, and returns the last lines that it printed."""
    name = " ".join([Path(command[0]).name, *command[1:3]])
    try:
        process = subprocess.run(
            command,
            cwd=folder,
            # Within another `allure run`, Allure would leave the report to that one.
            env=os.environ | {"ALLURE_NO_ANALYTICS": "true", "ALLURE_CLI_ACTIVE_COMMAND": ""},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIME_LIMIT_S,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BrokenError(f"`{name}` did not finish: {error}") from None
    output = "\n".join((process.stdout + process.stderr).strip().splitlines()[-10:])
    if not is_done(process.returncode):
        raise BrokenError(f"`{name}` ended with status {process.returncode}. It printed:\n{output}{_old_node()}")
    return output


def _old_node() -> str:
    """Returns advice if Node.js is too old. An older one often works, so this is asked only once Allure has failed."""
    with suppress(OSError, subprocess.SubprocessError, ValueError):
        version = subprocess.check_output(["node", "--version"], text=True, timeout=30).strip()
        numbers = tuple(map(int, version.removeprefix("v").split(".")[:2]))
        if numbers < (20, 19) or (21,) <= numbers < (22, 12):
            return f"\nAllure 3 needs {NODE_NEEDED}, and this is {version}; upgrade it (https://nodejs.org)."
    return ""


def _add_trend(results: Path, trend: Trend, attachments_tab: str) -> dict[str, str]:
    """Puts the trend where both Allure 2 and 3 show it, without adding a test, and returns its headlines.

    `attachments_tab` names the tab on which this version of Allure shows what is attached to the whole run.
    """
    source, at = f"{uuid.uuid4()}-attachment.html", milliseconds(trend.points[-1].run.started_at)
    (results / source).write_text(trend_page(trend), encoding="utf-8")
    page = {"name": TITLE, "source": source, "type": "text/html", "timestamp": at}
    _write_json(results / f"{uuid.uuid4()}-globals.json", {"attachments": [page]})
    # Allure 3 cuts a value at some 30 characters.
    names, times = [one_line(test_trend.name) for test_trend in trend.flaky], [point.median for point in trend.points]
    headlines = {
        "Flaky": listed(names, _NAMES_ON_THE_FIRST_PAGE) or f"none in {span(trend)}",
        "Reply time": now_and_before(times),
        **({"Over runs": bars(times[-_BARS_ON_THE_FIRST_PAGE:])} if len(times) > 1 else {}),
        "Chart": f"see {attachments_tab}",
        **({"History": "; ".join(trend.notices)} if trend.notices else {}),
    }
    by_test = {test_trend.latest.test: test_trend for test_trend in trend.tests}
    for name, path, test in _tests(results):
        if test_trend := by_test.get(name):
            _describe(test, test_trend)
            _write_json(path, test)
    return headlines


def _describe(test: dict[str, Any], test_trend: TrendOfTest) -> None:
    if test_trend.flakiness:
        test["statusDetails"] = test.get("statusDetails", {}) | {"flaky": True}
        if (tag := {"name": "tag", "value": "flaky"}) not in test["labels"]:
            test["labels"].append(tag)
    if summary := summary_html(test_trend):
        test["descriptionHtml"] = summary + own_description(test.get("descriptionHtml"), test.get("description"))


def _write_allure2_history(results: Path, runs: list[Run]) -> None:
    """Writes these runs, the newest first, into the folder of results."""
    history = {}
    by_run = [{result.test: result for result in run.probes} for run in runs]
    for name, _, test in _tests(results):
        earlier = [run[name] for run in by_run if name in run]
        items = [
            {"uid": _uid(one), "status": one.verdict, "statusDetails": visible(one.reason), "time": _time(one)}
            for one in earlier
        ]
        history[test["historyId"]] = {"statistic": _statistic(earlier), "items": items}
    (results / "history").mkdir(exist_ok=True)
    _write_json(results / "history/history.json", history)
    _write_json(results / "history/history-trend.json", [{"data": _statistic(run.probes)} for run in runs])


def _write_allure3_history(results: Path, runs: list[Run], target: Path) -> None:
    """Writes these runs, the newest first, to the file `target`."""
    ids = {name: _allure3_id(test) for name, _, test in _tests(results)}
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


def _tests(results: Path) -> list[tuple[str, Path, dict[str, Any]]]:
    """Reads the Allure results, each with the node id of its test and its file."""
    tests = ((path, read_item(path) or {}) for path in results.glob("*-result.json"))
    return [(name, path, test) for path, test in tests if (name := label_of(test, TEST_LABEL))]


def _write_json(path: Path, data: object) -> None:
    path.write_text(json.dumps(data), encoding="utf-8")


def _allure3_id(test: dict[str, Any]) -> str:
    """Returns the id that Allure 3 derives for a test, as it ignores the historyId in a result."""
    chosen = label_of(test, "ALLURE_ID") or label_of(test, "AS_ID")  # not allure-pytest's own "as_id"
    shown = [(one["name"], one["value"]) for one in test.get("parameters", []) if not one.get("excluded")]
    shown.sort(key=lambda pair: pair[0].casefold().replace("_", " "))  # as JavaScript's localeCompare does
    parameters = ",".join(f"{name}:{value}" for name, value in shown)
    return f"{_md5(f'ALLURE_ID={chosen}' if chosen else test['testCaseId'])}.{_md5(parameters)}"


def _retry_hash(test: dict[str, Any]) -> str:
    """Returns the hash by which a resolution of Allure 3 names one test."""
    return _md5(f"{_allure3_id(test).replace('.', ':')}:default")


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
