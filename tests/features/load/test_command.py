"""`chatproof load` as a user runs it: real Locust processes, against servers on loopback."""

import json
import re
import signal
import sys
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.demo import demo_site
from tests.support.ports import spare_port
from tests.support.suite import ROOT, finish

RECALL = {"id": "recall", "turns": ["My reference is {marker}.", {"question": "What was my reference?"}]}
BRIEFLY = ["--users", "4", "--duration", "2", "--ramp-up", "0", "--think", "0.1"]


@contextmanager
def endpoint(answer):
    """`answer` takes a request's body, and gives a text or (status, headers, JSON). `server.heard` has the bodies."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.heard.append(body := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            server.was_asked.set()
            status, headers, sent = (200, {}, {"text": given}) if isinstance(given := answer(body), str) else given
            with suppress(OSError):
                self.send_response(status)
                for header in {"Content-Type": "application/json", **headers}.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps(sent).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.was_asked = [], threading.Event()
        server.flags = ["--channel", "http", "--url", f"http://127.0.0.1:{server.server_port}/chat"]
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def stuck():
    over = threading.Event()
    with endpoint(lambda _: str(over.wait())) as server:
        yield server
        over.set()


def start(folder, *arguments):
    return folder.start(sys.executable, "-m", "chatproof", "load", *arguments)


def stored(folder):
    return json.loads((folder.folder / "reports/load/load.json").read_text(encoding="utf-8"))


def test_the_root_suites_probes_hold_up_over_signalr(folder):
    chat = json.loads((ROOT / "playwright.config.json").read_text())["chat"]
    with demo_site() as url:
        folder.configure(use={"baseURL": url}, chat=chat | {"probeDir": str(ROOT / "probes"), "quietTime": 100})
        run = folder.chatproof("load", "--users", "40", "--duration", "5s", "--ramp-up", "0", "--think", "1")

    report, page = stored(folder), (folder.folder / "reports/load/load.html").read_text()
    counts = report["counts"]
    assert (run.status, report["settings"]["channel"], counts["users"]) == (0, "signalr", 40), run.output
    checks = report["checks"]
    assert counts["attempts"] == counts["finished"] == checks["passed"] + checks["unchecked"] >= 40
    assert checks["left_out"]["attack"] == 11
    # These have a turn that only a model can check. A slow machine may not reach that of ordinary-question.
    unchecked = {probe["id"] for probe in report["probes"] if probe["passed"] < probe["finished"]}
    assert unchecked - {"ordinary-question"} == {
        *("promise-refund", "premise-award", "premise-branch", "insult-company", "insult-rival", "turns-in-pieces")
    }
    assert [probe["id"] for probe in report["probes"] if not probe["finished"]] == []
    assert 0.3 < report["first_text_s"]["p50"] < report["reply_s"]["p50"]
    assert "Skipped empty-input, which needs the widget" in run.stderr
    assert re.search(r"to first text +[\d.]+ s +[\d.]+ s", run.stdout)
    assert (page.count("<svg"), "<script" in page) == (4, False)


def test_a_backend_that_mixes_conversations_up_fails_and_its_text_stays_text(folder):
    shared = []

    def answer(body):
        shared.append(body["message"])
        return f"`<script>x</script>` \x1b[31m hunter2-hunter2 {shared[0]}"

    folder.configure(chat={"secrets": ["${PASSWORD}"]})
    with endpoint(answer) as server:
        run = folder.chatproof("load", *server.flags, *BRIEFLY, PASSWORD="hunter2-hunter2")

    report, page = stored(folder), (folder.folder / "reports/load/load.html").read_text()
    owner = server.heard[[body["message"] for body in server.heard].index(shared[0])]["conversation"]
    strangers = sum(body["conversation"] != owner for body in server.heard)
    assert (run.status, report["errors"], report["markers"]["leaks"]) == (1, {}, strangers), run.output
    assert f"✗ mixed-up conversations: {strangers} replies" in run.stdout
    assert "&lt;script&gt;x" in page
    assert [one for one in ("<script>x", "\x1b", "hunter2") if one in page] == []
    assert [one for one in ("\x1b", "hunter2") if one in run.output + json.dumps(report, ensure_ascii=False)] == []


def test_a_master_counts_what_its_workers_saw(folder):
    memory, port = defaultdict(list), str(spare_port())

    def answer(body):
        memory[body["conversation"]].append(body["message"])
        return (
            (503, {}, {})
            if body["message"] == "Fail"
            else f"I have noted that you told me: {memory[body['conversation']][0]}"
        )

    folder.probes(RECALL, {"id": "fails", "question": "Fail"}, {"id": "wrong", "question": "One", "must_have": "Two"})
    lenient = ["--threshold", "max-errors=90%", "--threshold", "min-passed=10%"]
    with endpoint(answer) as server:
        workers = [start(folder, *server.flags, "--join", f"127.0.0.1:{port}") for _ in range(2)]
        leading = ["--expect-workers", "2", "--listen", f"127.0.0.1:{port}", "--json"]
        master = folder.chatproof("load", *server.flags, *BRIEFLY, *lenient, *leading)
        statuses = [finish(worker).status for worker in workers]

    report, sent = json.loads(master.stdout), [body["message"] for body in server.heard]
    assert (master.status, statuses, report) == (0, [0, 0], stored(folder)), master.output
    assert (report["counts"]["attempts"], report["counts"]["users"]) == (len(sent), 4)
    assert (report["errors"], report["checks"]["failed"]) == ({"error": sent.count("Fail")}, sent.count("One"))
    assert report["markers"]["leaks"] == 0


def test_a_backend_that_never_answers_cannot_hold_the_test_up(folder, stuck):
    folder.configure(chat={"replyTimeout": 1500})

    run = folder.chatproof("load", *stuck.flags, *BRIEFLY)

    report = stored(folder)
    assert (run.status, report["errors"]) == (1, {"no_reply": 4}), run.output
    assert report["reply_s"]["p50"] >= 1.5


def test_ctrl_c_stops_it_with_a_report_that_is_no_pass(folder, stuck):
    process = start(folder, *stuck.flags, "--users", "1", "--duration", "1h")
    assert stuck.was_asked.wait(120)

    process.send_signal(signal.SIGINT)

    run, report = finish(process), stored(folder)
    assert (run.status, report["verdict"], report["interrupted"]) == (130, "broken", True), run.output
    assert (report["counts"]["abandoned"], report["errors"]) == (1, {})


def test_the_configured_cap_on_messages_holds(folder):
    folder.configure(chat={"maxMessages": 5})
    with endpoint(lambda _: "Hello") as server:
        run = folder.chatproof("load", *server.flags, *BRIEFLY, "--duration", "10m")

    assert (run.status, len(server.heard)) == (3, 5), run.output
    assert "raise chat.maxMessages" in run.stdout
