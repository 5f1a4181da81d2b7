"""`detect` and `init --url`, as a user runs them."""

import json
import sys
from contextlib import contextmanager

from chatproof.demo.retrieval import REFUSAL

FOUND = {"launcher": "#open", "input": "#field", "send": "#go"}


@contextmanager
def demo(folder, *options):
    with folder.start(sys.executable, "-m", "chatproof", "demo", *options) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.kill()


def selectors(folder):
    return json.loads((folder.folder / "playwright.config.json").read_text())["chat"]["selectors"]


def test_init_writes_a_suite_that_runs_with_no_editing(folder, site):
    site.pages["shop"] = '<iframe id="help" src="/?launcher" width="600" height="500"></iframe>'

    written = folder.chatproof("init", "--url", f"{site.url}pages/shop")
    assert (written.status, len(set(site.questions)), len(site.questions)) == (0, 3, 3), written.output
    assert "To switch them off, delete e2e/test_accessibility.py." in written.stdout
    assert (folder.folder / "e2e/test_accessibility.py").is_file()
    assert "No refusal is set, as the bot did not refuse" in written.stdout
    assert "refusal" not in (folder.folder / "playwright.config.json").read_text()
    assert not (folder.folder / "probes/out_of_scope.json").exists()
    assert selectors(folder) == FOUND | {"frame": "#help"}
    texts = [path.read_text() for path in folder.folder.rglob("*.*") if path.is_file() and "schema" not in path.name]
    assert not [text for text in texts if "Quillmoor" in text or "webServer" in text or "DemoChat" in text]

    # A filled-in copy of the draft goes beside what init wrote, so that one run tries both.
    draft = json.loads((folder.folder / "probes/in_scope.json").read_text())[0]
    folder.probes(draft | {"id": "filled-in", "question": "one", "must_have": "Reply"})
    run = folder.chatproof("run", "-m", "smoke")
    verdicts = {"empty-input": "passed", "first-question": "skipped", "filled-in": "passed"}
    assert (run.status, folder.verdicts()) == (0, verdicts), run.output


def test_a_suite_from_init_knows_the_demos_refusal_and_notices_when_it_is_reworded(folder):
    with demo(folder) as url, demo(folder, "--fault", "reworded-refusal") as reworded:
        written = folder.chatproof("init", "--url", url)
        config = json.loads((folder.folder / "playwright.config.json").read_text())
        assert (written.status, config["chat"]["refusal"]) == (0, REFUSAL), written.output

        assert folder.chatproof("run", "-k", "weather").status == 0
        red = folder.chatproof("run", "-k", "weather", "--url", reworded)
        assert (red.status, "the wording differs" in red.stdout) == (1, True), red.output


def test_init_keeps_the_suite_when_the_site_is_down(folder, dead_url):
    written = folder.chatproof("init", "--url", dead_url)

    assert (written.status, "The suite is written" in written.stderr) == (3, True)
    assert (folder.folder / "pages/site_chat.py").is_file()


def test_detect_pins_the_bubbles_only_when_it_is_given_a_question(folder, site):
    detected = folder.chatproof("detect", "--url", f"{site.url}?launcher&dressed")
    assert (detected.status, selectors(folder), site.questions) == (0, FOUND, []), detected.output

    assert folder.chatproof("detect", "one").status == 0
    assert selectors(folder) == FOUND | {"botMessage": "div.bot", "userMessage": "div.user"}
    assert json.loads(folder.chatproof("ask", "--json", "two").stdout)["text"] == "Reply to two"


def test_detect_replaces_what_no_longer_matches_and_keeps_the_rest(folder, site):
    old = {"input": "#gone", "typing": "#dots", "send": "text=Send"}
    folder.configure(use={"baseURL": site.url, "actionTimeout": 3000}, chat={"selectors": old})

    detected = folder.chatproof("detect")

    assert "The page shows: #field" in detected.stdout
    assert selectors(folder) == old | {"input": "#field"}


def test_a_question_replaces_only_the_selectors_that_do_not_work(folder, site):
    mine = {"input": "css=#field", "send": "text=Send", "botMessage": "css=.bot", "userMessage": "css=.user"}
    folder.configure(use={"baseURL": f"{site.url}?dressed"}, chat={"selectors": mine, "quietTime": 300})
    assert (folder.chatproof("detect", "one").status, selectors(folder), site.questions) == (0, mine, ["one"])

    folder.configure(chat={"selectors": {"botMessage": ".renamed"}, "replyTimeout": 4000})
    detected = folder.chatproof("detect", "two")

    assert (detected.status, selectors(folder)) == (0, mine | {"botMessage": "div.bot"}), detected.output
