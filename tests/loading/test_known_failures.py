"""`known_failure` and `skip` in each format. A no never excuses or skips a test."""

import json
from datetime import date, datetime

import pytest
from typer.testing import CliRunner

from chatproof.cli import app
from chatproof.model.gate import KnownFailure
from chatproof.probe import Probe
from tests.loading.loaded import delimited, load, problems, workbook

pytestmark = pytest.mark.usefixtures("in_folder")

LINK = "https://jira.example.com/browse/B-1"
DAY = date(2027, 3, 31)
# Each writes one probe with these keys.
FORMATS = {
    "p.json": lambda keys: json.dumps([keys]),
    "p.yaml": lambda keys: "".join(f"{key}: {value if value != '-' else repr(value)}\n" for key, value in keys.items()),
    "p.csv": lambda keys: delimited([keys, keys.values()]),
    "p.xlsx": lambda keys: workbook([list(keys), list(keys.values())]),
    "dicts.py": lambda keys: f"PROBES = [{keys!r}]",
    "objects.py": lambda keys: f"from chatproof import Probe\nPROBES = [Probe(**{keys!r})]",
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_no_is_no_reason(name):
    for no in ("no", "No.", "FALSE", False, 0, 0.0, "-", "N/A", "none", "", "Fixed"):
        keys = {"question": "q", "known_failure": no, "skip": no}

        assert load(FORMATS[name](keys), name) == [Probe(question="q")], no


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("key", ["known_failure", "skip"])
def test_a_yes_asks_for_the_reason(name, key):
    for yes in ("yes", True, 1, "x"):
        (message,) = problems(FORMATS[name]({"question": "q", key: yes}), name)

        assert f"{key}: is no switch; write the reason, or a ticket" in message


@pytest.mark.parametrize("name", FORMATS)
def test_the_ticket_serves_as_the_reason_of_a_known_failure_only(name):
    (probe,) = load(FORMATS[name]({"question": "q", "known_failure": True, "ticket": "B-1"}), name)

    assert probe.known_failure == KnownFailure(reason="B-1")
    assert "is no switch" in problems(FORMATS[name]({"question": "q", "known_failure": True, "ticket": "-"}), name)[0]
    assert "is no switch" in problems(FORMATS[name]({"question": "q", "skip": True, "ticket": "B-1"}), name)[0]


def test_a_reason_may_start_with_no_unless_that_may_be_the_answer():
    assert Probe(question="q", skip="No test account yet").skip == "No test account yet"
    assert "may be a no or a reason" in problems("question,known_failure\nq,No - fixed in 1.2", "p.csv")[0]


@pytest.mark.parametrize("until", ["2027-03-31", "'2027-03-31'", "2027-03-31T10:00:00Z", "31/03/2027", "31-Mar-2027"])
def test_how_the_last_day_is_written(until):
    (probe,) = load(f"question: q\nknown_failure:\n  reason: old\n  until: {until}", "p.yaml")

    assert probe.known_failure.until == DAY == KnownFailure(reason="old", until=datetime(2027, 3, 31, 10)).until


@pytest.mark.parametrize(
    ("until", "problem"),
    [
        ("03/04/2027", "03/04/2027 is ambiguous: it may be 2027-03-04 or 2027-04-03"),
        *((wrong, "is no date") for wrong in (46477, 20270331, 1806451200, "2027-02-30", "31/03/27", "soon", True)),
    ],
)
def test_what_is_no_day(until, problem):
    (of_json,) = problems(json.dumps({"question": "q", "known_failure": {"reason": "old", "until": until}}))
    (of_sheet,) = problems(workbook([["question", "known_failure", "known until"], ["q", "old", until]]), "p.xlsx")

    assert f"known_failure.until: {problem}" in of_json
    assert f"cell C2: probe 1: known_failure.until: {problem}" in of_sheet


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ({"ticket": "B-1", "URL": LINK, "expires": "2027-03-31"}, {"reason": "B-1", "link": LINK, "until": DAY}),
        ({"reason": "old", "ticket": "B-1"}, {"reason": "B-1: old", "link": None, "until": None}),
        ({"reason": "", "link": LINK}, {"reason": None, "link": LINK, "until": None}),
        ({"reason": "old", "ticket": LINK}, {"reason": "old", "link": LINK, "until": None}),
    ],
)
def test_other_names_inside_a_known_failure(written, meant):
    assert dict(load(json.dumps({"question": "q", "known_failure": written}))[0].known_failure) == meant


def test_the_parts_stand_beside_the_text_and_in_any_row_of_a_conversation():
    rows = [
        ["id", "question", "known_failure", "known_failure.until", "known_failure.link", "ticket", "skip", "category"],
        ["one", "q", "old", "2027-03-31", LINK],
        ["mended", "q", "no", "2027-03-31", LINK],
        ["talk", "q", "no", "", "", "B-1", "no", "FAQ"],
        ["talk", "r", "old", "", LINK, "B-1; B-2", "later"],
        ["talk", "s", "", "2027-03-31"],
        ["", "", "FALSE", "", "", "", "FALSE"],
    ]
    known = KnownFailure(reason="old", link=LINK, until=DAY)

    assert load(delimited(rows), "p.csv") == [
        Probe(id="one", question="q", known_failure=known),
        Probe(id="mended", question="q"),
        Probe(id="talk", turns=list("qrs"), known_failure=known, ticket=["B-1", "B-2"], skip="later", category="FAQ"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("p.csv", "question,known_failure.until\nq,2027-03-31", 'known_failure: needs a "reason" or a "link"'),
        ("p.csv", "id,question,skip\na,q,one\na,r,two", "cell C3: skip: differs from an earlier turn's"),
        ("p.csv", "question,known_failure,known_failure.reason\nq,a,b", "cell B2: known_failure is also given in"),
        ("p.yaml", "turns:\n- question: q\n  skip: later", 'skip: is about the whole probe; move it beside "turns"'),
        ("p.yaml", "question: q\nknown_failure: {reason: a, untill: b}", "did you mean until?"),
        ("p.yaml", "question: q\nknown_failure: {reason: a, ticket: no}", "is no switch"),
        ("p.yaml", "question: q\nticket: #45", "YAML would cut the text at #"),
    ],
)
def test_a_slip_gets_one_message(name, content, problem):
    (message,) = problems(content, name)

    assert problem in message


def test_the_list_shows_them_and_its_json_loads_again():
    rows = [
        ["Test ID", "Prompt", "Expected Result", "Known Issue", "Known until", "Skip", "Jira", "Priority"],
        ["a", "q", "Should mention 30 days", "yes", "2020-01-31", "", f"[B-1]({LINK})", "High"],
        ["b", "r", "", "", "", "No account", "B-2"],
    ]
    probes = load(delimited(rows), "p.csv")
    listed, as_json = (CliRunner().invoke(app, ["probes", "p.csv", *more]) for more in ([], ["--json"]))

    assert '"q" (known failure until 2020-01-31, which is over: B-1)' in listed.stdout
    assert '"r" (skipped: No account)' in listed.stdout
    assert load(as_json.stdout) == probes
