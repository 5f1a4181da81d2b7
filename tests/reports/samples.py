"""Runs and output folders, made without a browser."""

import csv
import io
import json
import uuid

from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, Result, TurnResult, now
from chatproof.model.run import Run, Shard
from chatproof.reports.allure.files import AllureFiles
from chatproof.reports.allure.report import make_report
from chatproof.reports.allure.results import write_run
from chatproof.reports.folder import OutputFolder
from chatproof.reports.history import history_up_to
from chatproof.reports.trend import Trend
from chatproof.reports.written_files import new_run_name


def attempt(verdict="passed", question="Why?", reply="Because.", reason="it is so", **keys):
    said = Reply(question=question, sent=question, text=reply, outcome="answered")
    return Attempt(
        turns=[TurnResult(reply=said, checks=[CheckResult(name="c", verdict=verdict, reason=reason)])], **keys
    )


def result(name, verdict="passed", **keys):
    return Result(id=name, verdict=verdict, test=f"t.py::t[{name}]", started_at=now(), duration_s=1, **keys)


def shard(number, total, *results, selection="same", **keys):
    return Run(shard=Shard(number=number, total=total, selection=selection), probes=list(results), **keys)


def saved(path, run):
    folder = OutputFolder(path, path / "history")
    folder.create()
    folder.save(run)
    write_run(AllureFiles(folder.allure_results, folder.written, new_run_name()), run)
    return folder


def stored_trend(folder):
    return Trend.of(history_up_to(folder.history, folder.latest_run()))


def report_of(folder, allure):
    return make_report(allure, folder, folder.latest_run(), stored_trend(folder))


def plant(path, text="theirs"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def plant_allure_result(out):
    test = {"uuid": "1", "name": "theirs", "status": "passed", "labels": [{"name": "nodeid", "value": "theirs"}]}
    return plant(out / f"allure-results/{uuid.uuid4()}-result.json", json.dumps(test))


def allure_tests_in(out):
    return [json.loads(path.read_bytes()) for path in out.glob("allure-results/*-result.json")]


def rows_in(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def files_in(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}
