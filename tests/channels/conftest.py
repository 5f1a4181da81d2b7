import pytest

from chatproof import ChatPage
from chatproof.model.settings import Settings
from tests.support.site import SELECTORS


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
