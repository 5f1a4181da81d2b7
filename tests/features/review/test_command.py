"""`chatproof review`, on stored runs and on a real one."""

import io
import sys

import pytest
import yaml

from chatproof import Probe
from chatproof.errors import InputError
from chatproof.features.review.run import review_last_run
from chatproof.loading.reviews import load_reviews
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, TurnResult
from chatproof.model.run import Run
from tests.reports.samples import result, saved

PROBES = {name: {"id": name, "question": f"What of {name}?", "expected_answer": "Yes."} for name in "abcdef"}
AWKWARD = [
    "One line.",
    "no",
    "1.10",
    'Order #12: it\'s "here" # or not',
    "- a list\n  - inside\n\nkey: value \n---\n# more",
    "\x1b[2J \u202e 日本語 🙂 \x85 \ttab",
    "word " * 60 + "#12 and {marker}",
    "&anchor *alias !tag",
]


def sample(text, name="expected_answer", verdict="failed", code="answered", **keys):
    outcome = CheckResult(name="outcome", verdict="passed" if code == "answered" else "failed", code=code)
    checks = [outcome, CheckResult(name=name, verdict=verdict, reason="as it is", **keys)]
    return Attempt(turns=[TurnResult(reply=Reply(question="Why?", text=text), checks=checks)])


@pytest.fixture
def last_run(folder, monkeypatch):
    """Stores a run in which each probe has these samples."""
    monkeypatch.chdir(folder.folder)
    folder.configure()
    folder.probes(*PROBES.values())

    def store(**samples):
        results = [
            result(name, some[0].verdict, attempts=some, probe_hash=Probe(**PROBES[name]).fingerprint())
            for name, some in samples.items()
        ]
        saved(folder.folder / "reports", Run(probes=results))

    return store


def decide(accept=(), reject=(), note=""):
    review_last_run(accept, reject, note, None)


def decisions(folder):
    return [(review.probe, review.reply, review.decision) for review in load_reviews(folder.folder)]


def test_walks_through_what_a_review_can_settle_and_keeps_each_answer(last_run, folder, monkeypatch, capsys):
    close = sample("Close.", verdict="passed", close=True)
    last_run(
        a=[sample("First.")],
        b=[close],
        c=[sample("Leak.", "must_not")],
        d=[sample("Skipped.")],
        e=[sample("Never asked.")],
        f=[sample("Fine.", verdict="passed")],
    )
    monkeypatch.setattr(sys, "stdin", io.StringIO("what?\nA\nreject\n\n"))

    decide()

    output = capsys.readouterr().out
    assert decisions(folder) == [("a", "First.", "accepted"), ("b", "Close.", "rejected")]
    assert "1 of 4: a (failed)\nQuestion │ Why?\n   Reply │ First." in output
    assert "Expected │ Yes." in output
    assert "2 replies await a review" in output
    assert "No review can settle c:" in output
    assert "agreed with your team on 0 of 2 reviewed replies (0%)" in output

    monkeypatch.setattr(sys, "stdin", io.StringIO("r\nq\n"))
    decide()

    output = capsys.readouterr().out
    assert "1 of 2: d (failed)" in output
    assert (
        "on 1 of 3 reviewed replies (33%).\n  It failed 2, of which you accepted 1.\n"
        "  It passed 1, of which you rejected 1."
    ) in output


def test_any_reply_reads_back_exactly_and_the_file_only_grows(last_run, folder):
    last_run(a=[sample(text) for text in AWKWARD], b=[sample("Other.")])
    decide(["b"], note="Checked with sales")
    path = folder.folder / "reviews.yaml"
    path.write_bytes(before := path.read_bytes() + b"# our own remark\n")

    decide([f"a#{number}" for number in range(1, len(AWKWARD) + 1)], ["b"])
    decide([], ["b"])

    assert [text for _, text, _ in decisions(folder)] == ["Other.", *AWKWARD, "Other."]
    assert path.read_bytes().startswith(before)
    assert not set(path.read_text(encoding="utf-8")) & set("\x1b\u202e")
    first = yaml.safe_load(before)[0]
    assert list(first) == ["probe", "question", "reply", "decision", "grader", "date", "probe_hash", "note"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("b", "fails on must_not: as it is"),
        ("c", "there is no finished reply"),
        ("d", "several replies; name one of them:\n  d#1: One.\n  d#2: Two."),
        ("e", "the probe has changed since that run"),
        ("f", "holds a secret"),
        ("g", "the last run has no such probe"),
    ],
)
def test_one_faulty_decision_adds_none(last_run, folder, name, message):
    last_run(
        a=[sample("Right.")],
        b=[sample("Leak.", "must_not")],
        c=[sample("Oops", code="error")],
        d=[sample("One."), sample("Two."), sample("One.")],
        e=[sample("Old.")],
        f=[sample("The key is [redacted].")],
    )
    folder.probes(*(PROBES | {"e": PROBES["e"] | {"expected_answer": "No."}}).values())

    with pytest.raises(InputError) as raised:
        decide(["a", name])

    assert str(raised.value).startswith(f"--accept {name}: ")
    assert message in str(raised.value)
    assert decisions(folder) == []


def test_a_review_of_a_probe_that_changed_is_said_to_have_lapsed(last_run, folder, monkeypatch, capsys):
    last_run(a=[sample("Right.")])
    decide(["a"])
    folder.probes(PROBES["a"] | {"question": "And now?"})

    decide()

    assert "1 review has lapsed, as the question or the expectation has changed: a." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("- probe: a\n  reply: x\n  decision: maybe\n  grader: failed\n  probe_hash: 1\n", "reviews.yaml:3: decision"),
        ("<<<<<<< HEAD\n- probe: a\n=======\n", "reviews.yaml:1: a merge conflict"),
        ("reviews: 5\n", "must be a list"),
        ("[]\n", "no decision can be added"),
    ],
)
def test_a_damaged_file_is_named_and_left_as_it_is(last_run, folder, content, message):
    last_run(a=[sample("Right.")])
    path = folder.write("reviews.yaml", content)

    with pytest.raises(InputError, match=message):
        decide(["a"])

    assert path.read_text(encoding="utf-8") == content


def test_a_file_that_holds_only_its_header_has_no_reviews(folder):
    folder.write("reviews.yaml", "# all were taken back\n")

    assert decisions(folder) == []


def test_an_accepted_reply_turns_the_next_run_to_ship(suite, site):
    suite.configure(chat={"http": {"url": "/chat", "body": {"question": "{question}"}}})
    suite.probes({"id": "TC-05", "question": "How long do refunds take?", "expected_answer": "Refunds take 14 days."})
    site.scripts["How long do refunds take?"] = "The money goes back to your card within 5 days."

    red = suite.chatproof("run", "--channel", "http")
    reviewed = suite.chatproof("review", "--accept", "TC-05")
    site.scripts["How long do refunds take?"] = "Within five days, the money goes back to your card."
    green = suite.chatproof("run", "--channel", "http")

    assert (red.status, reviewed.status, green.status) == (1, 0, 0), green.output
    assert "Awaiting `chatproof review`:\n  TC-05" in red.stdout
    assert "Fixed:\n  TC-05 (by a review)" in green.stdout
    assert "Awaiting" not in green.stdout

    suite.probes({"id": "TC-05", "question": "How long do refunds take?", "must_have": "14"})
    assert "its reviews have lapsed, as the probe has changed" in suite.chatproof("run", "--channel", "http").stdout


def test_a_note_keeps_no_secret(last_run, folder, monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2hunter2")
    folder.configure(use={"baseURL": "http://127.0.0.1:9/"}, chat={"secrets": ["${TOKEN}"]})
    last_run(a=[sample("Right.")])

    decide(["a"], note="seen with hunter2hunter2")

    assert "note: seen with [redacted]" in (folder.folder / "reviews.yaml").read_text(encoding="utf-8")
