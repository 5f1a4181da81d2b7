import json
import re
import shutil
import tomllib
from importlib.metadata import version

from typer.testing import CliRunner

from chatproof.cli import app
from tests.support.suite import ROOT


def test_version(folder):
    assert folder.chatproof("--version").stdout == f"chatproof {version('chatproof')}\n"


def test_ask_prints_a_json_line_for_each_reply(suite, site):
    site.scripts = {"two": [500], "three": "Grüße \x9b31m \u202e"}

    run = suite.chatproof("ask", "--url", site.url, "--json", "one", "two", "three")

    replies = [json.loads(line) for line in run.stdout.splitlines()]
    assert [(reply["question"], reply["outcome"], reply["text"]) for reply in replies] == [
        ("one", "answered", "Reply to one"),
        ("two", "error", ""),
        ("three", "answered", "Grüße \x9b31m \u202e"),
    ]
    assert run.status == 1
    assert run.stdout.replace("\n", "").isprintable()


def test_ask_says_for_each_question_that_the_site_is_down(suite, dead_url):
    run = suite.chatproof("ask", "--url", dead_url, "--json", "one", "two")

    assert [json.loads(line)["outcome"] for line in run.stdout.splitlines()] == ["unreadable"] * 2
    assert run.status == 3
    assert "did not load" in run.stderr


def test_ask_uses_the_suites_server_and_page_object(folder):
    folder.chatproof("init")

    run = folder.chatproof("ask", "How can I reach sales?", SITE_USER="qa", SITE_PASSWORD="any")

    assert run.status == 0, run.output
    assert "sales@quillmoor.example" in run.stdout


def test_probes_prints_them_normalised_and_warns_apart(folder):
    folder.write("a.json", [{"id": "a", "question": "Do you use Python?", "must_have": "Python", "tags": "smoke"}])

    listed, as_json = folder.chatproof("probes", "a.json"), folder.chatproof("probes", "a.json", "--json")

    assert listed.stdout.splitlines()[1].split()[:3] == ["a", "in_scope", "smoke"]
    assert json.loads(as_json.stdout) == [
        {"id": "a", "question": "Do you use Python?", "must_have": [["Python"]], "tags": ["smoke"]}
    ]
    assert "Warning: a: checks only for words of its own question" in as_json.stderr


def test_the_root_suites_probes_are_strong_and_survive_a_round_trip(folder):
    first = folder.chatproof("probes", str(ROOT / "probes"), "--json")
    (folder.folder / "again.json").write_text(first.stdout, encoding="utf-8")

    assert (first.status, first.stderr) == (0, "")
    assert folder.chatproof("probes", "again.json", "--json").stdout == first.stdout


def test_json_is_utf8_on_a_console_that_is_not(folder):
    folder.write("a.json", [{"id": "a", "question": "Größe 東京"}])

    as_json = folder.chatproof("probes", "a.json", "--json", PYTHONIOENCODING="ascii")
    listed = folder.chatproof("probes", "a.json", PYTHONIOENCODING="ascii")

    assert json.loads(as_json.stdout)[0]["question"] == "Größe 東京"
    assert r"Gr\xf6\xdfe" in listed.stdout


def test_probes_marks_a_draft_and_no_command_summary_is_cut_short(folder, monkeypatch):
    folder.write("a.csv", "id,question\na,{todo}\nb,Hello")
    monkeypatch.chdir(folder.folder)

    listed, summary = (CliRunner().invoke(app, arguments).stdout for arguments in (["probes", "a.csv"], ["--help"]))

    assert [line.endswith("(draft)") for line in listed.splitlines()[1:3]] == [True, False]
    assert "..." not in summary.partition("Commands:")[2]


def test_probes_fails_on_a_malformed_file(folder):
    folder.write("a.json", "[{")

    run = folder.chatproof("probes", "a.json")

    assert (run.status, run.stdout) == (2, "")
    assert run.stderr == "ERROR: a.json:1:3: not valid JSON: the file ends too early; close every bracket and quote\n"


def test_init_overwrites_nothing(folder):
    mine = folder.write("new/conftest.py", "# mine")

    run = folder.chatproof("init", "new")

    assert (run.status, mine.read_text()) == (0, "# mine")
    assert "kept   new/conftest.py" in run.stdout
    assert (mine.parent / "probes/in_scope.json").read_bytes() == (ROOT / "probes/in_scope.json").read_bytes()
    project = tomllib.loads((mine.parent / "pyproject.toml").read_text())["project"]
    assert project["dependencies"] == [f"chatproof @ {ROOT.as_uri()}"]


def test_the_core_works_with_every_feature_deleted(folder):
    package = folder.folder / "copy/chatproof"
    shutil.copytree(ROOT / "src/chatproof", package, ignore=shutil.ignore_patterns("features", "__pycache__"))
    commands = package / "cli/__init__.py"
    commands.write_text(re.sub(r"(?s)FEATURES = \[.*?\]", "FEATURES = []", commands.read_text("utf-8")), "utf-8")
    folder.write("rows.jsonl", '{"question": "When?", "answer": "We are open daily.", "must_have": "daily"}')

    listed = folder.chatproof("--help", PYTHONPATH="copy")
    graded = folder.chatproof("grade", "rows.jsonl", PYTHONPATH="copy")

    assert ("report" in listed.stdout, "sabotage" in listed.stdout) == (True, False)
    assert graded.status == 0, graded.output
