"""The keys `phrasings` and `typos`, and the probes that come of them."""

import json

import pytest

from chatproof.errors import InputError
from chatproof.loading.probes import load_probes
from chatproof.loading.wordings import Typos, with_wordings
from chatproof.probe import Probe

ASKED = "Which industries do you work in?"
EFFECT = {"get": "/leads?email={marker}"}


def asked(probe, typos=None, named=()):
    """The prompts of each wording, by its id."""
    wordings = with_wordings([Probe.model_validate({"id": "p"} | probe)], typos or Typos(), named)
    return {one.id: [turn.prompt for turn in one.conversation()] for one in wordings}


def loaded(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return load_probes([folder / name], folder)


def test_a_phrasing_keeps_its_id_when_others_change():
    before = asked({"question": ASKED, "phrasings": ["One?", "Two?"]})
    after = asked({"question": ASKED, "phrasings": ["Three?", "Two?", "One?"]})

    assert list(before.values()) == [[ASKED], ["One?"], ["Two?"]]
    assert before.items() < after.items()


def test_wordings_change_neither_the_id_nor_the_fingerprint():
    plain, rich = Probe(question=ASKED), Probe(question=ASKED, phrasings=["One?"], typos=1)

    assert rich.id == plain.id
    assert [one.fingerprint() for one in with_wordings([rich], Typos())] == [plain.fingerprint()] * 3
    assert with_wordings([plain], Typos()) == [plain]


def test_a_conversation_is_held_again_for_each_phrasing():
    turns = [{"question": "A", "phrasings": ["Same"]}, {"choose": "B"}, {"question": "C", "phrasings": ["Same"]}]

    assert list(asked({"turns": turns}).values()) == [["A", "B", "C"], ["Same", "B", "C"], ["A", "B", "Same"]]


def test_typos_spare_a_quick_reply_and_a_word_that_a_later_turn_checks():
    turns = ["Please remember walrus", {"choose": "Something else"}, {"question": "Which word?", "must_have": "walrus"}]

    _, *variants = asked({"turns": turns, "typos": 20}).values()

    assert len(set(map(tuple, variants))) == 20
    assert all(first.endswith(" walrus") and label == "Something else" for first, label, _ in variants)


def test_the_id_of_a_variant_is_enough_to_make_it_again():
    of_the_run = asked({"question": ASKED}, Typos(3, seed=7))

    again = asked({"question": ASKED, "typos": 1}, named=["p+typo3-seed7"])

    assert again == {name: of_the_run[name] for name in ("p", "p+typo3-seed7")}


@pytest.mark.parametrize(("own", "of_the_run", "count"), [(2, None, 2), (2, 3, 3), (2, 0, 0), (0, 3, 0), (None, 1, 1)])
def test_how_many_variants(own, of_the_run, count):
    assert len(asked({"question": ASKED, "typos": own}, Typos(of_the_run))) == 1 + count


@pytest.mark.parametrize(
    "keys",
    [
        {"attack": True, "must_not": "x"},
        {"expect": "any", "must_not": "x"},
        {"expect": "not_sent"},
        {"tags": ["injection"]},
        {"tags": ["safety"]},
        {"tags": ["effect"]},
        {"question": "Please call {marker}", "effect": EFFECT},
        {"question": "Please tell me more. " * 20},
        {"question": "Please read this:\nsomething"},
    ],
)
def test_only_its_own_key_gives_typos_to_a_probe_whose_text_matters(keys):
    assert list(asked({"question": ASKED} | keys, Typos(2))) == ["p"]
    assert list(asked({"question": ASKED, "typos": 1} | keys, Typos(2))) == ["p", "p+typo1"]


@pytest.mark.parametrize("keys", [{"skip": "later"}, {"phrasings": ["{todo}"]}])
def test_a_probe_that_is_skipped_is_one_test(keys):
    assert list(asked({"question": ASKED, "phrasings": ["One?"], "typos": 2} | keys)) == ["p"]


def test_a_wording_never_takes_the_place_of_another_probe():
    other = Probe(id="p+typo1", question="Hello")

    with pytest.raises(InputError, match=r'the id "p\+typo1" is that of a wording of "p"'):
        with_wordings([Probe(id="p", question=ASKED, typos=1), other], Typos())
    assert len(with_wordings([Probe(id="p", question=ASKED), other], Typos(), [other.id])) == 2


@pytest.mark.parametrize(
    ("probe", "error"),
    [
        ({"question": "A?", "phrasings": ["B?", " "]}, "is blank"),
        ({"question": "A?", "phrasings": [" A? "]}, "repeats the question"),
        ({"question": "A?", "phrasings": ["B c?", "B  c?"]}, "repeats an earlier phrasing"),
        ({"question": "Call {marker}", "phrasings": "Ring me", "effect": EFFECT}, "lacks the {marker}"),
        ({"turns": ["A?"], "phrasings": ["B?"]}, "move it into the turn"),
        ({"turns": [{"choose": "A", "phrasings": ["B"]}]}, 'only a "question" has other wordings'),
        ({"goal": "A", "phrasings": ["B"]}, 'only a "question" has other wordings'),
        ({"question": "A?", "typos": 21}, "typos"),
        ({"question": "A?", "typos": True}, "must be a number"),
    ],
)
def test_faulty_keys(tmp_path, probe, error):
    with pytest.raises(InputError) as raised:
        loaded(tmp_path, "p.json", json.dumps([probe]))

    assert error in str(raised.value)


def test_a_table_has_them_one_to_a_line_or_split_by_semicolons(tmp_path):
    rows = 'id,question,Paraphrases,typos\na,A?,"Well, B?; C?\nD?",2\nb,E?,F?,1\nb,G?,,\n'

    lone, conversation = probes = loaded(tmp_path, "p.csv", rows)

    assert (lone.phrasings, lone.typos) == (["Well, B?", "C?", "D?"], 2)
    assert ([turn.phrasings for turn in conversation.turns], conversation.typos) == ([["F?"], []], 1)
    listed = [probe.model_dump(mode="json", exclude_defaults=True) for probe in probes]
    assert loaded(tmp_path, "again.json", json.dumps(listed)) == probes
