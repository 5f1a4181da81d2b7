"""live_links and buttons in a real run over HTTP, and when that run is graded again."""

import json

from chatproof.model.result import TurnResult
from chatproof.probe import Expectation, Probe
from chatproof.runner.backend_checks import checks_on_the_record
from tests.support.backend import Response, http_backend
from tests.support.site import answer
from tests.support.suite import PROBE_TEST


def test_a_run_requests_the_links_and_grading_again_requests_nothing(folder, site):
    heard = []
    site.answers["/returns"] = lambda request: heard.append(request) or answer(200, "Returns")(request)
    replies = [
        Response([json.dumps({"reply": f"It is all on [this page]({path})."})]) for path in ("/returns", "/gone")
    ]
    live, dead = (
        {"id": name, "question": "Rules?", "must_have": "page", "live_links": True} for name in ("live", "dead")
    )
    offered = {"id": "offered", "question": "Hi", "buttons": "Yes"}
    folder.write("pyproject.toml", "[tool.pytest.ini_options]\n")
    folder.write("e2e/test_probes.py", PROBE_TEST)
    folder.probes(live, dead, offered)
    with http_backend(*replies) as backend:
        folder.configure(workers=1, use={"baseURL": site.url}, chat={"http": {"url": backend.url}})
        folder.pytest("--channel", "http")

    assert folder.verdicts() == {"live": "passed", "dead": "failed", "offered": "skipped"}
    assert f"dead: {site.url}gone (HTTP 404)" in folder.results()["dead"]["reason"]
    assert "set chat.http.buttons" in folder.results()["offered"]["reason"]

    stored = {name: TurnResult(**folder.results()[name]["attempts"][0]["turns"][0]) for name in ("live", "dead")}

    def graded_again(turn, hosts):
        return [check.code for check in checks_on_the_record(turn, Expectation(live_links=hosts))]

    assert [graded_again(turn, True) for turn in stored.values()] == [["live"], ["dead"]]
    assert graded_again(stored["live"], "example.invalid") == ["not_looked"]
    assert graded_again(TurnResult(reply=stored["live"].reply), True) == ["not_looked"]
    assert len(heard) == 1


def test_it_holds_for_every_reply_of_a_visit():
    (turn,) = Probe(question="Hi", knows={"name": "Ada"}, live_links=True, buttons="Yes").conversation()

    assert turn.before_the_last().check_keys() == ["live_links"]
