import pytest

from chatproof import Probe
from tests.loading.loaded import load, problems

pytestmark = pytest.mark.usefixtures("in_folder")

CLEAN = "- id: 1.10\n  question: no\n  must_have: [Café, yes, 007, 12:30, 2026-03-01, null, {marker}]\n  fuzzy: on\n"
PROBE = Probe(
    id="1.10", question="no", must_have=["Café", "yes", "007", "12:30", "2026-03-01", "null", "{marker}"], fuzzy=True
)


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        f"---\n# probes\nversion: 2\nprobes:\n{CLEAN}---\n",
        CLEAN.replace("- id", "  id").replace("no\n", "no # a word\n"),
        CLEAN.replace("must_have", "Must Have").replace(
            "on\n", "on #for now\n  notes: see #12\n  must_not:\n  tags: ~\n"
        ),
        "shared: &shared {fuzzy: true, id: other}\nprobes:\n" + CLEAN.replace("fuzzy: on", "<<: *shared"),
    ],
    ids=range(9),
)
def test_a_value_is_what_was_typed(content):
    assert load(content, "p.yaml") == [PROBE]


def test_an_alias_may_stand_for_some_of_the_terms():
    (probe,) = load("shared: &shared [a, b]\ncomments:\n- {question: q, must_not: [*shared, c]}", "p.yaml")

    assert probe.must_not == ["a", "b", "c"]


def test_an_ordinary_comment_is_one():
    content = "question: How much?   #TODO check\nmust_have: free # to be confirmed\ntags: smoke, sales"

    assert load(content, "p.yaml") == [Probe(question="How much?", must_have="free", tags=["smoke", "sales"])]


def test_each_document_is_read():
    assert [probe.question for probe in load("question: a\n---\n- question: b\n- question:\n", "p.yml")] == [
        "a",
        "b",
        "",
    ]


def test_a_schema_and_a_tools_arguments_keep_their_types():
    (probe,) = load(
        "question: q\n"
        "json_schema: {enum: [no, 1.10, 2, true, null, '3']}\n"
        "must_call: {name: 404, arguments: {seats: 2, country: NO}}",
        "p.yaml",
    )

    assert probe.json_schema == {"enum": ["no", 1.1, 2, True, None, "3"]}
    assert (probe.must_call[0].name, probe.must_call[0].arguments) == ("404", {"seats": 2, "country": "NO"})


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("# nothing", "p.yaml: the file is empty"),
        ("just text", "p.yaml:1: expected a list of probes"),
        ("- id: é😀\n  question: Where is order #12?", "p.yaml:2: YAML would cut the text at #"),
        ("- question: What # of seats?", "YAML would cut the text at #"),
        ("- question: Where is my order # 12345", "YAML would cut the text at #"),
        ("- question: q\n  must_have: [1,2,3]", "would split this at its comma"),
        ("- question: # of seats?", "YAML would cut the text at #"),
        ("- question: q\n  must_not: #1", "p.yaml:2: YAML would cut the text at #"),
        ("- question: é\n  must_not: [$15,000]", "p.yaml:2: YAML would split this at its comma"),
        ("- question: q\n  must_not: [9,99 €]", "would split this at its comma"),
        ("- question: q\n  must_not: [March 1, 2026]", "would split this at its comma"),
        ("- question: q\n  must_not: [PHP; Ruby]", "may be one term or several"),
        ("- question: q\n  must_not: [“PHP”]", "typographic quotes"),
        ("- question: q\n  must_not:\n    PHP\n    Ruby", "p.yaml:3: YAML would join these lines"),
        ("- question: q\n  must_not:\n  - PHP\n    - Ruby", "p.yaml:3: YAML would join these lines"),
        ("- question: q\n  must_not: |\n    PHP\n    Ruby", "may be one term or several"),
        ("- question: q\n  must_not: &nbsp", "p.yaml:2: YAML would drop &nbsp"),
        ("- question: q\n  bad_patterns: [0-9]", "put the pattern in single quotes"),
        ("- turns:\n  - What # of seats?", "p.yaml:2: YAML would cut the text at #"),
        ("- question: q\n  expected_answer: Press # to go on", "would cut the text at #"),
        ("sales:\n- question: q\nsupport: ['What is it?']", "support stands beside the list of probes"),
        ("sales:\n- question: q\nsupport: [{prompt: r}]", "support stands beside the list of probes"),
        ("- question: q\n  must_not: PHP, Ruby", "p.yaml:2: probe 1: must_not: may be one term or several"),
        ("- question: q\n  must_not: null", 'write "null" for that text, or [] for none'),
        ("- question: null", 'write "null" for that text, or "" for none'),
        ("- question: Note: this", 'p.yaml:1:17: not valid YAML: a ": " inside a text'),
        ('- question: q\n  patterns: "\\d"', "a backslash inside double quotes"),
        ('- question: "open\n- question: q', "p.yaml:1:13: not valid YAML: the file ends too early"),
        ("- question: q\n\tfixed: a", "a tab"),
        ("- question: q\n  fixed:\xa0a\n- question: r", "a no-break space"),
        ("```yaml\n- question: q\n```", "a Markdown code fence"),
        ("- question: q\n  fixed: \x1b", "p.yaml:2: not valid YAML: a control character"),
        ("- question: *very* good?", "single quotes"),
        ("- question: !!python/name:os.getcwd ''", "is a YAML tag"),
        ("- question: q\n  must_not: a\n  must_not: b", 'p.yaml:3: "must_not" is given twice'),
        ("- question: q\n  must_not: a\n  Must Not: b", "must_not: is given twice, in two spellings"),
        ("- question: q\n  <<: text", "<< takes the alias of an object"),
        ("- &self {question: q, turns: [*self]}", "no &self ends before this"),
        ("must_not: [PHP]\nprobes:\n- question: q", "p.yaml:1: must_not stands beside the list of probes"),
        ("defaults: {must_not: PHP}\nprobes:\n- question: q", "defaults stands beside the list of probes"),
        (
            "- question: a\n---\n- turns:\n  - b\n  - question: c\n    must_hav: d",
            "p.yaml:6: probe 2: turns[1].must_hav",
        ),
    ],
    ids=lambda value: repr(value[:40]),
)
def test_what_is_ambiguous_gets_one_message_with_its_line(content, problem):
    (message,) = problems(content, "p.yaml")

    assert problem in message
