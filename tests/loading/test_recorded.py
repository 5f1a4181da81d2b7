import json
from pathlib import Path

import pytest

from chatproof.errors import InputError
from chatproof.loading import recorded
from chatproof.loading.recorded import load_recorded
from tests.support.suite import ROOT

ROWS = [
    {"question": "Café?", "must_have": ["€5"], "answer": "See https://a.example // /* €5,]"},
    {"turns": [{"question": "a", "answer": "b"}, {"choose": "c", "answer": "d"}]},
]
FIRST, SECOND = (json.dumps(row, ensure_ascii=False) for row in ROWS)
CLEAN = f"{FIRST}\n{SECOND}\n"
RUN = (ROOT / "tests/reports/format_1.json").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def load(content):
    Path("r.jsonl").write_bytes(content.encode() if isinstance(content, str) else content)
    return load_recorded(Path("r.jsonl"), Path.cwd())


def problems(content):
    with pytest.raises(InputError) as error:
        load(content)
    return list(error.value.args)


SAVED = {
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "blank lines": f"\n{FIRST}\n \n\n  {SECOND}",
    "joined files": f"\ufeff{FIRST}\n\ufeff{SECOND}",
    "joined with no line end": FIRST + SECOND,
    "commas and comments": f"// rows\n{FIRST},\n{SECOND},\n",
    "array": json.dumps(ROWS, indent=0),
    "named array": json.dumps({"rows": ROWS}, indent=0),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    first, second = load(content)

    assert (first.probe.id, first.probe.question, first.answers) == ("row-1", "Café?", [ROWS[0]["answer"]])
    assert (second.probe.id, second.probe.turns[1].choose, second.answers) == ("row-2", "c", ["b", "d"])


@pytest.mark.parametrize(("written", "read"), [('"a\u2028b\x85c"', "a\u2028b\x85c"), ("null", ""), ("0", "0")])
def test_an_answer_is_read_as_text(written, read):
    assert [row.answers for row in load(f'{{"answer": {written}}}\n' * 2)] == [[read]] * 2


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"question": "q", "answer": "cut o', ":29: not valid JSON: the line ends too early"),
        ('{"question": "q", "synonyms":', ":30: not valid JSON: the line ends too early"),
        ("```", ":1: not valid JSON: a Markdown code fence"),
        ("question,answer", ":1: not valid JSON"),
        ('{"answer": "a", "answer": "b"}', ': "answer" is given twice'),
        (r'{"answer": "\ud83d"}', r": '\ud83d' is half of a character"),
        ('"text"', ": expected a probe with its answer"),
        ('{"question": "q"}', ": answer: is missing"),
        ('{"answer": ["a"]}', ": answer: must be text"),
        ('{"answer": "a", "must_hav": "a"}', ": must_hav: unknown key; did you mean must_have?"),
        ('{"answer": "a", "source_file": "no.md"}', ": source_file: there is no file no.md"),
        ('{"turns": [{"answer": "a"}], "answer": "a"}', ': answer stands beside "turns"'),
        ('{"turns": [{"answer": "a"}, "b"]}', ": turns[1].answer: is missing"),
        ('{"turns": "a"}', ": turns[0].answer: is missing"),
        ('{"format": 1, "probes": []}', ": a run's results stand among other values"),
        (json.dumps({"answer": "a" * 200_001}), ": answer: longer than the limit of 200,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_line_gets_one_message_with_its_place(line, problem):
    for rest in ("", f"\n{SECOND}\n"):
        (message,) = problems(f"{FIRST}\n\n{line}{rest}")

        assert message.startswith(f"r.jsonl:3{problem}")


def test_all_problems_are_told_at_once():
    told = problems(f'{{"answer": \n{FIRST}\n{{"tagz": []}}\n{{"answer": "a')

    assert [problem.split(":")[1] for problem in told] == ["1", "3", "3", "4"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("\n", "r.jsonl: the file is empty"),
        ("[]", "r.jsonl: there is nothing to grade"),
        (RUN[:-9], "ends too early"),
        (RUN.replace('"format": 1', '"format": 2'), "r.jsonl:2: format 2 needs a newer chatproof"),
        (RUN.replace('"verdict": "passed"', '"verdict": "fine"', 1), "r.jsonl:18: probes[0].verdict: must be"),
    ],
    ids=["empty", "no rows", "cut off", "newer", "edited"],
)
def test_a_file_that_cannot_be_graded_says_why(content, problem):
    assert problem in problems(content)[0]


def test_keys_that_a_later_release_adds_to_a_run_are_passed_over():
    assert load(RUN.replace('"outcome":', '"mood": 1, "outcome":')) == load(RUN)


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(recorded, "_MAX_BYTES", 10)

    assert "larger than the limit" in problems(CLEAN)[0]


def test_a_folder_needs_a_run():
    with pytest.raises(InputError, match=r"has no results\.json"):
        load_recorded(Path(), Path.cwd())
