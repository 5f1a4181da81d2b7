"""Harvesting again keeps what a reviewer did."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook
from openpyxl.comments import Comment

from chatproof.errors import InputError
from chatproof.features.harvest.review_file import ReviewFile
from tests.features.harvest.support import harvest, log, probes_in, written

pytestmark = pytest.mark.xdist_group(name="models")

AUDIT = ("Do you do audits?", "Yes, we do.", "up")
WORKSHOPS = ("Do you run workshops?", "No idea.", "down")
SHIPPING = ("How much is shipping?", "It is 5 €.", "up")
HIRING = ("Are you hiring?", "Yes, in Łódź.", "up")


@pytest.mark.parametrize("name", ["out.json", "out.csv", "out.xlsx"])
def test_the_same_log_changes_nothing(name):
    log(AUDIT, AUDIT, WORKSHOPS, SHIPPING)
    harvest("--out", name, "--top", "2")
    before = Path(name).read_bytes()

    harvest("--out", name, "--top", "2")

    assert Path(name).read_bytes() == before


def test_edits_comments_and_deletions_in_json_are_kept():
    log(AUDIT, WORKSHOPS, SHIPPING)
    harvest()
    audit, workshops, _ = written()
    audit |= {"id": "audit", "question": "Will you review our code?", "must_have": ["yes"]}
    workshops |= {"expected_answer": "We run them weekly."}
    edited = f'{{"probes": [\n  // checked\n  {json.dumps(audit)},\n  {json.dumps(workshops)}, // by Ann'
    Path("harvest.json").write_text(edited + "\n]}\n")
    log(AUDIT, (WORKSHOPS[0], "Never.", "up"), ("What does delivery cost?", "Nothing.", "up"), HIRING)

    run = harvest()

    assert Path("harvest.json").read_text(encoding="utf-8").startswith(edited)
    assert list(probes_in()) == [audit["question"], WORKSHOPS[0], HIRING[0]]
    assert "Not added again: 2 " in run.stdout


def test_a_table_keeps_its_dialect_and_columns():
    log(AUDIT, WORKSHOPS, SHIPPING)
    harvest("--out", "out.csv")
    edited = "Review;;;\r\nQuestion;Expected Answer;ID;Owner\r\nDo you do audits?;Oui, en été.;audit;Chloé\r\n"
    Path("out.csv").write_bytes(edited.encode("cp1252"))
    log(AUDIT, WORKSHOPS, ("Is there a café?", "Yes; two.", "up"))

    harvest("--out", "out.csv")

    with Path("out.csv").open(encoding="cp1252", newline="") as file:
        _, header, kept, added = csv.reader(file, delimiter=";")
    assert header == ["Question", "Expected Answer", "ID", "Owner", "tags", "notes"]
    assert kept == ["Do you do audits?", "Oui, en été.", "audit", "Chloé"]
    assert added[:2] == ["Is there a café?", "Yes; two."]

    log(HIRING)
    before = Path("out.csv").read_bytes()
    assert "is left as it is, as its encoding" in harvest("--out", "out.csv", status=2).stderr
    assert Path("out.csv").read_bytes() == before
    Path("out.csv").write_bytes(before.decode("cp1252").encode())
    harvest("--out", "out.csv")

    assert [probe.expected_answer for probe in probes_in("out.csv").values()] == [
        "Oui, en été.",
        "Yes; two.",
        HIRING[1],
    ]


def test_a_workbook_keeps_its_comments_and_other_sheets():
    log(AUDIT)
    harvest("--out", "out.xlsx")
    workbook = load_workbook("out.xlsx")
    workbook.active["C2"], workbook.active["C2"].comment = "Only in May.", Comment("Sure?", "Ann")
    workbook.create_sheet("Notes", 0)["A1"] = "question"
    workbook.active = 1
    workbook.active.title = "Comments"
    workbook.create_sheet("_old", 0).append(["id", "question"])
    workbook.save("out.xlsx")
    log(AUDIT, HIRING)

    harvest("--out", "out.xlsx")

    workbook = load_workbook("out.xlsx")
    assert (workbook.sheetnames, workbook["Comments"]["C2"].comment.text) == (["_old", "Notes", "Comments"], "Sure?")
    assert [probe.expected_answer for probe in probes_in("out.xlsx").values()] == ["Only in May.", HIRING[1]]


@pytest.mark.parametrize("name", ["out.json", "out.csv"])
def test_only_an_untouched_draft_takes_a_reply_that_is_liked_later(name):
    log(AUDIT[:2], SHIPPING[:2], HIRING)
    harvest("--out", name)
    Path(name).write_bytes(Path(name).read_bytes().replace(b"Yes, we do.", b"Ask the sales team first."))
    log(AUDIT, SHIPPING, *[(HIRING[0], "No.", "up")] * 2)

    run = harvest("--out", name)

    assert {question: probe.expected_answer for question, probe in probes_in(name).items()} == {
        AUDIT[0]: "{todo}",
        SHIPPING[0]: SHIPPING[1],
        HIRING[0]: HIRING[1],
    }
    assert "1 draft got a liked reply" in run.stdout


def test_a_file_that_is_moved_into_the_suite_makes_room_for_the_next(folder):
    folder.configure()
    log(AUDIT, AUDIT, SHIPPING)
    harvest("--top", "1")
    folder.probes(written()[0] | {"question": "Will you review our code?"})
    Path("harvest.json").unlink()

    run = harvest("--top", "1")

    assert list(probes_in()) == [SHIPPING[0]]
    assert "covers 66%" in run.stdout


def test_a_stored_record_of_format_1_is_read():
    shutil.copy(Path(__file__).with_name("format_1.seen"), ".harvest.json.seen")
    log(AUDIT, HIRING)

    harvest()

    assert list(probes_in()) == [HIRING[0]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("harvest.json", '[{"question": "Q", "must_hav": "x"}]', "harvest.json is left as it is"),
        (".harvest.json.seen", '{"format": 2, "offers": []}', "is from a later chatproof"),
    ],
)
def test_a_file_that_does_not_load_stops_the_harvest(folder, name, content, message):
    log(AUDIT)
    path = folder.write(name, content)

    assert message in harvest(status=2).stderr
    assert path.read_text() == content
    assert {one.name for one in Path().iterdir()} == {name, "log.jsonl"}


def test_what_is_saved_during_a_harvest_is_not_overwritten(folder):
    review = ReviewFile(folder.write("harvest.json", []), Path.cwd())
    folder.write("harvest.json", [{"question": "Mine"}])

    with pytest.raises(InputError, match="was saved while the command ran"):
        review.save([{"id": "new", "question": "New"}])

    assert written() == [{"question": "Mine"}]
    assert [path.name for path in Path().iterdir()] == ["harvest.json"]


def test_no_password_or_bank_number_is_written_or_printed():
    log(
        [
            ("My password is sunshine and I cannot log in", "Never share sunshine with anyone.", "up"),
            ("Is sunshine a strong choice for a login?", "No, sunshine is weak.", "down"),
        ],
        [("Please unlock my account", "What is your password?"), ("Xy7#kq", "Xy7#kq was accepted.", "up")],
        ("Refund order 4539148803436467 to DE89370400440532013000", "Sent to DE89 3704 0044 0532 0130 00.", "up"),
    )

    run = harvest("--json")

    text = run.output + Path("harvest.json").read_text(encoding="utf-8")
    assert [secret for secret in ("sunshine", "xy7", "4539", "3704") if secret in text.lower()] == []
    assert "My password is Example-Secret-1 and I cannot log in" in probes_in()
