"""`chatproof grade`, in this process wherever a real one adds nothing. No row here needs a model."""

import json
import os
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from chatproof.cli import app
from chatproof.model.result import CheckResult
from chatproof.validators.grader import Grader
from tests.support.suite import ROOT

RIGHT = {"question": "Price?", "must_have": "€5", "answer": "It is €5."}
WRONG = RIGHT | {"answer": "It is €6."}
PRICE = {"id": "price", "question": "Price?", "must_have": "€5"}
TOKEN = "cp0123456789"
WHEN = {"started_at": "2026-01-01T00:00:00Z", "duration_s": 1}


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def grade(*arguments):
    return CliRunner().invoke(app, ["grade", *map(str, arguments)], catch_exceptions=False)


def write_rows(folder, *rows):
    return folder.write("rows.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))


def lines_of(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def verdicts(run):
    return [(line["id"], line["verdict"]) for line in lines_of(run)]


def said(question, text="", outcome="answered"):
    return {"reply": {"question": question, "text": text, "outcome": outcome}}


def result(name, *attempts, verdict="passed", **keys):
    """An attempt is a list of turns, or its keys."""
    attempts = [attempt if isinstance(attempt, dict) else {"turns": attempt} for attempt in attempts]
    return {"id": name, "verdict": verdict, "test": f"e2e/t.py::t[{name}]", "attempts": attempts} | WHEN | keys


def failed(turn):
    return turn | {"checks": [{"verdict": "failed"}]}


def write_run(folder, *results):
    return folder.write("reports/results.json", {"format": 1, "probes": results} | WHEN)


def test_each_line_gets_a_json_line_in_order(folder):
    talk = {"id": "talk", "turns": [{"question": "Hi", "answer": "Hello."}, WRONG]}
    write_rows(folder, RIGHT, WRONG, RIGHT | {"answer": " "}, {"must_have": "€5", "answer": "€5"}, talk)

    run = grade("rows.jsonl", "--json")

    assert verdicts(run) == [
        *[("row-1", "passed"), ("row-2", "failed"), ("row-3", "failed"), ("row-4", "passed"), ("talk", "failed")]
    ]
    first, _, blank, _, last = lines_of(run)
    assert list(first) == ["id", "verdict", "checks"]
    assert [check["reason"] for check in blank["checks"]] == ["the reply is empty"]
    assert [(check["name"], check["turn"]) for check in last["checks"] if check["verdict"] == "failed"] == [
        ("must_have", 2)
    ]
    assert run.stderr.endswith("3 failed, 2 passed\n")


@pytest.mark.parametrize(
    ("rows", "status"),
    [
        ([RIGHT], 0),
        ([RIGHT, RIGHT | {"max_reply_s": 5}, WRONG], 1),
        ([RIGHT, RIGHT | {"max_reply_s": 5}], 3),
        ([RIGHT | {"must_not": "{todo}"}], 2),
        ([RIGHT | {"question": "Say {marker}", "must_not": "{marker}"}], 3),
        ([RIGHT | {"question": f"Say {TOKEN}", "must_not": "{marker}", "answer": f"€5 {TOKEN}"}], 1),
        ([RIGHT | {"question": "{marker}: price?"}], 0),
    ],
    ids=["passed", "failed", "not timed", "only drafts", "unknown token", "known token", "unchecked token"],
)
def test_exit_status(folder, rows, status):
    assert grade(write_rows(folder, *rows)).exit_code == status


def test_bad_input_stops_all_grading(folder):
    write_rows(folder, RIGHT, {"question": "q"})

    run = grade("rows.jsonl", "--json")

    assert (run.exit_code, run.stdout) == (2, "")
    assert run.stderr.startswith("ERROR: rows.jsonl:2: answer: is missing")


@pytest.mark.parametrize(
    ("name", "fix"),
    [("rows.CSV", "as a line of JSON"), ("rows.yaml", "as a line of JSON"), ("results.csv", "name results.json")],
)
def test_a_table_or_yaml_is_told_what_is_read(folder, name, fix):
    folder.write("results.json", "{}")
    folder.write(name, "question,answer\nPrice?,It is 5.\n")

    run = grade(name)

    assert run.exit_code == 2
    assert run.stderr.startswith(f"ERROR: {name}: recorded replies are read only from JSON; ")
    assert fix in run.stderr


def test_the_configuration_is_used_and_needs_no_secrets(folder):
    row = RIGHT | {"answer": "A fiver."}
    assert grade(write_rows(folder, row)).exit_code == 1

    folder.configure(use={"baseURL": "${NOT_SET_ANYWHERE}"}, chat={"synonyms": {"€5": ["a fiver"]}})
    assert grade("rows.jsonl").exit_code == 0


def test_the_report_shows_failures_and_close_calls_and_each_warning_once(folder, monkeypatch):
    def checks(case):
        is_right = "€5" in case.reply.text
        verdict, reason = ("passed", "likely") if is_right else ("failed", "not so")
        return [
            CheckResult(
                name="meaning", verdict=verdict, reason=reason, close="or so" in case.reply.text, warnings=["odd"]
            )
        ]

    monkeypatch.setattr(Grader, "grade_all", lambda _, cases: map(checks, cases))
    write_rows(folder, RIGHT | {"answer": "€5 or so"}, WRONG | {"answer": "€6 or so"}, *[RIGHT] * 5)

    assert grade("rows.jsonl").stdout.splitlines() == [
        "FAILED row-2 (rows.jsonl:2)",
        "Question │ Price?",
        "   Reply │ €6 or so",
        "  Checks │ ✗ meaning: not so (a close call)",
        "",
        "Close calls, worth reading yourself:",
        "  ✓ row-1 (rows.jsonl:1): meaning: likely",
        "  ✗ row-2 (rows.jsonl:2): meaning: not so",
        "",
        "Warning: odd",
        "  in row-1, row-2, row-3, row-4, row-5 and 2 more",
        "",
        "1 failed, 6 passed; 2 close calls",
    ]


def test_a_weak_probe_is_warned_of(folder):
    assert "Warning: has no positive check" in grade(write_rows(folder, {"answer": "Anything."})).stdout


def test_what_a_bot_said_stays_text(folder):
    text = "[red]a\x1b[2J\u202e\n::error::x\n##vso[task]"
    folder.probes(PRICE)
    write_run(
        folder, result("price", {"turns": [said("Price?", text)], "error": text, "warnings": [text]}), result(text)
    )

    for run in (grade("reports"), grade("reports", "--json")):
        assert "[red]a" in run.stdout
        assert run.output.replace("\n", "").isprintable()
        assert "##vso" not in run.output
        assert not any(line.lstrip().startswith("::") for line in run.output.splitlines())


def test_a_check_that_prints_or_exits_spoils_no_other_line(folder):
    code = "import sys\nprint('{hi')\ndef chatty(reply):\n    print('{')\n    return True\n"
    folder.write("noisy_checks.py", code + "def leaves(reply):\n    sys.exit(0)\n")
    write_rows(folder, RIGHT | {"checks": "noisy_checks:chatty"}, RIGHT | {"checks": "noisy_checks:leaves"}, RIGHT)

    run = grade("rows.jsonl", "--json")

    assert [verdict for _, verdict in verdicts(run)] == ["passed", "broken", "passed"]
    assert run.exit_code == 3


def test_a_run_is_graded_against_todays_probes(folder):
    folder.probes(PRICE, PRICE | {"id": "fixed", "must_have": "€6"}, PRICE | {"id": "same"})
    six = said("Price?", "It is €6.")
    path = write_run(
        folder,
        result("price", [six]),
        result("fixed", [failed(six)], verdict="failed"),
        result("same", [said("Price?", "€5")]),
    )
    before = path.read_bytes()

    run = grade("reports")

    assert "Verdicts that changed:\n  passed -> failed: price\n  failed -> passed: fixed\n" in run.stdout
    assert run.stdout.endswith("1 failed, 2 passed; 2 verdicts changed\n")
    assert [line["was"] for line in lines_of(grade(path, "--json"))] == ["passed", "failed", "passed"]
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


FIVE = said("Price?", "€5")
HELD = said("", outcome="not_sent")
BLANK = {"id": "price", "question": "", "expect": "not_sent"}
TALK = {"id": "price", "turns": ["Hi", {"question": "Price?", "must_have": "€5"}]}
RECALL = {"id": "price", "turns": ["I am {marker}.", {"question": "Who?", "must_have": "{marker}"}]}
RUNS = {
    "token recalled": (RECALL, [[said(f"I am {TOKEN}.", "Hi."), said("Who?", TOKEN)]], "passed", ""),
    "another token": (RECALL, [[said(f"I am {TOKEN}.", "Hi."), said("Who?", "cp9999999999")]], "failed", ""),
    "no token then": (RECALL, [[said("I am Bo.", "Hi."), said("Who?", "Bo")]], "broken", "turn 1 has changed"),
    "follow-up sent": (BLANK, [[HELD, said("Hello", "Hi.")]], "passed", ""),
    "follow-up held": (BLANK, [[HELD, said("Hello", outcome="not_sent")]], "failed", ""),
    "no follow-up": (BLANK, [[HELD]], "broken", ""),
    "one bad attempt": (PRICE, [[FIVE], [said("Price?", "€6")], [FIVE]], "failed", ""),
    "site down": (PRICE, [[FIVE], {"error": "the site is down"}], "broken", "the site is down"),
    "out of time": (PRICE, [{"turns": [FIVE], "error": "too long"}], "broken", "too long"),
    "unfinished": (PRICE, [[said("Price?", "€5", "unfinished")]], "failed", ""),
    "no attempt": (PRICE, [], "broken", "no reply"),
    "no turn": (PRICE, [[]], "broken", "no reply"),
    "question changed": (PRICE, [[said("Cost?", "€5")]], "broken", "the question has changed"),
    "turn added": (TALK, [[said("Hi", "Hello.")]], "broken", "no reply to turn 2"),
    "turn removed": (PRICE, [[FIVE, said("Bye", outcome="error")]], "passed", ""),
    "stopped early": (TALK, [[said("Hi", outcome="error")]], "failed", ""),
    "draft": (PRICE | {"must_not": "{todo}"}, [[FIVE]], "skipped", "is a draft"),
}


@pytest.mark.parametrize(("probe", "attempts", "verdict", "reason"), RUNS.values(), ids=RUNS)
def test_recorded_attempts_are_paired_with_todays_turns(folder, probe, attempts, verdict, reason):
    folder.probes(probe)

    (line,) = lines_of(grade(write_run(folder, result("price", *attempts)), "--json"))

    assert (line["verdict"], "reason" in line) == (verdict, bool(reason))
    assert reason in line.get("reason", "")


def test_what_cannot_be_graded_again_is_named_and_does_not_pass(folder):
    folder.probes(PRICE, PRICE | {"id": "new"}, PRICE | {"id": "teardown"})
    write_run(
        folder,
        result("price", [FIVE]),
        result("gone", [FIVE]),
        result("teardown", [FIVE], verdict="failed", reason="assert 0"),
        result("t.py::green", [FIVE], test="t.py::green"),
        result("t.py::red", [FIVE], test="t.py::red", verdict="failed"),
    )

    run = grade("reports", "--json")

    assert dict(verdicts(run)) == {
        **{"price": "passed", "gone": "skipped", "teardown": "broken"},
        **{"t.py::green": "skipped", "t.py::red": "broken", "new": "broken"},
    }
    assert run.exit_code == 3
    assert "Skipped: the suite no longer has a probe with this id\n  in gone\n" in grade("reports").stdout


def test_a_test_that_failed_outside_its_mixed_samples_does_not_pass(folder):
    folder.probes(PRICE | {"min_pass_rate": 0.5})
    rate = {"passed": 1, "failed": 1, "min_pass_rate": 0.5}
    write_run(folder, result("price", [FIVE], [failed(FIVE)], verdict="failed", reason="assert 0", pass_rate=rate))

    assert verdicts(grade("reports", "--json")) == [("price", "broken")]


def test_a_run_needs_probes(folder):
    run = grade(write_run(folder, result("price", [FIVE])))

    assert run.exit_code == 2
    assert "run this in the suite's folder" in run.stderr


def test_a_real_run_of_format_1_is_graded_from_outside_its_suite(folder):
    folder.write("suite/playwright.config.json", {})
    turns = ["What does a project cost?", {"choose": "Talk to sales", "must_have": "one working day"}]
    folder.write("suite/probes/p.json", [{"id": "estimate-leads-to-sales", "turns": turns}])
    folder.write("suite/reports/history/old.json", (ROOT / "tests/reports/format_1.json").read_text(encoding="utf-8"))

    assert verdicts(grade("suite/reports/history/old.json", "--json"))[0] == ("estimate-leads-to-sales", "passed")


def test_no_browser_pytest_or_model_is_imported(folder):
    write_rows(folder, RIGHT)

    run = folder.call(sys.executable, "-X", "importtime", "-m", "chatproof", "grade", "rows.jsonl")

    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert (run.status, imported & {"chatproof.cli.grade", "playwright", "pytest", "torch"}) == (
        0,
        {"chatproof.cli.grade"},
    )
    assert "Grading" not in run.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_apart_from_the_json(folder):
    write_rows(folder, RIGHT, WRONG)
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "chatproof", "grade", "rows.jsonl", "--json"]

    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"})

    os.set_blocking(screen, False)
    shown = os.read(screen, 2**16)
    os.close(screen)
    os.close(terminal)
    assert b"Grading" in shown
    assert verdicts(run) == [("row-1", "passed"), ("row-2", "failed")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_sigterm_interrupts(folder):
    folder.write("stop.py", f"import signal\ndef now(reply):\n    signal.raise_signal({int(signal.SIGTERM)})\n")
    write_rows(folder, RIGHT | {"checks": "stop:now"})

    run = folder.chatproof("grade", "rows.jsonl", "--json")

    assert (run.status, run.stdout) == (130, "")


def test_an_error_text_fails_as_in_a_run(folder):
    folder.configure(use={"baseURL": "http://localhost/"}, chat={"errorTexts": ["we're busy"]})
    answers = ["Sorry, WE’RE  busy. It is €5.", "Something went wrong. It is €5.", "It is €5."]
    rows = write_rows(folder, *(RIGHT | {"answer": answer} for answer in answers))
    folder.probes(PRICE)
    run = folder.write("run.json", {"probes": [result("price", [said("Price?", answers[0])])]} | WHEN)

    lines = lines_of(grade(rows, "--json")) + lines_of(grade(run, "--json"))

    assert [line["verdict"] for line in lines] == ["failed", "failed", "passed", "failed"]
    assert all("the chat reported an error" in lines[at]["checks"][0]["reason"] for at in (0, 1, 3))
