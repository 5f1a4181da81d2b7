"""What the reports and commands make of a stored visit, in which one turn of a probe has several replies."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from chatproof import Probe, Reply
from chatproof.cli import app
from chatproof.features.calibrate.output import as_written
from chatproof.features.calibrate.proposal import calibrate_probe
from chatproof.features.load.options import probes_to_play
from chatproof.features.sabotage.grading import BreakGrader
from chatproof.features.sabotage.page.live import Misreadings
from chatproof.features.sabotage.rerun import last_replies
from chatproof.loading.config import load_suite
from chatproof.loading.reviews import load_reviews
from chatproof.loading.weak_probes import weaknesses
from chatproof.loading.wordings import Typos, with_wordings
from chatproof.model.reply import FormField
from chatproof.model.result import Attempt, CheckResult, TurnResult
from chatproof.model.run import Gate, Run
from chatproof.model.sabotage import IN_THE_PAGE
from chatproof.model.settings import Chat
from chatproof.redaction.secrets import Secrets
from chatproof.reports.gate import is_silent
from chatproof.reports.history import record_of
from chatproof.reports.spreadsheet import results_csv
from chatproof.reports.terminal import conversation_text
from chatproof.reports.transcript import transcript_html
from chatproof.reports.verdict import ReleaseVerdict
from chatproof.runner.conventions import note_the_visitor
from chatproof.runner.voting import vote
from chatproof.validators.grader import Grader
from tests.features.compare import samples
from tests.reports.samples import result, rows_in, saved

pytestmark = pytest.mark.xdist_group(name="models")

GRADER = Grader(Chat(), rules_only=True)
TOKEN = "cp0123456789"
RETURN = {
    "question": "I want to return a lamp",
    "goal": "Return it, as {marker}@example.com",
    "persona": "In a <b>hurry</b>",
    "must_have": ["booked", "{marker}"],
    "must_not": ["secret"],
}
THANKS = {"question": "When do I get the money?", "must_have": ["5 days"]}
PROBE = {"id": "return", "turns": [RETURN, THANKS]}
BOOKED = f"Your return is booked, {TOKEN}."
SHORT = [("I want to return a lamp", "What is your address?"), (f"{TOKEN}@example.com", BOOKED)]
LONG = [("I want to return a lamp", "What is the number of your order?"), ("A-1042", "What is your address?"), SHORT[1]]
PAID = [("When do I get the money?", "The money is back in 5 days.")]


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder.folder)
    folder.configure()


def played(keys, *groups, error=None):
    """Returns the attempt of a run, given the questions and replies of each turn. An `error` cuts the last short."""
    attempt = Attempt(error=error)
    for written, group in zip(Probe(**keys).conversation(), groups, strict=False):
        turn = written.with_marker(TOKEN)
        for at, (question, text) in enumerate(group, 1):
            expected = turn if at == len(group) and not (error and group is groups[-1]) else turn.before_the_last()
            reply = Reply(question=question, sent=question, text=text, total_s=1)
            checks = GRADER.grade(reply, expected)
            attempt.turns.append(TurnResult(reply=reply, continues=at > 1, expect=expected.expect, checks=checks))
        note_the_visitor(attempt.turns[-len(group)], turn)
    return attempt


def stored(*attempts, name="return", **keys):
    return samples.probe(name, samples=attempts, probe_hash=Probe(**PROBE).fingerprint(), **keys)


def chatproof(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def regraded(folder, attempt, **changes):
    folder.probes(PROBE | {"turns": [RETURN | changes, THANKS]})
    saved(Path("reports"), Run(probes=[stored(attempt)]))
    return json.loads(chatproof("grade", "reports", "--json").stdout)


def test_every_report_names_the_same_place_and_shows_what_the_visitor_did():
    attempt = played(PROBE, [LONG[0], ("Refund", "The secret is out."), LONG[2]], [(PAID[0][0], "Money comes later.")])
    attempt.turns[1].action = "choose"
    form = [FormField(label="Shipping", options=["Post", "Courier"], required=True), FormField(label="Note")]
    attempt.turns[1].reply = attempt.turns[1].reply.model_copy(update={"form": form})
    run = Run(probes=[stored(attempt)])

    (blocker,), (row,) = ReleaseVerdict.of(run).sections[0].entries, rows_in(results_csv(run))

    for reason in (attempt.reason, blocker.reason):
        assert [line.rpartition(" (")[2] for line in reason.splitlines()] == ["turn 1, reply 2)", "turn 2)"]
    assert blocker.question == row["question"] == "I want to return a lamp → [clicks Refund]"
    assert row["turn"] == "1 of 2"
    for text in (conversation_text(attempt), transcript_html(attempt, []), row["conversation"]):
        parts = ["Return it, as", "hurry", "turn 1, reply 2", "[clicks Refund]"]
        parts += ["Shipping (Post / Courier, required) | Note", "turn 1, reply 3", "Your return is", "turn 2"]
        places = [text.lower().index(part.lower()) for part in parts]
        assert places == sorted(places)
    assert "<b>hurry" not in transcript_html(attempt, [])


@pytest.mark.parametrize(
    ("changes", "verdict", "faults"),
    [
        ({}, "passed", []),
        ({"must_have": ["address"]}, "failed", [("must_have", 1, 3)]),
        ({"must_not": ["order"]}, "failed", [("must_not", 1, 1)]),
    ],
)
def test_grade_holds_the_last_reply_to_the_checks_and_each_to_the_prohibitions(folder, changes, verdict, faults):
    line = regraded(folder, played(PROBE, LONG, PAID), **changes)

    found = [(one["name"], one["turn"], one["reply"]) for one in line["checks"] if one["verdict"] != "passed"]
    assert (line["verdict"], found) == (verdict, faults)


@pytest.mark.parametrize("changes", [{"knows": {"order": "B-7"}}, {"persona": "Calm"}, {"wait_s": 5}])
def test_grade_does_not_pass_the_replies_to_another_visitor(folder, changes):
    line = regraded(folder, played(PROBE, LONG, PAID), **changes)

    assert (line["verdict"], line["checks"]) == ("broken", [])
    assert line["reason"].startswith("the visitor's part of turn 1 has changed")


@pytest.mark.parametrize(("forbidden", "verdict"), [("secret", "broken"), ("address", "failed")])
def test_a_visit_that_broke_off_is_graded_only_for_what_is_forbidden(folder, forbidden, verdict):
    line = regraded(folder, played(PROBE, LONG[:2], error="the cap is reached"), must_not=[forbidden])

    assert line["verdict"] == verdict


def test_a_file_of_answers_has_the_last_reply_of_each_turn(folder):
    turns = [{"fill": {"Order": "A-1"}, "must_have": "A-1", "answer": "I found A-1."}]
    turns += [{"wait_s": 9, "must_have": "Maren", "answer": "This is Tom from support."}]
    folder.write("rows.json", [{"turns": turns}])

    assert "failed" in (output := chatproof("grade", "rows.json").stdout).splitlines()[-1]
    assert "Visitor │ [fills in Order: A-1]" in output


def test_a_prohibition_that_went_unchecked_late_in_a_visit_is_not_outvoted():
    keys = {**RETURN, "min_pass_rate": 0.5}
    doubtful = played(keys, [*LONG[:2], ("x", "No.")])
    doubtful.turns[1].checks.append(CheckResult(name="never_claims", verdict="broken"))

    assert vote([played(keys, LONG), doubtful], Probe(**keys)).verdict == "broken"


@pytest.mark.parametrize(("first_reply", "is_down"), [("We are closed today.", True), ("Which order?", False)])
def test_visits_that_end_on_the_same_detail_are_still_several_questions(first_reply, is_down):
    def visit(question):
        keys = {"question": question, "knows": {"order": "A-1"}}
        checks = [CheckResult(name="must_have", verdict="failed")]
        first = TurnResult(reply=Reply(question=question, text=first_reply), expect="any")
        last = TurnResult(reply=Reply(question="A-1", text="We are closed today."), continues=True, checks=checks)
        return result(Probe(**keys).id, "failed", severity="minor", attempts=[Attempt(turns=[first, last])])

    run = Run(probes=[visit(question) for question in ("Return", "Repair", "Exchange")], gate=Gate(fail_on="normal"))

    assert is_silent(run) == is_down


def test_the_time_of_a_wait_is_not_the_bots():
    attempt = played(PROBE, SHORT)
    attempt.turns[1].action = "wait"

    assert record_of(Run(probes=[stored(attempt)])).tests[0].total_s == [1]


def test_compare_sets_the_same_turn_side_by_side_whatever_came_before():
    old, new = played(PROBE, LONG, PAID), played(PROBE, SHORT, [(PAID[0][0], "The money is back in 9 days.")])
    for name, attempt in [("old", old), ("new", new)]:
        saved(Path(name), Run(probes=[stored(*[attempt] * 12)]))

    (probe,) = json.loads(chatproof("compare", "old", "new", "--json").stdout)["probes"]

    assert [probe[side]["text"][-7:] for side in ("old_reply", "new_reply")] == ["5 days.", "9 days."]


def test_a_review_has_the_probes_turn_and_is_only_of_its_last_reply(folder):
    attempt = played(PROBE, LONG, PAID)
    attempt.turns[0].checks.append(CheckResult(name="never_claims", verdict="failed"))
    folder.probes(PROBE)
    saved(Path("reports"), Run(probes=[stored(attempt)]))

    assert "the visit went on after this one" in chatproof("review", "--accept", "return#1").output
    assert chatproof("review", "--reject", "return#2", "--reject", "return#3").exit_code == 0
    assert [(one.turn, one.reply) for one in load_reviews(folder.folder)] == [
        (1, "Your return is booked, {marker}."),
        (2, PAID[0][1]),
    ]


def test_calibrate_studies_the_last_replies_and_keeps_the_visitor(folder):
    keys = {key: value for key, value in RETURN.items() if key != "must_have"} | {"knows": {"order": "A-1042"}}
    leaking = [(LONG[0][0], "A secret."), LONG[2]]
    attempts = [*(played(keys, visit) for visit in (LONG, SHORT, leaking)), played(keys, LONG[:1], error="capped")]

    calibration, proposal = calibrate_probe(Probe(**keys), attempts, Grader(Chat()), Secrets())

    assert [one.text for one in calibration.turns[0].wordings] == ["Your return is booked, {marker}."]
    assert (calibration.answered, calibration.passed_as_proposed) == (3, 2)
    assert keys.items() <= as_written(proposal, folder.folder)[0].items()


def fates(keys, attempt):
    passed = list(last_replies(Probe(**keys).conversation(), attempt))
    emptied = dict.fromkeys(IN_THE_PAGE, Reply(question="?", outcome="empty"))
    grader = BreakGrader(passed, GRADER, Misreadings(emptied))
    return {(one.turn, broken.name): broken.fate for one in passed for broken in grader.grade_breaks(one)}


def test_sabotage_breaks_each_turns_last_reply_under_a_name_that_no_sample_changes():
    short, long = (fates(PROBE, played(PROBE, visit, PAID)) for visit in (SHORT, LONG))

    assert short == long
    assert [long[1, "other-reply"], long[1, "negated"], long[2, "number-changed"]] == ["caught", "survived", "caught"]


def test_sabotage_gives_no_credit_for_what_it_cannot_try():
    keys = {"wait_s": 5, "language": "de"}
    attempt = played(keys, [("[waits for the next message]", "Guten Tag, wir haben Ihnen 40 Euro zurückgezahlt.")])
    attempt.turns[0].action = "wait"

    found = fates(keys, attempt)

    assert {found[1, name] for name in ("echo", "bubble-blanked", "bubble-removed")} == {"not_counted"}
    assert found[1, "other-reply"] == "survived"


def test_a_load_test_names_the_visits_that_it_leaves_out(folder):
    folder.probes(PROBE, THANKS | {"id": "plain"})

    probes, skipped = probes_to_play([Path("probes")], [], load_suite(None, "http://localhost", channel="http"))

    assert ([probe.id for probe in probes], skipped["return"][:10]) == (["plain"], "is a visit")


def test_typos_change_only_what_is_typed():
    form = {"fill": {"Why": "It flickers.\nIt hums."}}
    probe = Probe(turns=[{"question": "I would like to return a lamp", "knows": {"reason": "It flickers"}}, form])

    (_, variant), untyped = with_wordings([probe], Typos(1)), with_wordings([Probe(goal="Return a lamp")], Typos(1))

    assert variant.turns[0].question != probe.turns[0].question
    assert (variant.turns[0].knows, variant.turns[1], len(untyped)) == (probe.turns[0].knows, probe.turns[1], 1)


@pytest.mark.parametrize(
    ("keys", "is_weak"),
    [
        ({"question": "Return it", "knows": {"order": "A-1042"}, "must_have": "A-1042"}, True),
        ({"goal": "Get the return booked", "must_have": "booked"}, False),
        ({"wait_s": 5, "must_have": "message"}, False),
    ],
)
def test_an_echo_has_only_the_visitors_own_words(keys, is_weak):
    assert bool(weaknesses(Probe(**keys).conversation(), Chat())) == is_weak
