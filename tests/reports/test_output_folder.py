"""The output folder has one user at a time, and loses only what chatproof wrote."""

import json
import os
import shutil
import signal
import sys
import time
import uuid

import pytest

from chatproof.cli.report import write_report
from chatproof.errors import InputError
from chatproof.model.result import Attachment
from chatproof.model.run import Run
from chatproof.reports.allure import report as allure_report
from chatproof.reports.allure.files import allure_files_of
from chatproof.reports.earlier_runs import KEPT_OF_EACH_KIND
from chatproof.reports.folder import OutputFolder
from chatproof.reports.written_files import new_run_name
from tests.reports.samples import (
    allure_tests_in,
    attempt,
    files_in,
    plant,
    plant_allure_result,
    report_of,
    result,
    rows_in,
    saved,
)
from tests.support.site import HANG
from tests.support.suite import finish

RUN = (sys.executable, "-m", "chatproof", "run")


def start_until_it_hangs(suite, site, *arguments):
    site.questions.clear()
    process = suite.start(*RUN, *arguments)
    while "hang" not in site.questions or not any(
        test["name"] == "right" for test in allure_tests_in(suite.folder / "reports")
    ):
        assert process.poll() is None, finish(process).output
        time.sleep(0.05)
    return process


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
def test_a_run_keeps_others_out_and_the_next_clears_up_after_its_kill(suite, site, monkeypatch):
    out = suite.folder / "reports"
    suite.configure(workers=1, use={"screenshot": "on"}, chat={"replyTimeout": 300_000})
    suite.probes({"id": "right", "question": "one", "must_have": "Reply"}, {"id": "slow", "question": "hang"})
    site.scripts = {"hang": [HANG]}
    theirs = [plant(out / "test-results/a/screenshot.png"), plant(out / "allure-results/categories.json")]
    theirs.append(plant_allure_result(out))
    monkeypatch.chdir(suite.folder)

    first = start_until_it_hangs(suite, site)
    try:
        before = files_in(out)
        second, faulty = suite.chatproof("run", "--clean-alluredir"), suite.chatproof("run", "--url", "example")
        for shards, target in [([], None), ([out], suite.folder / "merged")]:
            with pytest.raises(InputError, match="in use by another run"):
                write_report(shards, target)
        assert files_in(out) == before
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        finish(first)

    assert (second.status, faulty.status) == (2, 2)
    assert f"in use by another run (process {first.pid} " in second.stderr
    assert "--out" in second.stderr
    assert site.questions == ["one", "hang"]

    (screenshot,) = out.glob("test-results/run-*/*/screenshot.png")
    stale = {screenshot, *out.glob("allure-results/*")} - set(theirs)
    theirs.append(plant(screenshot.with_name("notes.txt")))
    third = start_until_it_hangs(suite, site, "--clean-alluredir")
    third.send_signal(signal.SIGINT)
    run = finish(third)

    assert run.status == 130, run.output
    assert [path for path in stale if path.exists()] == []
    assert all("theirs" in path.read_text() for path in theirs)
    assert "holds 1 Allure result that this run did not write" in run.stdout
    assert (
        (out / "summary.md").read_text(encoding="utf-8").startswith("## ⚠️ chatproof: Do not ship\n\n**The run is inc")
    )
    verdicts = [row["verdict"] for row in rows_in((out / "results.csv").read_bytes())]
    assert verdicts == ["broken", "passed", "skipped"]
    # In place of Allure, a program that tells which results it was given.
    tell = (
        "import json, pathlib, sys; p = pathlib.Path; p('report').mkdir(); "
        "tests = [json.loads(f.read_bytes()) for f in p('results').glob('*-result.json')]; "
        "p('report/index.html').write_text(json.dumps(sorted([t['name'], t['status']] for t in tests)))"
    )
    allure = [sys.executable, "-c", tell, allure_report.ALLURE_PACKAGE]
    report = report_of(OutputFolder(out, out / "history"), allure)
    assert json.loads(report.read_bytes()) == [["right: one", "passed"], ["test_probe[chromium-slow]", "skipped"]]


def test_a_name_that_is_taken_stops_the_run_before_a_message_is_sent(suite, site):
    out = suite.folder / "reports"
    theirs = [
        plant(out / "results.json", "{}"),
        *(plant(out / name) for name in ("results.csv", "junit.xml", "test-results")),
    ]
    (out / "summary.md").symlink_to("nowhere")

    run = suite.chatproof("run")

    assert run.status == 2
    for name in ("results.json", "results.csv", "junit.xml", "summary.md", "test-results"):
        assert f"{name}: chatproof needs this name" in run.stderr
    assert [path.read_text() for path in theirs] == ["{}", "theirs", "theirs", "theirs"]
    assert not site.requests


def test_a_file_of_ours_that_was_replaced_is_no_longer_ours(tmp_path):
    folder = saved(tmp_path, Run(probes=[result("a")]))
    theirs = [plant(folder.junit), plant(folder.allure_report), plant(folder.allure_results / "categories.json")]

    with pytest.raises(InputError, match=r"index\.html: chatproof needs this name"):
        report_of(folder, ["unused"])
    folder.clear()
    assert not folder.results.exists()
    with pytest.raises(InputError, match=r"junit\.xml: chatproof needs this name"):
        folder.save(Run(probes=[result("b")]))

    assert [path.read_text() for path in theirs] == ["theirs"] * 3
    assert folder.latest_run().probes[0].id == "b"


def test_evidence_that_comes_after_its_run_has_ended_is_not_ours(tmp_path):
    folder = saved(tmp_path, Run())
    folder.written.open_evidence(evidence := folder.evidence / new_run_name())
    plant(evidence / "a/screenshot.png")
    folder.written.close_evidence(evidence)
    theirs = plant(evidence / "b/screenshot.png")

    folder.clear()

    assert sorted(evidence.rglob("*")) == [theirs.parent, theirs]


def test_a_damaged_record_condemns_no_file(tmp_path):
    folder = saved(tmp_path / "out", Run())
    theirs = [plant(tmp_path / "notes.txt"), plant(tmp_path / "pictures/a/screenshot.png")]
    lines = [["../notes.txt", "name"], [str(theirs[1]), "name"], ["../pictures", "open"], ["../notes.txt", "0"], [1]]
    with (folder.path / "chatproof-state/written").open("a") as record:
        record.write("".join(f"\n{json.dumps(line)}" for line in lines) + '\n["cut')

    folder.clear()

    assert [path.exists() for path in (*theirs, folder.results)] == [True, True, False]


@pytest.mark.parametrize("has_lost_its_record", [True, False], ids=["no record", "edited"])
def test_a_run_that_is_not_on_record_is_moved_and_never_removed(tmp_path, has_lost_its_record):
    outside = plant(tmp_path / "pictures/a/screenshot.png")
    paths = ["test-results/run/a/trace.zip", "../pictures/a/screenshot.png", "notes.txt"]
    evidence = [Attachment(kind="screenshot", path=path) for path in paths]
    folder = saved(tmp_path / "out", Run(probes=[result("a", attempts=[attempt(attachments=evidence)])]))
    plant(folder.path / paths[0])
    theirs = [outside, plant(folder.path / "notes.txt"), plant_allure_result(folder.path)]
    edited = plant(folder.results, folder.results.read_text() + " ").read_text()
    if has_lost_its_record:
        shutil.rmtree(folder.path / "chatproof-state")

    folder.check_room(folder.run_files, [])
    kept = folder.clear()

    assert not [path for path in folder.run_files if path.exists()]
    assert [test["name"] for test in allure_tests_in(kept)] == ["a"]
    for _ in range(KEPT_OF_EACH_KIND + 1):
        saved(folder.path, Run()).clear()
    assert (kept / "results.json").read_text() == edited
    assert (kept / "results.csv").exists() == has_lost_its_record
    assert all(path.exists() for path in [kept / paths[0], *theirs])


def test_a_folder_without_a_record_or_a_run_loses_no_file(tmp_path):
    folder = saved(tmp_path, Run(probes=[result("a")]))
    shutil.rmtree(tmp_path / "chatproof-state")
    plant(folder.results, "{}")
    before = files_in(tmp_path)

    with pytest.raises(InputError, match=r"results\.csv: chatproof needs this name"):
        folder.check_room(folder.run_files, [])

    assert folder.clear() is None
    assert files_in(tmp_path) == before


def test_a_folder_without_a_record_gives_its_own_allure_files_to_a_report_that_replaces_nothing(tmp_path):
    folder = saved(tmp_path, run := Run(probes=[result("a")]))
    shutil.rmtree(tmp_path / "chatproof-state")
    (own,) = folder.allure_results.glob("*-result.json")
    attachment, _ = (plant(folder.allure_results / f"{uuid.uuid4()}-attachment.txt") for _ in range(2))
    plant(own, json.dumps(json.loads(own.read_bytes()) | {"attachments": [{"source": attachment.name}]}))
    plant_allure_result(tmp_path)
    plant(folder.allure_results / "odd-result.json", '{"labels": [1]}')
    plant(folder.allure_report)

    assert allure_files_of(tmp_path, run) == {own, attachment}
    with pytest.raises(InputError, match=r"index\.html: chatproof needs this name"):
        report_of(folder, ["unused"])


def test_a_write_that_fails_leaves_the_old_file_whole_and_no_draft_for_good(tmp_path, monkeypatch):
    folder = saved(tmp_path, Run(probes=[result("a")]))
    before = files_in(tmp_path)

    def fill_the_disk(path, content):
        with path.open("wb") as file:
            file.write(content[:10])
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space left"):  # noqa: PT012
        patch.setattr(type(tmp_path), "write_bytes", fill_the_disk)
        folder.save(Run(probes=[result("b")]))

    assert [path.read_bytes() for path in folder.run_files] == [before[path] for path in folder.run_files]
    folder.clear()
    assert sorted(path.suffix for path in folder.history.iterdir()) == [".json", ".jsonl"]
    assert not list(tmp_path.rglob("*.tmp"))
