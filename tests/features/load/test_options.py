"""What `chatproof load` refuses before it sends anything."""

import sys

import pytest
from typer.testing import CliRunner

from chatproof.cli import app
from chatproof.features.load.hosts import unconfirmed_hosts
from chatproof.features.load.options import probes_to_play
from chatproof.features.load.supervisor import EventLog
from chatproof.loading.config import load_suite
from tests.demo import root_suite


@pytest.fixture
def refusal(folder, dead_url, monkeypatch):
    monkeypatch.chdir(folder.folder)

    def refused(*arguments, backend=("--channel", "http", "--url", dead_url)):
        run = CliRunner().invoke(app, ["load", *backend, *arguments])
        assert run.exit_code == 2, run.output
        assert "locust" not in sys.modules
        return run.stderr

    return refused


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--users 0", "--users 0: must be from 1 to 5,000"),
        ("--users 5001", "--users 5001: must be from 1 to 5,000"),
        ("--duration 0", "--duration 0: a load test cannot go on without an end"),
        ("--duration 1h1s", "--duration 1h1s: must be at most 60 minutes"),
        ("--duration inf", "--duration inf: write a length of time, such as 0.5, 90s or 5m"),
        ("--think -1", "--think -1: write a length of time"),
        ("--duration 1m30s --ramp-up 90", "--ramp-up 90: is part of the test's 90 s"),
        ("--threshold min-passed=0.95", "min-passed=0.95: needs a percentage from 0% to 100%, with its sign"),
        ("--threshold max-reply-p95=2000", "cannot be missed, as a reply is waited for only 30 s"),
        ("--threshold p95=2", "there is no such threshold"),
        ("--channel browser", "a load test asks the backend; choose signalr or http"),
        ("--listen 127.0.0.1", "say with --expect-workers how many"),
        ("--users 2 --expect-workers 3", "must be from 1 to 2 for 2 users"),
        ("--join 127.0.0.1 --users 3", "give --users to the master"),
        ("--join 127.0.0.1:99999", "write a host's name or IPv4 address, and a port"),
        ("absent.json", "absent.json: no such file or folder"),
        ("--url https://bot.invalid/chat", "pass --confirm-host bot.invalid"),
        ("--url https://bot.invalid/chat --confirm-host *", "pass --confirm-host bot.invalid"),
        ("--url https://a.bot.invalid/ --confirm-host bot.invalid", "pass --confirm-host a.bot.invalid"),
        ("--url https://bot.invalid/chat --join 127.0.0.1", "pass --confirm-host bot.invalid"),
    ],
)
def test_bad_options_are_named(refusal, arguments, message):
    assert message in refusal(*arguments.split())


def test_an_address_alone_does_not_tell_the_channel(refusal, dead_url):
    assert "pass --channel signalr or --channel http" in refusal(backend=["--url", dead_url])


def test_probes_that_all_need_the_widget_are_no_load(refusal, folder):
    folder.probes({"id": "blank", "question": "", "expect": "not_sent"})

    assert "no probe is left to play: blank needs the widget" in refusal()


def test_a_file_of_someone_elses_is_kept(refusal, folder):
    path = folder.write("reports/load/load.html", "mine")

    assert "did not write what is there" in refusal()
    assert path.read_text() == "mine"


def test_the_report_is_kept_when_the_terminal_is_gone(folder, dead_url, monkeypatch):
    def closed(text, **_):
        if "The load test" in text:
            raise BrokenPipeError

    monkeypatch.chdir(folder.folder)
    monkeypatch.setattr("chatproof.features.load.run.supervise", lambda job, spool, stop: EventLog(spool))
    monkeypatch.setattr("builtins.print", closed)

    run = CliRunner().invoke(app, ["load", "--channel", "http", "--url", dead_url])

    assert run.exit_code
    assert "no reply is on record" in (folder.folder / "reports/load/load.html").read_text(encoding="utf-8")


def test_without_locust_it_names_the_extra(refusal, monkeypatch):
    monkeypatch.setattr("chatproof.features.load.run.find_spec", lambda _: None)

    assert 'pip install ".[load]"' in refusal()


@pytest.mark.parametrize(
    ("url", "lacking"),
    [
        ("http://127.0.0.9:1/", []),
        ("http://[::1]/", []),
        ("http://LOCALHOST./", []),
        ("https://Mine.invalid./", []),
        ("http://localhost@other.invalid/", ["other.invalid"]),
        ("http://other.invalid\\@localhost/", ["other.invalid"]),
        ("http://127.0.0.1.other.invalid/", ["127.0.0.1.other.invalid"]),
    ],
)
def test_only_this_machine_and_the_confirmed_hosts_may_be_reached(url, lacking):
    assert unconfirmed_hosts(url, ["mine.invalid"]) == lacking


def test_a_load_test_leaves_no_leads_and_plays_no_visits():
    _, skipped = probes_to_play([], [], root_suite.SUITE)

    visits = ["visit-exchange", "visit-hand-over", "visit-repair-form", "visit-return", "visit-upload"]
    assert sorted(skipped) == ["lead-reaches-sales", "lead-tool-gets-the-address", *visits]


def test_a_skipped_probe_is_not_played(tmp_path):
    (file := tmp_path / "p.csv").write_text("id,question,skip\nnow,Why?,no\nlater,When?,no account yet")

    probes, skipped = probes_to_play([file], [], load_suite(None, "http://localhost", channel="http"))

    assert ([probe.id for probe in probes], skipped) == (["now"], {"later": "is to be skipped: no account yet"})
