"""Importing again, the summary, and how the loader meets another tool's file."""

import json
from pathlib import Path

import pytest

from chatproof.errors import InputError
from chatproof.loading.probe_files import left_out_warnings
from chatproof.loading.probes import load_probes
from tests.features.importer.helpers import imported, write

GOLDENS = [{"input": f"Question {name}?", "expected_output": f"Answer {name}."} for name in "abc"]
OF_EACH_TOOL = {
    "c.yaml": (
        "promptfoo",
        "prompts: ['{{q}}']\ntests:\n- vars: {q: Hi}\n  assert: [{type: contains-any, value: [a; b, c]}]",
    ),
    "t.csv": ("promptfoo", "question,__expected\nHi,python: len(output) > 1\n"),
    "a.convo.txt": ("Botium", "A\n#me\nHi\n#bot\nYes, we do\n#me\nBUTTON Go\n#bot\n!No"),
    "g.json": ("DeepEval", [{"input": "Hi", "expected_output": "Yo", "context": ["A."]}]),
    "s.jsonl": ("Ragas", '{"user_input": "Hi", "reference": "Yo"}\n{"user_input": "Ho", "reference": "Yo"}\n'),
    "s.csv": ("Ragas", "question,answer,ground_truth\nHi,No,Yo\n"),
}


def test_importing_again_keeps_edits_and_deletions_and_adds_what_is_new(capsys):
    imported({"g.json": GOLDENS})
    first, second, _ = json.loads(Path("imported.json").read_text())
    write({"imported.json": [first | {"expected_answer": "Mine."}, second]})
    changed = [
        {"input": "New?", "expected_output": "New."},
        GOLDENS[0],
        GOLDENS[1] | {"expected_output": "B."},
        GOLDENS[2],
    ]

    probes = imported({"g.json": changed})

    assert [probe.expected_answer for probe in probes] == ["Mine.", "Answer b.", "New."]
    summary = capsys.readouterr().out
    assert f"Changed in the original, but left as they are: {second['id']}." in summary
    assert "Not added again: 1 that you took out." in summary


def test_a_draft_that_was_edited_is_not_converted_again():
    (probe,) = imported({"g.json": [{"input": "Hi", "actual_output": "Yo"}]})
    write({"imported.json": [{"id": probe.id, "question": "Hello", "must_have": ["{todo}"]}]})

    assert [one.question for one in imported({"g.json": [{"input": "Hi", "expected_output": "Yo"}]})] == ["Hello"]


def test_a_file_that_was_removed_is_written_afresh_and_tests_with_one_question_all_stay():
    twice = {"g.json": [*GOLDENS, GOLDENS[0] | {"expected_output": "Other."}]}
    before = imported(twice)
    Path("imported.json").unlink()

    assert (len(before), imported(twice)) == (4, before)


def test_a_test_that_joins_others_with_its_question_is_added_and_none_is_doubled():
    first, second, third = (GOLDENS[0] | {"expected_output": answer} for answer in ("One.", "Two.", "Three."))
    for goldens in ([first], [second, first]):
        imported({"g.json": goldens})

    probes = imported({"g.json": [third, second, first]})

    assert [probe.expected_answer for probe in probes] == ["One.", "Two.", "Three."]


@pytest.mark.parametrize("suffix", ["yaml", "csv", "xlsx"])
def test_every_kind_of_output_holds_the_same(suffix):
    files = {name: content for name, (_, content) in OF_EACH_TOOL.items()}

    assert imported(files, out=f"out.{suffix}") == imported(files)


@pytest.mark.parametrize("name", OF_EACH_TOOL)
def test_the_loader_gives_the_command(name):
    tool, content = OF_EACH_TOOL[name]
    write({f"old/{name}": content})

    with pytest.raises(InputError) as error:
        load_probes([Path("old", name)], Path.cwd())

    (message,) = error.value.args
    argument = "old" if tool == "Botium" else Path("old", name)
    assert f"holds tests for {tool}; convert them with `chatproof import {argument}`" in message


def test_botiums_files_in_a_folder_get_one_warning():
    paths = [Path("probes", name) for name in ("a.convo.txt", "b.utterances.txt", "notes.md")]

    theirs, others = left_out_warnings(paths)

    assert "`chatproof import probes`" in theirs
    assert others.startswith(f"no probe is read from {paths[2]}:")


def test_a_testers_sheet_is_not_taken_for_goldens():
    write(
        {
            "good.csv": "input,expected_output,actual_output\nHi,Yo,No\n",
            "bad.csv": "input,expected_output,mood\nHi,Yo,x\n",
        }
    )

    assert load_probes([Path("good.csv")], Path.cwd())[0].expected_answer == "Yo"
    with pytest.raises(InputError, match="mood: unknown column"):
        load_probes([Path("bad.csv")], Path.cwd())


@pytest.mark.parametrize(
    ("content", "problem"),
    [('[{"question": "Hi"}]', "x.json: holds no tests of promptfoo"), ("[{", "x.json:1:3: not valid")],
)
def test_a_file_that_gives_no_test_is_an_error(content, problem):
    with pytest.raises(InputError, match=problem):
        imported({"x.json": content, "g.json": GOLDENS})


def test_from_the_advice_to_a_suite_that_loads(suite):
    suite.write("probes/t.csv", "question,__expected\nOpen?,icontains: yes\nClosed?,python: False\n")

    advice = suite.chatproof("probes")
    done = suite.chatproof("import", "probes/t.csv")
    (suite.folder / "probes/t.csv").rename(suite.folder / "t.csv")
    (suite.folder / "imported.json").rename(suite.folder / "probes/old.json")
    again = suite.chatproof("import", "t.csv")

    assert "`chatproof import probes" in advice.output
    assert "promptfoo: 2 tests in 1 file: 1 ready to run, 1 draft." in done.output
    assert "1  python: closed-" in done.output
    assert "Added 0 probes" in again.output
    assert not (suite.folder / "imported.json").exists()
