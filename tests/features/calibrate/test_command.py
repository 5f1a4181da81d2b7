"""`calibrate` as a user runs it. None of these loads the models."""

import json
import sys

import pytest

from chatproof.demo.retrieval import REFUSAL
from chatproof.errors import InputError
from chatproof.features.calibrate.output import as_written, probe_file_text, write_proposal
from chatproof.features.calibrate.run import choose_probes
from chatproof.loading.config import load_suite
from chatproof.loading.probes import load_probes
from tests.support.demo import demo_site


def files_in(folder):
    return {path: path.read_bytes() for path in folder.folder.rglob("*.json")}


def test_with_only_a_url_it_proposes_the_refusal_in_a_file_that_runs(folder):
    with demo_site() as url:
        calibrated = folder.chatproof("calibrate", "--url", url, "--repeat", "2")
        file = "reports/calibration/out-of-scope-weather.json"
        (proposal,) = json.loads((folder.folder / file).read_text())

        assert (calibrated.status, proposal["expect"], proposal["fixed"]) == (0, "refusal", REFUSAL), calibrated.output
        assert f"Wordings │ 2/2  {REFUSAL}" in calibrated.stdout
        assert json.dumps({"refusal": REFUSAL}) in calibrated.stdout
        assert folder.chatproof("run", file, "--url", url).status == 0


def test_it_keeps_to_the_suite_and_shows_faults_without_secrets_or_escapes(suite, site):
    replies = [*(f"Ihr Paket kommt in 3 Tagen. Der Code ist Zebra-Quartz-7741. {end}" for end in ("\x1b[2J", "")), 500]
    site.scripts = type("InTurn", (), {"get": lambda *_: replies.pop(0)})()
    suite.configure(chat={"secrets": ["${KEY}"], "maxMessages": 3})
    suite.probes({"id": "paket", "question": "Wann kommt es?", "must_not": "morgen", "tags": ["smoke"], "repeat": 5})
    suite.write("reports/results.json", {"of": "the last run"})
    before = files_in(suite)

    too_many = suite.chatproof("calibrate", "paket", KEY="Zebra-Quartz-7741")
    assert (too_many.status, "the cap is 3" in too_many.stderr, site.questions) == (2, True, [])

    run = suite.chatproof("calibrate", "paket", "--repeat=3", "--workers=1", "--json", KEY="Zebra-Quartz-7741")
    result = json.loads(run.stdout)
    assert (run.status, len(site.requests), site.most_at_once) == (1, 3, 1), run.output
    assert (result["answered"], result["passed_as_it_stands"], result["passed_as_proposed"]) == (2, 2, 2)
    assert result["findings"][0]["reason"].startswith("1 of 3 samples failed: the chat reported an error")
    after = files_in(suite)
    proposal = after.pop(suite.folder / result["file"]).decode()
    assert (after, json.loads(proposal)) == (before, [result["proposal"]])
    assert {"must_not": ["morgen"], "tags": ["smoke"], "repeat": 5}.items() <= result["proposal"].items()
    assert not [mark for mark in ("Zebra", "7741", "\x1b") if mark in run.output + proposal]


@pytest.fixture
def choose(folder, monkeypatch):
    monkeypatch.chdir(folder.folder)
    folder.probes({"id": "opening-hours", "question": "When?"}, {"id": "the price list", "question": "How much?"})
    return lambda *arguments, ids=(): [
        probe.question for probe in choose_probes(arguments, ids, load_suite(None, "http://localhost"))
    ]


def test_an_argument_is_a_question_an_id_or_a_path(choose):
    assert choose("Where are you?", "opening-hours", "Prices?", "東京") == [
        "Where are you?",
        "When?",
        "Prices?",
        "東京",
    ]
    assert choose("probes", "opening-hours") == ["When?", "How much?"]
    assert choose("probes/probes.json", ids=["the price list"]) == ["How much?"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["opening-huors"], 'did you mean "opening-hours"'),
        (["the prise list"], 'did you mean "the price list"'),
        (["probes/my probes.json"], "is no file"),
        (["Where", "are", "you?"], "put all of it in quotes"),
        ([" "], "blank"),
        ([], "name what to calibrate"),
    ],
)
def test_a_slip_is_not_sent_to_the_bot(choose, arguments, message):
    with pytest.raises(InputError, match=message):
        choose(*arguments)


def test_a_proposal_never_replaces_an_edited_one(tmp_path):
    first = write_proposal(tmp_path, "../a b", "proposed")
    assert (first, write_proposal(tmp_path, "../a b", "proposed")) == (tmp_path / "a-b.json", first)

    first.write_text("edited")
    assert (write_proposal(tmp_path, "../a b", "proposed").name, first.read_text()) == ("a-b-2.json", "edited")


def test_a_proposal_finds_the_documents_and_checks_that_were_beside_the_probe(folder, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    folder.write("cases/about.md", "We are in Leeds.")
    folder.write(
        "cases/calibrated_cases.py",
        """
        from chatproof import Probe

        def is_short(reply):
            return len(reply.text) < 100

        PROBES = [Probe(id="where", question="Where?", source_file="about.md", checks=[is_short, lambda reply: True])]
        """,
    )
    (probe,) = load_probes([folder.folder / "cases"], folder.folder)

    written, notes = as_written(probe, folder.folder)
    file = write_proposal(folder.folder / "out/calibration", probe.id, probe_file_text(written))

    listed = folder.chatproof("probes", str(file), "--json")
    assert listed.status == 0, listed.output
    assert (written["source_file"], written["checks"]) == (["cases/about.md"], ["cases.calibrated_cases:is_short"])
    assert ["<lambda>" in note for note in notes] == [True]


def test_nothing_is_sent_for_a_skipped_probe(suite, site):
    suite.probes({"id": "later", "question": "When?", "skip": "no account yet"})

    run = suite.chatproof("calibrate", "later")

    assert (run.status, "Skipped later: no account yet" in run.output, site.questions) == (2, True, []), run.output
