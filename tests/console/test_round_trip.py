"""Whatever probe is written into a file loads back the same, or the file is left as it is."""

import json
import random
from datetime import date
from pathlib import Path

import pytest

from chatproof.console.probe_file import ProbeFile
from chatproof.errors import InputError
from chatproof.loading.probes import load_probes
from chatproof.probe import Probe, Turn

NAMES = ["out.json", "out.yaml", "out.csv", "out.tsv", "out.xlsx"]
PIECES = ["a", "Plan B", ";", "; =1", "|", ",", ", ", '"', "'", "“", "\n", "- ", "1. ", "[", "]", "{", ": ", " #", "\\"]
PIECES += ["$15,000", "1.10", "no", "null", "n/a", "é", "上海", "😀", "\t", " ", "&", "<b>", "*", "%", "@"]
EVERY_KEY = [
    {
        "id": "all",
        "question": " Price, please? ",
        "phrasings": ["How much; roughly?", "Cost?"],
        "must_have": [["$5", "five dollars"], "a; b", 30, 1.5],
        "synonyms": {"a; b": ["c", "d|e"]},
        "must_not": ["PHP, Ruby", "-5"],
        "patterns": [r"\d+|x;y", "[\"']"],
        "bad_patterns": r"^\[1, 2\]",
        "expected_answer": "It is $5.\nOr so.",
        "min_similarity": 0.125,
        "allow_additions": True,
        "never_claims": "It is free; truly.",
        "never_agrees": ["It is free, or not."],
        "source": "Five, or so.",
        "source_file": ["pages/a; b.md"],
        "cites": ["/a,b"],
        "link_hosts": [],
        "json_schema": {"type": "object", "description": "a;=b", "maxProperties": 2, "title": "1e3"},
        "judge": {"polite": "Is it polite?"},
        "checks": ["json:dumps"],
        "max_first_text_s": 1.234,
        "max_reply_s": 20,
        "max_words": 1000,
        "must_call": ["search"],
        "must_not_call": ["refund", "delete"],
        "must_retrieve": [["a", "b"]],
        "fuzzy": True,
        "real_answer": False,
        "tags": ["one", "two"],
        "severity": "critical",
        "category": "Prices, fees",
        "ticket": ["AB-1"],
        "known_failure": {"reason": "Old", "until": date(2099, 1, 2)},
        "skip": "Later",
        "repeat": 3,
        "typos": 2,
        "min_pass_rate": 1,
        "notes": "Two\nlines",
        "_page": "https://example.com",
    },
    {"id": "blank", "question": ""},
    {"id": "fixed", "question": "Hi", "fixed": "Hello, you.", "expect": "any", "attack": True},
    {"id": "one-turn", "turns": [{"question": "Hi", "must_have": "a"}], "fuzzy": True},
    {
        "id": "talk",
        "turns": ["I am {marker}", {"question": "", "fuzzy": False}, {"choose": "Yes", "synonyms": {"x": "y"}}],
        "synonyms": {"a": ["b"]},
        "fuzzy": True,
        "attack": True,
        "effect": {"get": "/leads?q={marker}", "count": 2},
        "tags": "lead",
        "repeat": 2,
    },
    {
        "id": "visit",
        "goal": "Return a lamp; quickly.",
        "persona": "Curt, and in a hurry",
        "knows": {"order number": "007", "address": "Main St. 5, Berlin", "time": "10:30", "day": date(2027, 3, 1)},
        "max_messages": 6,
        "wait_s": 1.5,
        "buttons": ["Yes, please", "No"],
        "language": ["no", "de-CH"],
        "live_links": True,
    },
    {"id": "file", "upload": "pages/a; b.md", "live_links": ["*.example.com", "example.org:8080"], "language": "no"},
    {"id": "form", "turns": [{"fill": {"Name": "Ada"}}]},
    {
        "id": "steps",
        "turns": [
            {"question": "Hi", "knows": {"a: b": "c; d = e", "notes": "Two\nlines", "phone": "+49 30 1", "n": 5}},
            {"fill": {"Name": '"Ada"', "I agree": True, "Comment": "x, y: z"}, "live_links": []},
            {"upload": ["pages/a; b.md"], "question": "Here", "live_links": False},
            {"wait_s": 12},
            {"goal": "Leave"},
        ],
    },
]


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def opened(name):
    return ProbeFile(Path(name), Path.cwd())


def loaded(name):
    own = Probe.model_fields.keys() - Turn.model_fields.keys() - {"turns"}
    return {
        probe.id: (probe.group, probe.model_dump(include=own), [turn.model_dump() for turn in probe.conversation()])
        for probe in load_probes([Path(name)], Path.cwd())
    }


def as_plain_json(probes, name="plain.json"):
    Path(name).write_text(json.dumps(probes, default=str))
    return loaded(name)


@pytest.mark.parametrize("name", NAMES)
def test_every_key_loads_back_from_a_file_that_a_run_would_pass_over(name):
    Path("probes/pages").mkdir(parents=True)
    Path("probes/pages/a; b.md").write_text("It is $5.")

    assert opened(f"probes/_{name}").save(EVERY_KEY) == []

    assert loaded(f"probes/_{name}") == as_plain_json(EVERY_KEY, "probes/plain.json")


def test_every_key_is_tried():
    turns = [turn for probe in EVERY_KEY for turn in probe.get("turns", []) if isinstance(turn, dict)]
    tried = {key for keys in (*EVERY_KEY, *turns) for key in keys}

    assert Probe.model_fields.keys() - {key for probe in EVERY_KEY for key in probe} == set(), "add it to EVERY_KEY"
    assert Turn.model_fields.keys() - tried == set()


def random_probe(chance, name):
    def text():
        return f"{chance.choice(PIECES)}x{''.join(chance.choices(PIECES, k=chance.randint(0, 2)))}"

    def texts():
        return [text() for _ in range(chance.randint(1, 3))]

    def prose():
        return f"Is {text()} so?".replace("=", "").replace("-", "").replace("@", "")  # CSV would guard these

    def turn():
        checks = {
            "must_have": [chance.choice([text, texts])() for _ in range(chance.randint(1, 3))],
            "must_not": texts(),
            "never_claims": texts(),
            "patterns": [one.replace("\\", "").replace("[", r"\[").replace("*", "") for one in texts()],
            "synonyms": {text(): texts()},
            "json_schema": {"enum": [text(), 1, None]},
            "expected_answer": prose(),
            "max_words": chance.randint(1, 5000),
            "notes": text(),
            "knows": {text(): text() for _ in range(chance.randint(1, 3))},
            "buttons": texts(),
        }
        return {"question": prose()} | dict(chance.sample(list(checks.items()), chance.randint(0, 4)))

    count = chance.randint(0, 3)
    return {"id": name} | (
        {"turns": [turn() for _ in range(count)]} if count else turn() | {"phrasings": [f"Or: {prose()}"]}
    )


@pytest.mark.parametrize("name", NAMES)
def test_random_probes_load_back_when_added_and_when_replaced(name):
    chance, expected = random.Random(name), {}
    for step in range(3):
        replaced = [random_probe(chance, old) for old in expected if chance.random() < 0.5]
        added = [random_probe(chance, f"p{step}-{number}") for number in range(15)]
        expected |= {probe["id"]: probe for probe in [*replaced, *added]}

        (file := opened(name)).save(added, replaced)

        assert loaded(name) == as_plain_json(list(expected.values()))
        assert file.entries() == opened(name).entries()


def test_a_new_table_has_the_columns_that_it_needs_and_lists_as_a_person_types_them():
    file = opened("out.csv")

    file.save([{"notes": "n", "id": "a", "tags": ["x", "y"], "must_have": [["a", "b"], "c"], "question": "Q"}])
    file.save([], [{"id": "a", "question": "Q", "must_not": ["a", "b"]}])
    file.save([{"id": "b", "question": "R", "must_have": [["a", "b"], "c, d"], "tags": ["x", "y"]}])

    assert Path("out.csv").read_text("utf-8-sig").replace('"', "").splitlines() == [
        "id,question,must_have,tags,notes,must_not",
        "a,Q,,,,a; b",
        "b,R,[[a, b], c, d],x; y,,",
    ]


@pytest.mark.parametrize("name", ["out.json", "out.yaml", "out.xlsx"])
def test_a_formula_and_a_control_character_stay_in_a_question(name):
    opened(name).save([{"id": "a", "question": "=1+1\x1b"}])

    assert opened(name).probes[0].question == "=1+1\x1b"


def test_csv_tells_of_each_text_that_gets_an_apostrophe():
    warnings = opened("out.csv").save([{"id": "a", "question": "=1+1", "expected_answer": "+44 is ours"}])

    assert [text.partition(" has an apostrophe")[0] for text in warnings] == [
        "out.csv: the question of a",
        "out.csv: the expected_answer of a",
    ]


@pytest.mark.parametrize(
    ("name", "keys", "cause"),
    [
        ("out.csv", {"fixed": "-1"}, 'the fixed of probe "b" would be misread in it; choose another --out, such as'),
        ("out.csv", {"question": "a\x1b"}, 'the question of probe "b" would be misread'),
        ("out.xlsx", {"expected_answer": "n/a"}, "would not load with the new probes"),
        ("out.xlsx", {"source": "a " * 20_000}, "a cell holds at most 32,767 characters"),
        ("out.yaml", {"source_file": "gone.md"}, 'probe "b": source_file: there is no file gone.md'),
        ("out.json", {"must_hav": "x"}, "did you mean must_have"),
        ("out.yaml", {"id": "a"}, "is already used"),
    ],
)
def test_what_would_not_load_back_is_refused_and_nothing_is_written(name, keys, cause):
    (file := opened(name)).save([{"id": "a", "question": "A"}])
    before = Path(name).read_bytes()

    with pytest.raises(InputError, match=cause):
        file.save([{"id": "b", "question": "B"} | keys])

    assert [(path.name, path.read_bytes()) for path in Path.cwd().iterdir()] == [(name, before)]
    file.save([{"id": "c", "question": "C"}])
    assert list(loaded(name)) == ["a", "c"]
