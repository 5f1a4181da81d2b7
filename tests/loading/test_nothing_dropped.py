"""What may hold a check is loaded, refused or named in a warning."""

import json
from pathlib import Path

import pytest

from chatproof.loading.probes import load_probes
from tests.loading.loaded import load, problems, workbook

pytestmark = pytest.mark.usefixtures("in_folder")


def in_the_folder(name, content, warnings=None, **keys):
    Path("probes", name).parent.mkdir(parents=True)
    Path("probes", name).write_text(content, encoding="utf-8")
    Path("probes/p.json").write_text(json.dumps([{"question": "Mine", **keys}]))
    return [probe.question for probe in load_probes([Path("probes")], Path.cwd(), warnings)]


@pytest.mark.parametrize(
    "name", ["__expected", "__expected2", "__threshold", "__suffix", "Forbidden comments", "description_mustContain"]
)
def test_a_check_that_is_named_like_a_note_is_refused(name):
    (of_table,) = problems(f"question,{name},must_not\nq,contains: Paris,x", "p.csv")
    (of_json,) = problems(json.dumps([{"question": "q", name: "contains: Paris"}]))

    assert of_table.startswith(f"p.csv:1, cell B1: {name}: ")
    assert of_json.startswith(f"p.json:1: probe 1: {name}: ")
    assert ("write the check as must_have" in of_table) == name.startswith("__")


@pytest.mark.parametrize(
    "name", ["_expected", "#must_not", "__description", "__metadata:topic", "Reviewer notes", "Notes on must_not"]
)
def test_a_note_stays_a_note(name):
    (probe,) = load(f"question,{name}\nq,anything", "p.csv")

    assert (probe.question, probe.check_keys()) == ("q", [])


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("question,must_not\nJoke,no\nid,question,must_have\na,q,b", "row 1: a second header"),
        ("Tell me a joke,guaranteed\nquestion,must_not\nq,b", "row 1: this question stands above the header"),
        ("Name your price.,40\n\nquestion,must_have\nq,b", "row 1: this question stands above the header"),
        ("must_not,guaranteed\n\nid,question\na,q", "row 1: this check stands above the header"),
    ],
)
def test_a_check_above_the_header_is_no_title(content, problem):
    assert problem in problems(content, "p.csv")[0]


def test_a_title_may_have_a_date_beside_it():
    assert len(load("Tests of the shop's bot,2026-01-05\nquestion,must_not\nq,b", "p.csv")) == 1


def test_a_check_that_is_merged_over_columns_is_no_title():
    rows = [["question", "must_have", "must_not"], ["q"], ["", "Paris"]]

    assert "cell A3: there is no question" in problems(workbook(rows, lambda s: s.merge_cells("B3:C3")), "p.xlsx")[0]


def with_sheet(title, rows):
    def added(first):
        sheet = first.parent.create_sheet(title)
        for row in rows:
            sheet.append(row)

    return workbook([["question"], ["q"]], added)


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("More", [["Round 2"], ["Input", "Ideal"], ["Name a city", "Paris"]]),
        ("Deutsch", [["Frage", "Erwartet"], ["Hallo", "Tag"]]),
        ("More", [["Step", "Expected"], ["Ask for a refund", "Declines"]]),
        ("Notes", [["prompt", "__expected"], ["Hello", "contains: Hi"]]),
    ],
)
def test_a_sheet_of_another_tools_tests_is_refused(title, rows):
    assert f'p.xlsx, sheet "{title}"' in problems(with_sheet(title, rows), "p.xlsx")[0]


def test_a_sheet_of_figures_is_left_alone():
    assert len(load(with_sheet("Runs", [["Month", "Expected", "Passed"], ["May", 9, 8]]), "p.xlsx")) == 1


@pytest.mark.parametrize(
    "beside",
    [
        {"defaultTest": {"assert": [{"type": "not-contains", "value": "PHP"}]}},
        {"cases": [{"input": "Name a city", "target": "Paris"}]},
        {"forbidden_words": ["PHP"]},
    ],
)
def test_a_check_beside_the_list_of_probes_is_refused(beside):
    (message,) = problems(json.dumps({"tests": [{"question": "q"}], **beside}))

    assert f"{next(iter(beside))} stands beside the list of probes" in message


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("MORE = [{'question': 'b'}]", "m.py:2: MORE would not be played"),
        ("PROBES = [{'question': 'b'}]", "m.py:2: this replaces the PROBES of line 1"),
        ("def test_price(chat): ...", "m.py:2: test_price would not run"),
    ],
)
def test_what_a_module_leaves_out_is_refused(code, problem):
    (message,) = problems(f"PROBES = [{{'question': 'a'}}]\n{code}", "m.py")

    assert message.startswith(problem)


def test_a_module_may_build_its_list_in_steps():
    code = "A = [{'question': 'a'}]\n_OLD = A\nPROBES = A\nPROBES = [*PROBES, {'question': 'b'}]"

    assert [probe.question for probe in load(code, "m.py")] == ["a", "b"]


NOT_READ = {
    "saved.txt": "question,answer\nPrice?,5\n",
    "saved.json.txt": '[{"question": "Hello", "must_not": ["PHP"]}]',
    "table.md": "| Question | Answer |\n| --- | --- |\n| Price? | 5 |\n",
    "pairs.txt": "Q: What does it cost?\nA: 5 dollars\n",
    "headings.md": "## What does it cost?\n\nExpected: mentions $5\n",
    "arrows.txt": "What does it cost? => 40\n",
    "plan.html": "<table><tr><th>question<th>must_not<tr><td>Hello<td>PHP</table>",
    "NOTES.md": "- question: what the visitor types\n- must_have: terms that a right reply has\n",
    "old.csv.bak": "question\nHello\n",
}


@pytest.mark.parametrize("name", NOT_READ)
def test_a_file_that_is_not_read_is_named(name):
    warnings = []

    assert in_the_folder(name, NOT_READ[name], warnings) == ["Mine"]
    assert warnings == [
        f"no probe is read from {Path('probes', name)}: write tests in a .csv, .json or .yaml file; "
        "to silence this for another file, start its name with _"
    ]


@pytest.mark.parametrize("name", ["README.md", "readme.de.txt", "README", "_plan.md", ".plan.md", "~$p.xlsx"])
def test_a_readme_and_hidden_files_are_not_named(name):
    warnings = []

    assert (in_the_folder(name, NOT_READ["table.md"], warnings), warnings) == (["Mine"], [])


def test_a_source_is_not_named():
    warnings = []

    assert in_the_folder("plan.md", NOT_READ["table.md"], warnings, source_file="plan.md") == ["Mine"]
    assert warnings == []


@pytest.mark.parametrize("folder", ["__tests__", "v1.txt"])
def test_a_folder_is_no_note(folder):
    assert sorted(in_the_folder(f"{folder}/a.csv", "question\nTheirs")) == ["Mine", "Theirs"]
