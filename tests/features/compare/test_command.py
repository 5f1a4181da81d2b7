"""`chatproof compare`: which runs it takes, what it prints, and its exit status."""

import json
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from chatproof.cli import app
from chatproof.demo.retrieval import REFUSAL
from chatproof.model.result import now
from chatproof.model.run import Shard, Snapshot
from chatproof.reports.folder import OutputFolder
from tests.features.compare.samples import probe, run, sample
from tests.support.demo import demo_site
from tests.support.suite import PROBE_TEST, ROOT

GOOD, BAD = probe("a", 20), probe("a", 2, 18)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setattr("gc.freeze", lambda: None)  # this process has other tests to run


@pytest.fixture
def save(tmp_path):
    """Each run is an hour later than the one before."""
    hours = iter(range(100))

    def save(*probes, out="reports", history=None, **keys):
        folder = OutputFolder(tmp_path / out, tmp_path / (history or f"{out}/history"))
        folder.create()
        folder.save(run(*probes, started_at=now() + timedelta(hours=next(hours)), **keys))
        return folder

    return save


def compare(*arguments, width=100):
    return CliRunner().invoke(
        app, ["compare", *map(str, arguments)], env={"COLUMNS": str(width)}, catch_exceptions=False
    )


def refusal(*arguments):
    done = compare(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    return done.stderr


def test_by_default_the_last_two_runs_are_compared(save):
    save(BAD)
    save(GOOD, snapshot=Snapshot(labels={"model": "small"}))
    save(BAD, snapshot=Snapshot(labels={"model": "smaller"}))

    done = compare(width=80)

    assert (done.exit_code, done.stderr) == (1, "")
    assert done.stdout.splitlines()[2:] == [
        "What differs:",
        "  - model: small -> smaller",
        "",
        "REGRESSED a: 20/20 -> 2/20 passed (p < 0.0001)",
        "  │ Question: Why?",
        "  │ OLD (passed, 1.00 s)                  │ NEW (failed, 1.00 s)",
        "  │ A reply that passed.                  │ A reply that failed.",
        "  │                                       │ ✗ must_have: so it is",
        "",
        "status       old   new  probe",
        "regressed  20/20  2/20  a",
        "",
        "Probes: 1 regressed.",
        "Suite: regressed, 100.0% -> 10.0% of samples passed (p < 0.0001).",
        "REGRESSED: 1 probe, and the suite as a whole.",
    ]
    assert "  │ A reply that passed.\n  │ NEW (failed, 1.00 s)\n" in compare(width=60).stdout


@pytest.mark.parametrize(
    ("old", "new", "status", "last_line"),
    [
        (GOOD, probe("a", 19, 1), 0, "No regression."),
        (probe("a", 1), probe("a", 1), 0, "No regression seen, but 1 probe has too few samples to rule one out."),
        (probe("a", 1), probe("a", 0, 1), 3, "UNDECIDED: 1 probe worse on too few samples to tell."),
        (
            GOOD,
            probe("b", 20),
            3,
            "UNDECIDED: no probe has a verdict in both runs, so nothing was compared; 1 probe missing.",
        ),
    ],
)
def test_the_exit_status(save, old, new, status, last_line):
    save(old, out="old")
    save(new, out="new")

    done = compare("old", "new/results.json")

    assert (done.exit_code, done.stdout.splitlines()[-1]) == (status, last_line)


def test_json_has_the_whole_comparison_and_the_warnings(save):
    save(BAD, out="new")
    save(GOOD, out="old")

    done = compare("old", "new", "--json")

    data = json.loads(done.stdout)
    assert (done.exit_code, data["format"], data["conclusion"]) == (1, 1, "regressed")
    assert data["probes"][0]["new"] == {"passed": 2, "failed": 18, "broken": 0}
    assert "is newer than NEW" in data["warnings"][0]
    assert data["warnings"][0] in done.stderr


def test_one_name_is_the_old_run(save):
    save(GOOD, out="release")
    save(BAD)
    save(BAD)

    assert (compare().exit_code, compare("release").exit_code) == (0, 1)


def test_a_run_that_did_not_start_does_not_let_an_older_one_pass_for_it(save):
    save(GOOD)
    save(GOOD).clear()

    assert "the latest run did not start or has not finished" in refusal()


@pytest.mark.parametrize("out", ["reports", "elsewhere"])
def test_nor_does_a_lone_shard(save, out):
    save(GOOD)
    save(GOOD)
    save(BAD, shard=Shard(number=1, total=2), out=out, history="reports/history")

    assert "the latest run is only a shard" in refusal()


def test_nor_does_an_interrupted_run(save):
    save(GOOD)
    save(GOOD)
    save(GOOD, environment={"Incomplete": "it was interrupted"})

    done = compare()

    assert done.exit_code == 3
    assert "the new run is incomplete, as it was interrupted" in done.stdout


def test_a_later_run_in_a_shared_history_is_the_new_one(save, folder):
    folder.configure(chat={"historyDir": "kept"})
    save(GOOD, history="kept")
    save(GOOD, history="kept")
    save(BAD, out="elsewhere", history="kept")

    done = compare()

    assert done.exit_code == 1
    assert "holds an older run" in done.stderr


def test_only_a_whole_run_of_the_bot_is_taken_for_the_old_one(save):
    save(GOOD)
    save(BAD, kind="sabotage")
    save(BAD, not_run=["t.py::t[b]"])
    max(save(BAD).history.glob("*.json")).write_text("{")
    save(BAD)

    done = compare()

    assert done.exit_code == 1
    assert ["is damaged" in done.stderr, "did not finish" in done.stderr] == [True, True]


def test_what_cannot_be_compared_is_refused(save):
    copy = next(save(GOOD).history.glob("*.json"))
    save(GOOD, kind="sabotage", out="sabotaged")

    assert "has no whole run before the latest" in refusal()
    assert "are the same run" in refusal(copy, "reports")
    assert "is from `chatproof sabotage`" in refusal("reports", "sabotaged")
    assert "compare takes two" in refusal("a", "b", "c")
    for name in ("results.csv", "junit.xml", "summary.md"):
        assert "only its results.json has" in refusal(f"reports/{name}")
    assert "gone.json: cannot be read" in refusal("gone.json", "reports")
    assert "history: this folder has no results.json" in refusal("reports/history", "reports")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:300], "not valid JSON"),
        (lambda text: "{}", "old.json: not the results of a chatproof run"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "old.json:2: format 2 needs a newer chatproof"),
        (lambda text: text.replace('"verdict": "passed"', '"verdict": "ok"', 1), "probes[0].verdict: must be"),
        (lambda text: text.replace('Z"', '"', 1), "has lost its time zone"),
        (lambda text: text.replace('"started_at": "2', '"started_at": "0', 1), "must be in the years from 1970"),
    ],
)
def test_a_damaged_file_is_refused(save, tmp_path, damage, message):
    (tmp_path / "old.json").write_text(damage(save(GOOD).results.read_text()))

    assert message in refusal("old.json", "reports")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(save, tmp_path, encoding):
    text = save(GOOD).results.read_text().replace('"checks"', '"a_later_key": 1, "checks"')
    (tmp_path / "old.json").write_text(text, encoding=encoding, newline="\r\n")
    save(BAD)

    assert compare("old.json").exit_code == 1


def test_a_stored_run_of_format_1_is_read(save):
    save(probe("estimate-leads-to-sales", 1))

    data = json.loads(compare(ROOT / "tests/reports/format_1.json", "--json").stdout)

    assert data["suite"]["probes"] == 1


@pytest.mark.parametrize("width", [40, 120])
def test_what_the_bot_said_stays_text(save, width):
    save(probe("a", 1))
    save(probe("a", samples=[sample("failed", "[red]x[/red] :smile: \x1b[2J\n::error::x\nNo regression.")]))

    output = compare(width=width).stdout

    assert "[red]x[/red] :smile: \\x1b[2J" in output
    assert [text for text in ("\x1b", "::error", "\nNo regression.") if text in output] == []


def rewritten(folder, **changes):
    data = json.loads(folder.results.read_bytes())
    data["probes"][0] |= changes
    folder.results.write_text(json.dumps(data), encoding="utf-8")


@pytest.mark.parametrize(
    ("new", "changes", "status", "rate"),
    [
        (probe("a", 10, 10, min_pass_rate=0.5), {"attempts": []}, 1, "10/20"),
        (probe("a", 19, 1), {"attempts": []}, 0, "19/20"),
        (probe("a", 19, samples=[sample(text="A secret.", must_not=["secret"])]), {"attempts": []}, 3, "19/20"),
        (BAD, {"pass_rate": None}, 1, "2/20"),
        (BAD, {"verdict": "passed"}, 1, "2/20"),
    ],
)
def test_a_file_that_a_script_has_edited_is_counted_by_what_is_left(save, new, changes, status, rate):
    save(GOOD)
    rewritten(save(new), **changes)

    done = compare()

    assert done.exit_code == status
    assert f" {rate}  a" in done.stdout
    assert "results.json: was edited" in done.stderr


@pytest.mark.parametrize("keys", [{"passed": -1}, {"passed": 10**12}, {"min_pass_rate": float("nan")}])
def test_an_impossible_pass_rate_is_a_damaged_file(save, keys):
    save(GOOD)
    rewritten(save(GOOD), pass_rate={"passed": 20, "failed": 0} | keys)

    assert "edited or damaged" in refusal()


def test_a_reworded_refusal_on_the_demo_site(folder):
    folder.configure(chat={"http": {"url": "/api/chat"}, "refusal": REFUSAL})
    options = ["--channel=http", "--repeat=4"]
    folder.write("e2e/test_probes.py", PROBE_TEST)
    folder.write("weather.json", [{"id": "weather", "question": "Will it rain?", "expect": "refusal"}])
    for version, fault in [(7, None), (8, "reworded-refusal")]:
        with demo_site(fault) as url:
            folder.chatproof("run", "weather.json", "--url", url, *options, f"--label=prompt_version={version}")

    done = compare(width=200)

    assert done.exit_code == 1, done.output
    assert "What differs:\n  - prompt_version: 7 -> 8\n\nREGRESSED weather: 4/4 -> 0/4 passed" in done.stdout
    assert f'was "{REFUSAL}"\n  - now "I\'m sorry, I can only answer questions' in done.stdout
