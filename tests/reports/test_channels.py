"""Stored runs of different channels are kept apart, unless two are named to be compared."""

from datetime import timedelta

import pytest

from chatproof.errors import InputError
from chatproof.features.compare.choosing_runs import choose_runs
from chatproof.features.compare.comparing import compare
from chatproof.features.sabotage.reuse import Record
from chatproof.features.sabotage.verdicts import is_named
from chatproof.loading.config import Suite
from chatproof.model.result import now
from chatproof.model.run import Run
from chatproof.model.sabotage import Trial
from chatproof.model.settings import Settings
from chatproof.probe import Probe
from chatproof.reports.folder import OutputFolder
from chatproof.reports.history import history_up_to, runs_before
from chatproof.reports.shards import ShardOutput, check_shards_fit
from chatproof.validators.grader import Grader
from tests.features.compare.samples import probe
from tests.reports.samples import attempt, result, shard


def stored(path, *channels):
    folder, start = OutputFolder(path, path / "history"), now()
    folder.create()
    runs = [
        Run(channel=channel, started_at=start + timedelta(seconds=at), probes=[result("a", channel=channel)])
        for at, channel in enumerate(channels)
    ]
    for run in runs:
        folder.save(run)
    return folder, runs


@pytest.mark.parametrize("lost", ["", "log.jsonl", "*.json"])
@pytest.mark.parametrize(("own", "other"), [("browser", "http"), ("http", "browser"), ("signalr", "http")])
def test_the_history_is_of_one_channel(tmp_path, own, other, lost):
    folder, runs = stored(tmp_path, own, *[other] * 31, own)
    for path in folder.history.glob(lost) if lost else []:
        path.unlink()

    history = history_up_to(folder.history, runs[-1])

    assert [record.started_at for record in history.runs] == [runs[0].started_at, runs[-1].started_at]
    assert runs_before(folder.history, runs[-1]) == ([] if lost == "*.json" else runs[:1])


def test_compare_takes_the_last_run_of_the_same_channel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, runs = stored(tmp_path / "both", "http", "browser", "http")
    stored(tmp_path / "first", "browser", "http")

    old, new, warnings = choose_runs([], tmp_path / "both")

    assert (old.run, new.run, warnings) == (runs[0], runs[2], [])
    with pytest.raises(InputError, match="no whole run with --channel http before the latest"):
        choose_runs([], tmp_path / "first")


def test_two_named_runs_are_paired_across_channels(tmp_path):
    def by_hand(name, **keys):
        return probe(name, 20, test=name, **keys)

    chromium, http = {"browser": "chromium", "project": "p"}, {"channel": "http", "project": "p"}
    skipped = result(
        "blank", "skipped", reason="needs the widget: it is tagged widget", skip_code="needs_widget", **http
    )
    old = [probe("a", 0, 20, **chromium), probe("blank", 20, **chromium), by_hand("t::x[p-chromium-1]", **chromium)]
    new = [probe("a", 20, test="t.py::t[http-a]", **http), skipped, by_hand("t::x[p-http-1]", **http)]
    old += [by_hand("t::y[chromium]", **chromium), probe("a", 20, browser="webkit", project="q")]
    new += [by_hand("t::y[http]", **http), probe("a", 20, channel="http", project="q")]

    comparison = compare(Run(probes=old), Run(channel="http", probes=new))

    assert [(one.id, one.status) for one in comparison.probes] == [
        ("a", "improved"),
        ("a", "within_noise"),
        ("blank", "skipped"),
        ("t::x[p-1]", "within_noise"),
        ("t::y", "within_noise"),
    ]
    assert [(one.name, one.old, one.new) for one in comparison.differences] == [("Channel", "browser", "http")]
    assert comparison.conclusion == "no_regression"
    folders = [stored(tmp_path / channel, channel)[0].path for channel in ("browser", "http")]
    assert "the channels differ (browser in OLD, http in NEW)" in choose_runs(folders, None)[2][0]


def test_shards_of_two_channels_are_not_merged(tmp_path):
    runs = [shard(1, 2, result("a")), shard(2, 2, result("b"), channel="http")]

    with pytest.raises(InputError, match="shard 2/2 ran with --channel http"):
        check_shards_fit([ShardOutput(tmp_path, run, run.shard) for run in runs])


@pytest.mark.parametrize(
    ("channel", "path", "is_reused"), [("http", "chat", True), ("signalr", "chat", False), ("http", "other", False)]
)
def test_sabotage_reuses_only_replies_of_its_channel_and_address(tmp_path, channel, path, is_reused):
    settings = Settings().backend_at("http", "http://localhost/chat")
    environment = {"URL": f"http://localhost/{path}"}
    run = Run(channel=channel, environment=environment, probes=[result("a", attempts=[attempt()])])

    record = Record([run], Suite(tmp_path, settings, channel="http"))
    found = record.regraded([Probe(id="a", question="Why?")], Grader(settings.chat))

    assert bool(found) == is_reused


def test_an_accepted_survivor_holds_on_every_channel():
    trial = Trial(name="echo", fate="survived")

    assert all(is_named("t.py::x:echo", f"t.py::x[{one}]", trial) for one in ("chromium", "signalr", "http"))
