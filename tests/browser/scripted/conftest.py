from types import SimpleNamespace

import pytest

from chatproof import ChatPage
from chatproof.browser.scripted.fake_backend import FakeBackend
from chatproof.browser.scripted.script import ScriptedBot
from chatproof.model.settings import Settings
from chatproof.plugin.scripted import ScriptedTurns
from tests.browser.scripted import WIDGET
from tests.support.site import SELECTORS


@pytest.fixture
def open_scripted(page, site):
    """A framed widget is of another origin than both its page and its backend."""

    def opened(*, is_framed=False, **chat):
        elsewhere = site.url.replace("127.0.0.1", "localhost")
        site.pages["widget"] = WIDGET
        site.pages["framed"] = f'<iframe src="{elsewhere}pages/widget?api={site.url[:-1]}" height="600"></iframe>'
        chat |= {"quietTime": 100, "selectors": SELECTORS | ({"frame": "iframe"} if is_framed else {})}
        use = {"baseURL": f"{site.url}pages/{'framed' if is_framed else 'widget'}"}
        settings = Settings.model_validate({"use": use, "chat": chat})
        stand_in, chat_page = FakeBackend(page, settings.chat), ChatPage(page, settings)
        chat_page.open()
        turns = ScriptedTurns(stand_in)
        return SimpleNamespace(
            bot=ScriptedBot(stand_in.script), ask=lambda text: turns.turn(chat_page.ask, text).reply, turns=turns
        )

    return opened
