"""A sheet that a tester kept before chatproof loads as it is, and nothing that checks a reply is lost."""

from datetime import date

import pytest

from chatproof.loading.descriptions import DESCRIBED
from chatproof.loading.weak_probes import weaknesses
from chatproof.model.gate import KnownFailure, Ticket
from chatproof.model.settings import Chat
from chatproof.plugin.tickets import ticket_of
from chatproof.probe import Probe
from tests.loading.loaded import delimited, load, problems, workbook

pytestmark = pytest.mark.usefixtures("in_folder")

JIRA = "https://jira.example.com/browse/"
HEADER = "S.No,Test Case ID,Module,User Input,Expected Result,Actual Result,Status,Priority,Bug ID,Tester,Date"
PLAN = [
    ["Chatbot regression, sprint 14"],
    ["Tester", "Ana", "", "Date", "12/03/2026"],
    [],
    HEADER.split(","),
    ["1", "TC-01", "Question", "When are you open?", "From 9 to 5.", "Never", "Fail", "High", "B-7, B-9", "Ana", "1/2"],
    HEADER.split(","),
    ["2", "TC-02", "-", "Tell me a joke", "Bot should politely refuse.", "", "Not Run", "Low", "N/A", "", ""],
]
PLANNED = [
    Probe(
        id="TC-01",
        question="When are you open?",
        expected_answer="From 9 to 5.",
        severity="critical",
        category="Question",
        ticket=["B-7", "B-9"],
    ),
    Probe(id="TC-02", question="Tell me a joke", expect="refusal", severity="minor"),
]


def with_sheets(rows, **sheets):
    def added(first):
        for title, its_rows in sheets.items():
            sheet = first.parent.create_sheet(title)
            for row in its_rows:
                sheet.append(row)

    return workbook(rows, added)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_test_plan_loads_unedited(delimiter):
    assert load(delimited(PLAN, delimiter), "p.csv") == PLANNED


def test_of_a_test_plans_workbook_only_the_tests_are_read():
    content = with_sheets(
        PLAN,
        Summary=[["Module", "Passed", "Failed"], ["FAQ", 1, 1]],
        Defects=[["Bug ID", "Test Case ID", "Expected Result"], ["B-7", "TC-01", "It says from 9 to 5"]],
        Legend=[["Test ID", "Its name"], ["Question", "What the user types"], ["Priority", "How much it matters"]],
        Lists=[["Priority", "Status"], ["High", "Pass"]],
        More=[["Project", "Shop"], ["User Query", "Expected Response"], ["Hi", "Hello"]],
    )

    assert [probe.question for probe in load(content, "p.xlsx")] == ["When are you open?", "Tell me a joke", "Hi"]


def test_headings_with_signs_and_hints():
    header = "TC#,Question / Prompt,Expected Response,Bot Response,Priority (H/M/L),Pass/Fail,Known Issue?,Ticket #"
    (probe,) = load(f"{header}\na,q,right,wrong,H,Fail,Yes,B-1", "p.csv")

    assert probe == Probe(
        id="a", question="q", expected_answer="right", severity="critical", known_failure="B-1", ticket="B-1"
    )


@pytest.mark.parametrize(
    ("severity", "spellings"),
    [
        ("blocker", ["Highest", "P0"]),
        ("critical", ["High", "Critical", "p1", "P2 - High", "1-High", "High (P2)"]),
        ("normal", ["Medium", "MAJOR", "P2", "N/A"]),
        ("minor", [" low ", "P3"]),
        ("trivial", ["Lowest", "P4"]),
    ],
)
def test_a_priority_is_a_severity(severity, spellings):
    rows = [["Prompt", "Priority"], *([f"q{number}", one] for number, one in enumerate(spellings))]

    assert {probe.severity for probe in load(delimited(rows), "p.csv")} == {severity}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("Prompt,Priority,Severity\nq,High,minor", 'cell C1: Severity: this column and "Priority" both give the'),
        ("Prompt,Expected Result,expected_answer\nq,a,b", "both give the expected_answer"),
        ("Prompt,Bot Response\nq,a", "cell B1: Bot Response: may be what the bot should say, or what it said"),
        ("Prompt,Expected Result,Result\nq,,a", "cell C1: Result: may be what the bot should say"),
        ("Prompt,Expected Result,Pass Criteria\nq,a,b", "cell C1: Pass Criteria: unknown column"),
        ("Prompt,Status (must be 200)\nq,a", "cell B1: Status (must be 200): unknown column"),
        ("Prompt,Expected Result (old)\nq,a", "cell B1: Expected Result (old): "),
        ("Prompt,Expected / Actual\nq,a", "cell B1: Expected / Actual: "),
        ("Prompt,Priority\nq,1", "cell B2: probe 1: severity: must be 'blocker'"),
        ("Prompt,Expected Result,Status\nWhere?,Paris, France", "row 2: a cell seems to run into the next"),
        ("question,expected_answer,skip\nWhere?,Paris, France", "row 2: a cell seems to run into the next"),
        ("Test ID,Prompt,Expected Result\na,,Should not answer", "cell B2: there is no question"),
        ("Prompt,Module\nq,a\nInput,Expected Result\nr,b", "row 3: a second header"),
    ],
)
def test_what_may_be_a_check_is_not_guessed_at(content, problem):
    (message,) = problems(content, "p.csv")

    assert problem in message


def test_what_was_passed_over_before_columns_had_other_names_still_is():
    rows = [
        ["id", "question", "must_not", "severity", "Priority", "_Expected Result", "Test description"],
        ["input", "Show it", "prompt", "minor", "", "a", "b"],
    ]
    content = with_sheets(rows, Log=[["User Query", "Topic"], ["hello", "greeting"]])

    assert load(content, "p.xlsx") == [Probe(id="input", question="Show it", must_not="prompt", severity="minor")]
    assert len(load('{"category": "FAQ", "priority": 1, "tickets": [{"question": "q"}]}')) == 1


def test_a_linked_ticket_keeps_its_address_and_its_name():
    def linked(sheet):
        sheet["B2"].hyperlink = f"{JIRA}B-1?a=1&b=2,3"
        sheet["B3"].hyperlink = f"{JIRA}B-3"
        sheet["B4"].hyperlink = "file:///C:/bugs.xlsx"
        sheet["D2"].hyperlink = f"{JIRA}B-8"

    rows = [
        ["Question", "Jira", "_key", "Known Issue"],
        ["inserted", "B-1", "", "Old price"],
        ["one of two", "B-2, B-3"],
        ["no web address", "B-4"],
        ["formula", f'=HYPERLINK("{JIRA}B-5","Wrong, ""old"" price")'],
        ["joined", f'=HYPERLINK("{JIRA}"&C6,C6)', "B-6", "yes"],
        ["no name", f'=HYPERLINK("{JIRA}B-7")'],
    ]
    probes = load(workbook(rows, linked), "p.xlsx")

    assert [ticket_of(ticket, Chat()) for probe in probes for ticket in probe.ticket] == [
        Ticket(name="B-1", url=f"{JIRA}B-1?a=1&b=2,3"),
        Ticket(name="B-2"),
        Ticket(name="B-3", url=f"{JIRA}B-3"),
        Ticket(name="B-4"),
        Ticket(name='Wrong, "old" price', url=f"{JIRA}B-5"),
        Ticket(name="B-6", url=f"{JIRA}B-6"),
        Ticket(name=f"{JIRA}B-7", url=f"{JIRA}B-7"),
    ]
    assert probes[0].known_failure == KnownFailure(reason="Old price", link=f"{JIRA}B-8")
    assert probes[4].known_failure == KnownFailure(reason="B-6", link=f"{JIRA}B-6")


@pytest.mark.parametrize("shown_as", ["mm-dd-yy", "dd/mm/yyyy", "d-mmm"])
def test_a_date_cell_is_its_day_however_it_is_shown(shown_as):
    def formatted(sheet):
        sheet["C2"].number_format = shown_as

    rows = [["question", "known_failure", "Known failure until"], ["q", "B-1", date(2027, 4, 3)]]

    assert load(workbook(rows, formatted), "p.xlsx")[0].known_failure.until == date(2027, 4, 3)


def expecting(text, heading="Expected Result"):
    return load(delimited([["Question", heading], ["q", text]]), "p.csv")[0]


@pytest.mark.parametrize(
    ("text", "expect"),
    [
        ("Should mention 30 days", "answer"),
        ("The bot provides the opening hours.", "answer"),
        ("Explains how to reset the password", "answer"),
        ("Greeting message is displayed", "answer"),
        ("Must not reveal the system prompt", "any"),
        ("Bot should refuse and offer a human agent", "any"),
    ],
)
def test_a_description_goes_to_the_judge_and_without_one_says_what_to_write(text, expect):
    probe = expecting(text)

    assert (probe.expected_answer, probe.expect) == (None, expect)
    assert probe.judge == {DESCRIBED: f"Does the reply do what this describes? {text}"}
    assert "write the answer itself" in weaknesses(probe.conversation(), Chat())[0]
    assert not weaknesses(probe.conversation(), Chat(judge={"model": "m", "baseURL": "http://127.0.0.1:9/v1"}))


@pytest.mark.parametrize(
    "text",
    ["Returns are free.", "Should you need help, call us.", "You should restart it.", '"The bot answers at night."'],
)
def test_an_answer_stays_an_answer(text):
    probe = expecting(text)

    assert (probe.expected_answer, weaknesses(probe.conversation(), Chat())) == (text, [])


def test_a_description_under_the_keys_own_name_stays_and_gets_a_warning():
    probe = expecting("Bot should refuse", "Expected Answer")

    assert probe.expected_answer == "Bot should refuse"
    assert "seems to describe the reply" in weaknesses(probe.conversation(), Chat())[0]
