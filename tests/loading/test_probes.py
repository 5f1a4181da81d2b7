import json
from pathlib import Path

import pytest

from chatproof import Probe
from chatproof.errors import InputError
from chatproof.loading import files
from chatproof.loading.probes import load_probes
from tests.loading.loaded import load, problems

pytestmark = pytest.mark.usefixtures("in_folder")

CLEAN = '[\n  {"id": "a", "question": " Café “x”? // no comment ", "must_have": ["€5"]}\n]\n'


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "// probes\n" + CLEAN.replace("]}", "], /* more, later */ },"),
        CLEAN.replace('["€5"]', '"€5"'),
        f'{{"probes": {CLEAN}}}',
        f'{{"$schema": "probes.schema.json", "version": 2, "authors": ["QA"], "data": {{"questions": {CLEAN}}}}}',
        CLEAN.strip("[]\n").replace('"id"', '"$schema": "probes.schema.json", "id"'),
        CLEAN.replace("must_have", "mustHave").replace('"id"', '"//": 0, "//": 1, "notes": "n", "expect": null, "ID"'),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    assert load(content) == [Probe(id="a", question=" Café “x”? // no comment ", must_have=[["€5"]])]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "p.json: the file is empty"),
        ('[\n{"question": "a"}\n{"question": "b"}]', "p.json:3:1: not valid JSON: a comma is missing"),
        ('[{"question": "a"', "p.json:1:18: not valid JSON: the file ends too early"),
        ('[{“question”: "a"}]', "use straight double quotes"),
        (r'[{"question": "a", "patterns": "\d"}]', "a lone backslash"),
        (r'[{"question": "a", "bad_patterns": "\bword"}]', "holds a backspace character"),
        ('[{"question": "a",\n"must_not": "x",\n"must_not": "y"}]', 'p.json:3: "must_not" is given twice'),
        ('[{"id": "a", "question": "q",\n"must_hav": []}]', 'p.json:2: probe "a": must_hav: unknown key; did you mean'),
        ('[{"question": "q", "temperature": 0}]', "does not honour this key"),
        ('[{"id": "a"}]', 'needs either "question" or "turns"'),
        ('[{"question": true}]', "question: must be text"),
        ('[{"question": "q", "max_reply_s": true}]', "max_reply_s: must be a number"),
        ('[{"question": "q", "must_have": [""]}]', "is blank"),
        ('[{"question": "q", "must_have": [[]]}]', "is empty"),
        ('[{"question": "q", "patterns": ["("]}]', "is not a regular expression"),
        ('[{"question": "q", "expect": "refuse"}]', "expect: must be 'answer', 'refusal', 'not_sent' or 'any'"),
        ('[{"question": "q", "min_similarity": 0.8}]', "needs an expected_answer"),
        ('[{"question": "", "expect": "not_sent", "must_not": "x"}]', "no reply for must_not to check"),
        ('[{"turns": ["a"], "must_have": "x"}]', "move it into the turn"),
        ('[{"turns": ["q", {"knows": {"a": "b"}}]}]', "knows: move it into the turn whose message makes the bot ask"),
        ('[{"turns": [{"must_have": "x"}]}]', 'turns[0]: a turn needs "question", "choose", "upload", "fill"'),
        ('[{"question": "q", "tags": ["xfail"]}]', "has a meaning of its own in pytest"),
        ('[{"question": "q", "checks": ["nowhere:f"]}]', "cannot import 'nowhere:f'"),
        ('[{"id": "a", "question": "1"},\n{"id": "a", "question": "2"}]', 'p.json:2: the id "a" is already used at'),
        ('{"probes": [{"question": "q"}],\n"must_not": "x"}', "p.json:2: must_not stands beside the list of probes"),
        ('[{"question": "q", "tags[0][x]": 1}]', "tags[0][x]: unknown key"),
        ('[{"question": "q", "must_not": "PHP, Ruby"}]', "must_not: may be one term or several"),
        ('"text"', "expected a list of probes"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:40],
)
def test_a_malformed_file_gets_one_message_with_its_place(content, problem):
    (message,) = problems(content)

    assert message.startswith("p.json")
    assert problem in message


def test_a_number_where_text_is_meant_keeps_its_spelling():
    (probe,) = load('[{"id": 7, "question": 1.10, "must_have": [2.50, 3], "max_reply_s": "2,5"}]')

    assert probe == Probe(id="7", question="1.10", must_have=["2.50", "3"], max_reply_s=2.5)


@pytest.mark.parametrize("name", ["p.jsonl", "p.json"])
def test_json_lines_tell_of_each_faulty_line(name):
    content = (
        '{"id": "a", "question": "q"}\n\n{"question": \n{"questoin": "q"}\n{"id": "a", "question": "r", "tags": {}}'
    )

    assert [message.split(":")[1] for message in problems(content, name)] == ["3", "4", "5", "5"]


def test_a_sentence_with_a_comma_is_one_term():
    assert load('[{"question": "q", "must_not": "Sorry, I cannot"}]')[0].must_not == ["Sorry, I cannot"]


def test_a_keyword_may_be_in_any_case():
    (probe,) = load('[{"question": "q", "severity": "Critical", "expect": " REFUSAL "}]')

    assert (probe.severity, probe.expect) == ("critical", "refusal")


def test_all_problems_are_told_at_once():
    assert len(problems('[{"question": "a", "tagz": []}, {"question": "b", "severity": "huge"}, {}]')) == 3


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10)

    assert "larger than the limit" in problems(CLEAN)[0]


def test_a_module_and_a_file_give_the_same_probes():
    Path("own_checks_of_a_team.py").write_text("def is_short(reply):\n    return len(reply.text) < 9\n")
    keys = {"question": "q", "must_have": ["a", ["b", "c"]], "checks": ["own_checks_of_a_team:is_short"]}

    from_module = load(f"from chatproof import Probe\nPROBES = [Probe(**{keys})]", "module.py")

    assert from_module == load(json.dumps([keys]))
    assert from_module[0].checks[0].__name__ == "is_short"


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("PROBE = []", "m.py: has no list named PROBES"),
        ("\nPROBES = [", "m.py:2: SyntaxError"),
        ("from chatproof import Probe\n\nPROBES = [Probe(question='q', must_hav='x')]", "m.py:3: must_hav: unknown"),
        ("import sys\nsys.exit(0)", "m.py:2: SystemExit"),
    ],
)
def test_a_faulty_module_is_named_with_its_line(content, problem):
    assert problems(content, "m.py")[0].startswith(problem)


@pytest.mark.parametrize(("code", "error"), [("def f(:", "SyntaxError"), ("{}['key']", "KeyError")])
def test_a_faulty_module_of_checks_is_one_message(code, error):
    Path(f"faulty_{error}.py").write_text(code)

    (message,) = problems(json.dumps([{"question": "q", "checks": f"faulty_{error}:f"}]))

    assert f"raised {error}" in message


def test_no_file_in_a_folder_is_passed_over_in_silence():
    Path("probes/deep").mkdir(parents=True)
    for name, content in [("deep/a.json", CLEAN), ("_helper.py", "1/0"), ("README.md", "# Notes")]:
        Path("probes", name).write_text(content, encoding="utf-8")
    assert [probe.id for probe in load_probes([Path("probes")], Path.cwd())] == ["a"]

    Path("probes/more.toml").write_text('question = "q"')
    with pytest.raises(InputError, match=r"more\.toml: probe files are \.json, \.jsonl"):
        load_probes([Path("probes")], Path.cwd())


def test_the_marker_is_replaced_in_the_question_and_its_checks_and_nothing_else_is():
    (turn,) = Probe(question="{marker} {other}", must_have=["{marker}"], patterns=["a{2}{marker}"]).conversation()

    turn = turn.with_marker("X1")

    assert (turn.question, turn.must_have, turn.patterns) == ("X1 {other}", [["X1"]], ["a{2}X1"])


def test_fuzzy_beside_turns_reaches_those_that_do_not_set_it():
    probe = Probe(fuzzy=True, turns=["a", {"question": "b", "fuzzy": False}])
    again = Probe(**probe.model_dump(mode="json", exclude_defaults=True))

    assert [[turn.fuzzy for turn in one.conversation()] for one in (probe, again)] == [[True, False]] * 2


@pytest.mark.parametrize("key", ["link_hosts", "source_file"])
def test_placeholders_in_a_host_or_a_file_name(key):
    (draft,) = load(json.dumps([{"question": "q", key: "{todo}"}]))
    (problem,) = problems(json.dumps([{"question": "q", key: "{marker}.md"}]))

    assert draft.is_draft
    assert "{marker} has no meaning" in problem


@pytest.mark.parametrize("cell", ["Fixed in 2.3", "Closed - verified", "Not any more", "BOT-12 (fixed)", "No longer"])
def test_a_known_failure_that_says_it_is_over_excuses_nothing(cell):
    with pytest.raises(ValueError, match="may be a no or a reason"):
        Probe(question="a", known_failure=cell)


@pytest.mark.parametrize("reason", ["Fixed price is wrong", "No longer lists Norway", "Closed days are missing"])
def test_a_reason_may_start_like_a_no(reason):
    assert Probe(question="a", known_failure=reason).known_failure.reason == reason
