"""`chatproof report DIR...`"""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from chatproof.cli.report import write_report
from chatproof.errors import InputError
from chatproof.model.result import Attachment
from chatproof.model.run import Gate, Run
from chatproof.reports.folder import OutputFolder
from chatproof.reports.history import runs_before
from chatproof.reports.lock import locked
from tests.reports.samples import (
    allure_tests_in,
    attempt,
    files_in,
    plant,
    plant_allure_result,
    result,
    rows_in,
    saved,
    shard,
)

A, B = result("a"), result("b")


@pytest.fixture(autouse=True)
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")  # no Allure
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "job.md"))
    return OutputFolder(tmp_path / "reports", tmp_path / "reports/history")


INCOMPLETE = "Do not ship\n\n**The run is incomplete"


def merge(*runs):
    for number, run in enumerate(runs):
        saved(Path(f"artifacts/{number}/reports").absolute(), run)
    return write_report([Path("artifacts")], None)


@pytest.mark.parametrize(
    ("runs", "status", "headline"),
    [
        ([shard(1, 3, A), shard(2, 3, B), shard(3, 3)], 0, "Ship\n\n**2 tests passed"),
        ([shard(1, 2, A), shard(2, 2, result("b", "failed"))], 1, "Do not ship\n\n**1 failure blocks"),
        ([shard(1, 2, A), shard(2, 2, result("b", "broken"))], 3, "Do not ship\n\n**1 test gave no verdict"),
        ([shard(1, 2, A), shard(2, 2, B, not_run=["t.py::c"])], 3, INCOMPLETE),
        ([shard(1, 2, A), shard(2, 2, B, environment={"Incomplete": "it was interrupted"})], 3, INCOMPLETE),
        ([shard(1, 2, result("a", "skipped")), shard(2, 2)], 2, "Do not ship\n\n**Every test was skipped"),
    ],
)
def test_the_status_is_that_of_the_whole_run(out, runs, status, headline):
    assert merge(*runs) == status
    assert f"chatproof: {headline}" in out.summary.read_text(encoding="utf-8")[:100]
    assert ({row["verdict"] for row in rows_in(out.spreadsheet.read_bytes())} == {"passed"}) == (status == 0)
    assert out.summary.read_bytes() in Path("job.md").read_bytes()


def test_a_missing_shard_is_red_in_every_report_and_stays_out_of_the_history(out, capsys):
    plant(Path("artifacts/cut/results.json"), '{"format": 1, "pro')

    assert merge(shard(1, 3, A), shard(3, 3, B)) == 3

    assert "shard 2/3 are missing" in capsys.readouterr().err
    assert "shard 2/3 are missing" in out.summary.read_text(encoding="utf-8")
    assert ElementTree.parse(out.junit).find("testsuite").get("errors") == "1"
    assert sorted(test["status"] for test in allure_tests_in(out.path)) == ["broken", "passed", "passed"]
    assert not files_in(out.history)


@pytest.mark.parametrize("duration", [float("nan"), float("inf"), 1e300, "n/a"])
def test_a_damaged_shard_is_named(capsys, duration):
    stored = shard(2, 2, B).model_dump(mode="json") | {"duration_s": duration}
    plant(Path("artifacts/odd/results.json"), json.dumps(stored))

    assert merge(shard(1, 2, A)) == 3
    assert "odd/results.json: is damaged" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([shard(1, 2, A), shard(1, 2, A)], "shard 1/2 is given twice"),
        ([shard(1, 2, A), shard(2, 3, B)], "is shard 2/3, but .* is one of 2"),
        ([shard(1, 2, A), shard(2, 2, B, selection="other")], "another selection"),
        ([shard(1, 2, A), shard(2, 2, A)], r"t\[a\] is in .* too"),
        ([Run(probes=[A])], "no results of a shard"),
        ([], "no results of a shard"),
    ],
)
def test_shards_that_do_not_fit_leave_no_earlier_run_to_pass_for_theirs(out, runs, message):
    saved(out.path, Run(probes=[A]))

    with pytest.raises(InputError, match=message):
        merge(*runs)

    assert not [path for path in out.run_files if path.exists()]


@pytest.mark.parametrize("run", [shard(1, 2, A), Run(probes=[A])])
def test_a_run_that_is_named_is_not_replaced(out, run):
    saved(out.path, run)

    with pytest.raises(InputError, match="--out"):
        write_report([out.path], None)

    assert out.latest_run() == run


@pytest.mark.parametrize("name", ["allure-results", "results.json", "results.csv", "history", "sabotage"])
def test_naming_a_part_of_the_latest_run_removes_nothing(out, name):
    saved(out.path, Run(probes=[A]))
    saved(out.path / "sabotage", Run(kind="sabotage", probes=[A]))
    before = files_in(out.path)

    with pytest.raises(InputError, match="name nothing"):
        write_report([Path("reports", name)], None)

    assert files_in(out.path).keys() >= before.keys()


def test_shards_below_the_output_folder_count_once_in_a_history_that_they_share(out):
    for run in (shard(1, 2, A), shard(2, 2, B)):
        OutputFolder(out.path / str(run.shard.number), out.history).save(run)

    assert [write_report([out.path], None) for _ in range(2)] == [0, 0]

    assert [[one.id for one in run.probes] for run in runs_before(out.history, Run())] == [["a", "b"]]
    assert len(allure_tests_in(out.path)) == 2


def test_a_merge_waits_for_no_run(out):
    with locked(out.path, "another run"), pytest.raises(InputError, match="in use by another run"):
        merge(shard(1, 1, A))


def test_nothing_is_taken_from_outside_a_shard_nor_of_another_tool(out, tmp_path):
    private = plant(tmp_path / "private/a/screenshot.png", "private")
    paths = ["../private/a/screenshot.png", str(private), "link/screenshot.png", "screenshot.png", "a/trace.zip"]
    evidence = [Attachment(kind="screenshot", path=path) for path in paths]
    part = saved(tmp_path / "part", shard(1, 1, result("a", attempts=[attempt(attachments=evidence)])))
    plant(part.path / "a/trace.zip", "evidence")
    (part.path / "link").symlink_to(private.parent)
    (part.path / "screenshot.png").symlink_to(private)
    (test,) = part.allure_results.glob("*-result.json")
    step = {"attachments": [{"name": "x", "source": "../../private/a/screenshot.png"}]}
    test.write_text(json.dumps(json.loads(test.read_bytes()) | {"steps": [step]}))
    plant_allure_result(part.path)

    write_report([part.path], None)

    (merged,) = out.latest_run().probes
    assert [(out.path / file.path).read_text() for file in merged.attempts[0].attachments] == ["evidence"]
    assert "left out" in merged.warnings[0]
    assert [test["steps"] for test in allure_tests_in(out.path)] == [[{"attachments": []}]]
    assert b"private" not in files_in(out.path).values()


@pytest.mark.parametrize(("second", "status"), [("normal", 0), ("minor", 1)])
def test_the_strictest_gate_of_the_shards_holds(out, second, status):
    minor = result("b", "failed", severity="minor")

    assert merge(shard(1, 2, minor, gate=Gate(fail_on="normal")), shard(2, 2, A, gate=Gate(fail_on=second))) == status
    assert out.latest_run().gate.ship == (status == 0)
