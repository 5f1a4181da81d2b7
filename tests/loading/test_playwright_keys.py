"""A configuration that was written for Playwright Test loads, and is told what has no effect."""

import inspect
import json
import os

import jsonschema
import pytest
from playwright.sync_api import Browser, BrowserType

from chatproof.errors import InputError
from chatproof.loading.config import load_projects
from chatproof.loading.playwright_keys import NO_EFFECT
from chatproof.loading.spelling import folded
from chatproof.loading.validation import keys_of
from chatproof.model.use import ContextOptions, LaunchOptions
from tests.support.suite import ROOT

URL = "http://127.0.0.1:1/"
UNSET = "${NOT_SET_ANYWHERE}"


@pytest.fixture
def load(folder):
    """Whatever loads here must also pass in an editor."""
    schema = json.loads((ROOT / "playwright.config.schema.json").read_text())

    def loaded(settings, url=URL, names=()):
        jsonschema.Draft202012Validator(schema).validate(settings)
        return load_projects(folder.write("playwright.config.json", settings), url, names)

    return loaded


@pytest.mark.parametrize(
    ("model", "call"), [(ContextOptions, Browser.new_context), (LaunchOptions, BrowserType.launch)]
)
def test_every_option_of_the_installed_playwright_is_known(model, call):
    known = (*keys_of(model), *map(folded, NO_EFFECT[model]))
    names = inspect.signature(call).parameters.keys() - {"self", "no_viewport", "default_browser_type"}

    assert [name for name in names if not folded(name).startswith(known)] == []  # recordHar stands for record_har_path


def test_keys_without_effect_are_named_in_one_line_and_need_no_variables(load):
    project = {"dependencies": ["setup"], "testMatch": UNSET, "retries": [{"count": 2}]}
    settings = {
        "reporter": [["junit", {"outputFile": UNSET}]],
        "grep": "smoke",
        "shard": None,
        "failOnFlakyTests": True,
    }
    settings |= {"projects": [project, project], "use": {"video": {"mode": "off", "size": UNSET}}}

    first, second = load(settings)

    assert (first.project, second.project) == ("project-1", "project-2")
    assert first.warnings == (
        "playwright.config.json: these keys of Playwright Test have no effect in chatproof: reporter, use.video.size; "
        "grep, projects.testMatch (no test is left out; choose with -k, --project or --shard); "
        "failOnFlakyTests (a broken test that passes on a retry does not fail the run); "
        "projects.dependencies (nothing is set up or torn down; do that in conftest.py); "
        "projects.retries (only a number counts, not a list)",
    )


@pytest.mark.parametrize(
    ("use", "key", "value"),
    [
        ({"defaultBrowserType": "webkit"}, "browser_name", "webkit"),
        ({"defaultBrowserType": "webkit", "browserName": "chromium"}, "browser_name", "chromium"),
        ({"launchOptions": {"headless": False}}, "headless", False),
        ({"contextOptions": {"locale": "de-DE", "baseURL": UNSET}}, "locale", "de-DE"),
        ({"contextOptions": {"timezoneId": "Asia/Tokyo"}}, "timezone_id", "UTC"),
        ({"trace": "on-first-retry"}, "trace", "retain-on-failure"),
        ({"video": {"mode": "on"}}, "video", "on"),
        ({"screenshot": "on-first-failure"}, "screenshot", "only-on-failure"),
    ],
)
def test_a_projects_key_means_what_it_does_in_playwright(load, use, key, value):
    (suite,) = load({"use": {"timezoneId": "UTC"}, "projects": [{"use": use}]})

    assert (getattr(suite.settings.use, key), suite.warnings) == (value, ())


@pytest.mark.parametrize(("written", "workers"), [("50%", 6), ("1%", 1), ("900%", 64), ("${W:-25%}", 3), (None, 4)])
def test_workers_may_be_a_share_of_the_cores(load, monkeypatch, written, workers):
    monkeypatch.setattr(os, "cpu_count", lambda: 12)

    assert load({"workers": written})[0].settings.workers == workers


def test_a_project_that_is_no_default_runs_and_starts_its_server_only_if_named(load):
    slow = {"name": "slow", "default": False, "webServer": {"command": "own", "port": 2}}
    settings = {
        "use": {"baseURL": URL},
        "webServer": [{"command": "all", "port": 1}],
        "projects": [{"name": "a"}, slow],
    }

    def started(*names):
        suites = load(settings, None, names)
        return [suite.project for suite in suites], [server.command for server in suites[0].settings.web_server]

    assert started() == (["a"], ["all"])
    assert started("a", "slow") == (["a", "slow"], ["all", "own"])


def test_the_secrets_of_playwrights_other_keys_are_hidden(load, folder):
    folder.write("client.pfx", "")
    use = {
        "contextOptions": {"httpCredentials": [{"username": "a", "password": f"pass-word-{n}"} for n in (1, 2)]},
        "clientCertificates": [{"origin": "https://a.test", "pfxPath": "client.pfx", "passphrase": "pass-word-3"}],
        "launchOptions": {"env": {"KEYRING_PASSWORD": "pass-word-4"}},
        "storageState": {"cookies": [{"name": "session", "value": "pass-word-5-Zx81kQ"}]},
    }
    servers = [{"command": "a", "port": 1}, {"command": "b", "env": {"DB_PASSWORD": "pass-word-6"}}]

    (suite,) = load({"use": use | {"baseURL": URL}, "webServer": servers}, None)

    assert "pass-word" not in repr(suite) + suite.secrets.redact(" ".join(f"pass-word-{n}" for n in "12346"))
    assert "pass-word" not in suite.secrets.redact("pass-word-5-Zx81kQ")


def test_tests_that_testdir_leaves_out_are_named(load, folder):
    folder.write("tests/example.spec.ts", "")
    assert load({"testDir": "./tests"})[0].warnings == ()

    folder.write("e2e/test_chat.py", "")
    assert 'set "testDir": "e2e"' in load({"testDir": "./tests"})[0].warnings[0]


@pytest.mark.parametrize("suffix", ["ts", "js", "mjs", "mts", "cjs", "cts"])
def test_a_script_beside_no_json_gets_a_hint(folder, load, monkeypatch, suffix):
    inner = folder.write(f"web/playwright.config.{suffix}", "").parent
    monkeypatch.chdir(inner)
    hint = f"playwright.config.{suffix} is not read"

    with pytest.raises(InputError, match=f"there is no site to test.*\n{hint}"):
        load_projects(None, None, [])
    assert hint in load_projects(None, URL, [])[0].warnings[0]
    assert hint in load({})[0].warnings[0]  # the one in the folder above
    assert load_projects(folder.write("web/chat/playwright.config.json", {}), URL, [])[0].warnings == ()
    assert load_projects(folder.write("web/playwright.config.json", {}), URL, [])[0].warnings == ()
