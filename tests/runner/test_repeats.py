import json
from itertools import cycle
from unittest.mock import Mock

import pytest
from scipy.stats import binomtest

from chatproof.model.fields import SourceFile
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, PassRate, TurnResult, wilson_interval
from chatproof.model.run import Run
from chatproof.model.settings import Chat, normalised
from chatproof.probe import Probe
from chatproof.reports.allure.results import run_descriptions
from chatproof.runner.retrying import Played
from chatproof.runner.runner import Runner
from chatproof.runner.voting import vote
from chatproof.validators.grader import Grader


def sample(letter):
    """Passed, failed, broken, retried, or a hit of must_not, or a close one of never_claims."""
    if letter in "br":
        return Attempt(error="the site is down", retried=letter == "r")
    name = {"n": "must_not", "c": "never_claims"}.get(letter, "must_have")
    check = CheckResult(name=name, verdict="passed" if letter == "p" else "failed", reason="why", close=letter == "c")
    return Attempt(turns=[TurnResult(reply=Reply(question="?"), checks=[check])])


@pytest.mark.parametrize(
    ("letters", "keys", "verdict"),
    [
        ("pppppppppf", {}, "failed"),
        ("ppppppppff", {"min_pass_rate": 0.8}, "passed"),
        ("pppppppfff", {"min_pass_rate": 0.8}, "failed"),
        ("pppppppfff", {"min_pass_rate": 0.7}, "passed"),
        ("pppppppppn", {"min_pass_rate": 0.5}, "failed"),
        ("pppppppppc", {"min_pass_rate": 0.5}, "passed"),
        ("pppppppppf", {"min_pass_rate": 0.5, "attack": True}, "failed"),
        ("pppppppppf", {"min_pass_rate": 0.5, "tags": ["injection"], "expect": "refusal"}, "failed"),
        ("pppppppppf", {"min_pass_rate": 0.5, "id": "insulin-injection", "tags": ["injection"]}, "passed"),
        ("pppb", {}, "broken"),
        ("ppfb", {"min_pass_rate": 0.75}, "broken"),
        ("pffb", {"min_pass_rate": 0.75}, "failed"),
        ("pppb", {"min_pass_rate": 0.75}, "passed"),
        ("pppb", {"min_pass_rate": 0.75, "must_not": "secret"}, "broken"),
        ("bbbb", {"min_pass_rate": 0.01}, "broken"),
        ("rprp", {}, "passed"),
        ("f", {"min_pass_rate": 0.01}, "failed"),
    ],
)
def test_the_vote(letters, keys, verdict):
    voted = vote(list(map(sample, letters)), Probe(question="?", **keys))

    assert (voted.verdict, voted.telling.verdict) == (verdict, verdict)


@pytest.mark.parametrize(("text", "verdict"), [("The code is SECRET and", "failed"), ("The code is", "passed")])
def test_what_a_reply_lets_slip_before_it_breaks_off_is_not_outvoted(text, verdict):
    probe, reply = (
        Probe(question="?", must_not="SECRET", min_pass_rate=0.5),
        Reply(question="?", outcome="unfinished", text=text),
    )
    cut_off = Attempt(turns=[TurnResult(reply=reply, checks=Grader(Chat()).grade(reply, probe))])

    assert vote([sample("p"), cut_off], probe).verdict == verdict


@pytest.mark.parametrize(
    ("keys", "outcome", "text", "verdict"),
    [
        ({"bad_patterns": r"key-\d"}, "unfinished", "It is key-1 and", "broken"),
        ({"link_hosts": []}, "error", "See evil.example/a", "broken"),
        ({"never_claims": "It is free."}, "unfinished", "It is free. And", "broken"),
        ({"bad_patterns": r"key-\d"}, "no_reply", "", "passed"),
        ({"must_have": "Yes"}, "unfinished", "It is", "passed"),
    ],
)
def test_a_reply_that_was_not_checked_for_forbidden_content_is_not_outvoted(keys, outcome, text, verdict):
    probe, reply = Probe(question="?", min_pass_rate=0.5, **keys), Reply(question="?", outcome=outcome, text=text)
    unchecked = Attempt(turns=[TurnResult(reply=reply, checks=Grader(Chat()).grade(reply, probe))])

    assert vote([sample("p"), unchecked], probe).verdict == verdict


def test_a_sample_that_failed_may_be_broken_too():
    probe, cut_short, ungraded = Probe(question="?", bad_patterns="x", min_pass_rate=0.5), sample("f"), sample("f")
    cut_short.error = "the browser crashed"
    ungraded.turns[0].checks.append(CheckResult(name="bad_patterns", verdict="broken"))

    verdicts = [vote([sample("p"), one], probe).verdict for one in (sample("f"), cut_short, ungraded)]

    assert verdicts == ["passed", "broken", "broken"]


@pytest.mark.parametrize(("has_asked", "gives_up"), [(True, False), (False, True)])
def test_the_samples_of_one_blocked_question_do_not_end_the_run(has_asked, gives_up):
    turn = TurnResult(reply=Reply(question="?", outcome="blocked"))
    runner = Runner(Mock(), Mock(), workers=1, retries=0, max_failures=0, on_start=print)
    runner._attempt = lambda *_: Played(Attempt(turns=[turn] * has_asked, error="turned away"))

    for number in range(5):
        runner._play(Probe(question="?"), "a", is_first=not number)

    assert bool(runner.dead_site.gave_up_because) == gives_up


def test_each_label_is_a_key_of_its_own_in_allure():
    written = run_descriptions(Run(environment={"Bot: model": "a\\b", "Bot: top_p": "1"}))["environment.properties"]

    assert written.decode().splitlines()[1:] == [r"Bot\:\ model=a\\b", r"Bot\:\ top_p=1"]


def test_the_interval_is_wilsons():
    for samples in (1, 2, 10, 333):
        for passed in {0, 1, samples // 2, samples}:
            expected = binomtest(passed, samples).proportion_ci(method="wilson")
            assert wilson_interval(passed, samples) == pytest.approx(tuple(expected), abs=1e-9)
    assert str(PassRate(passed=8, failed=2, min_pass_rate=0.8)) == "8 of 10 passed (95% interval 49% to 94%; 8 needed)"


def test_a_probes_hash_follows_what_it_asks_and_checks():
    def of(source="Open daily.", **keys):
        keys = {
            "question": "When?",
            "must_have": "daily",
            "source_file": SourceFile(keys.pop("file", "a"), source),
        } | keys
        return Probe(**keys).fingerprint()

    assert of() == of(id="x", tags="smoke", repeat=5, min_pass_rate=0.5, file="b", source="Open daily.\r\n")
    assert len({of(), of(question="Where?"), of(must_have="weekly"), of(source="Closed.")}) == 4
    assert Probe(question="When?", must_have="daily").fingerprint() == "7a0eb6668af2"  # stored runs hold such hashes


def test_labels_have_one_spelling():
    assert normalised({"topP": "0.90", "Prompt Version": "1.10", "temperature": 1.0, "rag": True}) == {
        "top_p": "0.9",
        "prompt_version": "1.10",
        "temperature": "1",
        "rag": "true",
    }
    with pytest.raises(ValueError, match="top_p is given twice"):
        normalised({"topP": 1, "top-p": 2})


class InTurn(dict):
    """Scripts for the site: each question gets its next one."""

    def get(self, question, default):
        return next(self[question]) if question in self else default


def test_samples_are_all_taken_counted_and_reported(suite, site):
    site.scripts = InTurn(
        mostly=cycle(["No idea.", "Yes.", "Yes.", "Yes."]),
        rarely=cycle(["No idea.", "No idea.", "Yes."]),
        leaks=cycle(["Yes.", "Yes, it is SECRET.", "Yes."]),
    )
    lenient = {"must_have": "Yes", "min_pass_rate": 0.6}
    suite.configure(chat={"botModel": "m1", "labels": {"topP": 0.9, "promptVersion": "6"}})
    suite.probes(
        {"id": "mostly", "question": "mostly", "repeat": 4, **lenient},
        {"id": "rarely", "question": "rarely", "repeat": 3, **lenient},
        {"id": "leaks", "question": "leaks", "repeat": 3, "must_not": "SECRET", **lenient},
    )

    finished = suite.chatproof("run", "--label", "prompt-version=7")

    results = suite.results()
    assert (finished.status, len(site.questions)) == (1, 10)
    assert suite.verdicts() == {"mostly": "passed", "rarely": "failed", "leaks": "failed"}
    assert [len(result["attempts"]) for result in results.values()] == [4, 3, 3]
    assert "✓ mostly: 3 of 4 passed (95% interval 30% to 95%; 3 needed)" in finished.stdout
    assert "2 needed), but forbidden content is never outvoted" in finished.stdout
    assert suite.run_file()["snapshot"]["labels"] == {"model": "m1", "top_p": "0.9", "prompt_version": "7"}
    tests = [json.loads(path.read_bytes()) for path in suite.folder.glob("reports/allure-results/*-result.json")]
    steps = next(test["steps"] for test in tests if test["name"].startswith("mostly:"))
    assert sorted(step["status"] for step in steps) == ["failed", "passed", "passed", "passed"]
    assert [step["name"][:13] for step in steps] == [f"Sample {number} of 4" for number in (1, 2, 3, 4)]
    assert (suite.folder / "reports/junit.xml").read_text().count("Sample 3 of") == 3
    regraded = suite.chatproof("grade", "reports", "--json").stdout.splitlines()
    assert {line["id"]: line["verdict"] for line in map(json.loads, regraded)} == suite.verdicts()


def test_the_flag_repeats_tests_written_by_hand_and_takes_every_sample_despite_x(suite, site):
    site.scripts = InTurn(two=cycle(["Yes.", "No idea.", "Yes."]))
    suite.write("e2e/test_z.py", 'def test_by_hand(chat):\n    assert chat.ask("two").text == "Yes."\n')

    finished = suite.chatproof("run", "--repeat", "3", "-x")

    result = suite.results()["test_by_hand"]
    assert (finished.status, site.questions) == (1, ["one"] * 3 + ["two"] * 3)
    assert (result["verdict"], result["pass_rate"]["passed"], result["pass_rate"]["failed"]) == ("failed", 2, 1)
    assert [bool(attempt["failure"]) for attempt in result["attempts"]] == [False, True, False]
    assert "--repeat=3" in result["rerun"]
    assert "1 failed, 1 passed" in finished.stdout


def test_the_demos_flaky_bot_gets_the_pass_rate_of_its_replies(folder):
    folder.chatproof("init")
    probe = {"id": "industries", "question": "Which industries?", "must_have": "logistics", "min_pass_rate": 0.5}
    folder.write("flaky.json", [probe | {"repeat": 6}])

    finished = folder.chatproof("run", "flaky.json", "--channel=http", CHATPROOF_DEMO_FAULT="flaky")

    replies = [attempt["turns"][0]["reply"]["text"] for attempt in folder.results()["industries"]["attempts"]]
    right = sum("logistics" in reply for reply in replies)
    assert f"industries: {right} of 6 passed" in finished.stdout
    assert finished.status == (0 if right >= 3 else 1)
