"""The keys of a whole visit, as a tester writes them in each format."""

import json
from datetime import date
from pathlib import Path

import pytest

from chatproof.console.probe_file import ProbeFile
from chatproof.loading.probes import load_probes
from tests.loading.loaded import delimited, load, problems, workbook

pytestmark = pytest.mark.usefixtures("in_folder")

DETAILS = {"order number": "007", "address": "Main St. 5, Berlin", "time": "10:30", "day": "2027-03-01"}
VISIT = {
    "id": "a",
    "turns": [
        {"question": "Hi", "knows": DETAILS, "max_messages": 9, "language": ["no", "German"], "live_links": True},
        {"fill": {"Comment": "Late", "I agree": "yes"}, "buttons": ["Yes, please", "No"]},
        {"upload": ["photo.png"], "live_links": ["example.com", "*.example.org"]},
        {"wait_s": 12},
        {"goal": "Leave, politely", "persona": "Curt"},
    ],
}
LINES = "order number: 007\naddress = Main St. 5, Berlin\ntime: 10:30\nday: 2027-03-01"
ROWS = [
    {"Question": "Hi", "Knows": LINES, "Max Messages": "9", "Language": "no, German", "Live Links": "Yes"},
    {"fill: Comment": "Late", "Fill (I agree)": "yes", "Buttons": '"Yes, please"; No', "Live Links": "FALSE"},
    {"Upload": "photo.png", "Live Links": "example.com, *.example.org"},
    {"wait_s": "12 s"},
    {"Goal": "Leave, politely", "Persona": "Curt"},
]
HEADINGS = list(dict.fromkeys(heading for row in ROWS for heading in row))
TABLE = [["ID", *HEADINGS], *(["a", *(row.get(heading, "") for heading in HEADINGS)] for row in ROWS)]
YAML = """
id: a
turns:
  - question: Hi
    knows:
      order number: 007
      address: Main St. 5, Berlin
      time: 10:30
      day: 2027-03-01
    max_messages: 9
    language: [no, German]
    live_links: yes
  - fill:
      - Comment: Late
      - I agree: true
    buttons: ["Yes, please", No]
  - question:
    upload: photo.png
    live_links: [example.com, "*.example.org"]
  - wait_s: 12
  - goal: Leave, politely
    persona: Curt
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [("p.csv", delimited(TABLE, ";")), ("p.xlsx", workbook(TABLE)), ("p.yaml", YAML), ("p.py", f"PROBES = [{VISIT}]")],
    ids=["csv", "xlsx", "yaml", "python"],
)
def test_each_format_says_the_same_as_json(name, content):
    Path("photo.png").write_bytes(b"png")

    assert load(content, name) == load(json.dumps(VISIT))


@pytest.mark.parametrize(
    ("cell", "details"),
    [
        ("a: 1; b=2;", {"a": "1", "b": "2"}),
        (
            "- name: Lovelace, Ada\n\n- note: call me: at 9, or 10:30",
            {"name": "Lovelace, Ada", "note": "call me: at 9, or 10:30"},
        ),
        ('street: "Main St; floor: 2"\n"a: b": "say ""hi"""', {"street": "Main St; floor: 2", "a: b": 'say "hi"'}),
        (
            "Time (hh:mm) = 10:30\nsite: https://example.com/?a=1",
            {"Time (hh:mm)": "10:30", "site": "https://example.com/?a=1"},
        ),
        ("e-mail: {marker}@example.com\n注文番号：A-1", {"e-mail": "{marker}@example.com", "注文番号": "A-1"}),
        ('{"n": 1.10, "agree": true}', {"n": "1.10", "agree": "yes"}),
    ],
)
def test_details_in_one_cell(cell, details):
    assert load(delimited([["question", "knows"], ["q", cell]]), "p.csv")[0].knows == details


def test_a_detail_in_a_column_of_its_own_is_read_as_its_cell_shows_it():
    def with_zeros(sheet):
        sheet["C2"].number_format = "00000"

    rows = [["question", "knows", "knows: post code", "knows.No. of day"], ["q", "a: b", 1067, date(2027, 3, 1)]]

    (probe,) = load(workbook(rows, with_zeros), "p.xlsx")

    assert probe.knows == {"a": "b", "post code": "01067", "No. of day": "2027-03-01"}


def test_a_spreadsheets_true_and_false_are_told_as_yes_and_no():
    rows = [["question", "knows: opened", "knows: damaged", "knows: band"], ["q", True, False, "True"]]

    assert load(workbook(rows), "p.xlsx")[0].knows == {"opened": "yes", "damaged": "no", "band": "True"}


def test_a_replaced_probe_keeps_no_detail_of_the_old_one():
    Path("p.csv").write_text("id,question,knows: name\na,q,Ada\n")

    (file := ProbeFile(Path("p.csv"), Path.cwd())).save([], [{"id": "a", "question": "q", "knows": {"day": "1"}}])

    assert file.probes[0].knows == {"day": "1"}


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [
        ("knows", "A-1042", "item 1 is not a name with its value"),
        ("knows", "at 10:30", "item 1 is not a name with its value"),
        ("knows", "https://example.com", "item 1 is not a name with its value"),
        ("knows", "street: Main St; Berlin", "item 2 is not a name with its value"),
        ("knows", "order: A-1, e-mail: a@example.com", 'the value of "order" may hold another detail'),
        ("knows", "Name: = Ada", "may end at the : or at the ="),
        ("fill", "Name: a\nName: b", '"Name" is given twice'),
        ("fill", "Name:\nCity: Rome", '"Name" has no value'),
        ("buttons", "Yes, No", "may be one term or several"),
        ("language", "Germn", "did you mean German?"),
        ("language", "xx", "is no language that chatproof knows"),
        ("live_links", "own site only", "is no host"),
        ("upload", "gone.png", "there is no file gone.png"),
        ("upload", "folder", "folder is a folder"),
        ("upload", "large.bin", "larger than the limit of 50 MB"),
        ("wait_s", "2 min", "must be a number"),
    ],
)
def test_what_is_wrong_or_ambiguous_gets_one_message_with_its_cell(heading, cell, cause):
    Path("folder").mkdir()
    with Path("large.bin").open("wb") as file:
        file.truncate(50 * 2**20 + 1)

    (problem,) = problems(delimited([["id", "question", heading], ["a", "q", ""], ["a", "r", cell]]), "p.csv")

    assert problem.startswith("p.csv:3, cell C3: ")
    assert cause in problem


@pytest.mark.parametrize(
    ("details", "cause"),
    [("{street: Main St, Berlin}", '"Berlin" has no value'), ("\n    comment: see #12", "would cut the text at #")],
)
def test_yaml_does_not_cut_a_detail_in_silence(details, cause):
    assert cause in problems(f"- question: q\n  knows: {details}", "p.yaml")[0]


def test_a_probe_needs_no_question_in_any_layout():
    Path("photo.png").write_bytes(b"png")
    grouped = {"mine": [{"question": "q"}], "files": [{"upload": "photo.png", "must_have": "a"}]}

    assert load("goal,must_have\nLeave,bye", "p.csv")[0].goal == "Leave"
    assert load('{"upload": ["photo.png"]}')[0].upload
    assert len(load(json.dumps(grouped))) == 2


@pytest.mark.parametrize(
    "beside",
    ["[{goal: Leave}]", "[{upload: photo.png}]", "[{knows: {name: Ada}}]", "{more: [{persona: Ada, goal: Buy}]}"],
)
def test_a_list_that_may_hold_probes_is_not_passed_over_in_silence(beside):
    warnings = []
    Path("p.yaml").write_text(f"mine: [{{question: q}}, {{question: r}}]\nvisits: {beside}\n_people: {beside}")

    assert len(load_probes([Path("p.yaml")], Path.cwd(), warnings)) == 2
    assert [warning.partition(";")[0] for warning in warnings] == ["p.yaml:2: no probe is read from visits"]


def test_several_lists_are_read_where_no_probe_has_a_question_or_a_check():
    assert [probe.goal for probe in load("a: [{goal: Buy}]\nb: [{goal: Leave}]", "p.yaml")] == ["Buy", "Leave"]


def test_a_row_of_totals_is_no_probe_that_waits():
    assert "cell C3: this row only waits" in problems("id,question,wait_s\na,q,5\nTotal,,5", "p.csv")[0]


def test_a_file_to_upload_may_lie_among_the_probes():
    Path("probes").mkdir()
    Path("probes/photo.png").write_bytes(b"\x89PNG")
    Path("probes/p.csv").write_text("question,upload\nHere,photo.png")

    assert load_probes([Path("probes")], Path.cwd())[0].upload[0].path == Path("probes/photo.png").resolve()


def with_other_sheets(sheet):
    for name, rows in {
        "People": [["Persona", "Goal"], ["Ada", "Buy"]],
        "Sites": [["Site", "Language"], ["a", "b"]],
    }.items():
        other = sheet.parent.create_sheet(name)
        for row in rows:
            other.append(row)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.csv", "Language,German\nButtons,all\n\nquestion,must_have\nq,a"),
        ("p.csv", "question,must_have,Language,Goal,Goal,Personas,File,Messages\nq,a,,,,,,"),
        ("p.csv", "question,must_have,_language,Goal notes\nq,a,de,x"),
        ("p.xlsx", workbook([["question", "must_have"], ["q", "a"]], with_other_sheets)),
        ("p.yaml", "language: de\ngoal: Cover it\nlanguages: [de]\nprobes: [{question: q, must_have: a}]"),
        ("p.yaml", "buttons: [{question: q, must_have: a}]\npeople: [{persona: Ada, goal: Buy}]"),
    ],
    ids=["title", "empty columns", "notes", "other sheets", "wrapper", "groups"],
)
def test_an_everyday_word_outside_a_probe_is_no_key(name, content):
    assert load(content, name) == load('[{"question": "q", "must_have": "a"}]')


def test_a_key_that_is_no_everyday_word_is_not_passed_over_beside_the_probes():
    assert "stands beside the list of probes" in problems("live_links: true\nprobes: [{question: q}]", "p.yaml")[0]


def test_the_goal_in_a_testers_own_sheet_may_be_that_of_the_test():
    (problem,) = problems("Test ID,Goal,Question\na,Check returns,q", "p.csv")

    assert problem.startswith("p.csv:1, cell B1: Goal: may be what the test is for")
    assert load("Test ID,goal,Question\na,Leave,q", "p.csv")[0].goal == "Leave"
