"""`chatproof draft` as a user runs it."""

import json
from functools import partial

import pytest

from chatproof.errors import BrokenError, InputError
from chatproof.features.draft.run import draft_probes
from chatproof.loading.probes import load_probes
from tests.support.demo import demo_site
from tests.support.judge_server import JudgeServer

pytestmark = pytest.mark.xdist_group(name="models")

HELP = """\
# Help

## How much is a repair?

A repair costs $40.

## How long does delivery take?

About 3 days.

## How long is the warranty?

It lasts 2 years.

## Do you sell helmets?

Yes, in all sizes.

## How much is a rental?

$15 a day.
"""


@pytest.fixture
def draft(folder, monkeypatch, capsys):
    """Drafts in this process, which has the models loaded, and returns what was printed."""
    monkeypatch.chdir(folder.folder)

    def run(*sources, out=None, most=100):
        draft_probes(list(sources), out and folder.folder / out, 30, most, None, uses_the_model=True)
        return capsys.readouterr().out

    return run


def terms_in(path):
    return {one.question: one.must_have and one.must_have[0][0] for one in load_probes([path], path.parent)}


def test_the_demo_passes_the_probes_of_its_pages_and_fails_them_with_other_figures(folder):
    with demo_site() as url, demo_site("wrong-figures") as faulty:
        folder.write("e2e/test_probes.py", "def test_probe(probe):\n    probe.verify()\n")
        folder.configure(
            use={"baseURL": url, "trace": "off", "screenshot": "off"},
            chat={"http": {"url": "/api/chat", "done": "done"}},
        )
        drafted = folder.chatproof("draft")
        probes = json.loads((folder.folder / "probes/drafted.json").read_text())
        ask = partial(folder.chatproof, "run", "--channel", "http", "--url")
        right = ask(f"{url}api/chat")
        ask(f"{faulty}api/chat")

    assert drafted.status == 0, drafted.output
    assert (
        f"Read 3 pages.\n\nPages with no probe:\n  {url}\n\nAdded 10 probes to probes/drafted.json." in drafted.stdout
    )
    assert probes[0] == {
        "id": probes[0]["id"],
        "question": "What does a project cost?",
        "must_have": ["$40,000", "$120,000"],
        "source_file": probes[0]["source_file"],
        "category": "Help",
        "tags": ["drafted"],
        "notes": f'From {url}help, which says "A first version usually costs between $40,000 and $120,000."',
    }
    saved = (folder.folder / "probes" / probes[0]["source_file"]).read_text()
    assert saved.startswith("# Questions and answers\nWhat does a project cost?\nA first version usually costs")
    assert right.status == 0, right.output
    passed = [one["question"] for one in probes if folder.verdicts()[one["id"]] != "failed"]
    assert passed == ["Do you build mobile apps?", "How do I contact sales?"]


@pytest.mark.parametrize("name", ["drafted.json", "drafted.csv"])
def test_a_second_run_keeps_edits_and_tells_which_facts_have_changed(folder, draft, name):
    path = folder.folder / name
    folder.write("help.md", HELP)
    assert "Added 5 probes" in draft("help.md", out=name)
    edited = path.read_text().replace("How long does delivery take?", "When will my parcel come?")
    if name.endswith(".json"):
        path.write_text(json.dumps([one for one in json.loads(edited) if "helmets" not in one["id"]], indent=2))
    else:
        path.write_text("".join(line for line in edited.splitlines(keepends=True) if "helmets" not in line))
    before = path.read_bytes()

    next(folder.folder.glob("_pages/*.md")).unlink()
    assert "Not added again: 1 that a reviewer took out" in draft("help.md", out=name)
    assert path.read_bytes() == before

    changed = HELP.replace("$40", "$45").replace("3 days", "5 days").partition("## How much is a rental")[0]
    folder.write("help.md", changed.replace("How long is the warranty?", "Warranty"))
    told = [line.partition(": ")[2] for line in draft("help.md", out=name).splitlines() if "(help.md)" in line]

    assert told == [
        '"$40" is now "$45"; updated (help.md)',
        '"3 days" is now "5 days"; kept as it is, so check it (help.md)',
        '"$15" is no longer there; correct or delete the probe (help.md)',
    ]
    assert terms_in(path) == {
        "How much is a repair?": "$45",
        "When will my parcel come?": "3 days",
        "How long is the warranty?": "2 years",
        "How much is a rental?": "$15",
    }
    assert "$45" in next(folder.folder.glob("_pages/*.md")).read_text()
    assert draft("help.md", out=name).count("(help.md)") == 2

    path.write_text(path.read_text().replace("3 days", "5 days").replace("$15", "not offered"))
    draft("help.md", out=name)

    assert "Facts that have changed" not in draft("help.md", out=name)


def test_a_probe_is_followed_when_it_is_renamed_respelt_or_moved(folder, draft):
    folder.configure(use={"baseURL": "http://127.0.0.1:9/"})
    folder.write("help.md", HELP)
    draft("help.md")
    repair, delivery, *others = json.loads((folder.folder / "probes/drafted.json").read_text())
    folder.write("probes/drafted.json", [repair | {"id": "repair", "must_have": ["40 dollars"]}, *others])
    folder.probes(delivery)
    folder.write("help.md", HELP.replace("$40", "$45").replace("3 days", "5 days"))

    for _ in range(2):
        told = draft("help.md")
        assert 'repair: "$40" is now "$45"; kept' in told
        assert f'{delivery["id"]}: "3 days" is now "5 days"; kept' in told
        assert told.endswith("No probe was added to probes/drafted.json.\n")


def test_a_page_that_is_gone_is_told_and_an_edited_copy_is_kept(folder, draft):
    folder.write("a/v1/help.md", HELP)
    folder.write("b/v1/help.md", "# Lamps\n\nLate fee: $10")
    assert "Added 6 probes" in draft("a/v1/help.md", "b/v1/help.md")
    copy = next(one for one in folder.folder.glob("_pages/*.md") if "Lamps" in one.read_text())
    copy.write_text("Late fee: $10\nWe also sell bulbs.")
    folder.write("b/v1/help.md", "# Lighting\n\nLate fee: $10")

    told = draft("b/v1/help.md")

    assert "if it is gone, delete them:\n  a/v1/help.md: how-much-is-a-repair" in told
    assert "Facts that have changed" not in told
    assert "No probe was added" in told
    assert "bulbs" in copy.read_text()

    (folder.folder / "drafted.json").unlink()

    assert "Added 5 probes" in draft("a/v1/help.md")


def test_the_limit_is_on_the_whole_file_and_the_suites_own_questions_are_not_repeated(folder, draft):
    folder.configure(use={"baseURL": "http://127.0.0.1:9/"})
    folder.probes({"question": "how much is a repair?", "must_have": ["$40"]})
    folder.write("help.md", HELP)

    assert "Added 3 probes to probes/drafted.json.\nLeft out: 1 more; raise --probes" in draft("help.md", most=3)
    assert "No probe was added" in draft("help.md", most=3)
    assert "Added 1 probe " in draft("help.md")
    assert len(load_probes([folder.folder / "probes"], folder.folder)) == 5


def test_a_model_adds_wordings_once_and_its_failure_loses_no_other_probe(folder, draft, dead_url):
    def answer(request):
        keys = request.body["response_format"]["json_schema"]["schema"]["properties"]
        nothing = dict.fromkeys(("sentence", "question", "fact"), "")
        given = {"q1": "what do you charge for a repair?", "first": nothing, "second": nothing}
        return json.dumps({key: given.get(key, "") for key in keys})

    folder.write("help.md", HELP)
    folder.configure(chat={"judge": {"model": "small", "baseURL": dead_url}})
    with pytest.raises(BrokenError, match=r"the model wrote no more: .*\nRun this again later, or with --no-model"):
        draft("help.md")
    assert len(terms_in(path := folder.folder / "probes/drafted.json")) == 5

    server = JudgeServer()
    try:
        server.script = [answer]
        folder.configure(chat={"judge": {"baseURL": server.base_url("openai")}})
        draft("help.md")
        asked = len(server.requests)
        draft("help.md")
    finally:
        server.close()

    assert json.loads(path.read_text())[0]["phrasings"] == ["What do you charge for a repair?"]
    assert len(server.requests) == asked


@pytest.mark.parametrize(
    ("sources", "record", "error"),
    [
        ([], None, "name the address of your help pages"),
        (["example.com/help"], None, "no such file; correct the name, or begin an address with https://"),
        (["."], None, "is a folder; name its files"),
        (["help.md"], '{"format": 2}', "is from a later chatproof"),
        (["help.md"], "<<<<<<<", "is damaged; restore it"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(folder, draft, sources, record, error):
    folder.write("help.md", HELP)
    if record:
        folder.write(".drafted.json.drafted", record)

    with pytest.raises(InputError, match=error):
        draft(*sources)

    assert not (folder.folder / "drafted.json").exists()
