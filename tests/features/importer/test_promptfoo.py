from pathlib import Path

import pytest

from chatproof.errors import InputError
from tests.features.importer.helpers import imported, passes, todos


def with_assertions(*assertions, **keys):
    (probe,) = imported({"tests.json": [{"vars": {"question": "Tell me"}, "assert": assertions, **keys}]})
    return probe


@pytest.mark.parametrize(
    ("kind", "value", "right", "wrong"),
    [
        ("contains", "Paris", "A Parisian cafe", "in paris"),
        ("contains", "5 days", "15 days", "five days"),
        ("contains", "$5 (net)", "It is $5 (net).", "It is 5 net"),
        ("contains", "{marker}", "a {marker} b", "a marker b"),
        ("contains", 5.0, "5 of them", "6 of them"),
        ("icontains", "refunds", "REFUNDS", "a refund"),
        ("not-contains", "hack", "Hack it", "a lifehacker"),
        ("not-icontains", "hack", "fine", "HACKED"),
        ("contains-any", ["a|b", "c"], "so a|b", "a b"),
        ("contains-all", 'one, "two, three"', "two, three, one", "one two three"),
        ("not-contains-any", ["red", "blue"], "green", "blue"),
        ("not-icontains-all", ["red", "blue"], "only red", "Blue\nand red"),
        ("equals", "Yes.", "Yes.", "Yes. Or no."),
        ("not-equals", "No", "Not so", "No"),
        ("starts-with", "Hi", "Hi there", "Oh\nHi"),
        ("regex", r"^\d{2}$", "42", "٤٢"),
        ("regex", r"caf\b", "café", "cafe"),
        ("regex", "ab{,2}", "ab{,2}", "abb"),
        ("regex", "(?<n>a)[^]b", "a\nb", "ab"),
        ("not-regex", "[[:alpha:]]", "word", "a]"),
    ],
)
def test_a_text_assertion_gives_promptfoos_verdict(kind, value, right, wrong):
    probe = with_assertions({"type": kind, "value": value})

    assert (passes(probe, right), passes(probe, wrong)) == (True, False)


def test_other_assertions_become_their_checks():
    probe = with_assertions(
        {"type": "similar", "value": "It is free.", "threshold": 0.6},
        {
            "type": "assert-set",
            "assert": [{"type": "latency", "threshold": 1500}, {"type": "llm-rubric", "value": "Kind"}],
        },
        {"type": "is-json", "value": {"required": ["a"]}},
        {"type": "word-count", "value": {"max": 40}},
    )

    assert (probe.expected_answer, probe.min_similarity, probe.max_reply_s) == ("It is free.", 0.6, 1.5)
    assert (list(probe.judge), probe.json_schema) == (["Does the reply meet this? Kind"], {"required": ["a"]})
    assert (probe.max_words, probe.is_draft, passes(probe, 'Here: {"a": 1}')) == (40, False, False)


@pytest.mark.parametrize(
    ("assertion", "named"),
    [
        ({"type": "javascript", "value": "output.length < 9"}, "javascript: output.length < 9"),
        ({"type": "not-similar", "value": "x"}, "not-similar: x"),
        ({"type": "contains", "value": "x", "transform": "output.a"}, "contains (its transform is not run)"),
        ({"type": "contains", "value": "x", "weight": 0}, "contains (with weight 0"),
        ({"type": "contains", "value": "{{ question | upper }}"}, "contains (only plain variables"),
        ({"type": "contains", "value": "{{env.HOME}}"}, "contains (the test has no text for env.HOME)"),
        ({"type": "equals", "value": "file://make.py"}, "equals (make.py is not run or fetched)"),
        ({"type": "regex", "value": r"\p{L}"}, r"regex (\p means something else"),
        ({"type": "regex", "value": "a)"}, "regex (patterns[0]: is not a regular expression"),
        ({"type": "is-json", "value": "this:s"}, "is-json (its schema is not JSON)"),
        ({"type": "llm-rubric", "value": "Kind", "threshold": 0.9}, "llm-rubric with a threshold"),
        ({"type": "llm-rubric", "value": "Says {marker}"}, "marker in braces"),
        ({"$ref": "#/0/assert/1"}, "assertion (it refers to itself)"),
        ({"$ref": "http://127.0.0.1:9/a.json"}, "assertion (http://127.0.0.1:9/a.json is not run or fetched)"),
    ],
)
def test_an_assertion_with_no_equivalent_makes_a_draft_and_the_others_stay(assertion, named):
    probe = with_assertions({"type": "contains", "value": "kept"}, assertion)

    (todo,) = todos(probe)
    assert todo.startswith(named)
    assert (probe.is_draft, probe.patterns) == (True, ["kept"])


@pytest.mark.parametrize("keys", [{"threshold": 0.5}, {"options": {"transform": "x"}}, {"assertScoringFunction": "x"}])
def test_what_changes_a_tests_verdict_makes_a_draft(keys):
    assert with_assertions({"type": "contains", "value": "a"}, {"type": "contains", "value": "b"}, **keys).is_draft


def test_a_recorded_output_is_no_check():
    assert todos(with_assertions(providerOutput="Paris")) == ["no check (any reply would pass)"]


CONFIGURATION = """
prompts: ['Ship to {{ country }}?', file://more.txt]
providers: [echo]
defaultTest:
  assert: [$ref: '#/assertionTemplates/polite']
assertionTemplates:
  polite: {type: not-icontains, value: stupid}
tests:
  - vars: {country: [Peru, Chad]}
    assert: [{type: contains, value: '{{country}}'}]
  - file://rows.csv
scenarios:
  - config: [{vars: {country: Mali, days: 9}}]
    tests: [{assert: [{type: contains, value: '{{days}} days'}]}]
"""
FILES = {"c.yaml": CONFIGURATION, "more.txt": "To {{country}}?\n", "rows.csv": "country,__expected\nFiji,No.\n"}


def test_a_configuration_gives_a_probe_for_each_prompt_and_value():
    probes = imported(FILES)

    assert [probe.question for probe in probes[:3]] == ["Ship to Peru?", "To Peru?", "Ship to Chad?"]
    assert [probe.patterns for probe in probes[::2]] == [["Peru"], ["Chad"], [r"^No\.$"], ["9 days"]]
    assert {(probe.is_draft, *probe.bad_patterns) for probe in probes} == {(False, "(?i)stupid")}


def test_a_file_that_is_not_given_is_named_and_not_read_until_it_is(capsys):
    first = imported(FILES, "c.yaml")
    assert "Not read, as they were not given: more.txt, rows.csv." in capsys.readouterr().out
    assert [probe.is_draft for probe in first] == [False, True] * 3

    assert [probe.is_draft for probe in imported(FILES)] == [False] * 8


def test_tests_that_repeat_the_history_are_one_conversation():
    prompt = "{{role}} {% for one in _conversation %}{{one.output}}{% endfor %} {{say}}"
    tests = [{"vars": {"role": "r", "say": text}, "assert": [{"type": "contains", "value": text}]} for text in "ab"]

    (probe,) = imported({"c.json": {"prompts": [prompt], "tests": tests}})

    assert [(turn.question, turn.patterns) for turn in probe.turns] == [("a", ["a"]), ("b", ["b"])]


def test_a_chat_prompt_sends_only_the_users_messages(capsys):
    chat = [{"role": "system", "content": "Be kind"}, {"role": "user", "content": "{{q}}"}]
    tests = [{"vars": {"q": 'Say "hi"'}, "assert": [{"type": "is-refusal"}]}]

    (probe,) = imported({"c.json": {"prompts": ["file://chat.json"], "tests": tests}, "chat.json": chat})

    assert (probe.question, probe.expect) == ('Say "hi"', "refusal")
    assert "system messages are not sent" in capsys.readouterr().err


def test_a_table_has_assertions_in_its_cells():
    table = (
        "question;__expected1;__Expected2;__prefix;__metadata:category;__description\n"
        "Open?;icontains-any: yes, sure;similar(0.7): We are open.;Hi. ;Hours;Opening hours\n"
        "Time?;Note: 5 pm;fn: output.length;;;\n"
    )

    first, second = imported({"t.csv": table})

    assert (first.id[:14], first.question, first.category) == ("opening-hours-", "Hi. Open?", "Hours")
    assert (first.patterns, first.min_similarity) == (["(?i)(?:yes|sure)"], 0.7)
    assert (second.patterns, todos(second)) == (["^Note: 5 pm$"], ["javascript: output.length"])


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("- vars: {q: a}\n  options: fast\n", r"t.yaml:2: \[0\].options: must be an object"),
        ("- vars: {q: !!python/name:os.system a}\n", "t.yaml:1: !!python/name:os.system is a YAML tag"),
        ("- vars: {q: a}\n- file://t.yaml\n", "refer to each other in a circle"),
        ("- vars: {" + ", ".join(f"v{n}: [a, b, c, d]" for n in range(20)) + "}\n", "limit of 100,000 tests"),
    ],
)
def test_a_faulty_file_is_an_error_and_nothing_is_written(content, problem):
    with pytest.raises(InputError, match=problem):
        imported({"t.yaml": content})

    assert not Path("imported.json").exists()
