"""Seeded properties of the readers: any probes survive any format, and no file makes them crash."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from chatproof import Probe
from chatproof.errors import InputError
from chatproof.loading.config import load_suite
from tests.loading.loaded import delimited, load, workbook

pytestmark = pytest.mark.usefixtures("in_folder")
seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))

AWKWARD = [
    *" \t\n\"',;|:#-=[]{}\\/&*!%@`é€😀\xa0",
    "no",
    "null",
    "1.10",
    "007",
    "1,500",
    "2026-03-01",
    "//",
    "question",
]
PIECES = st.sampled_from(AWKWARD) | st.characters(exclude_categories=["Cc", "Cs", "Cn", "Zl", "Zp"])
TEXT = st.lists(PIECES, max_size=6).map("".join)
TERM = TEXT.map(lambda text: text.replace("\n", " ").strip()).filter(bool)
TURN = st.fixed_dictionaries(
    {"question": TEXT, "expect": st.sampled_from(["answer", "refusal", "any"])},
    optional={
        "must_have": st.lists(st.lists(TERM, min_size=1, max_size=2), min_size=1, max_size=2),
        "must_not": st.lists(TERM, min_size=1, max_size=3),
        "fixed": TERM,
        "max_reply_s": st.integers(1, 9999).map(lambda hundredths: hundredths / 100),
        "fuzzy": st.booleans(),
    },
)
CONVERSATIONS = st.lists(st.lists(TURN, min_size=1, max_size=2), min_size=1, max_size=3)
COLUMNS = ["id", "question", "expect", "must_have", "must_not", "fixed", "max_reply_s", "fuzzy"]


def as_data(conversations):
    return [
        {"id": f"p{number}", **(turns[0] if len(turns) == 1 else {"turns": turns})}
        for number, turns in enumerate(conversations)
    ]


def as_rows(conversations, columns, decimal_mark="."):
    def item(term):
        return term if re.fullmatch(r"\w+", term) else '"' + term.replace('"', '""') + '"'

    def cell(key, value):
        if key in ("must_have", "must_not") and value:
            return "; ".join(" | ".join(map(item, [one] if key == "must_not" else one)) for one in value)
        return str(value).replace(".", decimal_mark) if key == "max_reply_s" else str(value)

    turns = [{"id": f"p{number}", **turn} for number, some in enumerate(conversations) for turn in some]
    return [columns, *([cell(key, turn.get(key, "")) for key in columns] for turn in turns)]


def expected(conversations):
    return [Probe(**keys) for keys in as_data(conversations)]


def saved(text, encoding, newline):
    return text.replace("\n", newline).encode(encoding)


SAVING = st.tuples(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n"]))


@settings(seeded, max_examples=50)
@given(CONVERSATIONS, SAVING, st.booleans())
def test_probes_survive_json_and_yaml(conversations, saving, is_compact):
    data = as_data(conversations)
    assume(not re.search(r'"[“„‘]|; | \| ', json.dumps(data, ensure_ascii=False)))  # without quotes, these are slips
    texts = {
        "p.json": json.dumps(data, ensure_ascii=is_compact, indent=None if is_compact else 2),
        "p.jsonl": "".join(f"{json.dumps(keys, ensure_ascii=False)}\n" for keys in data),
        "p.yaml": yaml.safe_dump(data, allow_unicode=True, default_flow_style=is_compact),
    }

    for name, text in texts.items():
        assert load(saved(text, *saving), name) == expected(conversations), name


@settings(seeded, max_examples=50)
@given(CONVERSATIONS, SAVING, st.permutations(COLUMNS), st.sampled_from(",;\t"), st.sampled_from(".,"))
def test_probes_survive_a_table(conversations, saving, columns, delimiter, decimal_mark):
    def as_text(sheet):
        for row in sheet.iter_rows():
            for cell in row:
                cell.data_type = "s" if cell.value else cell.data_type

    rows = as_rows(conversations, columns, decimal_mark)

    assert load(saved(delimited(rows, delimiter, lineterminator="\n"), *saving), "p.csv") == expected(conversations)
    assert load(workbook(rows, as_text), "p.xlsx") == expected(conversations)


SAMPLES = {
    "p.json": '{"probes": [{"id": 1, "turns": ["{marker}", {"choose": "a", "effect": {"get": "/{marker}"}}]}]}',
    "p.jsonl": '{"question": "a", "judge": {"b": "c?"}}\n{"question": "b", "must_call": [{"name": "d"}]}',
    "p.yaml": "a: &a {max_words: 5}\nprobes:\n- <<: *a\n  question: q\n  synonyms: {b: [c]}\n---\n- turns: [d]",
    "p.csv": 'id,turn,question,tags,turns,synonyms,repeat\na,1,q,b,,c | d,2\na,2,r,"[""e""]",,,2\nb,,,,"[""f""]",,',
    "playwright.config.json": '{"use": {"baseURL": "http://a.test/"}, "projects": [{"name": "b"}], "chat": {}}',
}
DAMAGE = st.tuples(
    st.integers(0, 120), st.integers(0, 12), st.sampled_from([*AWKWARD, "", "\0", "[]", "{}", "\\ud800"])
)


@pytest.mark.parametrize("name", SAMPLES)
@settings(seeded, max_examples=100)
@given(st.lists(DAMAGE, min_size=1, max_size=3))
def test_a_damaged_file_is_read_or_gets_messages_that_name_it(name, damages):
    text = SAMPLES[name]
    for start, length, inserted in damages:
        text = text[:start] + inserted + text[start + length :]
    Path(name).write_text(text, encoding="utf-8")
    messages = ()

    try:
        load_suite(Path(name), "http://a.test/") if "config" in name else load(text, name)
    except InputError as error:
        messages = error.args

    assert [message for message in messages if not message.startswith(name)] == []


@settings(seeded, max_examples=100)
@given(st.sampled_from(["must_not", "bad_patterns", "never_claims", "fixed"]), TEXT.filter(str.strip))
def test_a_filled_cell_gives_a_check_or_an_error(key, text):
    with suppress(InputError):
        (probe,) = load(delimited([["question", key], ["q", text]]), "p.csv")

        assert probe.check_keys() == [key] or re.fullmatch(r"\s*\[\s*(//.*|,\s*)?\]\s*(//.*)?", text, re.DOTALL)
