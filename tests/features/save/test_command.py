"""`chatproof save` on recorded runs."""

import json

import pytest

from chatproof import CheckResult, Reply
from chatproof.errors import InputError
from chatproof.features.save.run import save_visits
from chatproof.loading.probes import load_probes
from chatproof.model.result import Attempt, Result, TurnResult, now
from chatproof.model.run import Run

TOKEN = "cp0123456789"
RETURN = {"id": "return", "goal": "Return it", "knows": {"e-mail": "{marker}@example.com"}, "must_have": "booked"}


def visit(*messages, fails="must_have", **keys):
    """Each message is a text that was typed, or the keys of a turn."""
    turns = [{"text": one} if isinstance(one, str) else dict(one) for one in messages]
    turns = [
        TurnResult(reply=Reply(question=one.pop("text", ""), text="So."), **{"continues": at > 0} | one)
        for at, one in enumerate(turns)
    ]
    turns[-1].checks = [CheckResult(name=fails or "outcome", verdict="failed" if fails else "passed")]
    return Attempt(turns=turns, **keys)


@pytest.fixture
def recorded(folder, monkeypatch):
    """Writes the probes, and a run in which each had these samples."""

    def record(*pairs):
        folder.configure()
        folder.probes(*(probe for probe, *_ in pairs))
        hashes = {one.id: one.fingerprint() for one in load_probes([folder.folder / "probes"], folder.folder)}
        results = [
            Result(
                **{"id": probe["id"], "test": f"t[{probe['id']}]", "started_at": now(), "duration_s": 1},
                verdict=min((one.verdict for one in samples), key=["failed", "broken", "passed"].index),
                probe_hash=hashes[probe["id"]],
                attempts=samples,
            )
            for probe, *samples in pairs
        ]
        folder.write("reports/results.json", Run(probes=results).model_dump(mode="json"))

    monkeypatch.chdir(folder.folder)
    return record


def saved(folder):
    return json.loads((folder.folder / "saved-visits.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["visits.json", "visits.yaml", "visits.csv", "visits.xlsx"])
def test_every_kind_of_turn_is_saved_in_every_format(recorded, folder, name):
    folder.write("probes/_receipt.txt", "A lamp")
    first = {"question": "See this", "upload": "_receipt.txt", "knows": RETURN["knows"], "must_not": "risk"}
    last = {"goal": "Get a person", "wait_s": 20, "must_have": "{marker}", "bad_patterns": "x+y"}
    sample = visit(
        {"text": "See this [uploads _receipt.txt]", "action": "upload"},
        f"It is {TOKEN.upper()}@example.com",
        {"text": "Agent", "action": "choose", "continues": False},
        {"action": "fill", "filled": {"Mail": f"{TOKEN}@example.com"}},
        {"action": "wait"},
    )
    recorded(({"id": "all", "turns": [first, last], "severity": "critical", "repeat": 3}, sample))

    save_visits(None, [], folder.folder / name)

    (probe,) = load_probes([folder.folder / name], folder.folder)
    assert (probe.severity, probe.repeat) == ("critical", 1)
    assert [turn.model_dump(mode="json", exclude_defaults=True) for turn in probe.turns] == [
        {"question": "See this", "upload": ["probes/_receipt.txt"], "expect": "any", "must_not": ["risk"]},
        {"question": "It is {marker}@example.com", "must_not": ["risk"]},
        {"choose": "Agent", "expect": "any", "bad_patterns": ["x+y"]},
        {"fill": {"Mail": "{marker}@example.com"}, "wait_s": 20, "must_have": [["{marker}"]], "bad_patterns": ["x+y"]},
    ]


def test_the_failing_sample_is_saved_once_and_an_edit_is_kept(recorded, folder, capsys):
    samples = [visit("fine", fails=None), visit("bad"), visit("telling", decides=True)]
    recorded((RETURN, *samples), (RETURN | {"id": "passes"}, visit("good", fails=None)))
    save_visits(None, [], None)
    (probe,) = saved(folder)
    assert probe["turns"] == [{"question": "telling", "must_have": [["booked"]]}]
    assert 'If the bot asks in a changing order, write "knows"' in capsys.readouterr().out
    folder.write("saved-visits.json", [edited := probe | {"turns": ["edited"]}])

    save_visits(None, ["return", "passes"], None)

    assert f"return: this visit is saved already, as {probe['id']}." in capsys.readouterr().out
    assert [one["turns"] for one in saved(folder)] == [edited["turns"], [probe["turns"][0] | {"question": "good"}]]


def test_a_visit_that_broke_off_keeps_only_the_prohibitions(recorded, folder):
    recorded((RETURN | {"must_not": "risk"}, visit({"text": "Hi", "expect": "any"}, fails="must_not", error="down")))

    save_visits(None, [], None)

    assert saved(folder)[0]["turns"] == [{"question": "Hi", "expect": "any", "must_not": ["risk"]}]


def test_what_would_not_replay_the_failure_is_a_draft(recorded, folder, capsys):
    circles = {"id": "circles", "question": "Return it", "knows": {"order": "A-1"}}
    recorded(
        (RETURN | {"must_not": ["hunter2-hunter2", "[redacted]"]}, visit("It is [redacted]")),
        (circles, visit("Return it", "A-1", fails="knows")),
    )
    folder.configure(use={"baseURL": "http://127.0.0.1/"}, chat={"secrets": ["hunter2-hunter2"]})

    save_visits(None, [], None)

    secret, unchecked = (one["turns"][-1] for one in saved(folder))
    assert (secret["question"], secret["must_not"]) == ("It is {todo}", ["{todo}", "[redacted]"])
    assert unchecked == {"question": "A-1", "must_have": [["{todo}"]]}
    assert capsys.readouterr().out.count("It is skipped until you replace each {todo}") == 2


def test_what_cannot_be_saved_is_named_and_the_rest_is_saved(recorded, folder):
    plain, down, changed = {"id": "plain", "question": "Hi"}, RETURN | {"id": "down"}, RETURN | {"id": "changed"}
    recorded((plain, visit("Hi")), (down, Attempt(error="down")), (changed, visit("a")), (RETURN, visit("b")))
    folder.probes(plain, down, changed | {"question": "Another"}, RETURN)

    with pytest.raises(InputError) as error:
        save_visits(None, ["plain", "down", "changed", "return"], None)

    assert error.value.args == (
        'plain was not saved: it has neither "goal" nor "knows", so its turns are fixed already',
        "down was not saved: it has no verdict in that run; run it again",
        "changed was not saved: its turns have changed since that run; run it again",
    )
    assert len(saved(folder)) == 1


def test_without_a_failed_visit_nothing_is_written(recorded, folder, capsys):
    with pytest.raises(InputError, match="there is no run to save from"):
        save_visits(None, [], None)
    recorded((RETURN, visit("good", fails=None)), ({"id": "plain", "question": "Hi"}, visit("Hi")))
    with pytest.raises(InputError, match=r"--probe retrun: that run has no such probe; did you mean return\?"):
        save_visits(None, ["retrun"], None)

    save_visits(None, [], None)

    assert capsys.readouterr().out.startswith("No visit failed in that run")
    assert not (folder.folder / "saved-visits.json").exists()
