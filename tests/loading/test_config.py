import json

import pytest

from chatproof.errors import InputError
from chatproof.loading.config import load_suite

URL = "http://127.0.0.1:1/"


@pytest.fixture
def load(folder):
    def loaded(settings, url=None, **options):
        return load_suite(folder.write("playwright.config.json", json.dumps(settings, indent=1)), url, **options)

    return loaded


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"colour": "red"}, "json:2: colour: chatproof does not honour this key"),
        ({"reportr": "list"}, "json:2: reportr: unknown key; did you mean reporter? That has no effect"),
        ({"projects": [{"testMach": "a"}]}, "json:4: projects[0].testMach: unknown key; did you mean testMatch?"),
        ({"use": {"trace": {"mode": "on", "sourcs": 1}}}, "use.trace.sourcs: unknown key; did you mean sources?"),
        ({"use": {"contextOptions": {"locales": "de"}}}, "contextOptions.locales: unknown key; did you mean locale?"),
        ({"use": {"reporter": "list"}}, "use.reporter: chatproof does not honour this key"),
        ({"use": {"baseURI": URL}}, "json:3: use.baseURI: unknown key; did you mean baseURL?"),
        ({"use": {"launchOptions": {"proxy": {}}}}, "use.launchOptions.proxy.server: is missing"),
        ({"use": {"trace": "on-frist-retry"}}, "use.trace: must be 'on', 'off', 'retain-on-failure', 'on-first-retry'"),
        ({"use": {"storageState": {"cookie": []}}}, 'use.storageState: must name a file, or have "cookies"'),
        ({"use": {"httpCredentials": {"username": "qa"}}}, "use.httpCredentials.password: is missing"),
        ({"use": {"clientCertificates": [{"origin": "https://a.test"}]}}, 'clientCertificates[0]: needs either "cert'),
        ({"use": {"clientCertificates": [{"origin": "https://a.test", "pfxPath": "a"}]}}, "pfxPath: there is no file"),
        ({"workers": "0%"}, 'workers: must be a whole number, or a share of the cores such as "50%"'),
        ({"webServer": [{"command": "a", "port": 1}, {"port": 2}]}, "webServer[1].command: is missing"),
        ({"webServer": {"command": "a", "prt": 1}}, "webServer.prt: unknown key; did you mean port?"),
        ({"projects": [{"name": "a", "default": False}]}, "no project runs by default; pass --project with one of a"),
        ({"use": {"baseURL": "www.example.com"}}, "use.baseURL: must be a whole address"),
        ({"use": {"baseURL": "${NOT_SET_ANYWHERE}"}}, "the environment variable NOT_SET_ANYWHERE is not set"),
        ({"use": {"storageState": "state.json"}}, "use.storageState: there is no file"),
        ({"chat": {"selectors": {"bot_mesage": ".a"}}}, "did you mean botMessage?"),
        ({"use": {"baseURL": URL, "baseUrl": URL}}, "json:4: use.baseURL: is given twice"),
        ({"timeout": "120.000"}, "timeout: 120.000 may be 120000 or 120"),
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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_configuration_as_people_save_it_reads_like_a_clean_one(load, folder, encoding):
    chat = {"refusal": "Désolé", "errorTexts": ["500"], "secrets": ["1.10"], "messagesPerMinute": 2.5}
    clean = load({"use": {"baseURL": URL, "headless": False, "extraHTTPHeaders": {"X-Version": "1.10"}}, "chat": chat})
    path = folder.folder / "playwright.config.json"
    path.write_text(
        """{ // staging
          "_why": "for the release", "workers": null,
          "Use": {"baseUrl": "http://127.0.0.1:1/", "headless": "no", "extra_http_headers": {"X-Version": 1.10},},
          "chat": {"refusal": "Désolé", "error_texts": 500, "secrets": 1.10, "Messages Per Minute": "2,5"},
        }""",
        encoding=encoding,
        newline="\r\n",
    )

    assert load_suite(path).settings == clean.settings


def test_variables_come_from_the_environment_and_stay_text(load, monkeypatch):
    monkeypatch.setenv("SECRET", 'a"b\\${SECRET}')
    credentials = {"username": "${NOT_SET_ANYWHERE:-qa} $${KEPT}", "password": "${SECRET}"}

    suite = load({"workers": "${NOT_SET_ANYWHERE:-7}", "use": {"baseURL": URL, "httpCredentials": credentials}})

    assert suite.settings.workers == 7
    assert suite.settings.use.http_credentials[0].username == "qa ${KEPT}"
    assert suite.settings.use.http_credentials[0].password == 'a"b\\${SECRET}'
    assert "SECRET" not in repr(suite)


def test_free_port_is_the_same_everywhere(load):
    url = "http://127.0.0.1:${FREE_PORT}/"

    settings = load({"use": {"baseURL": url}, "webServer": {"command": "serve", "url": url}}).settings

    assert settings.use.base_url == settings.web_server[0].url != url


def test_a_url_replaces_the_site_and_its_server(load):
    settings = load({"use": {"baseURL": "${NOT_SET_ANYWHERE}"}, "webServer": {"command": "x", "port": 1}}, URL).settings

    assert (settings.use.base_url, settings.web_server) == (URL, [])


def test_a_command_without_a_browser_needs_no_secrets(load):
    suite = load({"use": {"baseURL": "${NOT_SET_ANYWHERE}"}, "chat": {"probeDir": "cases"}}, will_browse=False)

    assert suite.probe_dir.name == "cases"
