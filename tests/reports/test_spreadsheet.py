"""results.csv tells no other story than the run, and nothing in it is a formula."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, PassRate, TurnResult
from chatproof.model.run import Run
from chatproof.reports.safe_text import for_spreadsheet
from chatproof.reports.spreadsheet import results_csv
from tests.reports.samples import attempt, result, rows_in


def table(run, *columns):
    return [tuple(row[column] for column in columns) for row in rows_in(results_csv(run))]


def conversation(*verdicts):
    said = [attempt(verdict, f"Q{number}", f"A{number}") for number, verdict in enumerate(verdicts, 1)]
    return Attempt(turns=[one.turns[0] for one in said])


def test_the_file_is_as_excel_wants_it():
    content = results_csv(Run(probes=[result("a", attempts=[attempt(question="Où?", reply='In "東京",\nJapan.')])]))

    assert content.startswith(b'\xef\xbb\xbf"id","question","reply","verdict","reason",')
    assert '\r\n"a","Où?","In ""東京"",\nJapan.","passed","",'.encode() in content
    assert content.endswith(b'"\r\n')


def test_a_probe_that_was_never_asked_has_its_question():
    run = Run(probes=[result("draft", "skipped", question="Open today?", attempts=[])])

    assert table(run, "question", "reply", "verdict") == [("Open today?", "", "skipped")]


def test_a_conversation_is_one_row_with_the_turn_that_decided():
    run = Run(
        probes=[
            result("right", attempts=[conversation("passed", "passed")]),
            result("wrong", "failed", attempts=[conversation("broken", "failed", "passed")]),
            result("by-hand", "failed", reason="assert 1 == 2", attempts=[conversation("passed", "passed")]),
        ]
    )

    assert table(run, "id", "question", "reply", "verdict", "turn") == [
        ("right", "Q2", "A2", "passed", "2 of 2"),
        ("wrong", "Q2", "A2", "failed", "2 of 3"),
        ("by-hand", "Q2", "A2", "failed", "2 of 2"),
    ]
    assert table(run, "conversation")[0] == ("Question: Q1\nReply: A1\n\nQuestion: Q2\nReply: A2",)


def test_input_that_was_held_back_is_the_question_and_not_the_greeting_after_it():
    held = attempt(question="Far too long", reply="").turns[0]
    held.reply = held.reply.model_copy(update={"outcome": "not_sent"})
    greeting = TurnResult(reply=Reply(question="Hello", sent="Hello", text="Hi.", outcome="answered"))

    run = Run(probes=[result("a", attempts=[Attempt(turns=[held, greeting])])])

    assert table(run, "question", "reply", "outcome", "turn") == [("Far too long", "", "not_sent", "1 of 2")]


@pytest.mark.parametrize(("verdict", "least", "reply"), [("failed", 1, "Wrong."), ("passed", 0.5, "Right.")])
def test_a_repeated_test_shows_a_sample_that_has_its_verdict(verdict, least, reply):
    attempts = [attempt("broken", retried=True), attempt(reply="Right."), attempt("failed", reply="Wrong.")]
    rate = PassRate(passed=1, failed=1, min_pass_rate=least)

    run = Run(probes=[result("a", verdict, attempts=attempts, pass_rate=rate, project="mobile")])

    assert table(run, "verdict", "reply", "retries", "project") == [(verdict, reply, "1", "mobile")]
    assert table(run, "samples")[0][0].startswith("1 of 2 passed")


def test_a_test_without_a_reply_has_its_row():
    down = result("down", "broken", reason="the site is down", attempts=[Attempt(error="the site is down")])

    run = Run(probes=[down, result("draft", "skipped", reason="a draft")], not_run=["t.py::late"])

    assert table(run, "id", "reply", "verdict", "reason") == [
        ("down", "", "broken", "the site is down"),
        ("draft", "", "skipped", "a draft"),
        ("t.py::late", "", "skipped", "the run stopped before this test"),
    ]


def test_an_incomplete_run_is_not_all_green():
    run = Run(probes=[result("a")], environment={"Incomplete": "it was interrupted"})

    assert table(run, "id", "verdict", "reason") == [
        ("incomplete run", "broken", "it was interrupted"),
        ("a", "passed", ""),
    ]


@pytest.mark.parametrize(
    ("reply", "is_cut"),
    [("a" * 32_767, False), ("=" * 32_767, True), ("a" + "😀" * 20_000, True), ("\x1b" * 9_000, True)],
    ids=["fits", "apostrophe", "emoji", "spelt-out"],
)
def test_a_cell_stays_within_excels_limit(reply, is_cut):
    ((cell,),) = table(Run(probes=[result("a", attempts=[attempt(reply=reply)])]), "reply")

    assert len(cell.encode("utf-16-le")) // 2 in (32_766, 32_767)
    assert cell.endswith("(cut; results.json has all of it)") == is_cut


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" ＠SUM(A1)", "' ＠SUM(A1)"),
        ("a; =1\n- b\t+2", "a; '=1\n'- b\t'+2"),
        ("1+1=2; e-mail a@b.c, -5", "1+1=2; e-mail a@b.c, -5"),
    ],
)
def test_an_apostrophe_is_put_only_where_a_formula_could_start(text, cell):
    assert for_spreadsheet(text) == cell


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(
    st.lists(
        st.lists(st.sampled_from([*"=+-@＝;,\t\n\r\"' \xa0\u200b\x00a", ';"=']), max_size=8), min_size=3, max_size=3
    )
)
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(parts):
    name, question, reply = map("".join, parts)
    said = attempt(question=question, reply=reply)
    run = Run(probes=[result(name, reason=reply, attempts=[Attempt(turns=said.turns * 2)])], not_run=[question])

    text = results_csv(run).decode("utf-8-sig")

    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.lstrip(" \t\r\n\xa0\u200b").startswith(tuple("=+-@＝"))] == []
