"""What holds for every check, and that a new one takes only a file of its own."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from pydantic import Field

import chatproof
from chatproof import Probe
from chatproof.probe import Expectation, Turn
from chatproof.validators.check import Check
from chatproof.validators.checks import all_checks
from chatproof.validators.expectation import BaseExpectation

NEW_CHECK = """
from collections.abc import Iterator

from pydantic import Field

from chatproof.model.result import CheckResult
from chatproof.validators.check import Category, Check, CheckContext


class FewestLetters(Check):
    fewest_letters: int | None = Field(None, gt=0, description="The fewest letters that the reply may have.")
    category = Category.WRONG_ANSWER
    is_positive = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        is_enough = sum(map(str.isalpha, context.reply.text)) >= self.fewest_letters
        yield self.result("passed" if is_enough else "failed", "counted", f"{self.fewest_letters} letters are needed")
"""
NEW_LIST_CHECK = """
from typing import Annotated

from pydantic import Field

from chatproof.model.fields import Texts
from chatproof.model.fields import Holds
from chatproof.validators.check import Check


class NeverEndsWith(Check):
    never_ends_with: Annotated[Texts, Holds.TERMS | Holds.FORBIDDEN] = Field([], description="Forbidden last words.")
"""
OLD_PROBE = {"question": "Why?", "max_words": 9, "checks": ["os:getcwd"], "source": "So.", "never_claims": "No."}


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The environment of a copy of chatproof, to which a file was added for each of two checks."""
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(Path(chatproof.__file__).parent, folder / "chatproof")
    (folder / "chatproof/validators/checks/fewest_letters.py").write_text(NEW_CHECK)
    (folder / "chatproof/validators/checks/never_ends_with.py").write_text(NEW_LIST_CHECK)
    return {"PYTHONPATH": str(folder)}


def test_a_new_key_is_read_from_every_kind_of_probe_file(suite, extended):
    suite.probes({"turns": [{"question": "json", "fewest_letters": 7}]})
    suite.write("probes/a.yaml", "- question: yaml\n  fewest_letters: 7\n")
    suite.write("probes/b.csv", "Question,Fewest letters\ncsv,7\n")
    suite.write("probes/c.py", "from chatproof import Probe\n\nPROBES = [Probe(question='py', fewest_letters=7)]\n")
    book = openpyxl.Workbook()
    for row in (["question", "fewest_letters"], ["xlsx", 7]):
        book.active.append(row)
    book.save(suite.folder / "probes/d.xlsx")

    listed = suite.chatproof("probes", "--json", **extended)

    assert listed.status == 0, listed.output
    turns = [probe.get("turns", [probe])[0] for probe in json.loads(listed.stdout)]
    assert {turn["question"]: turn["fewest_letters"] for turn in turns} == dict.fromkeys(
        ["json", "yaml", "csv", "py", "xlsx"], 7
    )


def test_a_new_list_is_split_in_a_table_like_the_others(suite, extended):
    suite.write("probes/a.csv", "question,must_have,never_ends_with\ncsv,Reply,bye; so long\n")

    listed = suite.chatproof("probes", "--json", **extended)

    assert json.loads(listed.stdout)[0]["never_ends_with"] == ["bye", "so long"]


def test_a_new_check_decides_a_run_its_category_and_its_regrading(suite, extended):
    suite.probes(
        {"id": "long", "question": "one", "must_have": "Reply", "fewest_letters": 3},
        {"id": "short", "question": "one", "must_have": "Reply", "fewest_letters": 900},
    )
    suite.write(
        "e2e/test_own.py",
        "def test_own(chat):\n    chat.check(chat.ask('one'), must_have='Reply', fewest_letters=900)\n",
    )

    run = suite.chatproof("run", **extended)
    regraded = suite.chatproof("grade", "reports/results.json", **extended)

    assert suite.verdicts() == {"long": "passed", "short": "failed", "test_own": "failed"}, run.output
    details = [json.loads(path.read_text()).get("statusDetails", {}) for path in suite.folder.rglob("*-result.json")]
    assert [one["trace"].partition("\n")[0] for one in details if "trace" in one] == ["Category: Wrong answer"] * 2
    assert (regraded.status, "fewest_letters: 900 letters are needed" in regraded.stdout) == (1, True)


def test_a_new_check_is_in_the_schema_and_among_the_rules_and_changes_no_other_probe(folder, extended):
    script = f"""
import json
from chatproof import Probe, Reply
from chatproof.model.settings import Chat
from chatproof.validators.grader import Grader

old, new = Probe(**{OLD_PROBE!r}), Probe(question="Why?", fewest_letters=900, never_claims="No.")
results = Grader(Chat(), rules_only=True).grade(Reply(question="Why?", text="It is so."), new)
schema = Probe.model_json_schema(mode="serialization")
described = schema["$defs"]["Turn"]["properties"]["fewest_letters"]["description"]
names = [one.name for one in results]
print(json.dumps([old.fingerprint(), old.model_dump_json(exclude_defaults=True), names, described]))
"""
    old = Probe(**OLD_PROBE)

    done = folder.call(sys.executable, "-c", script, **extended)

    assert done.status == 0, done.output
    assert json.loads(done.stdout) == [
        old.fingerprint(),
        old.model_dump_json(exclude_defaults=True),
        ["outcome", "fewest_letters"],
        "The fewest letters that the reply may have.",
    ]


def test_the_hash_and_the_order_of_a_probes_keys_are_pinned():
    probe = Probe(**OLD_PROBE)

    assert probe.fingerprint() == "504af3f25526"
    assert list(probe.model_dump(exclude_defaults=True)) == [
        "never_claims",
        "source",
        "checks",
        "max_words",
        "id",
        "question",
    ]


def test_the_order_of_results_is_pinned():
    pinned = """outcome answer attack fixed refusal must_have must_not patterns bad_patterns expected_answer source
        never_claims cites link_hosts json_schema judge max_first_text_s max_reply_s max_words checks must_call
        must_not_call must_retrieve effect"""

    assert [check.name for check in all_checks() if check.name in pinned.split()] == pinned.split()


def test_each_key_that_type_checkers_know_is_a_checks_with_the_same_default():
    defaults = {key: field.default for check in all_checks() for key, (_, field) in check.keys.items()}

    assert {key: field.default for key, field in BaseExpectation.model_fields.items()}.items() <= defaults.items()


@pytest.mark.parametrize("model", [Probe, Turn])
def test_every_key_has_a_description(model):
    assert [key for key, field in model.model_fields.items() if not (field.description or "").endswith(".")] == []


@pytest.mark.parametrize("field", [Field(None), Field(description="It has no default.")])
def test_a_key_needs_a_default_and_a_description(field):
    with pytest.raises(TypeError, match=r"Careless\.key needs both parts"):

        class Careless(Check):
            key: int | None = field


@pytest.mark.parametrize("value", [Expectation(must_have="a"), Probe(turns=[{"question": "q", "max_words": 3}])])
def test_a_probe_can_be_pickled(value):
    assert pickle.loads(pickle.dumps(value)) == value


def test_no_check_makes_importing_a_probe_slow():
    """If this fails, move the import that brings one of these into the check's method."""
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import sys, chatproof.probe; print(*sys.modules)"], text=True
    )

    assert {"chatproof.text.facts", "jsonschema", "numpy", "rapidfuzz", "torch"} & set(loaded.split()) == set()
