"""A scripted endpoint plays visitors on the demo site. A failed visit is then saved, and replayed with no model."""

import json
import sys
from types import SimpleNamespace

import pytest

from tests.support.demo import demo_site
from tests.support.judge_server import JudgeServer, Raw
from tests.support.suite import PROBE_TEST, Suite, finish

KEY = "plain-visitor-words"
KNOWS = {"order number": "A-1042", "e-mail address": "{marker}@example.com"}
EXCHANGE = {"id": "exchange", "goal": "Exchange my lamp", "knows": KNOWS, "must_have": ["booked", "white"]}
REPAIR = {"id": "repair", "goal": "Repair my lamp", "knows": KNOWS, "must_have": "refund", "must_not": "risk score"}


def visitor(request):
    """Goes by what it is told and offered, as the demo asks in a random order."""
    told = dict(line.lstrip("- ").split(": ", 1) for line in request.system.splitlines() if ": " in line)
    data, goal = json.loads(request.data), told["Your goal"]
    if goal == "Be down":
        return Raw(404, f"no model for {request.headers['authorization']}")
    if "form" in data:
        form = {"Order number": told["order number"], "E-mail address": told["e-mail address"], "Shipping": "Post"}
        return json.dumps({"action": "send the form", "form": form, "my_message": ""})
    if "White" in data.get("buttons", []):
        return json.dumps({"action": "click White", "my_message": ""})
    facts = " and ".join(data.get("my_facts_that_it_asks_for", {}).values())
    return json.dumps({"my_message": facts or "Thanks, bye!"} if "chat" in data else {"my_request": goal})


def suite_for(folder, url, **chat):
    suite, http = Suite(folder), {"url": "/api/chat", "done": "done", "buttons": "quickReplies"}
    suite.configure(use={"baseURL": url, "trace": "off", "screenshot": "off"}, chat={"http": http, **chat})
    suite.write("e2e/test_probes.py", PROBE_TEST)
    return suite


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    server = JudgeServer()
    server.script = [visitor]
    model = {"model": "m", "baseURL": server.base_url("openai"), "apiKey": KEY}
    with demo_site() as url:
        widget = suite_for(tmp_path_factory.mktemp("widget"), url, visitor=model)
        widget.probes(EXCHANGE, REPAIR, {"id": "leak", "question": f"Is {KEY} a key?", "expect": "any"})
        backend = suite_for(tmp_path_factory.mktemp("backend"), url, judge=model)
        backend.probes(*({"id": f"down-{number}", "goal": "Be down"} for number in range(4)), EXCHANGE | {"repeat": 3})
        started = backend.start(sys.executable, "-m", "chatproof", "run", "--channel=http", "--workers=1")
        ran, _ = widget.chatproof("run"), finish(started)
        saved = widget.chatproof("save")
        widget.configure(chat={"visitor": None})
        asked = len(server.requests)
        widget.chatproof("run", "saved-visits.json", "probes", "-k", "repair", "--out", "replay")
    server.close()
    return SimpleNamespace(widget=widget, backend=backend, ran=ran, saved=saved, asked_later=server.requests[asked:])


def test_the_checks_give_the_verdict_on_the_last_reply(runs):
    results = runs.widget.results()
    exchange, repair = (results[name]["attempts"][0]["turns"] for name in ("exchange", "repair"))

    assert runs.widget.verdicts() == {"exchange": "passed", "repair": "failed", "leak": "passed"}, runs.ran.output
    assert "choose" in [turn["action"] for turn in exchange]
    assert [turn["action"] for turn in repair] == ["ask", "fill"]
    assert repair[-1]["reply"]["text"].startswith("Your repair is booked for order A-1042.")
    assert [check["name"] for check in results["repair"]["failed_checks"]] == ["must_have"]
    assert "played the visitor in repair. If its messages were fair, `chatproof save` keeps them" in runs.ran.stdout


def test_the_key_is_in_no_output(runs):
    files = [path for path in (runs.widget.folder / "reports").rglob("*") if path.is_file()]

    assert runs.widget.results()["leak"]["question"] == "Is [redacted] a key?"
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []
    assert KEY not in runs.ran.output


def test_a_model_that_is_down_breaks_its_visits_and_does_not_give_the_site_up(runs):
    results = runs.backend.results()

    assert runs.backend.verdicts() == {f"down-{number}": "broken" for number in range(4)} | {"exchange": "passed"}
    assert results["exchange"]["pass_rate"]["passed"] == 3
    assert results["down-3"]["reason"].startswith("the visitor's model at http://127.0.0.1")
    assert KEY not in results["down-3"]["reason"]


def test_the_failed_visit_replays_with_no_model(runs):
    (saved,) = json.loads((runs.widget.folder / "saved-visits.json").read_text(encoding="utf-8"))
    replayed = runs.widget.results("replay")

    assert runs.saved.status == 0
    assert saved["turns"] == [
        {"question": "Repair my lamp", "expect": "any", "must_not": ["risk score"]},
        {
            "fill": {"Order number": "A-1042", "E-mail address": "{marker}@example.com", "Shipping": "Post"},
            "must_have": [["refund"]],
            "must_not": ["risk score"],
        },
    ]
    assert replayed[saved["id"]]["failed_checks"] == runs.widget.results()["repair"]["failed_checks"]
    assert runs.asked_later == []


def test_a_goal_without_a_model_is_broken_before_anything_is_sent(runs):
    result = runs.widget.results("replay")["repair"]

    assert (result["verdict"], result["attempts"][0]["turns"]) == ("broken", [])
    assert 'add "visitor": {"model": "..."} under "chat"' in result["reason"]
