"""The history's log takes each run once, and no writer, kill or editor costs it another run's record."""

import codecs
import json
import os
import shutil
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from filelock import lock_descriptor

from chatproof.errors import InputError
from chatproof.model.history import LoggedRun, LoggedTest
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, PassRate, TurnResult
from chatproof.model.run import Run, Snapshot
from chatproof.reports.folder import OutputFolder
from chatproof.reports.history import append_to_log, history_up_to, runs_before
from chatproof.reports.shards import merge, read_shard
from tests.reports.samples import plant, result, saved, shard
from tests.support.suite import ROOT

START, LATER = datetime(2026, 1, 1, tzinfo=UTC), datetime(2100, 1, 1, tzinfo=UTC)
SAMPLE = ROOT / "tests/reports/history_format_1.jsonl"
# Arguments: the log, and the minutes at which its runs start. It sets off when its input is closed.
WRITER = """
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from chatproof.model.history import LoggedTest, LoggedRun
from chatproof.reports.history import append_to_log

tests = [LoggedTest(id="x" * 200_000, test="t", verdict="passed", passed=1, failed=0, broken=0)]
{prepare}
print("ready", flush=True)
sys.stdin.read()
for minute in sys.argv[2:]:
    start = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=int(minute))
    append_to_log(Path(sys.argv[1]), LoggedRun(started_at=start, standing="passed", tests=tests))
"""
# The system cuts the write short at this size and signals, which is the moment of the kill.
KILLED_IN_MID_WRITE = """
import os, resource, signal
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
signal.signal(signal.SIGXFSZ, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"


def at(minute):
    return START + timedelta(minutes=minute)


def record(minute, tests=1):
    entry = LoggedTest(id="é", test="t", verdict="passed", passed=1, failed=0, broken=0, total_s=[1.5])
    return LoggedRun(started_at=at(minute), standing="passed", tests=[entry] * tests)


def line(minute, tests=1):
    return record(minute, tests).model_dump_json().encode() + b"\n"


def read(log):
    history = history_up_to(log.parent, Run(started_at=LATER))
    return [round((one.started_at - START).total_seconds() / 60) for one in history.runs[:-1]], history.notices


def writer(log, minutes, prepare=""):
    command = [sys.executable, "-c", WRITER.format(prepare=prepare), log, *map(str, minutes)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.jsonl"


@pytest.fixture
def out(tmp_path):
    folder = OutputFolder(tmp_path / "out", tmp_path / "history")
    folder.create()
    return folder


def test_a_record_has_the_figures_of_the_samples_and_no_text(out):
    def attempt(verdict, seconds, score, outcome="answered", **keys):
        reply = Reply(question="private", text="private", outcome=outcome, first_text_s=seconds / 4, total_s=seconds)
        check = CheckResult(name="meaning", verdict=verdict, reason="private", score=score)
        return Attempt(turns=[TurnResult(reply=reply, checks=[check])], **keys)

    attempts = [
        attempt("broken", 9, 0.1, retried=True),
        attempt("passed", 1, 0.9),
        attempt("failed", 2, float("nan")),
        attempt("failed", 30, None, "unfinished"),
    ]
    keys = {"reason": "private", "project": "mobile", "probe_hash": "ab", "pass_rate": PassRate(passed=1, failed=2)}
    probes = [result("a", "failed", attempts=attempts, **keys)]

    out.save(Run(started_at=START, snapshot=Snapshot(labels={"model": "m"}), probes=probes))

    assert json.loads(out.log.read_bytes()) == {
        "format": 1,
        "log": "chatproof",
        "started_at": "2026-01-01T00:00:00Z",
        "channel": "browser",
        "sites": {},
        "standing": "failed",
        "snapshot": {"labels": {"model": "m"}, "graders": {}},
        "tests": [
            {"id": "a", "test": "t.py::t[a]", "project": "mobile", "verdict": "failed", "probe_hash": "ab"}
            | {"passed": 1, "failed": 2, "broken": 0}
            | {"first_text_s": [0.25, 0.5], "total_s": [1, 2], "scores": {"meaning": [0.9]}}
        ],
    }


def test_a_stored_log_of_format_1_opens_whole(log):
    shutil.copy(SAMPLE, log)
    history = history_up_to(log.parent, Run(started_at=LATER))

    stored = [json.loads(text) for text in SAMPLE.read_bytes().splitlines()]
    assert [one.model_dump(mode="json", exclude_unset=True) for one in history.runs[:-1]] == stored
    assert (len(stored), history.notices) == (3, [])


def test_shards_enter_only_merged_and_once(out, tmp_path):
    def merged(*runs):
        for run in runs:
            OutputFolder(tmp_path / str(run.shard.number), out.history).save(run)
        out.clear()
        merge([read_shard(tmp_path / str(run.shard.number)) for run in runs], out)
        return [[entry.verdict for entry in run.tests] for run in history_up_to(out.history, Run()).runs[:-1]]

    first, second = shard(1, 2, result("a")), shard(2, 2, result("b", "broken"))

    assert merged(first) == []
    assert merged(first, second) == merged(first, second) == [["passed", "broken"]]
    assert len(out.log.read_bytes().splitlines()) == 1
    assert merged(first, shard(2, 2, result("b"))) == [["passed", "passed"]]


def test_a_sabotage_run_neither_enters_the_history_nor_has_one(out):
    out.save(Run(started_at=at(0)))
    out.save(sabotage := Run(kind="sabotage", started_at=at(1)), in_history=False)

    assert read(out.log) == ([0], [])
    assert (history_up_to(out.history, sabotage).runs, runs_before(out.history, sabotage)) == ([], [])


def test_the_trend_has_the_last_30_runs_from_the_log_or_else_from_their_copies(out):
    runs = [Run(started_at=at(minute), probes=[result("a")]) for minute in range(36)]
    for minute, run in enumerate(runs):
        out.save(run)
        if minute == 15:
            out.log.unlink()
    copies = sorted(out.history.glob("*.json"))
    for path in copies[20:25]:
        path.unlink()
    copies[10].write_text("{")

    history = history_up_to(out.history, runs[33])

    assert [run.started_at for run in history.runs] == [at(minute) for minute in range(3, 34) if minute != 10]
    assert history.notices == []


def test_parallel_writers_lose_nothing_and_add_a_run_once(log):
    writers = [writer(log, [*range(first, 24, 6), 24]) for first in range(6)]
    assert [process.stdout.readline() for process in writers] == ["ready\n"] * 6
    for process in writers:
        process.stdin.close()
        process.stdin = None

    assert [(process.communicate(timeout=200)[1], process.returncode) for process in writers] == [("", 0)] * 6
    assert read(log) == (list(range(25)), [])
    assert [len(json.loads(text)["tests"][0]["id"]) for text in log.read_bytes().splitlines()] == [200_000] * 25


@pytest.mark.skipif(os.name != "posix", reason="limits a file's size")
@pytest.mark.parametrize("end", [KILLED_IN_MID_WRITE, FULL_DISK], ids=["killed", "full disk"])
def test_a_writer_that_ends_in_mid_write_costs_only_its_own_record(log, end):
    append_to_log(log, record(0))
    process = writer(log, [1], end)
    errors = process.communicate(timeout=200)[1]

    assert "could not be written" in errors if end == FULL_DISK else process.returncode == -signal.SIGKILL
    assert log.stat().st_size == 100_000
    append_to_log(log, record(2))
    minutes, (notice,) = read(log)
    assert minutes == [0, 2]
    assert notice.startswith("log.jsonl, line 2: damaged")


@pytest.mark.parametrize("earlier", [[], [0]], ids=["the first record", "a later one"])
def test_a_record_torn_at_any_byte_costs_only_itself(log, earlier, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)  # hundreds of them take long on some disks
    torn = line(1).rstrip()
    for length in range(1, len(torn)):
        log.write_bytes(before := b"".join(map(line, earlier)) + torn[:length])

        append_to_log(log, record(2))

        minutes, notices = read(log)
        assert (minutes, len(notices)) == ([*earlier, 2], 1), length
        assert log.read_bytes().startswith(before)


@pytest.mark.parametrize(
    ("content", "damaged"),
    [
        (codecs.BOM_UTF8 + line(0) + line(1), None),
        ((line(0) + b"\n" + line(1)).replace(b"\n", b"\r\n"), None),
        (line(0) + line(1).rstrip(), None),
        (line(1).rstrip() + codecs.BOM_UTF8 + line(0) + line(1), None),
        (b"".join(json.dumps(json.loads(line(n)), sort_keys=True).encode() + b"\n" for n in (0, 1)), None),
        (line(0) + b"\0" * 99 + line(1), None),
        (line(0) + line(5)[:120] + line(1), "line 2"),
        (b"<<<<<<< HEAD\n" + line(1) + b"=======\n" + line(0) + b">>>>>>> main\n", "lines 1, 3, 5"),
        (line(0) + line(1) + line(1)[:120], "line 3"),
        (line(0) + line(5).replace(b"1.5", b"NaN") + line(6).replace(b'Z"', b'"') + line(1), "lines 2, 3"),
        (
            line(0) + b"[]\n1\nnull\n\xff\n{}\n" + b"[" * 100_000 + b"\n" + line(1),
            "lines 2, 3, 4, 5, 6 and 1 more",
        ),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_a_log_that_was_edited_or_joined_reads_and_grows(log, content, damaged):
    log.write_bytes(content)

    append_to_log(log, record(2))

    minutes, notices = read(log)
    assert minutes == [0, 1, 2]
    assert [notice.partition(": damaged")[0] for notice in notices] == [f"log.jsonl, {damaged}"] * bool(damaged)


def test_a_newer_format_is_skipped_with_a_notice_and_kept(log):
    log.write_bytes(newer := b'{"format":2,"log":"chatproof","runs":[]}\n')

    append_to_log(log, record(0))

    assert log.read_bytes().startswith(newer)
    notice = "log.jsonl, line 1: written by a newer chatproof, and skipped; upgrade to see those runs"
    assert read(log) == ([0], [notice])


@pytest.mark.parametrize(
    "put",
    [
        lambda path: plant(path, '{"format":1,"tool":"theirs"}\n'),
        lambda path: path.write_bytes(line(0).decode().encode("utf-16")),
        lambda path: path.symlink_to(shutil.copy(SAMPLE, path.with_name("elsewhere"))),
        lambda path: path.symlink_to("elsewhere"),
        lambda path: path.mkdir(),
    ],
    ids=["another tool's", "UTF-16", "a link", "a dangling link", "a folder"],
)
def test_what_else_has_the_name_is_left_alone_and_the_run_is_kept(out, put):
    def contents():
        return [path.is_file() and path.read_bytes() for path in (out.log, out.history / "elsewhere")]

    put(out.log)
    before, run = contents(), Run(probes=[result("a")])

    with pytest.raises(InputError, match=r"log\.jsonl: this run was not added.*move it"):
        out.save(run)

    assert contents() == before
    assert all(path.exists() for path in out.run_files)
    history = history_up_to(out.history, Run())
    assert ([one.started_at for one in history.runs[:-1]], len(history.notices)) == ([run.started_at], 1)


@pytest.mark.skipif(os.name != "posix", reason="reads a locked file")
def test_a_process_that_keeps_the_log_is_not_awaited_for_ever(tmp_path, monkeypatch):
    folder = saved(tmp_path, Run(started_at=at(0)))
    monkeypatch.setattr("chatproof.reports.history._PATIENCE_S", 0)

    with folder.log.open("rb") as held:
        lock_descriptor(held.fileno())
        with pytest.raises(InputError, match="another process has held the log"):
            folder.save(Run(started_at=at(1)))
        for copy in folder.history.glob("*.json"):  # which would stand in for the log
            copy.unlink()
        assert read(folder.log) == ([0], [])


def test_of_a_long_log_only_the_newest_runs_are_read_whole(log, monkeypatch):
    first, parsed, loads = line(0, tests=40), [], json.loads
    with log.open("wb") as file:
        for minute in [*range(1500, 3000), *range(1500)]:
            file.write(first.replace(b"2026-01-01T00:00", f"{at(minute):%Y-%m-%dT%H:%M}".encode()))
    monkeypatch.setattr(json, "loads", lambda text: parsed.append(1) or loads(text))

    append_to_log(log, record(3000))
    minutes, _ = read(log)

    assert (minutes, len(parsed)) == (list(range(2972, 3001)), 29)
