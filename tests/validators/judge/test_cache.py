"""Which verdicts are kept, and where."""

import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

from chatproof.reports.folder import OutputFolder
from tests.support.judge_server import NO, YES, JudgeServer, Says, ruling
from tests.validators.judge.asking import IN_ONE_PROCESS, KEY, POLITE, ask

pytestmark = IN_ONE_PROCESS


def test_a_verdict_is_kept_for_exactly_its_content(server, judge):
    other_server = JudgeServer()
    other_server.script = [NO]
    server.script = [YES, NO]
    first = ask(judge())

    assert (ask(judge(timeout=9000, apiKey=KEY)), len(server.requests)) == (first, 1)
    assert ask(judge(), criteria={"renamed": POLITE["polite"]}).reason == "renamed: It says so."
    changed = [
        ask(judge(), text="At nine"),
        ask(judge(), question="Where?"),
        ask(judge(), reference="At 9."),
        ask(judge(), criteria={"polite": "Is it rude?"}),
        ask(judge(model="judge-2")),
        ask(judge(temperature=1)),
        ask(judge(baseURL=other_server.base_url("openai"))),
        ask(judge(cacheDir=None)),
        ask(judge(cacheDir="elsewhere")),
    ]
    other_server.close()
    assert [result.verdict for result in changed] == ["failed"] * 9


def test_broken_is_not_kept(server, judge):
    server.script = [Says([YES], "length"), NO, YES]

    assert [ask(judge()).verdict for _ in range(3)] == ["broken", "failed", "failed"]


def test_a_damaged_entry_is_asked_anew_and_replaced(server, judge, tmp_path):
    one = judge()
    ask(one)
    [path] = tmp_path.rglob("*.json")
    good = path.read_bytes()
    server.script = [NO]

    for damaged in [b"", b"\xff\0", b"[]", good[:-9], good.replace(b"yes", b"ye"), good.replace(b'y":"', b'y":"0')]:
        path.write_bytes(damaged)
        server.requests.clear()

        assert ([ask(one).verdict, ask(one).verdict], len(server.requests)) == (["failed", "failed"], 1), damaged


def test_an_unwritable_cache_costs_only_requests(server, judge, tmp_path):
    (tmp_path / "reports").write_text("a file")

    assert ([ask(judge()).verdict, ask(judge()).verdict], len(server.requests)) == (["passed", "passed"], 2)


def test_the_default_cache_outlasts_a_run_and_stays_out_of_git(server, judge, tmp_path):
    ask(judge())
    ask(judge(cacheDir="verdicts"))
    OutputFolder(tmp_path / "reports", tmp_path / "reports/history").clear()
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)

    assert (ask(judge()).verdict, len(server.requests)) == ("passed", 2)
    assert subprocess.check_output(["git", "status", "--short"], cwd=tmp_path, text=True) == "?? verdicts/\n"


def test_threads_ask_at_once_and_share_the_cache(server, judge, tmp_path):
    all_asked = threading.Barrier(8, timeout=30)

    def together(request):
        all_asked.wait()
        return ruling("yes", json.loads(request.data)["reply"])

    server.script = [together]
    one, texts = judge(), ["a", "b"] * 4

    for _ in range(2):
        with ThreadPoolExecutor(8) as pool:
            assert [result.reason for result in pool.map(ask, [one] * 8, texts)] == ["polite: a", "polite: b"] * 4
    assert len(server.requests) == 8
    assert sorted(path.suffix for path in (tmp_path / "reports/judge-cache").iterdir()) == ["", ".json", ".json"]
