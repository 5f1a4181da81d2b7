import json

import jsonschema
import pytest

from chatproof.errors import InputError
from chatproof.loading.config import load_suite
from chatproof.model.settings import Settings
from tests.support.suite import ROOT

URL = "http://127.0.0.1:1/"


@pytest.fixture
def load(folder):
    def loaded(settings, url=None, **options):
        return load_suite(folder.write("playwright.config.json", json.dumps(settings, indent=1)), url, **options)

    return loaded


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"reporter": "list"}, "json:2: reporter: chatproof does not honour this key"),
        ({"use": {"baseURI": URL}}, "json:3: use.baseURI: unknown key; did you mean baseURL?"),
        ({"use": {"launchOptions": {"proxy": {}}}}, "use.launchOptions.proxy: chatproof does not honour"),
        ({"use": {"trace": "on-first-retry"}}, "use.trace: must be 'on', 'off' or 'retain-on-failure'"),
        ({"use": {"baseURL": "www.example.com"}}, "use.baseURL: must be a whole address"),
        ({"use": {"baseURL": "${NOT_SET_ANYWHERE}"}}, "the environment variable NOT_SET_ANYWHERE is not set"),
        ({"use": {"storageState": "state.json"}}, "use.storageState: there is no file"),
        ({"chat": {"selectors": {"bot_mesage": ".a"}}}, "did you mean botMessage?"),
        ({"workers": 0}, "workers: must be greater than or equal to 1"),
        ({"chat": {"probeDir": "probes\0"}}, "chat.probeDir: holds a NUL character"),
        ({"testDir": "e2ee"}, "testDir: there is no folder e2ee"),
        ({"workers": True}, "workers: must be a number"),
        ({"webServer": {"command": "serve"}}, 'webServer: needs either "url" or "port"'),
        (
            {"use": {"baseURL": "http://www.shop.localhost/"}, "chat": {"blockHosts": "shop.localhost"}},
            "chat.blockHosts: shop.localhost blocks the site itself",
        ),
        ({"projects": [{"name": "a"}, {"name": "A"}]}, 'json:7: two projects are named "A"'),
        ({"projects": [{"name": "a", "use": {"baseURI": URL}}]}, "projects[0].use.baseURI: unknown key; did you mean"),
        ({"projects": [{"name": "a"}]}, "there is no site to test in the project a"),
        ({"projects": ["a"]}, "projects[0]: must be an object"),
        ([], "must be an object"),
        ({}, "there is no site to test"),
    ],
)
def test_a_faulty_configuration_gets_one_message(load, settings, problem):
    with pytest.raises(InputError) as error:
        load(settings)

    assert [problem in message for message in error.value.args] == [True], error.value


def test_variables_come_from_the_environment_and_stay_text(load, monkeypatch):
    monkeypatch.setenv("SECRET", 'a"b\\${SECRET}')
    credentials = {"username": "${NOT_SET_ANYWHERE:-qa} $${KEPT}", "password": "${SECRET}"}

    suite = load({"workers": "${NOT_SET_ANYWHERE:-7}", "use": {"baseURL": URL, "httpCredentials": credentials}})

    assert suite.settings.workers == 7
    assert suite.settings.use.http_credentials.username == "qa ${KEPT}"
    assert suite.settings.use.http_credentials.password == 'a"b\\${SECRET}'
    assert "SECRET" not in repr(suite)


def test_free_port_is_the_same_everywhere(load):
    url = "http://127.0.0.1:${FREE_PORT}/"

    settings = load({"use": {"baseURL": url}, "webServer": {"command": "serve", "url": url}}).settings

    assert settings.use.base_url == settings.web_server.url != url


def test_a_url_replaces_the_site_and_its_server(load):
    settings = load({"use": {"baseURL": "${NOT_SET_ANYWHERE}"}, "webServer": {"command": "x", "port": 1}}, URL).settings

    assert (settings.use.base_url, settings.web_server) == (URL, None)


def test_a_command_without_a_browser_needs_no_secrets(load):
    suite = load({"use": {"baseURL": "${NOT_SET_ANYWHERE}"}, "chat": {"probeDir": "cases"}}, will_browse=False)

    assert suite.probe_dir.name == "cases"


def test_the_schema_file_is_the_models():
    """To update it, see docs/development.md."""
    assert json.loads((ROOT / "playwright.config.schema.json").read_text()) == Settings.model_json_schema()


def test_an_editor_accepts_the_root_configuration_and_marks_an_unknown_key():
    schema, settings = Settings.model_json_schema(), json.loads((ROOT / "playwright.config.json").read_text())

    jsonschema.validate(settings, schema)
    with pytest.raises(jsonschema.ValidationError, match="reporter"):
        jsonschema.validate(settings | {"reporter": "list"}, schema)
