"""Recent runs stay whole, within a bound, and none passes for the latest."""

import shutil
from datetime import timedelta

from chatproof.cli.report import write_report
from chatproof.model.result import Attachment, now
from chatproof.model.run import Run, Selection
from chatproof.reports.earlier_runs import KEPT_OF_EACH_KIND, kept_runs
from chatproof.reports.folder import OutputFolder
from chatproof.reports.lock import locked
from chatproof.reports.results_json import read_run
from chatproof.reports.shards import output_folders
from chatproof.reports.written_files import new_run_name
from tests.reports.samples import allure_tests_in, attempt, files_in, plant, result, saved, shard


def ids_kept_in(out):
    return [run.probes[0].id for folder in kept_runs(out) if (run := read_run(folder / "results.json"))]


def test_a_real_run_is_kept_with_all_its_files_and_can_be_reported_on(finished, tmp_path, monkeypatch, capsys):
    out = shutil.copytree(finished.folder / "reports", tmp_path / "reports")
    folder = OutputFolder(out, out / "history")
    before = {path.relative_to(out).as_posix(): path.read_bytes() for path in folder.own_files()}

    kept = folder.clear()

    before["junit.xml.old"] = before.pop("junit.xml")
    after = {path.relative_to(kept).as_posix(): path.read_bytes() for path in OutputFolder(kept, kept).own_files()}
    assert after == before
    assert {"trace.zip", "screenshot.png", "results.json"} <= {name.rpartition("/")[2] for name in after}
    assert folder.own_files() == set()
    assert len(allure_tests_in(kept)) == 2
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")  # no Allure
    assert write_report([], kept) == 0
    assert "in the last 2 runs" in capsys.readouterr().out


def test_reruns_do_not_push_out_the_run_that_they_came_from(tmp_path):
    selections = {"whole": Selection(), "file": Selection(paths=["a.json"])}
    selections |= {f"rerun {number}": Selection(filters=["--probe a"]) for number in range(KEPT_OF_EACH_KIND + 2)}
    for name, selection in selections.items():
        saved(tmp_path, Run(probes=[result(name)], selection=selection)).clear()

    assert ids_kept_in(tmp_path) == ["rerun 6", "rerun 5", "rerun 4", "rerun 3", "rerun 2", "file", "whole"]
    assert len(list((tmp_path / "earlier-runs").iterdir())) == 7


def test_making_room_spares_what_is_the_users_or_in_use(tmp_path):
    annotated, renamed, busy = (saved(tmp_path, Run(probes=[result(name)])).clear() for name in "abc")
    notes = plant(annotated / "notes.txt")
    renamed = renamed.rename(renamed.with_name("release 1"))

    with locked(busy, "a report"):
        for name in "defgh":
            saved(tmp_path, Run(probes=[result(name)])).clear()

    assert list(files_in(annotated)) == [notes]
    assert read_run(renamed / "results.json")
    assert "".join(ids_kept_in(tmp_path)) == "hgfedc"


def test_a_run_that_is_older_than_all_kept_is_kept_too_and_so_is_its_twin(tmp_path):
    for name in "abcde":
        saved(tmp_path, Run(probes=[result(name)])).clear()
    start = now() - timedelta(days=1)

    assert (saved(tmp_path, Run(started_at=start, probes=[result("x")])).clear() / "results.json").is_file()
    for name in "yz":
        saved(tmp_path / "twins", Run(started_at=start, probes=[result(name)])).clear()
    assert ids_kept_in(tmp_path / "twins") == ["z", "y"]


def test_evidence_from_outside_the_output_folder_goes_with_its_run(tmp_path):
    evidence = tmp_path / "pictures" / new_run_name()
    file = Attachment(kind="screenshot", path=f"../pictures/{evidence.name}/a/screenshot.png")
    folder = saved(tmp_path / "out", Run(probes=[result("a", attempts=[attempt(attachments=[file])])]))
    folder.written.open_evidence(evidence)
    plant(evidence / "a/screenshot.png", "a picture")

    kept = folder.clear()

    (moved,) = read_run(kept / "results.json").probes[0].attempts[0].attachments
    assert (kept / moved.path).read_text() == "a picture"
    assert not evidence.exists()


def test_an_earlier_shard_does_not_stand_in_for_one_that_did_not_start(tmp_path):
    saved(tmp_path / "shard-1", shard(1, 2, result("a"))).clear()

    assert list(output_folders(tmp_path)) == []
