import socket

import pytest

from chatproof import ChatPage
from chatproof.browser.session.launch import launch_configured
from chatproof.model.settings import Settings
from chatproof.model.use import Use
from tests.support.site import SELECTORS, Site
from tests.support.suite import PROBE_TEST, Suite


@pytest.fixture(scope="session")
def browser(playwright):
    with launch_configured(playwright, Use()) as launched:
        yield launched


@pytest.fixture
def site():
    started = Site()
    yield started
    started.close()


@pytest.fixture
def dead_url():
    """A port that is ours for the length of the test, and on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}/"


@pytest.fixture
def folder(tmp_path):
    """An empty folder to run commands in."""
    return Suite(tmp_path)


@pytest.fixture
def suite(folder, site):
    """A small suite for the scripted site, with one probe that passes."""
    return small_suite(folder, site)


def small_suite(folder, site):
    folder.configure(
        use={"baseURL": site.url, "trace": "off", "screenshot": "off"}, chat={"selectors": SELECTORS, "quietTime": 300}
    )
    folder.write("pyproject.toml", "[tool.pytest.ini_options]\n")
    folder.write("e2e/test_probes.py", PROBE_TEST)
    folder.probes({"id": "right", "question": "one", "must_have": "Reply"})
    return folder


@pytest.fixture
def open_chat(page, site):
    def opened(path="", *, page_class=ChatPage, selectors=None, use=None, **chat):
        selectors = {} if page_class is not ChatPage and selectors is None else SELECTORS | (selectors or {})
        settings = {"use": {"baseURL": site.url + path} | (use or {}), "chat": {"quietTime": 300} | chat}
        settings["chat"]["selectors"] = selectors
        chat_page = page_class(page, Settings.model_validate(settings))
        chat_page.open()
        return chat_page

    return opened


@pytest.fixture
def open_unaided(open_chat):
    """With only the selectors that the test gives."""
    return lambda path="", selectors=None, **options: open_chat(
        path, selectors=dict.fromkeys(SELECTORS) | (selectors or {}), **options
    )
