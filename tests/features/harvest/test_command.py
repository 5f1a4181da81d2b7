"""From a log to probes, with the real models."""

import json
from pathlib import Path

import pytest

from tests.features.harvest.support import as_lines, chatproof, harvest, log, probes_in, written

pytestmark = pytest.mark.xdist_group(name="models")

AUDIT = ("Do you do audits?", "Yes, we do **security** audits.", "up")
TRAINING = ("Do you run workshops?", "No idea.", "down")
REFUSAL = "I'm sorry, I can only help with questions about our services."


def verdicts(probe, *answers):
    keys = probe.model_dump(mode="json", exclude_defaults=True, exclude={"id"})
    Path("rows.jsonl").write_text(as_lines(*(keys | {"id": f"n{n}", "answer": one} for n, one in enumerate(answers))))
    return [
        json.loads(line)["verdict"] for line in chatproof("grade", "rows.jsonl", "--json", status=1).stdout.splitlines()
    ]


def test_a_liked_reply_is_the_expected_answer_and_any_other_a_draft():
    log([("Hello", "Hi!", "up"), AUDIT], TRAINING, ("do you run workshops", "Hm."), ("Who won?", REFUSAL, "up"))

    harvest()

    assert [{key: value for key, value in probe.items() if key not in ("id", "tags")} for probe in written()] == [
        {
            "question": "Do you run workshops?",
            "expected_answer": "{todo}",
            "notes": 'Asked 2 times; 0 liked, 1 disliked.\nDisliked reply: "No idea."',
        },
        {
            "question": "Do you do audits?",
            "expected_answer": "Yes, we do security audits.",
            "notes": "Asked once; 1 liked, 0 disliked.",
        },
        {
            "question": "Who won?",
            "expect": "refusal",
            "notes": f'Asked once; 1 liked, 0 disliked.\nLiked reply: "{REFUSAL}"',
        },
    ]
    assert [probe.is_draft for probe in probes_in().values()] == [True, False, False]


@pytest.mark.parametrize(("likes", "is_draft"), [(2, True), (3, False)])
def test_a_reply_that_is_also_disliked_needs_three_likes_for_each(likes, is_draft):
    log(*[AUDIT] * likes, (*AUDIT[:2], "down"))

    harvest()

    assert probes_in()[AUDIT[0]].is_draft == is_draft


def test_a_liked_reply_keeps_the_wording_that_it_answered():
    log(*[("How much is shipping?", "Ask us.", "down")] * 2, ("What does delivery cost?", "It costs $5.", "up"))

    harvest()

    assert {question: probe.expected_answer for question, probe in probes_in().items()} == {
        "What does delivery cost?": "It costs $5."
    }


def test_follow_ups_are_merged_only_after_the_same_question():
    cost = "And how much is that?"
    offer = ("Do you offer audits?", "Yes.")
    log([AUDIT, (cost, "$900.", "up")], [offer, (cost.lower(), "$900.")], [TRAINING, (cost, "$50.", "up")])

    topics = json.loads(harvest("--json").stdout)["topics"]

    assert [(one["questions"], one["asked"]) for one in topics if len(one["questions"]) > 1] == [
        ([AUDIT[0], cost], 2),
        ([TRAINING[0], cost], 1),
    ]
    assert [probe["turns"] for probe in written() if "turns" in probe] == [
        [{"question": AUDIT[0]}, {"question": cost, "expected_answer": "$900."}],
        [{"question": TRAINING[0], "expect": "any"}, {"question": cost, "expected_answer": "$50."}],
    ]


def test_a_skipped_probe_covers_nothing_and_is_not_added_again(folder):
    folder.configure()
    folder.probes({"id": "audit", "question": AUDIT[0], "must_have": "yes", "skip": "no account"})
    log(AUDIT)

    summary = json.loads(harvest("--json").stdout)

    assert (summary["covered"], summary["added"], summary["topics"][0]["standing"]) == (0, [], "skipped")


def test_what_the_suite_covers_is_left_out(folder):
    folder.configure()
    folder.probes(
        {"question": "Do you ship to France?", "must_have": "yes"},
        {"question": "Do you run workshops?", "expected_answer": "{todo}"},
    )
    log(*[("do you deliver to france", "Yes.")] * 4, *[("Do you ship to Spain?", "No.")] * 3, *[TRAINING] * 2, AUDIT)
    with Path("log.jsonl").open("a") as file:
        file.write('{"messages": [\n')

    run = harvest("--top", "1")

    assert run.stdout == (
        "10 conversations, 10 questions, 4 distinct.\n"
        "The suite covers 40% of the questions (4 of 10).\n\n"
        "The commonest questions without a probe:\n"
        "  asked  liked disliked\n"
        "      3      0        0  new draft   Do you ship to Spain?\n"
        "      2      0        2  in review   Do you run workshops?\n"
        "      1      1        0  past --top  Do you do audits?\n\n"
        "Added 1 probe to harvest.json: 0 from a liked reply, 1 draft.\n"
        "Left out: 1 rarer question; raise --top for more.\n"
        "Next: check each answer and fill in each {todo}.\n"
        "Then try them with `chatproof run harvest.json`, and move the file into probes.\n"
    )
    assert run.stderr == "Warning: skipped log.jsonl:11: not valid JSON; complete the line or remove it\n"
    assert list(probes_in()) == ["Do you ship to Spain?"]


def test_personal_data_is_nowhere_and_a_repeated_value_has_the_same_stand_in():
    mine = "zed.quill@corp.org, 07911 123456, 4539 1488 0343 6467"
    log(
        [(f"{mine}: can you reach me?", "Yes."), ("Is that saved?", "It is: zed.quill@corp.org.", "up")],
        ("Who am I?", f"You are {mine}.", "down"),
        ("Why?", "Because.", mine),
    )

    shown = harvest().output + harvest("--json").output
    stored = "".join(path.read_text(encoding="utf-8") for path in Path().glob("*harvest*"))

    assert [part for part in ("zed", "quill", "corp", "7911", "6467") if part in shown + stored] == []
    assert probes_in()["Is that saved?"].turns[1].expected_answer == "It is: visitor@example.com."


@pytest.mark.parametrize(
    ("question", "liked", "reworded", "wrong"),
    [
        ("What is your phone number?", "Our phone number is {phone}.", "You can call us on {phone}.", "We have none."),
        (
            "When is support open?",
            "Support is open Monday to Friday, 9am to 5pm, on {phone}.",
            "You can reach support on {phone} from 9am to 5pm, Monday to Friday.",
            "Support is open Monday to Friday, 9am to 3pm, on {phone}.",
        ),
        (
            "How do refunds work?",
            "Refunds take 5 working days. To ask for one, email {email} with your order number.",
            "Send your order number to {email}. A refund takes 5 working days.",
            "Refunds take 9 working days. Email {email}.",
        ),
        (
            "How do I reach sales?",
            "Write to {email}, and our sales team will answer within one working day. Let me know if you want more.",
            "Write to {email}, and our sales team will answer within one working day. Anything else?",
            "Write to {email}, and our sales team will answer within six weeks.",
        ),
    ],
    ids=["phone", "hours", "refunds", "closing offer"],
)
def test_the_businesss_own_address_fails_no_right_reply(question, liked, reworded, wrong):
    replies = [one.format(phone="+44 20 7946 0958", email="billing@acme.com") for one in (liked, reworded, wrong)]
    log((question, replies[0], "up"))

    harvest()

    assert verdicts(probes_in()[question], *replies) == ["passed", "passed", "failed"]
    assert [part for part in ("7946", "acme") if part in str(written())] == []


@pytest.mark.parametrize("name", ["out.json", "out.csv", "out.tsv", "out.xlsx"])
def test_text_from_the_log_stays_text(name):
    log(("=SUM(A1) {marker} {todo}\x1b[2J\x07\ud83d", '@me; "{todo}"', "up"), [AUDIT, ("Is it free?", "No.", "up")])

    run = harvest("--out", name)

    formula, _, follow_up = probes_in(name).values()
    guard = "'" * name.endswith("sv")
    assert (formula.question, formula.expected_answer) == (
        guard + "=SUM(A1) { marker } { todo }",
        guard + '@me; "{ todo }"',
    )
    assert [(turn.question, turn.expected_answer) for turn in follow_up.turns] == [
        (AUDIT[0], None),
        ("Is it free?", "No."),
    ]
    assert "\x1b" not in run.output
    for told in (run.stderr_bytes, Path(name).read_bytes()):
        assert (b"write to .xlsx or .json" in told) == bool(guard)


def test_one_like_does_not_outweigh_dislikes_of_the_same_in_other_words():
    question = "Do you ship to Canada?"
    log((question, "We do not ship to Canada.", "up"), (question, "No, we do not ship to Canada.", "down"))

    harvest()

    assert probes_in()[question].is_draft


def test_a_log_without_any_question_is_an_error():
    log(("", "Yes.", "up"))

    assert "log.jsonl: no visitor's message has any text" in harvest(status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nope.csv"], "nope.csv: no such file"),
        (["--out", "out.txt"], "name a file that ends in .json, .yaml, .csv, .tsv or .xlsx"),
        (["--out", "log.jsonl"], "is both a log and the file to write"),
        (["--column", "frage"], "write ROLE=NAME, where ROLE is one of question, answer"),
    ],
)
def test_bad_usage(arguments, message):
    log(AUDIT)

    assert message in harvest(*arguments, status=2).stderr
