"""A history is that of one site, and a narrowed run is no baseline."""

import json
import shlex
from datetime import timedelta

import pytest

from chatproof.errors import InputError
from chatproof.features.compare.choosing_runs import choose_runs
from chatproof.loading.config import load_suite
from chatproof.model.result import now
from chatproof.model.run import Run, Selection, Snapshot
from chatproof.plugin.selection import site_of
from chatproof.reports.folder import OutputFolder
from chatproof.reports.history import runs_before
from chatproof.reports.site_identity import SiteIdentity, fingerprint
from tests.reports.samples import result, stored_trend
from tests.support.demo import demo_site

WHOLE, SMOKE, RERUN = Selection(), Selection(filters=["-m smoke"]), Selection(filters=["--probe a"])
FILE = Selection(paths=["a.json"])


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return OutputFolder(tmp_path / "reports", tmp_path / "reports/history")


def save(out, *runs):
    for hours, run in enumerate(runs):
        run.started_at = now() + timedelta(hours=hours - len(runs))
        out.save(run)
    return runs


def at(url, verdict="passed", **keys):
    return Run(sites={"": fingerprint(url)}, environment={"URL": url}, probes=[result("a", verdict)], **keys)


@pytest.mark.parametrize(
    ("one", "other", "are_one"),
    [
        ("https://shop.test/help", "http://qa:secret@SHOP.test:80/help/#top", True),
        ("https://shop.test/?a=1&b=2&token=x", "https://shop.test/?b=2&a=1&token=y", True),
        ("http://127.0.0.1:41234/", "http://127.0.0.1:52345/", True),
        ("http://localhost:3000/", "http://localhost:4000/", False),
        ("https://shop.test:41234/", "https://shop.test:52345/", False),
        ("https://shop.test/", "https://staging.shop.test/", False),
        ("https://shop.test/share/q7Zk3f9a01bc77de42aa", "https://shop.test/share/Xe41m0c9d2f3b8a6517b", False),
        ("https://shop.test/?bot=q7Zk3f9a01bc77de42aa", "https://shop.test/?bot=Xe41m0c9d2f3b8a6517b", False),
        ("https://shop.test/#/sales", "https://shop.test/#/support", False),
    ],
)
def test_which_addresses_are_one_site(one, other, are_one):
    assert (site_of(load_suite(None, one)) == site_of(load_suite(None, other))) == are_one


def test_a_server_that_the_suite_starts_is_one_site_on_any_port(folder, monkeypatch):
    folder.configure(use={"baseURL": "http://localhost:${FREE_PORT}/"}, webServer={"command": "serve", "port": 1})
    sites = set()
    for port in ("3000", "4000"):
        monkeypatch.setenv("FREE_PORT", port)
        sites.add(site_of(load_suite(folder.folder / "playwright.config.json")))

    assert len(sites) == 1


@pytest.mark.parametrize(
    ("other", "matches"),
    [({"shop": "a"}, True), ({"": "a"}, True), ({"shop": "c", "admin": "b"}, False), ({"blog": "c"}, False)],
)
def test_runs_with_projects(other, matches):
    assert SiteIdentity(None, {"shop": "a", "admin": "b"}).matches(SiteIdentity(None, other)) == matches


@pytest.mark.parametrize("lost", ["nothing", "log.jsonl", "*.json"])
def test_two_steady_sites_do_not_make_each_other_flaky(out, lost):
    first, *_, latest = save(
        out, at("https://a.test"), *(at("https://b.test", "failed") for _ in range(35)), at("https://a.test")
    )
    for path in out.history.glob(lost):
        path.unlink()

    trend = stored_trend(out)

    assert ([point.run.started_at for point in trend.points], trend.flaky) == (
        [first.started_at, latest.started_at],
        [],
    )
    if lost != "*.json":
        assert runs_before(out.history, latest) == [first] == [choose_runs([], None)[0].run]


def test_runs_that_were_stored_without_a_fingerprint_are_told_by_their_address(out):
    old = [Run(environment={"URL": url}) for url in ("http://localhost:3000/a", "http://localhost:3000/b")]
    same, _, latest = save(out, *old, at("http://localhost:3000/a"))

    assert runs_before(out.history, latest) == [same] == [choose_runs([], None)[0].run]


def test_a_label_names_a_site_whose_address_changes(out):
    label = Snapshot(labels={"site": "preview"})
    save(out, at("https://pr-1.test"), at("https://pr-2.test"))
    with pytest.raises(InputError, match="--label site=NAME"):
        choose_runs([], None)

    first, _ = save(out, at("https://pr-3.test", snapshot=label), at("https://pr-4.test", snapshot=label))

    assert choose_runs([], None)[0].run == first


@pytest.mark.parametrize(
    ("runs", "baseline"),
    [
        ([(WHOLE, "abc"), (SMOKE, "ab"), (RERUN, "a"), (FILE, "abc"), (WHOLE, "abcd")], 0),
        ([(WHOLE, "abc"), (RERUN, "a"), (WHOLE, "a")], 0),
        ([(WHOLE, "abc"), (SMOKE, "ab"), (RERUN, "a"), (SMOKE, "abc")], 1),
        ([(WHOLE, "abc"), (SMOKE, "ab"), (RERUN, "a")], 1),
        ([(FILE, "xy"), (WHOLE, "abc"), (FILE, "xy")], 0),
    ],
)
def test_the_baseline_is_no_narrower_than_the_new_run(out, runs, baseline):
    stored = save(out, *(Run(selection=selection, probes=[*map(result, ids)]) for selection, ids in runs))

    assert choose_runs([], None)[0].run == stored[baseline]


def test_a_rerun_alone_is_no_baseline(out):
    save(out, Run(selection=RERUN, probes=[result("a")]), Run(probes=[result("a"), result("b")]))

    with pytest.raises(InputError, match="this run played only --probe a"):
        choose_runs([], None)


def test_after_the_printed_rerun_compare_goes_back_to_the_run_before_it(folder):
    folder.configure(chat={"http": {"url": "/api/chat"}})
    folder.write("p.json", [{"id": name, "question": "Hello", "must_have": "zebra"} for name in "ab"])
    with demo_site(None) as url:
        command = ["run", "p.json", "--channel=http", "--url", url]
        folder.chatproof(*command)
        first = folder.run_file()
        folder.chatproof(*shlex.split(first["probes"][0]["rerun"])[1:])
        assert folder.run_file()["selection"] == {"paths": ["p.json"], "filters": ["--probe a"]}
        folder.chatproof(*command)

    assert json.loads(folder.chatproof("compare", "--json").stdout)["old"]["started_at"] == first["started_at"]
    assert first["sites"] == {"": fingerprint(f"{url.rstrip('/')}/api/chat")}
